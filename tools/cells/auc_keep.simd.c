#include "auc_imputed.h"
#include "simd/vector.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

SIMD_INLINE uint64_t lane_bits(ints mask)
{
#if SIMD_WIDTH == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif SIMD_WIDTH == 8
    return (uint64_t)_mm256_movemask_ps((__m256)mask);
#elif defined(__SSE2__)
    return (uint64_t)_mm_movemask_ps((__m128)mask);
#else
    return (uint64_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

size_t SIMD_NAME(auc_keep_high)(const float *values, const float *floors, int32_t *counts,
                                uint32_t *kept_cells, float *kept_values)
{
    size_t count = 0;

    for (uint32_t first = 0; first < IMPUTED_BLOCK_CELLS; first += 64) {
        uint64_t bits = 0;
        UNROLLED
        for (size_t i = 0; i < 64; i += SIMD_WIDTH) {
            ints is_high = floats_load(values + first + i) >= floats_load(floors + first + i);
            ints_store(counts + first + i, ints_load(counts + first + i) - is_high);
            bits |= lane_bits(is_high) << i;
        }
        for (; bits; bits &= bits - 1) {
            uint32_t cell = first + (uint32_t)__builtin_ctzll(bits);
            kept_cells[count] = cell;
            kept_values[count++] = values[cell];
        }
    }
    return count;
}
