/* The summits of a peak, as MACS2 finds them, but in exact integers. */
#ifndef ATAC_SUMMITS_H
#define ATAC_SUMMITS_H

#include "pileup.h"

/* Levels from `start` on. The first and the last pass; those that do not have height 0. */
struct peak_shape {
    int64_t start;
    const struct level *levels;
    size_t n_levels;
};

struct summit {
    int64_t offset; /* from the start of the peak, and within it */
    uint64_t height;
};

/* The result and scratch space. Start from {0}, and keep one for each thread. */
struct summits {
    struct summit *items;
    size_t count, capacity;
    int32_t *profile;
    size_t *maxima, profile_capacity, maxima_capacity;
};

/* The middle of the highest level. */
void summits_find_one(struct summits *summits, struct peak_shape peak);
/* Where the slope over `smoothing` bases turns down, well above the valleys beside it; failing
 * that, as summits_find_one. The peak is at least `smoothing` long. */
void summits_find_all(struct summits *summits, struct peak_shape peak, int64_t smoothing);
void summits_free(struct summits *summits);

#endif
