#include "stats/threshold.h"

#include <math.h>

#include "base/memory.h"
#include "stats/portable.h"

/* Sums over some bins of count, count x centre, and count squared. */
struct moments {
    double weight, mass, square;
};

struct histogram {
    size_t n_bins;
    double low, high;
    struct moments *below, *above; /* [i]: of the bins before i; of bin i and those after */
};

static double edge(const struct histogram *histogram, size_t bin)
{
    double width = (histogram->high - histogram->low) / (double)histogram->n_bins;

    return bin == histogram->n_bins ? histogram->high : histogram->low + (double)bin * width;
}

static double centre(const struct histogram *histogram, size_t bin)
{
    return (edge(histogram, bin) + edge(histogram, bin + 1)) / 2;
}

static size_t bin_of(const struct histogram *histogram, double value)
{
    double share = (value - histogram->low) / (histogram->high - histogram->low);
    size_t last = histogram->n_bins - 1, bin = (size_t)(share * (double)histogram->n_bins);

    /* The edges decide, where rounding makes the quotient disagree with them. */
    bin = MIN(bin, last);
    if (value < edge(histogram, bin))
        return bin - 1;
    return bin < last && value >= edge(histogram, bin + 1) ? bin + 1 : bin;
}

static struct moments add_bin(struct moments sums, double count, double at)
{
    return (struct moments){sums.weight + count, sums.mass + count * at,
                            sums.square + count * count};
}

static void fill(struct histogram *histogram, const double *values, size_t count)
{
    size_t n_bins = histogram->n_bins;
    double *counts = allocate(n_bins, sizeof *counts);

    for (size_t i = 0; i < count; i++)
        counts[bin_of(histogram, values[i])]++;
    histogram->below = allocate(n_bins + 1, sizeof *histogram->below);
    histogram->above = allocate(n_bins + 1, sizeof *histogram->above);
    for (size_t bin = 0; bin < n_bins; bin++)
        histogram->below[bin + 1] =
            add_bin(histogram->below[bin], counts[bin], centre(histogram, bin));
    for (size_t bin = n_bins; bin-- > 0;)
        histogram->above[bin] =
            add_bin(histogram->above[bin + 1], counts[bin], centre(histogram, bin));
    free(counts);
}

static double best_split(const struct histogram *histogram, enum threshold_method method)
{
    double best = -INFINITY, threshold = histogram->low;

    for (size_t bin = 0; bin + 1 < histogram->n_bins; bin++) {
        struct moments left = histogram->below[bin + 1], right = histogram->above[bin + 1];
        double pairs = left.weight * right.weight;
        double gap = left.mass / left.weight - right.mass / right.weight;
        double merit = method == THRESHOLD_OTSU ? pairs * gap * gap
                                                : pairs * pairs / (left.square * right.square);
        if (merit > best) {
            best = merit;
            threshold = centre(histogram, bin);
        }
    }
    return threshold;
}

static double cross_entropy(struct moments side)
{
    return side.mass > 0 ? -side.mass * portable_log(side.mass / side.weight) : 0;
}

static double least_cross_entropy(const struct histogram *histogram)
{
    double least = INFINITY, threshold = histogram->low;
    size_t n_low = 0;

    for (int step = 1; step <= 98; step++) {
        double candidate = step / 100.0;
        while (n_low < histogram->n_bins && centre(histogram, n_low) <= candidate)
            n_low++;
        double cost =
            cross_entropy(histogram->below[n_low]) + cross_entropy(histogram->above[n_low]);
        if (cost < least) {
            least = cost;
            threshold = candidate;
        }
    }
    return threshold;
}

double threshold_find(const double *values, size_t count, size_t n_bins,
                      enum threshold_method method)
{
    struct histogram histogram = {.n_bins = n_bins, .low = INFINITY, .high = -INFINITY};

    for (size_t i = 0; i < count; i++) {
        histogram.low = MIN(histogram.low, values[i]);
        histogram.high = MAX(histogram.high, values[i]);
    }
    if (histogram.low >= histogram.high)
        return count ? histogram.low : NAN;
    fill(&histogram, values, count);
    double threshold =
        method == THRESHOLD_LI ? least_cross_entropy(&histogram) : best_split(&histogram, method);
    free(histogram.below);
    free(histogram.above);
    return threshold;
}
