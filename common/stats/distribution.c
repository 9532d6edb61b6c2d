#include "stats/distribution.h"

#include <math.h>

#include "base/memory.h"
#include "stats/portable.h"
#include "stats/sort.h"

/* Values closer than this share of a bandwidth, or of the spread, are taken together. */
#define DENSITY_GRAIN (1.0 / 64)
#define MIXTURE_GRAIN (1.0 / 128)
#define LEAST_TERM 1e-280

struct distribution distribution_of(const double *values, size_t count)
{
    struct distribution sample = {count, allocate(count, sizeof(double))};
    uint64_t *keys = allocate(2 * count, sizeof *keys);
    double sum = 0, squares = 0;

    for (size_t i = 0; i < count; i++)
        keys[i] = (uint64_t)sort_key_of_float((float)values[i]) << 32 | i;
    sort_by_upper_half(keys, keys + count, count);
    for (size_t i = 0; i < count; i++)
        sum += sample.sorted[i] = values[(uint32_t)keys[i]];
    /* Values that round to one float may still be out of order. */
    for (size_t first = 0, end = 1; first < count; first = end++) {
        bool is_mixed = false;
        for (; end < count && keys[end] >> 32 == keys[first] >> 32; end++)
            is_mixed |= sample.sorted[end] != sample.sorted[first];
        if (is_mixed)
            sort_doubles(sample.sorted + first, end - first);
    }
    sample.mean = sample.sorted[0] < sample.sorted[count - 1] ? sum / (double)count : values[0];
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - sample.mean) * (values[i] - sample.mean);
    sample.spread = sqrt(squares / (double)count);
    sample.sample_spread = sqrt(squares / (double)MAX(count - 1, 1));
    free(keys);
    return sample;
}

struct clump {
    double size, mean, variance;
};

/* The values from *next on that lie within `grain` of the first, and before `end`. */
static struct clump take_clump(const struct distribution *sample, size_t *next, size_t end,
                               double grain)
{
    double first = sample->sorted[*next], size = 0, sum = 0, squares = 0;

    for (; *next < end && sample->sorted[*next] - first <= grain; ++*next) {
        double gap = sample->sorted[*next] - first;
        size++;
        sum += gap;
        squares += gap * gap;
    }
    return (struct clump){size, first + sum / size, MAX(0, (squares - sum * sum / size) / size)};
}

void distribution_density(const struct distribution *sample, double bandwidth, double low,
                          double high, double *density)
{
    double step = (high - low) / (DENSITY_POINTS - 1) / bandwidth,
           decay = portable_exp(-step * step);

    memset(density, 0, DENSITY_POINTS * sizeof *density);
    for (size_t next = 0; next < sample->count;) {
        struct clump clump = take_clump(sample, &next, sample->count, DENSITY_GRAIN * bandwidth);
        double place = (clump.mean - low) / bandwidth;
        ptrdiff_t nearest = (ptrdiff_t)MAX(0, MIN(rint(place / step), DENSITY_POINTS - 1));
        double gap = (double)nearest * step - place,
               top = clump.size * portable_exp(-gap * gap / 2);
        density[nearest] += top;
        /* On an even grid, the ratio of successive terms of a Gaussian falls by a fixed factor. */
        for (ptrdiff_t way = -1; way <= 1; way += 2) {
            double term = top, ratio = portable_exp(-step * ((double)way * gap + step / 2));
            for (ptrdiff_t at = nearest + way; at >= 0 && at < DENSITY_POINTS && term > LEAST_TERM;
                 at += way) {
                density[at] += term *= ratio;
                ratio *= decay;
            }
        }
    }
}

size_t distribution_best_cut(const struct distribution *sample)
{
    size_t best = 1;
    double below = 0, best_score = 0;

    for (size_t cut = 1; cut < sample->count; cut++) {
        below += sample->sorted[cut - 1] - sample->mean;
        double score = below * below / ((double)cut * (double)(sample->count - cut));
        if (score > best_score) {
            best = cut;
            best_score = score;
        }
    }
    return best;
}

