/* The nearest neighbours of every point, by Euclidean distance. For the neighbours of other
 * places, or of one point at a time, use tree.h. */
#ifndef NEIGHBOURS_SEARCH_H
#define NEIGHBOURS_SEARCH_H

#include "neighbours/nearest.h"
#include "neighbours/points.h"

/* The search is exact within either limit; past both it is approximate, in near-linear time. */
enum { EXACT_DIMENSIONS = 6, EXACT_POINTS = 10000 };

struct neighbours {
    size_t count, k;
    uint64_t *keys; /* [point * k + rank], nearest first, without the point itself (nearest.h) */
};

/* k is lowered to the number of other points. The points must come from points_new. */
struct neighbours neighbours_find(const struct points *points, size_t k, uint64_t seed);
/* The approximate search whatever the size, for 0 < k < points->count. */
struct neighbours neighbours_approximate(const struct points *points, size_t k, uint64_t seed);
void neighbours_free(struct neighbours *neighbours);

static inline uint64_t *neighbours_of(const struct neighbours *neighbours, size_t point)
{
    return neighbours->keys + point * neighbours->k;
}

/* Offer the points numbered in `picks` to the list of `point`, which may be among them. */
void neighbours_offer(const struct neighbours *neighbours, const struct points *points,
                      uint32_t point, const uint32_t *picks, size_t count);

#endif
