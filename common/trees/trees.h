/* The tree engine: least-squares boosting and forests, for importances and for prediction.
 *
 *     struct tree_settings settings = tree_settings_of(TREES_BOOST, seed);
 *     for each predictor:  predictors[i] = predictor_new(values, n_cells, settings.n_bins);
 *     trees_fit(&settings, predictors, n_predictors, response, importances, &model);
 *     tree_model_predict(model, changed_values, n_cells, predictions);
 *
 * Random draws are keyed by the seed, the tree and the node, and sums within a tree are made of
 * whole numbers, so a fit depends on its own arguments alone. */
#ifndef TREES_TREES_H
#define TREES_TREES_H

#include "trees/model.h"
#include "trees/predictor.h"
#include "trees/settings.h"

/* Fit one response, a value for each cell of the predictors, on the calling thread.
 *
 * `importances`, unless NULL, gets each predictor's share of the fall in the sum of squares. They
 * sum to 1, or under an early stop to the number of trees, or to 0 if nothing could be split.
 * `model`, unless NULL, gets the trees; they do not refer to the predictors, which may be freed.
 * There is at least one predictor, and any number of threads may share them. */
void trees_fit(const struct tree_settings *settings, struct predictor *const *predictors,
               size_t n_predictors, const float *response, double *importances,
               struct tree_model **model);

#define NO_PREDICTOR UINT32_MAX

/* Many responses with the same predictors. */
struct tree_targets {
    size_t count;
    /* For each target, the predictor that it must not use because it is that one; or NO_PREDICTOR.
     */
    const uint32_t *own_predictors;
    /* Called on any thread; `values` has room up to a multiple of 16. */
    void (*get_response)(void *context, size_t target, float *values);
    /* Called in the order of the targets, one at a time. */
    void (*take_importances)(void *context, size_t target, const double *importances);
    void *context;
};

/* Fit them on all threads, counting progress by target. Boosting runs 16 targets to a vector, which
 * is several times faster than trees_fit; no target's result depends on the others. */
void trees_fit_many(const struct tree_settings *settings, struct predictor *const *predictors,
                    size_t n_predictors, const struct tree_targets *targets);

#endif
