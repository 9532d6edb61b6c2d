/* Fitted trees, kept for prediction. */
#ifndef TREES_MODEL_H
#define TREES_MODEL_H

#include <stddef.h>
#include <stdint.h>

#include "simd/dispatch.h"

struct tree_model;

/* predictions[cell], from values[predictor][cell], with the predictors in the order of the fit.
 * Values need not be ones that the fit saw: a cell goes right where its value is above a threshold
 * that lies midway between the fitted cells on either side. A cell's prediction depends on its own
 * values alone, so it pays to gather the cells that changed. All arrays have room up to a multiple
 * of 16 cells. Any thread may call it. */
void tree_model_predict(const struct tree_model *model, const float *const *values, size_t n_cells,
                        float *predictions);
/* Boosting takes 96 bytes a tree of depth 3; a forest takes up to 24 bytes a tree and cell. */
size_t tree_model_bytes(const struct tree_model *model);
void tree_model_free(struct tree_model *model);

/* The rest is for the engine. */

struct tree_fork {
    uint32_t predictor;
    float threshold;
};

/* A node of a forest. */
struct tree_node {
    struct tree_fork fork; /* a leaf has its value for a threshold */
    uint32_t to_children;  /* how far ahead they lie, left then right; 0 in a leaf */
};

/* prediction = base + unit * the sum of a leaf of each tree. */
struct tree_model {
    double base, unit;
    size_t n_trees;

    /* Boosted trees are complete, so that cells can pass through them in vectors. Each has 2^depth
     * leaves and as many forks: the root is fork 1, and fork f has the children 2f and 2f + 1. */
    size_t depth;
    struct tree_fork *forks;
    float *leaves;

    /* A forest has depth 0. */
    struct tree_node *nodes;
    size_t n_nodes, *roots;
};

/* Zeroed room for boosted trees. */
void tree_model_reserve(struct tree_model *model, size_t depth, size_t n_trees);

/* Close a tree at `fork`: all the leaves of the complete tree below it get the value. */
static inline void set_leaves(float *leaves, size_t depth, size_t fork, size_t levels_left,
                              float value)
{
    for (size_t i = 0; i < (size_t)1 << levels_left; i++)
        leaves[(fork << levels_left) - ((size_t)1 << depth) + i] = value;
}

typedef void sum_leaves_kernel(const struct tree_model *model, const float *const *values,
                               size_t n_cells, float *sums);
SIMD_DECLARE(sum_leaves_kernel, sum_boosted_leaves);

#endif
