#include "stats/cutoff.h"

#include <math.h>

#include "base/memory.h"
#include "stats/portable.h"

/* AUCell's: the chance allowed to a false call, and the smallest population expected. */
#define CHANCE 0.01
#define SMALLEST_SHARE 0.25

static struct mixture fit_two_gaussians(const struct distribution *sample)
{
    size_t cut = distribution_best_cut(sample);

    return mixture_fit(sample, &cut, 2, (struct mixture_settings){1e-6, 1e-3, 100});
}

bool two_gaussians_fit_better(const struct distribution *sample)
{
    if (sample->spread == 0)
        return false;
    double count = (double)sample->count, variance = sample->spread * sample->spread;
    double of_one = -(portable_log(variance + 1e-6) + variance / (variance + 1e-6)) / 2;

    return 2 * count * (fit_two_gaussians(sample).log_likelihood - of_one) >=
           3 * portable_log(count);
}

static double fifth_root_of_count(const struct distribution *sample)
{
    return portable_pow((double)sample->count, 0.2);
}

struct cutoff cutoff_by_modes(const struct distribution *sample, bool has_two_modes)
{
    if (!has_two_modes)
        return (struct cutoff){sample->mean + 2 * sample->spread, "mean+2sd"};
    struct mixture mixture = fit_two_gaussians(sample);
    double low = mixture.parts[0].mean, high = mixture.parts[1].mean, density[DENSITY_POINTS];
    size_t first = 0, last = 0;

    if (high > low) {
        distribution_density(sample, sample->sample_spread / fifth_root_of_count(sample), low, high,
                             density);
        /* The middle, if the density vanishes over a stretch. */
        for (size_t i = 0; i < DENSITY_POINTS; i++) {
            first = density[i] < density[first] ? i : first;
            last = density[i] <= density[last] ? i : last;
        }
    }
    return (struct cutoff){density_place(low, high, (double)(first + last) / 2), "trough"};
}

static double normal_below(double z)
{
    return portable_erfc(-z / sqrt(2)) / 2;
}

static double normal_quantile(double share)
{
    double low = -10, high = 10;

    while (high - low > 1e-12)
        *(normal_below((low + high) / 2) < share ? &low : &high) = (low + high) / 2;
    return low;
}

static double share_up_to(const struct distribution *sample, double limit, double n_extra)
{
    size_t count = 0;

    while (count < sample->count && sample->sorted[count] <= limit)
        count++;
    return ((double)count + n_extra) / (double)sample->count;
}

static double quartile(const struct distribution *sample, size_t which)
{
    size_t quarters = (sample->count - 1) * which, at = quarters / 4;
    double next = sample->sorted[MIN(at + 1, sample->count - 1)];

    return sample->sorted[at] + (double)(quarters % 4) / 4 * (next - sample->sorted[at]);
}

/* Whether the density turns at a point: up to down for `way` 1, down to up for -1. */
static bool turns_at(const double *density, size_t at, double way)
{
    return way * (density[at] - density[at - 1]) > 0 && way * (density[at] - density[at + 1]) >= 0;
}

/* The trough beside the highest peak, or NaN. */
static double find_trough(const struct distribution *sample, bool looks_left)
{
    double low = sample->sorted[0], high = sample->sorted[sample->count - 1],
           density[DENSITY_POINTS];
    double middle = (quartile(sample, 3) - quartile(sample, 1)) / 1.34, greatest = 0;
    double scale = middle > 0 ? MIN(middle, sample->sample_spread) : sample->sample_spread;
    size_t peak = 0, trough = 0;

    distribution_density(sample, 2 * 0.9 * scale / fifth_root_of_count(sample), low, high, density);
    for (size_t i = 0; i < DENSITY_POINTS; i++)
        greatest = MAX(greatest, density[i]);
    /* A spike of zeros peaks within the first step, so the lower end counts as a peak too. */
    for (size_t i = 1; i + 1 < DENSITY_POINTS; i++)
        if (turns_at(density, i, 1) && density[i] > density[peak])
            peak = i;
    for (size_t i = 1; i + 1 < DENSITY_POINTS; i++)
        if (turns_at(density, i, -1) && (i < peak ? looks_left : !trough))
            trough = i;
    for (size_t i = trough + 1; trough && i + 1 < DENSITY_POINTS; i++)
        if (turns_at(density, i, 1) && density[i] >= 0.05 * greatest)
            return density_place(low, high, (double)trough);
    return NAN;
}

