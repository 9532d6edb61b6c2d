/* The vector primitives of the engine. Sets are kept as bits: a mask has a bit for each of the 16
 * logical lanes. */
#ifndef TREES_VECTORS_H
#define TREES_VECTORS_H

#include "simd/vector.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

/* For hot loops that would spill registers if they were inlined into their callers. */
#define OWN_REGISTERS static __attribute__((noinline))

/* Masks are also read and written four at a time, as the bits of a little-endian word. */
typedef uint16_t lane_mask __attribute__((may_alias));
typedef uint64_t words __attribute__((vector_size(4 * SIMD_WIDTH), may_alias));
typedef uint8_t bytes __attribute__((vector_size(4 * SIMD_WIDTH)));

SIMD_INLINE ints ints_splat(int32_t value)
{
    return value + (ints){0};
}

SIMD_INLINE int32_t ints_total(ints values)
{
    int32_t total = 0;

    for (size_t lane = 0; lane < SIMD_WIDTH; lane++)
        total += values[lane];
    return total;
}

SIMD_INLINE floats floats_of(ints whole)
{
    return __builtin_convertvector(whole, floats);
}

SIMD_INLINE ints ints_select(ints mask, ints chosen, ints otherwise)
{
    return (mask & chosen) | (~mask & otherwise);
}

/* `chosen` in the lanes of this part whose bit is set. A mask is read straight from memory, which
 * is twice as fast as the way through a register that gcc would take. */
#if SIMD_WIDTH == 16
SIMD_INLINE ints ints_pick(const lane_mask *mask, size_t part, ints chosen, ints otherwise)
{
    __mmask16 loaded;

    (void)part;
    __asm__("kmovw %1, %0" : "=Yk"(loaded) : "m"(*mask));
    return (ints)_mm512_mask_blend_epi32(loaded, (__m512i)otherwise, (__m512i)chosen);
}
#else
#define LANES_OF_4(bits) -((bits)&1), -((bits) >> 1 & 1), -((bits) >> 2 & 1), -((bits) >> 3 & 1)
#define SETS_1(bits)                              \
    {                                             \
        LANES_OF_4(bits), LANES_OF_4((bits) >> 4) \
    }
#define SETS_4(bits) SETS_1(bits), SETS_1((bits) + 1), SETS_1((bits) + 2), SETS_1((bits) + 3)
#define SETS_16(bits) SETS_4(bits), SETS_4((bits) + 4), SETS_4((bits) + 8), SETS_4((bits) + 12)
#define SETS_64(bits) \
    SETS_16(bits), SETS_16((bits) + 16), SETS_16((bits) + 32), SETS_16((bits) + 48)

SIMD_INLINE ints lanes_of_mask(const lane_mask *mask, size_t part)
{
    static const _Alignas(64)
        int32_t sets[256][8] = {SETS_64(0), SETS_64(64), SETS_64(128), SETS_64(192)};
    size_t lane = part * SIMD_WIDTH;

    return ints_load(sets[((const uint8_t *)mask)[lane / 8]] + lane % 8);
}

SIMD_INLINE ints ints_pick(const lane_mask *mask, size_t part, ints chosen, ints otherwise)
{
#if SIMD_WIDTH == 8
    return (ints)_mm256_blendv_ps((floats)otherwise, (floats)chosen,
                                  (floats)lanes_of_mask(mask, part));
#else
    return ints_select(lanes_of_mask(mask, part), chosen, otherwise);
#endif
}
#endif

/* The same with 0 in the other lanes. */
SIMD_INLINE ints ints_keep(const lane_mask *mask, size_t part, ints chosen)
{
#if SIMD_WIDTH == 16
    return ints_pick(mask, part, chosen, (ints){0});
#else
    return lanes_of_mask(mask, part) & chosen;
#endif
}

/* Add `more` in the lanes where `bits` has the given one. */
SIMD_INLINE ints ints_add_marked(ints sums, uints bits, unsigned bit, ints more)
{
#if SIMD_WIDTH == 16
    __mmask16 marked = _mm512_test_epi32_mask((__m512i)bits, (__m512i)ints_splat(1 << bit));
    return (ints)_mm512_mask_add_epi32((__m512i)sums, marked, (__m512i)sums, (__m512i)more);
#elif SIMD_WIDTH == 8
    return sums + (ints)_mm256_sign_epi32((__m256i)more, (__m256i)(bits & 1U << bit));
#else
    return sums + ((ints)(bits << (31 - bit)) >> 31 & more);
#endif
}

