#include "trees/model.h"

#include "base/memory.h"
#include "trees/settings.h"
#include "trees/vectors.h"

/* Few enough cells that their values stay in the nearest cache through all the trees. */
enum { CELLS_AT_ONCE = 512 };

/* Every fork chooses between its children, from the leaves up. */
SIMD_INLINE void add_tree(const struct tree_fork *forks, const float *leaves, size_t depth,
                          const float *const *values, size_t first, size_t end,
                          float *restrict sums)
{
    const size_t n_leaves = (size_t)1 << depth;

    for (size_t cell = first; cell < end; cell += SIMD_WIDTH) {
        floats chosen[1 << MOST_BOOSTED_DEPTH];
        UNROLLED
        for (size_t fork = n_leaves - 1; fork; fork--) {
            bool is_last = 2 * fork >= n_leaves;
            floats left = is_last ? floats_splat(leaves[2 * fork - n_leaves]) : chosen[2 * fork];
            floats right =
                is_last ? floats_splat(leaves[2 * fork + 1 - n_leaves]) : chosen[2 * fork + 1];
            chosen[fork] = floats_if_above(floats_load(values[forks[fork].predictor] + cell),
                                           floats_splat(forks[fork].threshold), right, left);
        }
        floats_store(sums + cell, floats_load(sums + cell) + chosen[1]);
    }
}

void SIMD_NAME(sum_boosted_leaves)(const struct tree_model *model, const float *const *values,
                                   size_t n_cells, float *sums)
{
    memset(sums, 0, round_up(n_cells, SIMD_LANES) * sizeof *sums);
    for (size_t first = 0; first < n_cells; first += CELLS_AT_ONCE) {
        size_t end = MIN(first + CELLS_AT_ONCE, n_cells);
        for (size_t tree = 0; tree < model->n_trees; tree++) {
            const struct tree_fork *forks = model->forks + (tree << model->depth);
            const float *leaves = model->leaves + (tree << model->depth);
            if (model->depth == 3) /* the usual depth, unrolled into registers */
                add_tree(forks, leaves, 3, values, first, end, sums);
            else
                add_tree(forks, leaves, model->depth, values, first, end, sums);
        }
    }
}
