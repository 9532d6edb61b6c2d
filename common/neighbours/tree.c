#include "neighbours/tree.h"

#include <math.h>

#include "base/memory.h"
#include "stats/random.h"
#include "stats/sort.h"

enum { DEEPEST = 64 };

void keys_partition(uint64_t *keys, size_t count, size_t n_lower)
{
    struct random random = {count};

    for (size_t low = 0, high = count; low < n_lower && n_lower < high;) {
        size_t chosen = low + random_below(&random, (uint32_t)(high - low)), cut = low;
        uint64_t pivot = keys[chosen];
        keys[chosen] = keys[high - 1];
        /* Without a branch, as the comparisons cannot be predicted. */
        for (size_t i = low; i + 1 < high; i++) {
            uint64_t key = keys[i];
            keys[i] = keys[cut];
            keys[cut] = key;
            cut += key < pivot;
        }
        keys[high - 1] = keys[cut];
        keys[cut] = pivot;
        if (cut < n_lower)
            low = cut + 1;
        else
            high = cut;
    }
}

/* Fills the node's box and lowest number, and returns the dimension in which it is widest. */
static size_t measure_node(struct tree *tree, const struct points *points, size_t index)
{
    struct tree_box *node = &tree->nodes[index];
    float *lower = tree->boxes + 2 * index * tree->n_dimensions,
          *upper = lower + tree->n_dimensions;
    size_t widest = 0;

    for (size_t dimension = 0; dimension < tree->n_dimensions; dimension++) {
        float low = INFINITY, high = -INFINITY;
        for (size_t i = node->first; i < node->end; i++) {
            float value = point_at(points, tree->order[i])[dimension];
            low = MIN(low, value);
            high = MAX(high, value);
        }
        lower[dimension] = low;
        upper[dimension] = high;
        widest = high - low > upper[widest] - lower[widest] ? dimension : widest;
    }
    for (size_t i = node->first; i < node->end; i++)
        node->least_point = MIN(node->least_point, tree->order[i]);
    return widest;
}

static void grow(struct tree *tree, const struct points *points, uint32_t first, uint32_t end,
                 uint64_t *keys)
{
    size_t index = tree->n_nodes++;

    tree->nodes[index] = (struct tree_box){first, end, 0, NO_NAME};
    size_t widest = measure_node(tree, points, index);
    if (end - first > TREE_LEAF) {
        uint32_t *order = tree->order + first, count = end - first;
        uint32_t n_lower = (uint32_t)round_up(count / 2, TREE_LEAF);
        for (size_t i = 0; i < count; i++)
            keys[i] =
                (uint64_t)sort_key_of_float(point_at(points, order[i])[widest]) << 32 | order[i];
        keys_partition(keys, count, n_lower);
        for (size_t i = 0; i < count; i++)
            order[i] = (uint32_t)keys[i];
        grow(tree, points, first, first + n_lower, keys);
        grow(tree, points, first + n_lower, end, keys);
    }
    tree->nodes[index].after = (uint32_t)tree->n_nodes;
}

struct tree *tree_build(const struct points *points)
{
    struct tree *tree = allocate(1, sizeof *tree);
    size_t most_nodes = 2 * (points->count / TREE_LEAF + 1), width = points->n_dimensions;
    uint64_t *keys = allocate(points->count, sizeof *keys);

    *tree = (struct tree){.n_dimensions = width,
                          .order = allocate(points->count, sizeof *tree->order),
                          .places = allocate(points->count * width, sizeof *tree->places),
                          .nodes = allocate(most_nodes, sizeof *tree->nodes),
                          .boxes = allocate(2 * most_nodes * width, sizeof *tree->boxes)};
    for (uint32_t point = 0; point < points->count; point++)
        tree->order[point] = point;
    grow(tree, points, 0, (uint32_t)points->count, keys);
    for (size_t i = 0; i < points->count; i++)
        memcpy(tree->places + i * width, point_at(points, tree->order[i]), width * sizeof(float));
    free(keys);
    return tree;
}

void tree_free(struct tree *tree)
{
    if (!tree)
        return;
    free(tree->order);
    free(tree->places);
    free(tree->nodes);
    free(tree->boxes);
    free(tree);
}

struct visit {
    uint32_t node;
    uint64_t bound; /* no point in the node has a lower key */
};

static struct visit visit_of(const struct tree *tree, uint32_t node, const float *place)
{
    const float *lower = tree->boxes + 2 * tree->n_dimensions * node;
    const float *upper = lower + tree->n_dimensions;
    float squared = 0;

    for (size_t i = 0; i < tree->n_dimensions; i++) {
        float closest = MAX(lower[i], MIN(place[i], upper[i]));
        squared += (place[i] - closest) * (place[i] - closest);
    }
    return (struct visit){node, near_key(squared, tree->nodes[node].least_point)};
}

void tree_nearest(const struct tree *tree, const float *place, uint32_t excluded, size_t k,
                  uint64_t *keys)
{
    struct visit waiting[DEEPEST];

    waiting[0] = (struct visit){0};
    nearest_clear(keys, k);
    for (size_t n_waiting = k > 0; n_waiting;) {
        struct visit visit = waiting[--n_waiting];
        const struct tree_box *node = &tree->nodes[visit.node];
        if (visit.bound >= keys[k - 1])
            continue;
        if (node->end - node->first > TREE_LEAF) {
            struct visit left = visit_of(tree, visit.node + 1, place);
            struct visit right = visit_of(tree, node[1].after, place);
            waiting[n_waiting++] = left.bound < right.bound ? right : left;
            waiting[n_waiting++] = left.bound < right.bound ? left : right;
            continue;
        }
        for (size_t i = node->first; i < node->end; i++) {
            const float *other = tree->places + i * tree->n_dimensions;
            float squared = 0;
            for (size_t j = 0; j < tree->n_dimensions; j++)
                squared += (place[j] - other[j]) * (place[j] - other[j]);
            if (tree->order[i] != excluded)
                nearest_offer(keys, k, near_key(squared, tree->order[i]));
        }
    }
}
