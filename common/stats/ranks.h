/* Ranks from 1, ties getting the mean of theirs. */
#ifndef STATS_RANKS_H
#define STATS_RANKS_H

#include <stddef.h>
#include <stdint.h>

/* Scratch space that grows as needed: start from {0}, and keep one for each thread. */
struct ranker {
    uint64_t *keys;
    uint32_t *tally;
    size_t key_capacity, tally_capacity;
};

/* Twice the rank of each value, ascending; doubled so that it is a whole number.
 * Linear time: counts and imputed values are tallied, anything else is radix sorted. */
void ranks_doubled(struct ranker *ranker, const float *values, size_t count, uint32_t *doubled);
/* For a caller that needs few of the ranks. If the values are small whole numbers, this returns one
 * more than the largest and leaves the doubled rank of each in ranker->tally[value]; else 0. */
size_t ranks_of_levels(struct ranker *ranker, const float *values, size_t count);
void ranker_free(struct ranker *ranker);

#endif
