/* The inner loop of the shift in an embedding. */
#ifndef DYNAMICS_CORRELATE_H
#define DYNAMICS_CORRELATE_H

#include "neighbours/points.h"
#include "simd/dispatch.h"

/* Sums over the features of the way from `start` to a neighbour. */
struct way_sums {
    double products; /* with `change` */
    double squares;
};

/* For each point numbered in `picks`. `start` and `change` are padded like a point. */
typedef void way_kernel(const struct points *points, const double *start, const double *change,
                        const uint32_t *picks, size_t count, struct way_sums *sums);
SIMD_DECLARE(way_kernel, sum_ways);

#endif
