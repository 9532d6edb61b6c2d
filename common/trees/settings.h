/* What kind of trees to grow. */
#ifndef TREES_SETTINGS_H
#define TREES_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum tree_method { TREES_GRNBOOST2, TREES_RANDOM_FOREST, TREES_EXTRA_TREES, TREES_BOOST };
#define TREE_METHOD_CHOICES "grnboost2|genie3|extra-trees|boost"

enum { MOST_BOOSTED_DEPTH = 8, STOP_WINDOW = 25 };

struct tree_settings {
    enum tree_method method;
    size_t n_trees;       /* TREES_GRNBOOST2 may stop before, if `subsample` is below 1 */
    size_t depth;         /* boosting: 1 .. MOST_BOOSTED_DEPTH; forests: 0 for no limit */
    double feature_share; /* of the predictors, drawn at each node; 0 for their square root */
    double rate;          /* boosting: the learning rate, at most 1 */
    double subsample;     /* boosting: the share of cells drawn for each tree */
    size_t n_bins;        /* for predictor_new */
    uint64_t seed;
    bool is_unweighted; /* importances sum to 1 even under an early stop */
};

/* The published settings of a method. */
struct tree_settings tree_settings_of(enum tree_method method, uint64_t seed);

static inline bool trees_are_boosted(const struct tree_settings *settings)
{
    return settings->method == TREES_GRNBOOST2 || settings->method == TREES_BOOST;
}

static inline bool trees_stop_early(const struct tree_settings *settings)
{
    return settings->method == TREES_GRNBOOST2 && settings->subsample < 1;
}

/* How many of its predictors a node draws: at least 1. */
size_t trees_draws_per_node(const struct tree_settings *settings, size_t n_predictors);

#endif
