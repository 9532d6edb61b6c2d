#include "ward.h"

#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "neighbours/kernels.h"
#include "neighbours/search.h"
#include "stats/sort.h"
#include "threads/parallel.h"

enum { N_CANDIDATES = 10, VALUES_AT_ONCE = 1 << 18, PICKS_AT_ONCE = 256 };

/* A cluster lives in the place of one of its points. */
struct forest {
    struct points *centroids;
    double *sizes;
    uint32_t *parents;
    uint32_t *roots; /* rising */
    size_t n_roots;
    struct merge *merges;
    size_t n_merges;
};

static uint32_t find_root(uint32_t *parents, uint32_t point)
{
    while (parents[point] != point)
        point = parents[point] = parents[parents[point]];
    return point;
}

/* The squared height at which two clusters would merge. */
static double merge_cost(const struct forest *forest, uint32_t a, uint32_t b, float squared)
{
    return 2 * (forest->sizes[a] * forest->sizes[b]) / (forest->sizes[a] + forest->sizes[b]) *
           squared;
}

static double cost_between(const struct forest *forest, uint32_t a, uint32_t b)
{
    float squared;

    SIMD_PICK(squared_distances)
    (forest->centroids, point_at(forest->centroids, a), &b, 1, &squared);
    return merge_cost(forest, a, b, squared);
}

static void join(struct forest *forest, uint32_t a, uint32_t b)
{
    uint32_t kept = MIN(a, b), gone = MAX(a, b);
    float *centroid = point_at(forest->centroids, kept), *other = point_at(forest->centroids, gone);

    forest->merges[forest->n_merges++] =
        (struct merge){kept, gone, sqrt(cost_between(forest, a, b))};
    forest->parents[gone] = kept;
    forest->sizes[kept] += forest->sizes[gone];
    double share = forest->sizes[gone] / forest->sizes[kept];
    for (size_t i = 0; i < forest->centroids->n_dimensions; i++)
        centroid[i] = (float)(centroid[i] + share * ((double)other[i] - centroid[i]));
    progress_add(1);
}

static void list_roots(struct forest *forest)
{
    size_t count = 0;

    for (size_t i = 0; i < forest->n_roots; i++)
        if (forest->parents[forest->roots[i]] == forest->roots[i])
            forest->roots[count++] = forest->roots[i];
    forest->n_roots = count;
}

/* Join the cheapest half of the clusters, each to the best of its nearest neighbours. That takes
 * away at least a quarter of them, so all rounds together cost a few searches. */
static void join_neighbours(struct forest *forest, size_t n_wanted, uint64_t seed)
{
    size_t count = forest->n_roots, n_left = count;
    bool takes_all = count == forest->centroids->count; /* then a copy would set the peak memory */
    struct points centroids = points_pick(forest->centroids, forest->roots, takes_all ? 0 : count);
    struct neighbours found =
        neighbours_find(takes_all ? forest->centroids : &centroids, N_CANDIDATES, seed);
    double *costs = allocate(count, sizeof *costs);
    uint32_t *partners = allocate(count, sizeof *partners), *order = allocate(count, sizeof *order);

    points_free(&centroids);
    for (size_t i = 0; i < count; i++) {
        for (size_t rank = 0; rank < found.k; rank++) {
            uint64_t key = neighbours_of(&found, i)[rank];
            uint32_t other = forest->roots[near_point(key)];
            double cost = merge_cost(forest, forest->roots[i], other, near_squared_distance(key));
            if (!rank || cost < costs[i]) {
                costs[i] = cost;
                partners[i] = other;
            }
        }
    }
    sort_order(costs, count, ASCENDING, order);
    for (size_t i = 0; i < (count + 1) / 2 && n_left > n_wanted; i++) {
        uint32_t a = find_root(forest->parents, forest->roots[order[i]]);
        uint32_t b = find_root(forest->parents, partners[order[i]]);
        if (a != b) {
            join(forest, a, b);
            n_left--;
        }
    }
    list_roots(forest);
    neighbours_free(&found);
    free(costs);
    free(partners);
    free(order);
}

struct offer {
    double cost;
    uint32_t cluster;
};

struct scan {
    const struct forest *forest;
    uint32_t cluster;
    size_t roots_per_batch;
    struct offer *best; /* of each batch */
};

