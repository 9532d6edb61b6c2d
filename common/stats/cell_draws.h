/* Random groups of cells within each label, whose means are pseudobulks or metacells. */
#ifndef STATS_CELL_DRAWS_H
#define STATS_CELL_DRAWS_H

#include "names/labels.h"

struct cell_draws {
    size_t count;
    uint32_t *label; /* of each draw; a label's draws are neighbours, in the order of the labels */
    size_t *first;   /* draw d has cells[first[d]] .. cells[first[d + 1]] */
    uint32_t *cells; /* numbers in labels->cells */
};

/* n_draws[label] draws from each label, each of `size` distinct cells, or of all the label's cells
 * if it has fewer; draws may share cells. They depend on `key` (the seed, narrowed as the caller
 * likes), on the label's name and on the names of its cells: not on their order, nor on other
 * labels. */
struct cell_draws cell_draws_make(const struct labels *labels, const size_t *n_draws, size_t size,
                                  uint64_t key);
void cell_draws_free(struct cell_draws *draws);

/* means[draw] = the mean of values[cell] over the draw's cells. */
void cell_draws_means(const struct cell_draws *draws, const float *values, double *means);

#endif
