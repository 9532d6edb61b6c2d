/* The Leiden algorithm (Traag, Waltman and van Eck 2019), maximising modularity. */
#ifndef CELLS_LEIDEN_H
#define CELLS_LEIDEN_H

#include "matrix/sparse.h"

/* `labels` comes with a number below the count of nodes for each: nodes with the same number stay
 * together. It leaves with their communities. */
void leiden_cluster(const struct sparse *graph, double resolution, uint64_t seed, uint32_t *labels);
/* Of any labels below the count of nodes. */
double graph_modularity(const struct sparse *graph, double resolution, const uint32_t *labels);

/* Renumber labels below `count` from 0, in order of appearance; returns how many there are. */
size_t labels_renumber(uint32_t *labels, size_t count);

#endif
