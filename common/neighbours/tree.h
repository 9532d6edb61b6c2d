/* A k-d tree: exact nearest points to any place, fast in few dimensions such as an embedding's. */
#ifndef NEIGHBOURS_TREE_H
#define NEIGHBOURS_TREE_H

#include "neighbours/nearest.h"
#include "neighbours/points.h"

/* Every leaf but the last is full. */
enum { TREE_LEAF = 16 };

/* Nodes are listed depth first: the children of a node are the next one and that one's `after`. */
struct tree_box {
    uint32_t first, end;  /* in the tree's order */
    uint32_t after;       /* the first node that is not below this one */
    uint32_t least_point; /* the lowest number among its points */
};

struct tree {
    size_t n_dimensions, n_nodes;
    uint32_t *order;
    float *places; /* copies of the points, in that order and without padding */
    struct tree_box *nodes;
    float *boxes; /* for each node its lower corner, then its upper one */
};

struct tree *tree_build(const struct points *points);
void tree_free(struct tree *tree);

/* The k points nearest to `place`, nearest first, as keys (nearest.h); there must be that many.
 * The point `excluded` is passed over; NO_NAME for none. Any thread may call it. */
void tree_nearest(const struct tree *tree, const float *place, uint32_t excluded, size_t k,
                  uint64_t *keys);

/* Rearrange distinct keys so that the `n_lower` < count smallest come first. */
void keys_partition(uint64_t *keys, size_t count, size_t n_lower);

#endif
