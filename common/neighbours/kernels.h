/* The inner loops of the neighbour search and of the eigensolver. */
#ifndef NEIGHBOURS_KERNELS_H
#define NEIGHBOURS_KERNELS_H

#include "neighbours/points.h"
#include "neighbours/profiles.h"
#include "simd/dispatch.h"

/* Squared distances from `query`, which is padded like a point, to the points numbered in `picks`.
 * A pair has the same distance whichever of the two is the query. */
typedef void distances_kernel(const struct points *points, const float *query,
                              const uint32_t *picks, size_t count, float *squared);
SIMD_DECLARE(distances_kernel, squared_distances);

/* A block is this many vectors side by side: [element * BLOCK + vector]. */
enum { BLOCK = 8 };

/* products[i * BLOCK + j] = vector i of `left` . vector j of `right` */
typedef void cross_kernel(const double *left, const double *right, size_t length, double *products);
SIMD_DECLARE(cross_kernel, block_cross);

/* vector j of `to` += the sum over i of vector i of `from` x factors[i * BLOCK + j] */
typedef void mix_kernel(const double *from, const double *factors, size_t length, double *to);
SIMD_DECLARE(mix_kernel, block_mix);

/* sums[j] = the sum over the entries of (value - base) x element `column` of vector j */
typedef void gather_kernel(struct sparse_row entries, double base, const double *block,
                           double *sums);
SIMD_DECLARE(gather_kernel, block_gather);

/* For each entry, element `column` of vector j += (value - base) x factors[j] */
typedef void scatter_kernel(struct sparse_row entries, double base, const double *factors,
                            double *block);
SIMD_DECLARE(scatter_kernel, block_scatter);

/* In the rows first .. end - 1: to = scale x matrix x from + shift x from - to */
typedef void recur_kernel(const struct sparse *matrix, size_t first, size_t end, double scale,
                          double shift, const double *from, double *to);
SIMD_DECLARE(recur_kernel, block_recur);

#endif
