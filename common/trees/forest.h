/* Random forests and extra trees. */
#ifndef TREES_FOREST_H
#define TREES_FOREST_H

#include "trees/cell_lists.h"
#include "trees/draws.h"
#include "trees/tally.h"
#include "trees/trees.h"

/* The predictors, laid out for nodes of every size. Any number of threads may share it. */
struct ground {
    const struct tree_settings *settings;
    struct predictor *const *predictors;
    size_t n_predictors, n_cells, block_cells;
    struct cell_lists *lists; /* for nodes with more cells than a predictor's list */
    uint8_t *rows; /* [cell * n_predictors + predictor], the first pages; for small nodes */
};

struct ground ground_new(const struct tree_settings *settings, struct predictor *const *predictors,
                         size_t n_predictors);
void ground_free(struct ground *ground);

/* trees_fit for forests; `model` is zeroed or NULL. */
void forest_fit(const struct ground *ground, const float *response, uint32_t own_predictor,
                double *importances, struct tree_model *model);

/* The search of a node. */

enum {
    FOREST_SLOTS = 16, /* predictors searched at once */
    FEW_CELLS = 256,   /* the rows of such a node stay in the cache while it is split to the end */
};

struct forest_search {
    const struct ground *ground;
    uint32_t own_predictor;
    size_t n_draws;
    struct deck deck;
    uint64_t *entries; /* the packed tally of each cell in this tree */
    /* For cell_lists: in each block a zero, then the entries, which are zero outside the node. */
    uint64_t *listed;
    uint64_t (*bins)[FOREST_SLOTS]; /* packed tallies; zero between searches */
};

struct forest_node {
    uint32_t *cells; /* rising */
    size_t n_cells;
    struct tally tally; /* cells count as often as they were drawn */
    uint64_t key;
    size_t depth;
    bool is_listed; /* whether `listed` holds this node */
};

struct forest_split {
    float score;
    uint32_t predictor; /* NO_PREDICTOR if there is no cut */
    size_t cut;
    double threshold; /* extra trees only */
    struct tally right;
};

typedef struct forest_split forest_search_kernel(struct forest_search *search,
                                                 const struct forest_node *node);
SIMD_DECLARE(forest_search_kernel, search_forest_node);

#endif
