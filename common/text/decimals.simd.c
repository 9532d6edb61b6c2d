/* No branch depends on a field's length, which is what slows a plain parser. The separators of a
 * chunk are found first; then each lane takes the 16 bytes before one, as two 64-bit words. */
#include "text/decimals.h"

#include <float.h>
#include <math.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "base/memory.h"
#include "simd/doubles.h"
#include "text/number.h"

enum { BATCH = 64, BLOCK = 64, CHUNK = 32 * BLOCK, WINDOW = 16, WORDS = SIMD_WIDTH / 2 };
#define EACH_BYTE 0x0101010101010101U

typedef uint64_t words __attribute__((vector_size(4 * SIMD_WIDTH)));
typedef uint16_t shorts __attribute__((vector_size(4 * SIMD_WIDTH)));
typedef uint8_t bytes __attribute__((vector_size(4 * SIMD_WIDTH)));
typedef int8_t signed_bytes __attribute__((vector_size(4 * SIMD_WIDTH)));
typedef int32_t half_ints __attribute__((vector_size(2 * SIMD_WIDTH)));
typedef float half_floats __attribute__((vector_size(2 * SIMD_WIDTH)));

/* A bit for each byte of a comparison. */
SIMD_INLINE uint64_t byte_bits(signed_bytes mask)
{
#if defined(__AVX512F__)
    return _mm512_movepi8_mask((__m512i)mask);
#elif defined(__AVX2__)
    return (uint32_t)_mm256_movemask_epi8((__m256i)mask);
#else
    words packed = ((words)mask & EACH_BYTE) * 0x0102040810204080U >> 56;
    return packed[0] | packed[1] << 8;
#endif
}

