#include "neighbours/search.h"

#include "base/memory.h"
#include "base/progress.h"
#include "neighbours/kernels.h"
#include "neighbours/tree.h"
#include "threads/parallel.h"

enum { QUERIES_AT_ONCE = 128, PICKS_AT_ONCE = 128 };

void neighbours_offer(const struct neighbours *neighbours, const struct points *points,
                      uint32_t point, const uint32_t *picks, size_t count)
{
    distances_kernel *measure = SIMD_PICK(squared_distances);
    uint64_t *keys = neighbours_of(neighbours, point), near[PICKS_AT_ONCE];
    float squared[PICKS_AT_ONCE];

    for (size_t first = 0; first < count; first += PICKS_AT_ONCE) {
        size_t n_picks = MIN(PICKS_AT_ONCE, count - first), n_near = 0;
        uint64_t farthest = keys[neighbours->k - 1];
        measure(points, point_at(points, point), picks + first, n_picks, squared);
        for (size_t i = 0; i < n_picks; i++) {
            near[n_near] = near_key(squared[i], picks[first + i]);
            n_near += near[n_near] < farthest;
        }
        for (size_t i = 0; i < n_near; i++)
            if (near_point(near[i]) != point)
                nearest_offer(keys, neighbours->k, near[i]);
    }
}

struct exact_search {
    const struct points *points;
    const struct tree *tree; /* NULL to try every pair */
    struct neighbours found;
};

static void search_batch(void *context, size_t batch, size_t thread)
{
    const struct exact_search *search = context;
    const struct points *points = search->points;
    size_t first = batch * QUERIES_AT_ONCE, end = MIN(first + QUERIES_AT_ONCE, points->count);

    (void)thread;
    for (size_t i = first; search->tree && i < end; i++) {
        uint32_t point = search->tree->order[i];
        tree_nearest(search->tree, point_at(points, point), point, search->found.k,
                     neighbours_of(&search->found, point));
    }
    /* A run of points stays in the cache while the whole batch is compared with it. */
    for (size_t other = 0; !search->tree && other < points->count; other += PICKS_AT_ONCE) {
        uint32_t picks[PICKS_AT_ONCE];
        for (size_t i = 0; i < PICKS_AT_ONCE; i++)
            picks[i] = (uint32_t)(other + i);
        for (size_t point = first; point < end; point++)
            neighbours_offer(&search->found, points, (uint32_t)point, picks,
                             MIN(PICKS_AT_ONCE, points->count - other));
    }
    progress_add(end - first);
}

struct neighbours neighbours_find(const struct points *points, size_t k, uint64_t seed)
{
    size_t count = points->count;
    bool has_few_dimensions = points->n_dimensions <= EXACT_DIMENSIONS;

    if (count < 2 || !k)
        return (struct neighbours){count, 0, allocate(0, sizeof(uint64_t))};
    k = MIN(k, count - 1);
    if (!has_few_dimensions && count > EXACT_POINTS)
        return neighbours_approximate(points, k, seed);

    struct tree *tree = has_few_dimensions ? tree_build(points) : NULL;
    struct exact_search search = {points, tree, {count, k, allocate(count * k, sizeof(uint64_t))}};
    nearest_clear(search.found.keys, count * k);
    progress_start("cells searched", count);
    parallel_for((count + QUERIES_AT_ONCE - 1) / QUERIES_AT_ONCE, search_batch, &search);
    progress_end();
    tree_free(tree);
    return search.found;
}

void neighbours_free(struct neighbours *neighbours)
{
    free(neighbours->keys);
    *neighbours = (struct neighbours){0};
}
