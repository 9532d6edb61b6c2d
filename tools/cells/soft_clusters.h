/* The clustering half of Harmony. */
#ifndef CELLS_SOFT_CLUSTERS_H
#define CELLS_SOFT_CLUSTERS_H

#include "harmony.h"

struct soft_clusters {
    const struct batches *batches;
    const struct harmony_settings *settings;
    struct points directions; /* the cells, of length 1 */
    struct points centres;    /* of length 1 */
    struct points shares;     /* of each cell in each cluster */
    double *observed;         /* [batch * n_clusters + cluster]: the sum of shares */
    double *batch_shares;     /* of all cells */
    double *costs;            /* of each cell: distance and entropy */
    uint32_t *all_cells;      /* 0, 1, 2 ... */
    uint64_t n_updates;
};

/* Starts from k-means. */
struct soft_clusters soft_clusters_new(const struct points *points, const struct batches *batches,
                                       const struct harmony_settings *settings);
void soft_clusters_free(struct soft_clusters *clusters);

/* Move centres and shares in turn until they settle on these places of the cells. */
void soft_clusters_fit(struct soft_clusters *clusters, const struct points *points);
double soft_clusters_objective(const struct soft_clusters *clusters);

/* sums[cluster * stride + dimension] += share x point, over the listed cells. */
void soft_clusters_sum(const struct soft_clusters *clusters, const struct points *points,
                       const uint32_t *cells, size_t count, double *sums);

#endif
