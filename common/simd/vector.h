/* Native vectors for *.simd.c files.
 *
 * Kernels think in SIMD_LANES = 16 logical lanes, held as SIMD_PARTS native vectors of SIMD_WIDTH
 * lanes each (gcc keeps anything wider than the hardware on the stack). The bytes of a result are
 * the same at every width as long as lanes do not mix, or mix in an order fixed on the 16 logical
 * lanes, as in lanes_sum(). The build forbids fused multiply-adds for the same reason. */
#ifndef SIMD_VECTOR_H
#define SIMD_VECTOR_H

#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "simd/dispatch.h"

#if defined(__AVX512F__)
#define SIMD_WIDTH 16
#elif defined(__AVX2__)
#define SIMD_WIDTH 8
#else
#define SIMD_WIDTH 4
#endif
#define SIMD_LANES 16
#define SIMD_PARTS (SIMD_LANES / SIMD_WIDTH)

#define SIMD_INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#define FOR_EACH_PART(part) \
    UNROLLED                \
    for (size_t part = 0; (part) < SIMD_PARTS; (part)++)

typedef float floats __attribute__((vector_size(4 * SIMD_WIDTH)));
typedef int32_t ints __attribute__((vector_size(4 * SIMD_WIDTH)));
typedef uint32_t uints __attribute__((vector_size(4 * SIMD_WIDTH)));

/* Loads and stores need no alignment. */
SIMD_INLINE floats floats_load(const float *from)
{
    floats vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

SIMD_INLINE void floats_store(float *to, floats vector)
{
    memcpy(to, &vector, sizeof vector);
}

SIMD_INLINE ints ints_load(const int32_t *from)
{
    ints vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

SIMD_INLINE void ints_store(int32_t *to, ints vector)
{
    memcpy(to, &vector, sizeof vector);
}

SIMD_INLINE floats floats_splat(float value)
{
    return value - (floats){0};
}

/* 0 .. 15 across the parts. */
SIMD_INLINE ints lane_numbers(size_t part)
{
    static const int32_t numbers[SIMD_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                8, 9, 10, 11, 12, 13, 14, 15};

    return ints_load(numbers + part * SIMD_WIDTH);
}

/* `mask` comes from a comparison: all ones or all zeros in each lane. */
SIMD_INLINE floats floats_select(ints mask, floats chosen, floats otherwise)
{
    return (floats)((mask & (ints)chosen) | (~mask & (ints)otherwise));
}

/* Per-lane loops like these compile to a single instruction. */
SIMD_INLINE floats floats_max(floats a, floats b)
{
#if SIMD_WIDTH == 16 /* against a constant, gcc 12 would compare and blend */
    return _mm512_max_ps(a, b);
#elif SIMD_WIDTH == 8
    return _mm256_max_ps(a, b);
#else
    floats larger;
    for (size_t lane = 0; lane < SIMD_WIDTH; lane++)
        larger[lane] = a[lane] > b[lane] ? a[lane] : b[lane];
    return larger;
#endif
}

SIMD_INLINE floats floats_min(floats a, floats b)
{
    floats smaller;
    for (size_t lane = 0; lane < SIMD_WIDTH; lane++)
        smaller[lane] = a[lane] < b[lane] ? a[lane] : b[lane];
    return smaller;
}

/* `chosen` where a > b. */
SIMD_INLINE floats floats_if_above(floats a, floats b, floats chosen, floats otherwise)
{
#if SIMD_WIDTH == 16
    return _mm512_mask_blend_ps(_mm512_cmp_ps_mask(a, b, _CMP_GT_OQ), otherwise, chosen);
#elif SIMD_WIDTH == 8
    return _mm256_blendv_ps(otherwise, chosen, (floats)(a > b));
#else
    return floats_select(a > b, chosen, otherwise);
#endif
}

SIMD_INLINE ints ints_if_above(floats a, floats b, ints chosen, ints otherwise)
{
    return (ints)floats_if_above(a, b, (floats)chosen, (floats)otherwise);
}

/* A bit for each lane of a comparison. */
SIMD_INLINE unsigned bits_of(ints comparison)
{
#if SIMD_WIDTH == 16
    return _mm512_movepi32_mask((__m512i)comparison);
#elif SIMD_WIDTH == 8
    return (unsigned)_mm256_movemask_ps((__m256)comparison);
#elif defined(__SSE2__)
    return (unsigned)_mm_movemask_ps((__m128)comparison);
#else
    ints bits = comparison & (ints){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/* Append first + the place of each set bit. The rest of 64 entries may be written too. */
SIMD_INLINE int32_t *list_bits(uint64_t bits, int32_t first, int32_t *end)
{
#if SIMD_WIDTH == 16
    UNROLLED
    for (int32_t shift = 0; shift < 64; shift += 16) {
        __mmask16 mask = (__mmask16)(bits >> shift);
        __m512i places = (__m512i)(lane_numbers(0) + first + shift);
        ints_store(end, (ints)_mm512_mask_compress_epi32(places, mask, places));
        end += __builtin_popcount(mask);
    }
#else
    int32_t *at = end;

    end += __builtin_popcountll(bits);
    do {
        UNROLLED
        for (size_t i = 0; i < 4; i++, bits &= bits - 1)
            *at++ = first + __builtin_ctzll(bits | UINT64_C(1) << 63);
    } while (bits);
#endif
    return end;
}

/* The sum of 16 logical lanes, folded in halves. */
SIMD_INLINE float lanes_sum(const floats parts[SIMD_PARTS])
{
    float lanes[SIMD_LANES];

    memcpy(lanes, parts, sizeof lanes);
    UNROLLED
    for (size_t half = SIMD_LANES / 2; half; half /= 2) {
        for (size_t lane = 0; lane < half; lane++)
            lanes[lane] += lanes[lane + half];
    }
    return lanes[0];
}

#endif
