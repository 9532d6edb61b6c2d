#include "text/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "text/powers_of_ten.h"

/* Both printers find nine digits, 100000000 .. 999999999, and the power of ten of the first. */
enum { DIGITS = 9, NINE_DIGITS_END = 1000000000 };
static const double smallest_scaled = 1e-13, largest_scaled = 1e21;

/* Eight decimal digits as eight bytes of value 0..9, the first digit in the lowest byte. */
static inline uint64_t spread_digits(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t high_pairs = (fours * 10486 >> 20) & 0x0000007f0000007fU;
    uint64_t pairs = high_pairs | (fours - high_pairs * 100) << 16;
    uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000fU;

    return tens | (pairs - tens * 10) << 8;
}

static inline void store_digits(char *to, uint64_t digits)
{
    digits += 0x3030303030303030U;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    digits = __builtin_bswap64(digits);
#endif
    memcpy(to, &digits, sizeof digits);
}

/* For 1 .. 99999999. */
static inline char *print_leading_digits(char *to, uint32_t value)
{
    uint64_t digits = spread_digits(value);
    int n_zeros = __builtin_ctzll(digits) / 8;

    store_digits(to, digits >> 8 * n_zeros);
    return to + 8 - n_zeros;
}

char *number_print_integer(char *to, int64_t value)
{
    const int64_t hundred_million = 100000000;

    if (value >= 0 && value < 10) {
        *to = (char)('0' + value);
        return to + 1;
    }
    if (value <= -hundred_million * hundred_million || value >= hundred_million * hundred_million)
        return to + snprintf(to, NUMBER_TEXT_SIZE, "%lld", (long long)value);
    if (value < 0) {
        *to++ = '-';
        value = -value;
    }
    if (value < hundred_million)
        return print_leading_digits(to, (uint32_t)value);
    to = print_leading_digits(to, (uint32_t)(value / hundred_million));
    store_digits(to, spread_digits((uint32_t)(value % hundred_million)));
    return to + 8;
}

/* The layout of %g. Fixed-size stores run past the end of the number, within NUMBER_TEXT_SIZE. */
static inline char *lay_out(char *to, uint32_t digits, int power)
{
    if (digits == NINE_DIGITS_END) {
        digits /= 10;
        power++;
    }
    char first = (char)('0' + digits / 100000000);
    uint64_t rest = spread_digits(digits % 100000000);
    int n_rest = rest ? 8 - __builtin_clzll(rest) / 8 : 0;

    if (power < 0 && power >= -4) {
        store_digits(to, 0);
        to[1] = '.';
        to[1 - power] = first;
        store_digits(to + 2 - power, rest);
        return to + 2 - power + n_rest;
    }
    bool has_exponent = power < 0 || power >= DIGITS;
    int n_whole = has_exponent ? 0 : power;
    *to++ = first;
    store_digits(to, rest);
    to += n_whole;
    if (n_rest > n_whole) {
        *to++ = '.';
        store_digits(to, rest >> 8 * n_whole);
        to += n_rest - n_whole;
    }
    if (has_exponent) {
        *to++ = 'e';
        *to++ = power < 0 ? '-' : '+';
        *to++ = (char)('0' + abs(power) / 10);
        *to++ = (char)('0' + abs(power) % 10);
    }
    return to;
}

/* The power of ten of the first digit. */
static inline int leading_power(double size)
{
    uint64_t bits;

    memcpy(&bits, &size, sizeof bits);
    /* 1233 / 4096 is log10(2); the offset of 100 keeps the division a floor. */
    int power = (((int)(bits >> 52) - 1023) * 1233 + 100 * 4096) / 4096 - 100;
    return power + (scale_by_ten(size, DIGITS - 1 - power) >= NINE_DIGITS_END);
}

static char *print_by_libc(char *to, double value, int n_digits)
{
    if (isnan(value))
        return to + snprintf(to, NUMBER_TEXT_SIZE, "nan");
    return to + snprintf(to, NUMBER_TEXT_SIZE, "%.*g", n_digits, value);
}

char *number_print_double(char *to, double value)
{
    double size = fabs(value);

    if (size == 0)
        return number_print_integer(to, 0);
    if (!(size >= smallest_scaled && size < largest_scaled))
        return print_by_libc(to, value, DIGITS);
    *to = '-';
    to += value < 0;
    int power = leading_power(size);
    return lay_out(to, (uint32_t)(scale_by_ten(size, DIGITS - 1 - power) + 0.5),
                   power); /* NOLINT */
}

static char *print_extreme_float(char *to, float value)
{
    for (int n_digits = 1;; n_digits++) {
        char *end = print_by_libc(to, value, n_digits);
        if (n_digits == DIGITS || (float)strtod(to, NULL) == value)
            return end;
    }
}

/* How far a decimal may lie from the float and still read back as it, less a margin for the
 * rounding of the comparison. The gap below a float is never wider than the gap above. */
static inline double float_reach(float size)
{
    uint32_t bits;
    float below;

    memcpy(&bits, &size, sizeof bits);
    bits--;
    memcpy(&below, &bits, sizeof below);
    return (double)(size - below) * 0.499999;
}

char *number_print_float(char *to, float value)
{
    float size = fabsf(value);

    if (size < 0x1p24F && (float)(int32_t)value == value)
        return number_print_integer(to, (int32_t)value);
    if (!(size >= smallest_scaled && size < largest_scaled))
        return print_extreme_float(to, value);
    *to = '-';
    to += value < 0;

    int power = leading_power(size);
    double unit = scale_by_ten(1, DIGITS - 1 - power);
    double scaled = size * unit, reach = float_reach(size) * unit;
    uint32_t whole = (uint32_t)scaled, digits = whole + (scaled - whole >= 0.5);

    /* Try 8, 7 and 6 digits. A float holds six, so anything shorter is those six less zeros. */
#pragma GCC unroll 3
    for (uint32_t step = 10; step <= 1000; step *= 10) {
        uint32_t rounded = (whole + step / 2) / step * step;
        uint32_t fits = -(uint32_t)(fabs(rounded - scaled) < reach);
        digits = (rounded & fits) | (digits & ~fits); /* no branch: the outcome is a coin toss */
    }
    return lay_out(to, digits, power);
}
