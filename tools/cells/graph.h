/* Weighted graphs of neighbouring cells, as symmetric sparse matrices without a diagonal. */
#ifndef CELLS_GRAPH_H
#define CELLS_GRAPH_H

#include "matrix/sparse.h"
#include "neighbours/points.h"

enum { DEFAULT_NEIGHBOURS = 15 };

/* UMAP's fuzzy graph (McInnes, Healy and Melville 2018), with weights in (0, 1]. `n_neighbours`
 * counts the cell itself. */
struct sparse graph_fuzzy(const struct points *points, size_t n_neighbours, uint64_t seed);
/* t-SNE's affinities over 3 x perplexity neighbours; they sum to the number of points. */
struct sparse graph_affinities(const struct points *points, double perplexity, uint64_t seed);

/* The graph among the distinct nodes in `picks`, renumbered in that order. */
struct sparse graph_pick(const struct sparse *graph, const uint32_t *picks, size_t count);
/* The sum of each node's weights; the caller frees. */
double *graph_strengths(const struct sparse *graph);

#endif
