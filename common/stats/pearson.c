#include "stats/pearson.h"

#include <math.h>

#include "base/memory.h"
#include "stats/portable.h"

enum { MOST_TERMS = 100000 };

/* Summed as offsets from the first value, so that the mean of equal values is exact. */
static double mean_of(const double *values, size_t count)
{
    double sum = 0;

    for (size_t i = 0; i < count; i++)
        sum += values[i] - values[0];
    return count ? values[0] + sum / (double)count : 0;
}

double pearson(const double *x, const double *y, size_t count)
{
    double x_mean = mean_of(x, count), y_mean = mean_of(y, count);
    double products = 0, x_squares = 0, y_squares = 0;

    for (size_t i = 0; i < count; i++) {
        products += (x[i] - x_mean) * (y[i] - y_mean);
        x_squares += (x[i] - x_mean) * (x[i] - x_mean);
        y_squares += (y[i] - y_mean) * (y[i] - y_mean);
    }
    return pearson_from_sums(products, x_squares, y_squares);
}

double pearson_from_sums(double products, double x_squares, double y_squares)
{
    if (x_squares == 0 || y_squares == 0)
        return NAN;
    double rho = products / sqrt(x_squares * y_squares);
    return MAX(-1, MIN(rho, 1));
}

/* The regularised incomplete beta function for x below about its mean, by the continued fraction
 * of DLMF 8.17.22. htslib's calls libm, whose last bits vary. `rest` is 1 - x. */
static double lower_beta(double a, double b, double x, double rest)
{
    double fraction = 1, numerators = 1, denominators = 0; /* ratios of successive ones */

    if (x == 0)
        return 0;
    for (size_t term = 1; term < MOST_TERMS; term++) {
        double m = (double)(term >> 1), place = a + (double)term;
        double step = (term % 2 ? -(a + m) * (a + b + m) : m * (b - m)) * x / (place * (place - 1));
        numerators = 1 + step / numerators;
        denominators = 1 / (1 + step * denominators);
        fraction *= numerators * denominators;
        if (fabs(numerators * denominators - 1) < 1e-15)
            break;
    }
    double log_beta = portable_lgamma(a) + portable_lgamma(b) - portable_lgamma(a + b);
    return portable_exp(a * portable_log(x) + b * portable_log(rest) - log_beta) / (a * fraction);
}

/* Both tails of Student's t, from the shares of the variance that are explained and left. */
static double both_tails(double freedom, double explained, double left)
{
    double a = freedom / 2;

    return left < (a + 1) / (a + 2.5) ? lower_beta(a, 0.5, left, explained)
                                      : 1 - lower_beta(0.5, a, explained, left);
}

double pearson_p(double rho, size_t count)
{
    if (isnan(rho) || count < 3)
        return NAN;
    return both_tails((double)(count - 2), rho * rho, (1 - rho) * (1 + rho));
}

double student_p(double t, double freedom)
{
    return both_tails(freedom, t * t / (freedom + t * t), freedom / (freedom + t * t));
}
