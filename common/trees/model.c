#include "trees/model.h"

#include <string.h>

#include "base/memory.h"

static void sum_forest_leaves(const struct tree_model *model, const float *const *values,
                              size_t n_cells, float *sums)
{
    memset(sums, 0, n_cells * sizeof *sums);
    for (size_t tree = 0; tree < model->n_trees; tree++) {
        for (size_t cell = 0; cell < n_cells; cell++) {
            const struct tree_node *node = model->nodes + model->roots[tree];
            while (node->to_children)
                node +=
                    node->to_children + (values[node->fork.predictor][cell] > node->fork.threshold);
            sums[cell] += node->fork.threshold;
        }
    }
}

void tree_model_predict(const struct tree_model *model, const float *const *values, size_t n_cells,
                        float *predictions)
{
    if (model->depth)
        SIMD_PICK(sum_boosted_leaves)(model, values, n_cells, predictions);
    else
        sum_forest_leaves(model, values, n_cells, predictions);
    for (size_t cell = 0; cell < n_cells; cell++)
        predictions[cell] = (float)(model->base + model->unit * predictions[cell]);
}

void tree_model_reserve(struct tree_model *model, size_t depth, size_t n_trees)
{
    model->depth = depth;
    model->forks = allocate(n_trees << depth, sizeof *model->forks);
    model->leaves = allocate(n_trees << depth, sizeof *model->leaves);
}

size_t tree_model_bytes(const struct tree_model *model)
{
    if (model->depth)
        return (model->n_trees << model->depth) * (sizeof *model->forks + sizeof *model->leaves);
    return model->n_nodes * sizeof *model->nodes + model->n_trees * sizeof *model->roots;
}

void tree_model_free(struct tree_model *model)
{
    if (!model)
        return;
    free(model->forks);
    free(model->leaves);
    free(model->nodes);
    free(model->roots);
    free(model);
}
