#include "trees/trees.h"

#include <string.h>

#include "base/memory.h"
#include "base/progress.h"
#include "threads/parallel.h"
#include "trees/boosting.h"
#include "trees/forest.h"

void trees_fit(const struct tree_settings *settings, struct predictor *const *predictors,
               size_t n_predictors, const float *response, double *importances,
               struct tree_model **model)
{
    double *gains = allocate(n_predictors, sizeof *gains);
    struct tree_model *kept = model ? *model = allocate(1, sizeof **model) : NULL;

    if (trees_are_boosted(settings) && n_predictors == 1 && settings->subsample == 1 && kept &&
        !importances) {
        boost_bins(settings, predictors[0], response, kept);
    } else if (trees_are_boosted(settings)) {
        SIMD_PICK(boost_one)(settings, predictors, n_predictors, response, gains, kept);
    } else {
        struct ground ground = ground_new(settings, predictors, n_predictors);
        forest_fit(&ground, response, NO_PREDICTOR, gains, kept);
        ground_free(&ground);
    }
    if (importances)
        memcpy(importances, gains, n_predictors * sizeof *gains);
    free(gains);
}

struct plantation {
    struct ground ground;
    const struct tree_targets *targets;
    size_t n_started;
};

struct plot {
    size_t target;
    float *response;
    double *importances;
};

static bool next_plot(void *context, void *slot)
{
    struct plantation *plantation = context;

    ((struct plot *)slot)->target = plantation->n_started;
    return plantation->n_started++ < plantation->targets->count;
}

static void grow_plot(void *context, void *slot, size_t thread)
{
    const struct plantation *plantation = context;
    const struct tree_targets *targets = plantation->targets;
    struct plot *plot = slot;

    (void)thread;
    if (!plot->response) {
        plot->response = allocate_aligned(plantation->ground.n_cells, sizeof(float));
        plot->importances = allocate(plantation->ground.n_predictors, sizeof(double));
    }
    targets->get_response(targets->context, plot->target, plot->response);
    forest_fit(&plantation->ground, plot->response, targets->own_predictors[plot->target],
               plot->importances, NULL);
}

static void hand_plot_on(void *context, void *slot)
{
    const struct tree_targets *targets = ((struct plantation *)context)->targets;
    const struct plot *plot = slot;

    targets->take_importances(targets->context, plot->target, plot->importances);
    progress_add(1);
}

static void release_plot(void *slot)
{
    free(((struct plot *)slot)->response);
    free(((struct plot *)slot)->importances);
}

void trees_fit_many(const struct tree_settings *settings, struct predictor *const *predictors,
                    size_t n_predictors, const struct tree_targets *targets)
{
    if (!targets->count)
        return;
    if (trees_are_boosted(settings)) {
        boost_many(settings, predictors, n_predictors, targets);
        return;
    }
    struct plantation plantation = {ground_new(settings, predictors, n_predictors), targets};
    parallel_pipeline(&(struct pipeline){sizeof(struct plot), next_plot, grow_plot, hand_plot_on,
                                         release_plot, &plantation});
    ground_free(&plantation.ground);
}