static void improve(struct mixture *mixture, const struct clump *clumps, size_t n_clumps,
                    double n_values, double extra_variance)
{
    struct gaussian *parts = mixture->parts;
    double heights[MOST_GAUSSIANS], precisions[MOST_GAUSSIANS], sums[MOST_GAUSSIANS][3] = {{0}};
    size_t count = MIN(mixture->count, MOST_GAUSSIANS);

    mixture->log_likelihood = 0;
    for (size_t k = 0; k < count; k++) {
        heights[k] = portable_log(parts[k].weight / parts[k].spread);
        precisions[k] = 0.5 / (parts[k].spread * parts[k].spread);
    }
    for (const struct clump *clump = clumps; clump < clumps + n_clumps; clump++) {
        double terms[MOST_GAUSSIANS], squares[MOST_GAUSSIANS], largest = -INFINITY, total = 0;
        for (size_t k = 0; k < count; k++) {
            squares[k] =
                (clump->mean - parts[k].mean) * (clump->mean - parts[k].mean) + clump->variance;
            terms[k] = heights[k] - precisions[k] * squares[k];
            largest = MAX(largest, terms[k]);
        }
        for (size_t k = 0; k < count; k++)
            total += terms[k] = terms[k] < largest ? portable_exp(terms[k] - largest) : 1;
        mixture->log_likelihood += clump->size * (largest + portable_log(total)) / n_values;
        for (size_t k = 0; k < count; k++) {
            double size = clump->size * terms[k] / total;
            sums[k][0] += size;
            sums[k][1] += size * (clump->mean - parts[k].mean);
            sums[k][2] += size * squares[k];
        }
    }
    for (size_t k = 0; k < count; k++) {
        double size = sums[k][0] + 1e-300, shift = sums[k][1] / size;
        parts[k] =
            (struct gaussian){size / n_values, parts[k].mean + shift,
                              sqrt(MAX(0, sums[k][2] / size - shift * shift) + extra_variance)};
    }
}

static bool has_collapsed(const struct mixture *mixture, const struct distribution *sample)
{
    for (size_t k = 0; k < mixture->count; k++)
        if (mixture->parts[k].weight < 1e-100 || mixture->parts[k].spread < 1e-7 * sample->spread)
            return true;
    return false;
}

struct mixture mixture_fit(const struct distribution *sample, const size_t *cuts, size_t count,
                           struct mixture_settings settings)
{
    struct mixture mixture = {count, .log_likelihood = -INFINITY};
    struct clump *clumps = reallocate(NULL, sample->count, sizeof *clumps);
    size_t n_clumps = 0;

    for (size_t next = 0; next < sample->count;)
        clumps[n_clumps++] =
            take_clump(sample, &next, sample->count, MIXTURE_GRAIN * sample->spread);
    for (size_t k = 0, next = 0; k < count; k++) {
        struct clump part =
            take_clump(sample, &next, k + 1 < count ? cuts[k] : sample->count, INFINITY);
        mixture.parts[k] = (struct gaussian){part.size / (double)sample->count, part.mean,
                                             sqrt(part.variance + settings.extra_variance)};
    }
    for (size_t round = 0; round < settings.most_rounds && !has_collapsed(&mixture, sample);
         round++) {
        double before = mixture.log_likelihood;
        improve(&mixture, clumps, n_clumps, (double)sample->count, settings.extra_variance);
        if (fabs(mixture.log_likelihood - before) < settings.tolerance)
            break;
    }
    mixture.has_collapsed = has_collapsed(&mixture, sample);
    for (size_t k = 1; k < count; k++) {
        for (size_t i = k; i && mixture.parts[i].mean < mixture.parts[i - 1].mean; i--) {
            struct gaussian held = mixture.parts[i];
            mixture.parts[i] = mixture.parts[i - 1];
            mixture.parts[i - 1] = held;
        }
    }
    free(clumps);
    return mixture;
}
