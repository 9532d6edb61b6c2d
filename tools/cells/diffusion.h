/* Diffusion pseudotime (Haghverdi et al. 2016). */
#ifndef CELLS_DIFFUSION_H
#define CELLS_DIFFUSION_H

#include "matrix/sparse.h"

/* For each node of graph_fuzzy's graph, its distance from the root in the first `n_components` of
 * the diffusion map, over the largest such distance; infinity if no path leads there.
 * The map is that of the root's own piece of the graph. The caller frees. */
double *diffusion_pseudotime(const struct sparse *graph, uint32_t root, size_t n_components);

#endif