/* Append the places of a block's separators, and write up to 12 more that mean nothing. */
SIMD_INLINE uint32_t *find_separators(const char *block, uint32_t place, char separator,
                                      uint32_t *ends)
{
    uint64_t bits = 0;

    UNROLLED
    for (size_t at = 0; at < BLOCK; at += sizeof(bytes)) {
        bytes some;
        memcpy(&some, block + at, sizeof some);
        bits |= byte_bits(some == (uint8_t)separator) << at;
    }
    uint32_t *last = ends + __builtin_popcountll(bits);
    for (size_t round = 0; round < 3 || ends < last; round++) {
        UNROLLED
        for (size_t i = 0; i < 4; i++, bits &= bits - 1)
            *ends++ = place + (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
    }
    return last;
}

/* The number whose eight digits are the bytes of a word, the first lowest. */
SIMD_INLINE doubles value_of(words digits)
{
    const words two_to_52 = (words)(0x1p52 - (doubles){0});
    uints pairs = (uints)(((shorts)digits * (10 << 8 | 1)) >> 8);
    words fours = (words)((pairs * (100 << 16 | 1)) >> 16);
    words eight = (words)((uints)fours * 10000) % ((uint64_t)1 << 32) + (fours >> 32);

    return (doubles)(eight | two_to_52) - 0x1p52;
}

/* Sixteen digits in each lane. */
struct number {
    words front, back;
};

/* Take the point out of each field. Read as a digit 1 among zeros, it is the power of ten to divide
 * by. `sizes` has a field's size, at most WINDOW, in every byte. Returns 8 bits for each lane, not
 * all 0 unless the field is 1 to 15 characters: digits, and at most one point beside them. */
SIMD_INLINE uint64_t split(struct number *digits, struct number *divisor, words sizes)
{
    const signed_bytes to_end = (signed_bytes)(0x0001020304050607U - (words){0});
    words front = (digits->front ^ '0' * EACH_BYTE) & (words)((signed_bytes)sizes > to_end + 8);
    words back = (digits->back ^ '0' * EACH_BYTE) & (words)((signed_bytes)sizes > to_end);
    words front_point = (words)((bytes)front == ('.' ^ '0')) & EACH_BYTE;
    words back_point = (words)((bytes)back == ('.' ^ '0')) & EACH_BYTE;
    words has_point = (words)((front_point | back_point) != 0), in_back = (words)(back_point != 0);

    /* What stands before the point moves onto it; a second point would stay, as no digit. */
    words front_moves = ((front_point << 8) + has_point) | in_back;
    words back_moves = (back_point << 8) + in_back;
    back = (back & ~back_moves) | ((back << 8 | front >> 56) & back_moves);
    front = (front & ~front_moves) | (front << 8 & front_moves);
    *digits = (struct number){front, back};
    *divisor = (struct number){front_point, back_point | (~has_point & (uint64_t)1 << 56)};
    return byte_bits(((bytes)front > 9) | ((bytes)back > 9) | ((bytes)sizes == WINDOW) |
                     ((bytes)sizes == ((bytes)has_point & 1)));
}

/* The field between the separators at ends[0], which may be -1, and ends[1]. */
static bool scan_alone(const char *text, const uint32_t *ends, float *value)
{
    double number;

    if (number_scan(text + (uint32_t)(ends[0] + 1), &number) != text + ends[1] ||
        !(fabs(number) <= FLT_MAX * (1 + 0x1p-25)))
        return false;
    *value = (float)number;
    return true;
}

SIMD_INLINE words sizes_of(const uint32_t *ends)
{
    half_ints before, after;

    memcpy(&before, ends, sizeof before);
    memcpy(&after, ends + 1, sizeof after);
    half_ints sizes = after - before - 1;
    sizes ^= (sizes ^ WINDOW) & (sizes > WINDOW);
    sizes |= sizes << 8;
    words wide = __builtin_convertvector(sizes | sizes << 16, words);
    return wide | wide << 32;
}

/* Short loops, each over a whole batch, overlap better than one long chain of dependent steps. */
SIMD_INLINE bool scan_batch(const char *text, const uint32_t *ends, size_t n_vectors, float *values)
{
    struct number digits[BATCH / WORDS], divisors[BATCH / WORDS];
    doubles wholes[BATCH / WORDS];
    uint64_t odd[BATCH / WORDS];

    for (size_t i = 0; i < n_vectors; i++) {
        UNROLLED
        for (size_t lane = 0; lane < WORDS; lane++) {
            const char *end = text + ends[i * WORDS + lane + 1];
            memcpy((char *)&digits[i].front + 8 * lane, end - 16, 8);
            memcpy((char *)&digits[i].back + 8 * lane, end - 8, 8);
        }
    }
    for (size_t i = 0; i < n_vectors; i++)
        odd[i] = split(&digits[i], &divisors[i], sizes_of(ends + i * WORDS));
    for (size_t i = 0; i < n_vectors; i++)
        wholes[i] = value_of(digits[i].front) * 1e8 + value_of(digits[i].back);
    for (size_t i = 0; i < n_vectors; i++) {
        doubles divisor = value_of(divisors[i].front) * 1e8 + value_of(divisors[i].back);
        half_floats found = __builtin_convertvector(wholes[i] / divisor, half_floats);
        memcpy(values + i * WORDS, &found, sizeof found);
    }
    for (size_t i = 0; i < n_vectors; i++)
        for (size_t at = i * WORDS; odd[i]; at++, odd[i] >>= 8)
            if (odd[i] & 0xff && !scan_alone(text, ends + at, values + at))
                return false;
    return true;
}

SIMD_INLINE bool scan_fields(const char *text, const uint32_t *ends, size_t count, float *values)
{
    size_t i = 0;

    for (; i < count && ends[i + 1] < WINDOW; i++)
        if (!scan_alone(text, ends + i, values + i))
            return false;
    for (size_t n_vectors; (n_vectors = MIN(count - i, BATCH) / WORDS); i += n_vectors * WORDS)
        if (!scan_batch(text, ends + i, n_vectors, values + i))
            return false;
    for (; i < count; i++)
        if (!scan_alone(text, ends + i, values + i))
            return false;
    return true;
}

bool SIMD_NAME(decimals_scan)(const char *text, size_t length, char separator, float *values,
                              size_t count)
{
    uint32_t ends[CHUNK + 2 * BLOCK] = {UINT32_MAX};
    size_t n_waiting = 0;

    for (size_t at = 0; at <= length;) {
        uint32_t *end = ends + 1 + n_waiting;
        for (size_t stop = at + CHUNK; at < stop && at + BLOCK <= length; at += BLOCK)
            end = find_separators(text + at, (uint32_t)at, separator, end);
        if (at + BLOCK > length) {
            for (; at <= length; at++)
                if (at == length || text[at] == separator)
                    *end++ = (uint32_t)at;
        }
        /* Fields that fill no vector wait for the next chunk, if there is one. */
        size_t n_found = (size_t)(end - ends) - 1;
        n_waiting = at > length ? 0 : n_found % WORDS;
        n_found -= n_waiting;
        if (n_found > count || !scan_fields(text, ends, n_found, values))
            return false;
        memmove(ends, ends + n_found, (n_waiting + 1) * sizeof *ends);
        values += n_found;
        count -= n_found;
    }
    return count == 0;
}

size_t SIMD_NAME(digits_scan)(const char *text, char separator, float *values, size_t most)
{
    typedef uint16_t fields __attribute__((vector_size(2 * SIMD_WIDTH)));
    const uint16_t zero = (uint16_t)((uint8_t)separator << 8 | '0');
    size_t done = 0;

    for (; done + SIMD_WIDTH <= most; done += SIMD_WIDTH) {
        fields some;
        memcpy(&some, text + 2 * done, sizeof some);
        ints digits = __builtin_convertvector(some - zero, ints);
        floats_store(values + done, __builtin_convertvector(digits, floats));
        unsigned others = bits_of(digits > 9);
        if (others)
            return done + (size_t)__builtin_ctz(others);
    }
    for (; done < most && is_digit(text[2 * done]) && text[2 * done + 1] == separator; done++)
        values[done] = (float)(text[2 * done] - '0');
    return done;
}
