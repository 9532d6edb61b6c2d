#include "stats/rank_sum_kernels.h"

#include "simd/vector.h"

size_t SIMD_NAME(count_levels)(const float *values, size_t count, uint32_t most)
{
    /* Adding 2^23 rounds a smaller number that is not negative to a whole one. */
    const floats rounder = floats_splat(0x1p23F);
    floats largest = {0};
    ints is_odd = {0};
    float top = 0;

    for (size_t i = 0; i < count; i += SIMD_WIDTH) {
        floats some = {0};
        if (i + SIMD_WIDTH <= count)
            some = floats_load(values + i);
        else
            for (size_t lane = 0; i + lane < count; lane++)
                some[lane] = values[i + lane];
        is_odd |= (some < 0) | (some + rounder - rounder != some);
        largest = floats_max(largest, some);
    }
    for (size_t lane = 0; lane < SIMD_WIDTH; lane++) {
        if (is_odd[lane] || largest[lane] >= (float)most)
            return 0;
        top = largest[lane] > top ? largest[lane] : top;
    }
    return (size_t)top + 1;
}
