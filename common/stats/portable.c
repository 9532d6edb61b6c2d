#include "stats/portable.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"

/* ln 2 in two parts; the first has few enough bits that its multiples are exact. */
static const double ln_2_high = 0x1.62e42feep-1, ln_2_low = 0x1.a39ef35793c76p-33;
static const double sqrt_pi = 1.772453850905516027298, sqrt_2 = 1.414213562373095048802;

/* Coefficients from the highest power down. */
static inline double polynomial(const double *coefficients, size_t count, double x)
{
    double sum = coefficients[0];

#pragma GCC unroll 16
    for (size_t i = 1; i < count; i++)
        sum = sum * x + coefficients[i];
    return sum;
}

double portable_exp(double x)
{
    static const double taylor[] = {1.0 / 6227020800,
                                    1.0 / 479001600,
                                    1.0 / 39916800,
                                    1.0 / 3628800,
                                    1.0 / 362880,
                                    1.0 / 40320,
                                    1.0 / 5040,
                                    1.0 / 720,
                                    1.0 / 120,
                                    1.0 / 24,
                                    1.0 / 6,
                                    1.0 / 2,
                                    1,
                                    1};

    if (!(x < 710))
        return x + INFINITY;
    if (x < -746)
        return 0;
    int doublings = (int)(x * (1 / LN_2) + (x < 0 ? -0.5 : 0.5));
    double rest = x - doublings * ln_2_high - doublings * ln_2_low;
    return ldexp(polynomial(taylor, COUNT_OF(taylor), rest), doublings);
}

double portable_log(double x)
{
    /* ln m = 2 atanh((m - 1) / (m + 1)) */
    static const double atanh_series[] = {1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13,
                                          1.0 / 11, 1.0 / 9,  1.0 / 7,  1.0 / 5,  1.0 / 3};
    int exponent = -1023;
    uint64_t bits;
    double mantissa;

    if (!(x > 0) || x == INFINITY)
        return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    if (x < DBL_MIN) {
        x *= 0x1p54;
        exponent -= 54;
    }
    memcpy(&bits, &x, sizeof bits);
    exponent += (int)(bits >> 52);
    bits = (bits & 0x000fffffffffffffU) | 0x3ff0000000000000U;
    memcpy(&mantissa, &bits, sizeof mantissa);
    if (mantissa > sqrt_2) {
        mantissa /= 2;
        exponent++;
    }
    double ratio = (mantissa - 1) / (mantissa + 1), square = ratio * ratio;
    double tail = 2 * ratio * square * polynomial(atanh_series, COUNT_OF(atanh_series), square);
    return exponent * ln_2_high + (2 * ratio + (tail + exponent * ln_2_low));
}

double portable_log1p(double x)
{
    double sum = 1 + x;

    /* The quotient undoes the rounding of the sum. */
    return sum == 1 || sum == INFINITY ? x : portable_log(sum) * (x / (sum - 1));
}

double portable_log2(double x)
{
    int exponent;

    /* Powers of two come out exact, as thresholds on fold changes expect. */
    return frexp(x, &exponent) == 0.5 ? exponent - 1 : portable_log(x) / LN_2;
}

double portable_log10(double x)
{
    return portable_log(x) / LN_10;
}

double portable_pow(double base, double exponent)
{
    return portable_exp(exponent * portable_log(base));
}

double portable_lgamma(double x)
{
    static const double stirling[] = {1.0 / 156,  -691.0 / 360360, 1.0 / 1188, -1.0 / 1680,
                                      1.0 / 1260, -1.0 / 360,      1.0 / 12};
    const double half_ln_two_pi = 0.918938533204672741780;
    double skipped = 1;

    while (x < 10) {
        skipped *= x;
        x += 1;
    }
    return (x - 0.5) * portable_log(x) - x + half_ln_two_pi +
           polynomial(stirling, COUNT_OF(stirling), 1 / (x * x)) / x -
           (skipped == 1 ? 0 : portable_log(skipped));
}

/* The series of erf whose terms are all positive. */
static double erf_near_zero(double x)
{
    double term = x, sum = x;

    for (int n = 1; term > sum * 1e-17; n++) {
        term *= 2 * x * x / (2 * n + 1);
        sum += term;
    }
    return 2 / sqrt_pi * portable_exp(-x * x) * sum;
}

/* The even part of Laplace's continued fraction, from the inside out. */
static double erfc_far_out(double x)
{
    double twice_square = 2 * x * x, tail = 0;

    for (int n = 4 + (int)(90 / (x * x)); n > 0; n--)
        tail = (2.0 * n - 1) * (2 * n) / (twice_square + (4 * n + 1) - tail);
    return portable_exp(-x * x) / sqrt_pi * 2 * x / (twice_square + 1 - tail);
}

double portable_erfc(double x)
{
    if (isnan(x))
        return x;
    double size = fabs(x);
    double upper = size < 1.5 ? 1 - erf_near_zero(size) : size < 28 ? erfc_far_out(size) : 0;
    return x < 0 ? 2 - upper : upper;
}
