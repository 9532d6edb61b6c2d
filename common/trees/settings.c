#include "trees/settings.h"

#include <math.h>

#include "trees/predictor.h"

struct tree_settings tree_settings_of(enum tree_method method, uint64_t seed)
{
    struct tree_settings settings = {method,         .n_trees = 1000,         .rate = 1,
                                     .subsample = 1, .n_bins = PAGE_CUTS + 1, .seed = seed};

    if (trees_are_boosted(&settings)) {
        settings.n_trees = method == TREES_GRNBOOST2 ? 5000 : 500;
        settings.subsample = method == TREES_GRNBOOST2 ? 0.9 : 1;
        settings.depth = 3;
        settings.feature_share = 0.1;
        settings.rate = 0.01;
    }
    return settings;
}

size_t trees_draws_per_node(const struct tree_settings *settings, size_t n_predictors)
{
    double draws = settings->feature_share > 0 ? settings->feature_share * (double)n_predictors
                                               : sqrt((double)n_predictors);

    return draws < 1 ? 1 : (size_t)draws;
}
