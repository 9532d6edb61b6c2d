/* Matching two subsets of one list of regions, which may rightly have none in common. */
#ifndef NETWORK_REGION_JOIN_H
#define NETWORK_REGION_JOIN_H

#include "names/names.h"

/* As join_features, but lists that share a chromosome and not one base match nothing without
 * failing. Peaks that were called apart, or on another assembly, would overlap somewhere. */
uint32_t *join_region_subsets(const struct names *from, const struct names *to);

#endif
