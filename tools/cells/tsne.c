/* t-SNE (van der Maaten and Hinton 2008), with repulsion summed over a tree (van der Maaten 2014).
 * The 16 cells of a leaf share one walk through the tree and one list of bodies. */
#include "layout.h"

#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "forces.h"
#include "neighbours/tree.h"
#include "stats/random.h"
#include "threads/parallel.h"

enum { DEFAULT_ITERATIONS = 1000, ITERATIONS_PER_TREE = 8, NODES_AT_ONCE = 32 };

#define EXAGGERATION 12.0F
#define START_SPREAD 1e-4
#define LEAST_GAIN 0.01F
/* A node counts as one body if its diagonal squared is below this share of its squared distance,
 * to which SMOOTHNESS is added: the kernel hardly bends within much less than 1. */
#define OPENING 0.5F
#define SMOOTHNESS 0.25F

_Static_assert((int)TREE_LEAF == (int)GROUP, "a leaf fills the lanes of the kernel");

struct summary {
    struct body body;
    float low[2], high[2];
    float reach; /* the squared distance within which the node must be opened */
};

struct coordinate {
    float attraction, repulsion, velocity, gain;
};

struct layout {
    struct sparse graph;            /* rows padded to multiples of 16 */
    struct points places;           /* without padding */
    struct coordinate *coordinates; /* beside each value of `places` */
    struct tree *tree;              /* of places a few iterations old */
    struct summary *summaries;      /* of each node, up to date */
    struct body *cells;             /* in the tree's order */
    struct body **seen;             /* of each thread */
    double *sums;                   /* of q, for each node that is a leaf */
};

static bool is_leaf(const struct tree_box *node)
{
    return node->end - node->first <= TREE_LEAF;
}

static inline void include_in(struct summary *whole, const struct summary *part)
{
    whole->body.x += part->body.mass * part->body.x;
    whole->body.y += part->body.mass * part->body.y;
    whole->body.mass += part->body.mass;
    for (size_t axis = 0; axis < 2; axis++) {
        whole->low[axis] = MIN(whole->low[axis], part->low[axis]);
        whole->high[axis] = MAX(whole->high[axis], part->high[axis]);
    }
}

