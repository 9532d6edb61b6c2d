/* Boosting on one predictor and all cells. The cells of a bin then share every leaf, so the fit
 * needs only each bin's count and sum of residuals, and can afford double precision. That matters
 * here: with no other predictor to turn to, neighbouring cuts come within 1e-7 of each other. */
#include "base/memory.h"
#include "trees/boosting.h"

struct bins {
    const struct tree_settings *settings;
    const struct predictor *predictor;
    double *counts, *sums;
    struct tree_fork *forks; /* of the tree in hand */
    float *leaves;
};

/* The first bin to the right of the best cut among first .. end; no bin is empty. */
static size_t best_cut(const struct bins *bins, size_t first, size_t end, double count, double sum)
{
    double left_count = 0, left_sum = 0, best = -1;
    size_t cut = first + 1;

    for (size_t bin = first; bin + 1 < end; bin++) {
        left_count += bins->counts[bin];
        left_sum += bins->sums[bin];
        double gap = left_sum * count - sum * left_count;
        double gain = gap * gap / (left_count * (count - left_count));
        if (gain > best) {
            best = gain;
            cut = bin + 1;
        }
    }
    return cut;
}

static void grow(struct bins *bins, size_t first, size_t end, size_t fork, size_t levels_left)
{
    double count = 0, sum = 0;

    for (size_t bin = first; bin < end; bin++) {
        count += bins->counts[bin];
        sum += bins->sums[bin];
    }
    if (levels_left && end - first > 1) {
        size_t cut = best_cut(bins, first, end, count, sum);
        bins->forks[fork].threshold =
            predictor_cut_between(bins->predictor, cut - 1, cut).threshold;
        grow(bins, first, cut, 2 * fork, levels_left - 1);
        grow(bins, cut, end, 2 * fork + 1, levels_left - 1);
        return;
    }
    double step = bins->settings->rate * sum / count;
    for (size_t bin = first; bin < end; bin++)
        bins->sums[bin] -= step * bins->counts[bin];
    set_leaves(bins->leaves, bins->settings->depth, fork, levels_left, (float)step);
}

void boost_bins(const struct tree_settings *settings, const struct predictor *predictor,
                const float *response, struct tree_model *model)
{
    size_t n_bins = predictor->n_bins;
    struct bins bins = {settings, predictor, allocate(n_bins, sizeof(double)),
                        allocate(n_bins, sizeof(double))};
    double total = 0;

    for (size_t cell = 0; cell < predictor->n_cells; cell++) {
        bins.counts[predictor_bin(predictor, cell)]++;
        bins.sums[predictor_bin(predictor, cell)] += response[cell];
        total += response[cell];
    }
    *model = (struct tree_model){
        .base = total / (double)predictor->n_cells, .unit = 1, .n_trees = settings->n_trees};
    tree_model_reserve(model, settings->depth, settings->n_trees);
    for (size_t bin = 0; bin < n_bins; bin++)
        bins.sums[bin] -= model->base * bins.counts[bin];
    for (size_t tree = 0; tree < settings->n_trees; tree++) {
        bins.forks = model->forks + (tree << settings->depth);
        bins.leaves = model->leaves + (tree << settings->depth);
        grow(&bins, 0, n_bins, 1, settings->depth);
    }
    free(bins.counts);
    free(bins.sums);
}
