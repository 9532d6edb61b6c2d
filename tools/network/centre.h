/* The kernel of correlation: one pass for the mean, and one for the deviations from it. */
#ifndef NETWORK_CENTRE_H
#define NETWORK_CENTRE_H

#include <stddef.h>

#include "simd/dispatch.h"

/* centred[i] = values[i] less the mean. Returns the sum of their squares, exactly 0 if the values
 * are equal. */
typedef double centre_kernel(const float *values, size_t count, double *centred);
SIMD_DECLARE(centre_kernel, centre_values);

#endif
