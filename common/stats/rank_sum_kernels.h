/* The vector kernels of the rank-sum test. */
#ifndef STATS_RANK_SUM_KERNELS_H
#define STATS_RANK_SUM_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#include "simd/dispatch.h"

/* One more than the largest value if all are whole numbers from 0 to below `most`; else 0. */
typedef size_t count_levels_kernel(const float *values, size_t count, uint32_t most);
SIMD_DECLARE(count_levels_kernel, count_levels);

#endif
