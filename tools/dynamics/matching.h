/* How long one curve takes to reach the height that another has now. */
#ifndef DYNAMICS_MATCHING_H
#define DYNAMICS_MATCHING_H

#include <stddef.h>
#include <stdint.h>

/* The target's values are joined by straight lines. matches[i] is the position at or just before
 * the first place, from i on, where a sloping piece has the height source[i]; else it is i. */
void match_curves(const double *source, const double *target, size_t count, uint32_t *matches);

#endif
