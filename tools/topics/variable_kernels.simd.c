#include "variable_kernels.h"

#include "simd/vector.h"
#include "stats/portable.h"

/* Float sums over this many cells lose nothing that matters. */
enum { CELLS_IN_FLOAT = 512, ROOT_OF_HALF_BITS = 0x3f3504f3, MANTISSA_BITS = 23 };

/* x = 2^e m with m within a factor sqrt 2 of 1, and ln m = 2 atanh((m - 1) / (m + 1)). */
SIMD_INLINE floats log_of(floats x)
{
    ints exponent = ((ints)x - ROOT_OF_HALF_BITS) >> MANTISSA_BITS;
    floats mantissa = (floats)((uints)x - ((uints)exponent << MANTISSA_BITS));
    floats ratio = (mantissa - 1) / (mantissa + 1), square = ratio * ratio;
    floats series = 2 + square * (2.0F / 3 + square * (2.0F / 5 + square * (2.0F / 7)));

    return __builtin_convertvector(exponent, floats) * (float)LN_2 + ratio * series;
}

SIMD_INLINE floats normalised(const float *values, const float *scales, size_t cell)
{
    return log_of(1 + floats_load(values + cell) * floats_load(scales + cell));
}

void SIMD_NAME(add_log_moments)(const float *values, const float *scales, size_t count,
                                struct moments *moments)
{
    static const int32_t lanes[SIMD_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

    if (!moments->count)
        moments->origin = normalised(values, scales, 0)[0];
    moments->count += count;
    const float origin = moments->origin;
    for (size_t first = 0; first < count; first += CELLS_IN_FLOAT) {
        floats sums[SIMD_PARTS] = {{0}}, squares[SIMD_PARTS] = {{0}};
        size_t end = first + CELLS_IN_FLOAT < count ? first + CELLS_IN_FLOAT : count;
        for (size_t cell = first; cell < end; cell += SIMD_LANES) {
            FOR_EACH_PART (part) {
                floats offset = normalised(values, scales, cell + part * SIMD_WIDTH) - origin;
                if (cell + SIMD_LANES > end)
                    offset =
                        floats_select(ints_load(lanes + part * SIMD_WIDTH) < (int32_t)(end - cell),
                                      offset, (floats){0});
                sums[part] += offset;
                squares[part] += offset * offset;
            }
        }
        moments->sum += lanes_sum(sums);
        moments->squares += lanes_sum(squares);
    }
}

void SIMD_NAME(add_values)(const float *values, size_t count, float *sums)
{
    for (size_t cell = 0; cell < count; cell += SIMD_WIDTH)
        floats_store(sums + cell, floats_load(sums + cell) + floats_load(values + cell));
}
