/* The kernels of UMAP and t-SNE. Each works on a group of 16 cells, one in each lane. */
#ifndef CELLS_FORCES_H
#define CELLS_FORCES_H

#include "matrix/sparse.h"
#include "simd/dispatch.h"

enum { GROUP = 16, NEGATIVE_SAMPLES = 5 };

struct group_places {
    float x[GROUP], y[GROUP];
};

/* An edge for each cell of a group, and a run of 16 cells for each negative sample. */
struct umap_step {
    struct group_places partners;
    uint32_t strangers[NEGATIVE_SAMPLES]; /* the first of each run */
};

struct umap_epoch {
    const float *x, *y; /* as the last epoch left them; past the end the first cells repeat */
    uint32_t n_cells;
    float a, b, rate;
};

/* Move the group that starts at cell `first`. A cell sits out the steps past its own count. */
typedef void umap_kernel(const struct umap_epoch *epoch, uint32_t first,
                         const struct umap_step *steps, size_t n_steps, const int32_t *counts,
                         struct group_places *moved);
SIMD_DECLARE(umap_kernel, umap_move);

/* A cell, or several as seen from afar. */
struct body {
    float x, y, mass;
};

/* With q = 1 / (1 + squared distance): sums of mass x q^2 x (place - body), and of mass x q, over
 * the `count` bodies numbered in `seen`. */
typedef void repulsion_kernel(const struct group_places *places, const struct body *bodies,
                              const uint32_t *seen, size_t count, struct group_places *forces,
                              float *sums);
SIMD_DECLARE(repulsion_kernel, tsne_repel);

/* For one cell: the sum over its edges, a multiple of 16, of weight x q x (place - other).
 * `places` holds x and y in turn. */
typedef void attraction_kernel(const float *places, size_t cell, struct sparse_row edges,
                               float *force);
SIMD_DECLARE(attraction_kernel, tsne_attract);

#endif
