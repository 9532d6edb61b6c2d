/* A predictor as lists of the cells above its lowest bin, for kernels that add up a vector for each
 * cell. Cells are taken in blocks whose vectors fit in the cache. */
#ifndef TREES_CELL_LISTS_H
#define TREES_CELL_LISTS_H

#include "trees/predictor.h"

/* Cells are added in bunches, of a size chosen for each predictor, which spares the loop a branch
 * at the end of each bin. An entry counts eighths of a vector, which an address can scale for free.
 */
enum { SMALL_BUNCH = 2, LARGE_BUNCH = 8, ENTRY_STEP = 8, MOST_BLOCK_CELLS = 6144 };

/* In each block the bins come from the highest down, each filling one bunch or more. A bunch is
 * the cut below its bin, then its entries: (1 + the cell's place in the block) * ENTRY_STEP, or
 * 0 for padding. */
struct cell_lists {
    size_t n_cuts, bunch;
    size_t *block_starts; /* one more than there are blocks */
    uint16_t *items;
};

/* Cells in each block but the last; a multiple of 64. */
size_t cells_per_block(size_t n_cells);
/* The lists of each predictor, made on all threads. */
struct cell_lists *cell_lists_new(struct predictor *const *predictors, size_t count);
void cell_lists_free(struct cell_lists *lists, size_t count);

#endif
