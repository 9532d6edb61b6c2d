#include "matrix/nonzero.h"

#include "simd/vector.h"

size_t SIMD_NAME(list_nonzero)(const float *dense, size_t n_columns, uint32_t *columns)
{
    int32_t *end = (int32_t *)columns;
    size_t column = 0;

    for (; column + 64 <= n_columns; column += 64) {
        uint64_t bits = 0;
        UNROLLED
        for (size_t i = 0; i < 64; i += SIMD_WIDTH)
            bits |= (uint64_t)bits_of(floats_load(dense + column + i) != 0) << i;
        end = list_bits(bits, (int32_t)column, end);
    }
    for (; column < n_columns; column++) {
        *end = (int32_t)column;
        end += dense[column] != 0;
    }
    return (size_t)(end - (int32_t *)columns);
}
