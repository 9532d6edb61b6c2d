#include "activity/auc_imputed.h"
#include "simd/vector.h"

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
            bits |= (uint64_t)bits_of(is_high) << i;
        }
        for (; bits; bits &= bits - 1) {
            uint32_t cell = first + (uint32_t)__builtin_ctzll(bits);
            kept_cells[count] = cell;
            kept_values[count++] = values[cell];
        }
    }
    return count;
}
