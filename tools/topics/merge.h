/* Joining the topics that are most alike. */
#ifndef TOPICS_MERGE_H
#define TOPICS_MERGE_H

#include "sampler.h"

/* Fill `renumbered` with a number below n_wanted for each of the sampler's topics. */
void merge_topics(const struct sampler *sampler, size_t n_wanted, uint16_t *renumbered);

#endif