/* A cell's entry is its scaled residual above a count of 1. Up to 15 entries can be added. */
enum { COUNT_BITS = 4, COUNT_MASK = (1 << COUNT_BITS) - 1 };

SIMD_INLINE ints entries_of(ints scaled)
{
    return (ints)((uints)scaled << COUNT_BITS) | 1;
}

SIMD_INLINE floats floats_pick(const lane_mask *mask, size_t part, floats chosen, floats otherwise)
{
    return (floats)ints_pick(mask, part, (ints)chosen, (ints)otherwise);
}

SIMD_INLINE bytes bytes_load(const uint8_t *from)
{
    bytes vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

/* Pairs of bytes, one from each vector, of their first or second half. */
SIMD_INLINE bytes bytes_interleave(bytes low, bytes high, size_t half)
{
    typedef uint8_t few __attribute__((vector_size(sizeof(bytes) / 2)));
    typedef uint16_t pairs __attribute__((vector_size(sizeof(bytes))));
    few lows, highs;

    memcpy(&lows, (const few *)&low + half, sizeof lows);
    memcpy(&highs, (const few *)&high + half, sizeof highs);
    return (bytes)(__builtin_convertvector(lows, pairs) | __builtin_convertvector(highs, pairs)
                                                              << 8);
}

SIMD_INLINE ints ints_of_bytes(const uint8_t *from)
{
#if SIMD_WIDTH == 16
    return (ints)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from));
#elif SIMD_WIDTH == 8
    return (ints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from));
#else
    return (ints){from[0], from[1], from[2], from[3]};
#endif
}

/* A bit for each of 64 bytes that is above `limit`. */
SIMD_INLINE uint64_t bits_above(const uint8_t *from, uint8_t limit)
{
#if SIMD_WIDTH == 16
    return _mm512_cmpgt_epu8_mask((__m512i)bytes_load(from), _mm512_set1_epi8((char)limit));
#else
    uint64_t bits = 0;
    FOR_EACH_PART (part) {
        bytes is_above = (bytes)(bytes_load(from + part * sizeof(bytes)) > limit);
#if SIMD_WIDTH == 8
        uint64_t some = (uint32_t)_mm256_movemask_epi8((__m256i)is_above);
#elif defined(__SSE2__)
        uint64_t some = (uint32_t)_mm_movemask_epi8((__m128i)is_above);
#else
        uint64_t halves[2], some = 0;
        memcpy(halves, &is_above, sizeof halves);
        for (size_t half = 0; half < 2; half++)
            some |= (halves[half] & 0x8040201008040201U) * 0x0101010101010101U >> 56 << 8 * half;
#endif
        bits |= some << part * sizeof(bytes);
    }
    return bits;
#endif
}

/* Lanes of two vectors, numbered through both; the numbers should be constant. */
SIMD_INLINE ints ints_shuffle(ints first, ints second, ints lanes)
{
#ifdef __clang__
    for (size_t lane = 0; lane < SIMD_WIDTH; lane++)
        lanes[lane] = (lanes[lane] < SIMD_WIDTH ? first : second)[lanes[lane] % SIMD_WIDTH];
    return lanes;
#else
    return __builtin_shuffle(first, second, lanes);
#endif
}

/* For each lane, the sum of the lanes above it and of `*carried`, which then takes in all lanes. */
SIMD_INLINE ints sums_above(ints values, ints *carried)
{
    ints sums = values;

    UNROLLED
    for (int32_t step = 1; step < SIMD_WIDTH; step *= 2)
        sums += ints_shuffle(sums, (ints){0}, lane_numbers(0) + step);
    ints above = sums - values + *carried;
    *carried += ints_splat(sums[0]);
    return above;
}

/* The halves of SIMD_WIDTH packed tallies. */
SIMD_INLINE void unpack_tallies(const uint64_t *packed, ints *counts, ints *sums)
{
    ints first, second;

    memcpy(&first, packed, sizeof first);
    memcpy(&second, packed + SIMD_WIDTH / 2, sizeof second);
    *counts = ints_shuffle(first, second, 2 * lane_numbers(0));
    *sums = ints_shuffle(first, second, 2 * lane_numbers(0) + 1);
}

/* The gain of cuts times the node's count, or NaN where a side is empty. Swapping the sides gives
 * the same bits, so that equal cuts of two predictors tie. */
SIMD_INLINE floats cut_scores(ints right_count, ints right_sum, ints count, ints sum)
{
    floats n_right = floats_of(right_count), n_left = floats_of(count - right_count);
    floats contrast = floats_of(right_sum) * n_left - floats_of(sum - right_sum) * n_right;

    return contrast * contrast / (n_left * n_right);
}

#endif