static void scan_roots(void *context, size_t batch, size_t thread)
{
    const struct scan *scan = context;
    const struct forest *forest = scan->forest;
    size_t end = MIN((batch + 1) * scan->roots_per_batch, forest->n_roots);
    struct offer best = {INFINITY};
    float squared[PICKS_AT_ONCE];

    (void)thread;
    for (size_t first = batch * scan->roots_per_batch; first < end; first += PICKS_AT_ONCE) {
        const uint32_t *picks = forest->roots + first;
        size_t count = MIN(PICKS_AT_ONCE, end - first);
        SIMD_PICK(squared_distances)
        (forest->centroids, point_at(forest->centroids, scan->cluster), picks, count, squared);
        /* No merge costs less than the squared distance. */
        for (size_t i = 0; i < count; i++) {
            if (squared[i] >= best.cost || picks[i] == scan->cluster)
                continue;
            double cost = merge_cost(forest, scan->cluster, picks[i], squared[i]);
            if (cost < best.cost)
                best = (struct offer){cost, picks[i]};
        }
    }
    scan->best[batch] = best;
}

/* Follow nearest neighbours until two are each other's, and merge those (Murtagh 1983). */
static void follow_chains(struct forest *forest)
{
    struct scan scan = {forest, 0, VALUES_AT_ONCE / forest->centroids->stride + 1,
                        allocate(forest->n_roots, sizeof(struct offer))};
    uint32_t *chain = allocate(forest->n_roots, sizeof *chain);
    bool *is_chained = allocate(forest->centroids->count, sizeof *is_chained);

    progress_start("merges", forest->n_roots - 1);
    for (size_t length = 0; forest->n_roots > 1;) {
        if (!length)
            is_chained[chain[length++] = forest->roots[0]] = true;
        size_t n_batches = (forest->n_roots - 1) / scan.roots_per_batch + 1;
        struct offer best = {INFINITY};
        scan.cluster = chain[length - 1];
        if (length > 1)
            best = (struct offer){cost_between(forest, scan.cluster, chain[length - 2]),
                                  chain[length - 2]};
        parallel_for(n_batches, scan_roots, &scan);
        for (size_t batch = 0; batch < n_batches; batch++)
            best = scan.best[batch].cost < best.cost ? scan.best[batch] : best;
        /* Only rounding can lead back to a link before the last. */
        if (!is_chained[best.cluster]) {
            is_chained[chain[length++] = best.cluster] = true;
            continue;
        }
        length -= 2;
        is_chained[chain[length]] = is_chained[chain[length + 1]] = false;
        join(forest, chain[length], chain[length + 1]);
        list_roots(forest);
    }
    progress_end();
    free(scan.best);
    free(chain);
    free(is_chained);
}

struct merge *ward_merges(struct points *points, size_t n_exact, uint64_t seed)
{
    size_t count = points->count;
    struct forest forest = {points,
                            allocate(count, sizeof(double)),
                            allocate(count, sizeof(uint32_t)),
                            allocate(count, sizeof(uint32_t)),
                            count,
                            allocate(count, sizeof(struct merge))};

    for (uint32_t point = 0; point < count; point++) {
        forest.sizes[point] = 1;
        forest.parents[point] = forest.roots[point] = point;
    }
    while (forest.n_roots > n_exact)
        join_neighbours(&forest, n_exact, seed);
    follow_chains(&forest);

    struct merge *sorted = allocate(count, sizeof *sorted);
    double *heights = allocate(count, sizeof *heights);
    uint32_t *order = allocate(count, sizeof *order);
    for (size_t i = 0; i < forest.n_merges; i++)
        heights[i] = forest.merges[i].height;
    sort_order(heights, forest.n_merges, ASCENDING, order);
    for (size_t i = 0; i < forest.n_merges; i++)
        sorted[i] = forest.merges[order[i]];
    free(heights);
    free(order);
    free(forest.sizes);
    free(forest.parents);
    free(forest.roots);
    free(forest.merges);
    return sorted;
}

size_t ward_cut(const struct merge *merges, size_t n_points, size_t n_clusters, uint32_t *labels)
{
    size_t n_left = n_points;

    for (uint32_t point = 0; point < n_points; point++)
        labels[point] = point;
    for (; n_left > 1 && (n_left > n_clusters || merges->height == 0); n_left--, merges++)
        labels[find_root(labels, merges->right)] = find_root(labels, merges->left);
    for (uint32_t point = 0; point < n_points; point++)
        labels[point] = find_root(labels, point);
    return n_left;
}
