/* The vector kernels of the search for variable rows. */
#ifndef TOPICS_VARIABLE_KERNELS_H
#define TOPICS_VARIABLE_KERNELS_H

#include <stddef.h>

#include "simd/dispatch.h"

/* Sums of y - origin and of its square. Start from {0}: the first value becomes the origin, which
 * keeps the variance from cancelling, and makes it exactly 0 for a constant row. */
struct moments {
    double sum, squares;
    size_t count;
    float origin;
};

/* Add y = ln(1 + value x scale) of each of at least one cell, in float. Neither is negative; both
 * arrays are read up to the next multiple of 16. */
typedef void log_moments_kernel(const float *values, const float *scales, size_t count,
                                struct moments *moments);
SIMD_DECLARE(log_moments_kernel, add_log_moments);

/* sums[i] += values[i], up to the next multiple of 16. */
typedef void add_values_kernel(const float *values, size_t count, float *sums);
SIMD_DECLARE(add_values_kernel, add_values);

#endif
