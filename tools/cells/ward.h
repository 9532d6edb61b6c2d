/* Ward's hierarchical clustering, from centroids and so without a table of distances. */
#ifndef CELLS_WARD_H
#define CELLS_WARD_H

#include "neighbours/points.h"

/* The clusters that hold these two points become one. The height is the root of twice the rise in
 * the sum of squares: for two single points, their distance. */
struct merge {
    uint32_t left, right;
    double height;
};

/* The count - 1 merges, lowest first; the caller frees. It uses up the points, of which there is
 * at least one. Above `n_exact` > 0, near neighbours are first joined until that many are left. */
struct merge *ward_merges(struct points *points, size_t n_exact, uint64_t seed);

/* Label each point by a member of its cluster. Identical points are never parted, so there may be
 * fewer clusters than asked for; returns how many. */
size_t ward_cut(const struct merge *merges, size_t n_points, size_t n_clusters, uint32_t *labels);

#endif