/* A one-sided Kolmogorov-Smirnov test against normal draws, with their distribution in place of
 * the draws themselves. */
static bool may_be_normal(const struct distribution *sample)
{
    double count = (double)sample->count, n_draws = MAX(100, count), largest = 0;

    for (size_t i = 0; i < sample->count; i++) {
        double gap = normal_below((sample->sorted[i] - sample->mean) / sample->sample_spread) -
                     (double)i / count;
        largest = MAX(largest, gap);
    }
    return portable_exp(-2 * count * n_draws / (count + n_draws) * largest * largest) >= CHANCE;
}

/* From the two-means cut, with the lower side halved if there are three parts. */
static struct mixture fit_closely(const struct distribution *sample, size_t count)
{
    size_t cut = distribution_best_cut(sample), cuts[] = {cut / 2, cut};

    if (cut < 2)
        return (struct mixture){.has_collapsed = true};
    return mixture_fit(sample, cuts + (3 - count), count,
                       (struct mixture_settings){0, 1e-8 / (double)sample->count, 1000});
}

static bool suggests_global(const struct distribution *sample, const struct mixture *two,
                            const struct mixture *three)
{
    const struct gaussian *lower = &two->parts[0], *upper = &two->parts[1];
    double zeros = share_up_to(sample, 0, 0);

    if (zeros > 1 - SMALLEST_SHARE)
        return true;
    if (two->has_collapsed)
        return three->has_collapsed && zeros < (1 - SMALLEST_SHARE) / 2;
    return upper->weight / upper->spread > lower->weight / lower->spread ||
           (sample->mean < lower->mean + 1.5 * lower->spread &&
            lower->mean > sample->mean - sample->sample_spread &&
            upper->mean < sample->mean + sample->sample_spread);
}

static void consider(struct cutoff *best, bool exists, double value, const char *rule)
{
    if (exists && value > best->value)
        *best = (struct cutoff){value, rule};
}

struct cutoff cutoff_by_candidates(const struct distribution *sample)
{
    if (sample->spread == 0)
        return (struct cutoff){sample->mean, "outlierOfGlobal"};
    double largest = sample->sorted[sample->count - 1], chance = CHANCE / (double)sample->count;
    bool is_mostly_low = share_up_to(sample, 0.1 * largest, 1) >= 0.5 * (1 - SMALLEST_SHARE);
    double trough = find_trough(sample, !is_mostly_low);

    if (!isnan(trough))
        return (struct cutoff){trough, "minimumDens"};
    struct mixture two = fit_closely(sample, 2), three = fit_closely(sample, 3);
    struct cutoff best = {-INFINITY};
    bool is_normal = may_be_normal(sample);
    double far = normal_quantile(1 - chance);
    double global =
        sample->mean + sample->sample_spread * normal_quantile(1 - chance - SMALLEST_SHARE);
    double of_highest = three.parts[2].mean + three.parts[2].spread * normal_quantile(CHANCE);

    consider(&best,
             !two.has_collapsed &&
                 share_up_to(sample, 0.05 * largest, 1) < 0.75 * (1 - SMALLEST_SHARE),
             two.parts[0].mean + two.parts[0].spread * far, "L_k2");
    consider(&best, !three.has_collapsed && of_highest > 0, of_highest, "R_k3");
    consider(&best, is_normal, sample->mean + sample->sample_spread * far, "outlierOfGlobal");
    consider(&best, is_mostly_low, 0.1 * largest, "tenPercentOfMax");
    consider(&best,
             !best.rule || is_normal || is_mostly_low || suggests_global(sample, &two, &three),
             global, "Global_k1");
    return best;
}
