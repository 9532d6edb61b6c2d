/* Kernels on runs of floats. All arrays have room up to a multiple of 16. */
#ifndef CELLS_DENSE_H
#define CELLS_DENSE_H

#include "neighbours/points.h"
#include "simd/dispatch.h"

/* to = exp(factor x from), and 0 past `count`; returns their sum. */
typedef float exponentials_kernel(const float *from, float factor, size_t count, float *to);
SIMD_DECLARE(exponentials_kernel, exponentials);

/* Take the largest value off all, and return it. Past `count` they become 0. */
typedef float lowering_kernel(float *values, size_t count);
SIMD_DECLARE(lowering_kernel, lower_to_zero);

/* Past `count`, `a` must be 0 and `b` finite. */
typedef float dot_kernel(const float *a, const float *b, size_t count);
SIMD_DECLARE(dot_kernel, dot_product);

/* sum = the sum over the points of weights[point x step] x that point; a whole stride is written.
 */
typedef void combination_kernel(const struct points *points, const float *weights, size_t step,
                                float *sum);
SIMD_DECLARE(combination_kernel, combine_points);

/* values *= factors, then scaled to a sum of 1; returns the sum of value x log(value). */
typedef float shares_kernel(float *values, const float *factors, size_t count);
SIMD_DECLARE(shares_kernel, weigh_shares);

#endif