static void summarise(struct layout *layout)
{
    const struct tree *tree = layout->tree;

    for (size_t index = tree->n_nodes; index--;) {
        const struct tree_box *node = &tree->nodes[index];
        struct summary sum = {.low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
        for (size_t i = node->first; is_leaf(node) && i < node->end; i++) {
            const float *at = point_at(&layout->places, tree->order[i]);
            layout->cells[i] = (struct body){at[0], at[1], 1};
            include_in(&sum, &(struct summary){layout->cells[i], {at[0], at[1]}, {at[0], at[1]}});
        }
        if (!is_leaf(node)) {
            include_in(&sum, &layout->summaries[index + 1]);
            include_in(&sum, &layout->summaries[node[1].after]);
        }
        float width = sum.high[0] - sum.low[0], height = sum.high[1] - sum.low[1];
        sum.body.x /= sum.body.mass;
        sum.body.y /= sum.body.mass;
        sum.reach = (width * width + height * height) / OPENING - SMOOTHNESS;
        layout->summaries[index] = sum;
    }
}

/* Every cell once, singly or within a body; those of the leaf itself singly. */
static size_t list_bodies(const struct layout *layout, size_t leaf, struct body *seen)
{
    const struct summary own = layout->summaries[leaf];
    size_t count = 0;

    for (size_t index = 0; index < layout->tree->n_nodes;) {
        const struct tree_box *node = &layout->tree->nodes[index];
        const struct summary *other = &layout->summaries[index];
        float x = MIN(other->body.x, own.high[0]), y = MIN(other->body.y, own.high[1]);
        float dx = other->body.x - MAX(x, own.low[0]), dy = other->body.y - MAX(y, own.low[1]);
        if (dx * dx + dy * dy > other->reach && (leaf < index || leaf >= node->after)) {
            seen[count++] = other->body;
            index = node->after;
            continue;
        }
        if (is_leaf(node)) {
            memcpy(seen + count, layout->cells + node->first, TREE_LEAF * sizeof *seen);
            count += node->end - node->first;
        }
        index++;
    }
    return count;
}

static void find_leaf_forces(const struct layout *layout, size_t leaf, struct body *seen)
{
    const struct tree_box *node = &layout->tree->nodes[leaf];
    struct group_places places = {0}, pushes;
    float sums[GROUP];
    size_t count = node->end - node->first;

    for (size_t lane = 0; lane < count; lane++) {
        places.x[lane] = layout->cells[node->first + lane].x;
        places.y[lane] = layout->cells[node->first + lane].y;
    }
    SIMD_PICK(tsne_repel)(&places, seen, list_bodies(layout, leaf, seen), &pushes, sums);
    layout->sums[leaf] = 0;
    for (size_t lane = 0; lane < count; lane++) {
        size_t cell = layout->tree->order[node->first + lane];
        layout->coordinates[2 * cell].repulsion = pushes.x[lane];
        layout->coordinates[2 * cell + 1].repulsion = pushes.y[lane];
        layout->sums[leaf] += sums[lane] - 1; /* less the cell's q with itself */
    }
}

/* The repulsion of some leaves, and the attraction of as many cells, taken in the graph's order
 * so that its edges stream through memory. */
static void find_forces(void *context, size_t batch, size_t thread)
{
    const struct layout *layout = context;
    size_t end = MIN((batch + 1) * NODES_AT_ONCE, layout->tree->n_nodes);
    attraction_kernel *attract = SIMD_PICK(tsne_attract);

    for (size_t index = batch * NODES_AT_ONCE; index < end; index++) {
        const struct tree_box *node = &layout->tree->nodes[index];
        if (!is_leaf(node))
            continue;
        find_leaf_forces(layout, index, layout->seen[thread]);
        for (size_t cell = node->first; cell < node->end; cell++) {
            float pull[2];
            attract(layout->places.values, cell, sparse_get_row(&layout->graph, cell), pull);
            layout->coordinates[2 * cell].attraction = pull[0];
            layout->coordinates[2 * cell + 1].attraction = pull[1];
        }
    }
}

/* Momentum, and a gain for each coordinate that grows while the gradient keeps its sign. */
static void take_step(struct layout *layout, bool is_early)
{
    float count = (float)layout->places.count, momentum = is_early ? 0.5F : 0.8F;
    float rate = MAX(count / EXAGGERATION, MIN(200, count));
    double sum = 0;

    for (size_t index = 0; index < layout->tree->n_nodes; index++)
        sum += layout->sums[index];
    float pull = (is_early ? EXAGGERATION : 1) / count, push = sum > 0 ? (float)(1 / sum) : 0;
    for (size_t i = 0; i < 2 * layout->places.count; i++) {
        struct coordinate *own = &layout->coordinates[i];
        float gradient = pull * own->attraction - push * own->repulsion;
        float gains[2] = {own->gain * 0.8F, own->gain + 0.2F};
        own->gain = MAX(gains[gradient * own->velocity < 0], LEAST_GAIN);
        own->velocity = momentum * own->velocity - rate * own->gain * gradient;
        layout->places.values[i] += own->velocity;
    }
}

static struct sparse pad_rows(const struct sparse *graph)
{
    struct sparse padded = {graph->n_rows, graph->n_columns,
                            allocate(graph->n_rows + 1, sizeof(size_t))};

    for (size_t row = 0; row < graph->n_rows; row++)
        padded.first[row + 1] = padded.first[row] + round_up(sparse_get_row(graph, row).count, 16);
    padded.columns = allocate_aligned(sparse_count(&padded), sizeof *padded.columns);
    padded.values = allocate_aligned(sparse_count(&padded), sizeof *padded.values);
    for (size_t row = 0; row < graph->n_rows; row++) {
        struct sparse_row edges = sparse_get_row(graph, row);
        memcpy(padded.columns + padded.first[row], edges.columns, edges.count * sizeof(uint32_t));
        memcpy(padded.values + padded.first[row], edges.values, edges.count * sizeof(float));
    }
    return padded;
}

static struct points starting_places(const struct points *start, uint64_t seed)
{
    struct points places = {start->count, 2, 2, allocate(2 * start->count, sizeof(float))};
    struct random random = {seed};
    double squares = 0;

    for (size_t cell = 0; cell < start->count; cell++)
        squares += (double)point_at(start, cell)[0] * point_at(start, cell)[0];
    double scale = squares > 0 ? 1 / sqrt(squares / (double)start->count) : 0;
    /* The jitter lets cells leave a line, or a spot that they share. */
    for (size_t i = 0; i < 2 * start->count; i++)
        places.values[i] = (float)(START_SPREAD * (scale * point_at(start, i / 2)[i % 2] +
                                                   0.01 * random_normal(&random)));
    return places;
}

struct points tsne_layout(const struct sparse *graph, const struct points *start,
                          size_t n_iterations, uint64_t seed)
{
    size_t count = start->count, most_nodes = 2 * (count / TREE_LEAF + 1);
    struct layout layout = {.graph = pad_rows(graph),
                            .places = starting_places(start, seed),
                            .coordinates = allocate(2 * count, sizeof(struct coordinate)),
                            .summaries = allocate(most_nodes, sizeof(struct summary)),
                            .cells = allocate(count + TREE_LEAF, sizeof(struct body)),
                            .seen = allocate(parallel_threads(), sizeof(struct body *)),
                            .sums = allocate(most_nodes, sizeof(double))};

    for (size_t thread = 0; thread < parallel_threads(); thread++)
        layout.seen[thread] = allocate(count + TREE_LEAF, sizeof(struct body));
    n_iterations = n_iterations ? n_iterations : DEFAULT_ITERATIONS;
    progress_start("iterations", n_iterations);
    for (size_t iteration = 0, n_early = n_iterations / 4; iteration < n_iterations; iteration++) {
        for (size_t i = 0; (!iteration || iteration == n_early) && i < 2 * count; i++)
            layout.coordinates[i] = (struct coordinate){.gain = 1};
        if (iteration % ITERATIONS_PER_TREE == 0) {
            tree_free(layout.tree);
            layout.tree = tree_build(&layout.places);
        }
        summarise(&layout);
        parallel_for((layout.tree->n_nodes - 1) / NODES_AT_ONCE + 1, find_forces, &layout);
        take_step(&layout, iteration < n_early);
        progress_add(1);
    }
    progress_end();
    for (size_t thread = 0; thread < parallel_threads(); thread++)
        free(layout.seen[thread]);
    sparse_free(&layout.graph);
    tree_free(layout.tree);
    free(layout.coordinates);
    free(layout.summaries);
    free(layout.cells);
    free(layout.seen);
    free(layout.sums);
    return layout.places;
}
