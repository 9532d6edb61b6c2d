/* Two-dimensional layouts of a graph of cells. Both start from the first two dimensions of
 * `start`, which should be principal components, and return a place for each node. */
#ifndef CELLS_LAYOUT_H
#define CELLS_LAYOUT_H

#include "matrix/sparse.h"
#include "neighbours/points.h"

/* Of graph_fuzzy's graph. 0 epochs asks for 500, or 200 above 10,000 cells. */
struct points umap_layout(const struct sparse *graph, const struct points *start,
                          double min_distance, size_t n_epochs, uint64_t seed);
/* The a and b with which 1 / (1 + a d^2b) best follows min(1, exp(min_distance - d)). */
void umap_fit_curve(double min_distance, double *a, double *b);

/* Of graph_affinities' graph. 0 iterations asks for 1,000. */
struct points tsne_layout(const struct sparse *graph, const struct points *start,
                          size_t n_iterations, uint64_t seed);

#endif
