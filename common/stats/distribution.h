/* A sample of values, such as one regulon's in all cells, and smooth fits to it. */
#ifndef STATS_DISTRIBUTION_H
#define STATS_DISTRIBUTION_H

#include <stdbool.h>
#include <stddef.h>

enum { DENSITY_POINTS = 512, MOST_GAUSSIANS = 3 };

struct distribution {
    size_t count;
    double *sorted;
    double mean, spread, sample_spread; /* standard deviations with divisors n and n - 1 */
};

/* Of at least one value; free `sorted`. */
struct distribution distribution_of(const double *values, size_t count);

/* A Gaussian kernel density, unscaled, at DENSITY_POINTS even steps from `low` to `high`. */
void distribution_density(const struct distribution *sample, double bandwidth, double low,
                          double high, double *density);

static inline double density_place(double low, double high, double point)
{
    return low + (high - low) * point / (DENSITY_POINTS - 1);
}

struct gaussian {
    double weight, mean, spread;
};

struct mixture {
    size_t count;
    struct gaussian parts[MOST_GAUSSIANS]; /* by rising mean */
    double log_likelihood;                 /* mean per value, less the constant */
    bool has_collapsed;                    /* a part lost its values, or shrank to a point */
};

struct mixture_settings {
    double extra_variance, tolerance;
    size_t most_rounds;
};

/* Expectation-maximisation, from the `count` parts that the count - 1 rising `cuts` make of the
 * sorted values. The sample must vary. */
struct mixture mixture_fit(const struct distribution *sample, const size_t *cuts, size_t count,
                           struct mixture_settings settings);
/* The cut that leaves the least sum of squares on its two sides. */
size_t distribution_best_cut(const struct distribution *sample);

#endif
