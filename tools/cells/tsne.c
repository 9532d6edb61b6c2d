/* t-SNE (van der Maaten and Hinton 2008), with repulsion summed over a tree (van der Maaten 2014).
 * The 16 cells of a leaf share one list of bodies, which serves for a few iterations. */
#include "layout.h"

#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "forces.h"
#include "neighbours/tree.h"
#include "stats/random.h"
#include "threads/parallel.h"

enum { DEFAULT_ITERATIONS = 1000, ITERATIONS_PER_TREE = 8, NODES_AT_ONCE = 32 };
/* Cells are renumbered when their groups have formed, and again whenever they have drifted. */
enum { FIRST_RENUMBERING = 4 * ITERATIONS_PER_TREE, RENUMBERING_GAP = 32 * ITERATIONS_PER_TREE };

#define EXAGGERATION 12.0F
#define START_SPREAD 1e-4
#define LEAST_GAIN 0.01F
/* A node counts as one body if its diagonal squared is below this share of its squared distance,
 * to which SMOOTHNESS is added: the kernel hardly bends within much less than 1. */
#define OPENING 0.5F
#define SMOOTHNESS 0.25F
/* The lists of bodies are made anew once the layout's diagonal squared has grown this much. */
#define MOST_GROWTH 1.25F

_Static_assert((int)TREE_LEAF == (int)GROUP, "a leaf fills the lanes of the kernel");

struct summary {
    struct body body;
    float low[2], high[2];
    float reach; /* the squared distance within which the node must be opened */
};

struct coordinate {
    float attraction, repulsion, velocity, gain;
};

/* The bodies that a leaf sees: every cell once, singly or within a node. */
struct view {
    uint32_t *bodies;
    size_t count, capacity;
};

struct layout {
    struct sparse graph;            /* rows padded to multiples of 16 */
    struct points places;           /* without padding */
    struct coordinate *coordinates; /* beside each value of `places` */
    uint32_t *origins;              /* each cell's number in the input */
    struct tree *tree;              /* of places a few iterations old */
    struct summary *summaries;      /* of each node, up to date */
    struct body *bodies;            /* the cells in the tree's order, then the nodes */
    struct view *views;             /* for each node that is a leaf */
    bool needs_views;
    double *sums; /* of q, for each node that is a leaf */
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
            layout->bodies[i] = (struct body){at[0], at[1], 1};
            include_in(&sum, &(struct summary){layout->bodies[i], {at[0], at[1]}, {at[0], at[1]}});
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
        layout->bodies[layout->places.count + index] = sum.body;
    }
}

/* The cells of the leaf itself are seen singly. */
static void list_bodies(const struct layout *layout, size_t leaf, struct view *view)
{
    const struct summary own = layout->summaries[leaf];
    size_t count = 0;

    for (size_t index = 0; index < layout->tree->n_nodes;) {
        const struct tree_box *node = &layout->tree->nodes[index];
        const struct summary *other = &layout->summaries[index];
        float x = MIN(other->body.x, own.high[0]), y = MIN(other->body.y, own.high[1]);
        float dx = other->body.x - MAX(x, own.low[0]), dy = other->body.y - MAX(y, own.low[1]);
        view->bodies = reserve(view->bodies, &view->capacity, count + TREE_LEAF, sizeof(uint32_t));
        if (dx * dx + dy * dy > other->reach && (leaf < index || leaf >= node->after)) {
            view->bodies[count++] = (uint32_t)(layout->places.count + index);
            index = node->after;
            continue;
        }
        for (uint32_t cell = node->first; is_leaf(node) && cell < node->end; cell++)
            view->bodies[count++] = cell;
        index++;
    }
    view->count = count;
}

static void find_leaf_forces(const struct layout *layout, size_t leaf)
{
    const struct tree_box *node = &layout->tree->nodes[leaf];
    struct view *view = &layout->views[leaf];
    struct group_places places = {0}, pushes;
    float sums[GROUP];
    size_t count = node->end - node->first;

    for (size_t lane = 0; lane < count; lane++) {
        places.x[lane] = layout->bodies[node->first + lane].x;
        places.y[lane] = layout->bodies[node->first + lane].y;
    }
    if (layout->needs_views)
        list_bodies(layout, leaf, view);
    SIMD_PICK(tsne_repel)(&places, layout->bodies, view->bodies, view->count, &pushes, sums);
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

    (void)thread;
    for (size_t index = batch * NODES_AT_ONCE; index < end; index++) {
        const struct tree_box *node = &layout->tree->nodes[index];
        if (!is_leaf(node))
            continue;
        find_leaf_forces(layout, index);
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

/* Row i of the result is row order[i], with its cells numbered alike, and padded with edges of no
 * weight. */
static struct sparse arrange_rows(const struct sparse *graph, const uint32_t *order)
{
    size_t count = graph->n_rows;
    struct sparse arranged = {count, count, allocate(count + 1, sizeof(size_t))};
    uint32_t *number_of = allocate(count, sizeof *number_of);

    for (uint32_t row = 0; row < count; row++) {
        number_of[order[row]] = row;
        arranged.first[row + 1] =
            arranged.first[row] + round_up(sparse_get_row(graph, order[row]).count, 16);
    }
    arranged.columns = allocate_aligned(sparse_count(&arranged), sizeof *arranged.columns);
    arranged.values = allocate_aligned(sparse_count(&arranged), sizeof *arranged.values);
    for (size_t row = 0; row < count; row++) {
        struct sparse_row edges = sparse_get_row(graph, order[row]);
        for (size_t i = 0; i < edges.count; i++)
            arranged.columns[arranged.first[row] + i] = number_of[edges.columns[i]];
        memcpy(arranged.values + arranged.first[row], edges.values, edges.count * sizeof(float));
    }
    free(number_of);
    return arranged;
}

/* Item i becomes item order[i] of before. */
static void rearrange(void *items, const uint32_t *order, size_t count, size_t size)
{
    char *before = copy_items(items, count, size);

    for (size_t i = 0; i < count; i++)
        memcpy((char *)items + i * size, before + order[i] * size, size);
    free(before);
}

/* Number the cells in the tree's order, so that an edge leads to a place that is in the cache. */
static void renumber(struct layout *layout, const struct sparse *input_graph)
{
    size_t count = layout->places.count;
    uint32_t *order = layout->tree->order;

    rearrange(layout->places.values, order, count, 2 * sizeof(float));
    rearrange(layout->coordinates, order, count, 2 * sizeof(struct coordinate));
    rearrange(layout->origins, order, count, sizeof(uint32_t));
    for (uint32_t cell = 0; cell < count; cell++)
        order[cell] = cell;
    sparse_free(&layout->graph);
    layout->graph = arrange_rows(input_graph, layout->origins);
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

static void descend(struct layout *layout, const struct sparse *input_graph, size_t n_iterations)
{
    float viewed_extent = 0;

    for (size_t iteration = 0, n_early = n_iterations / 4; iteration < n_iterations; iteration++) {
        for (size_t i = 0; (!iteration || iteration == n_early) && i < 2 * layout->places.count;
             i++)
            layout->coordinates[i] = (struct coordinate){.gain = 1};
        bool is_tree_new = iteration % ITERATIONS_PER_TREE == 0;
        if (is_tree_new) {
            tree_free(layout->tree);
            layout->tree = tree_build(&layout->places);
        }
        if (iteration % RENUMBERING_GAP == FIRST_RENUMBERING)
            renumber(layout, input_graph);
        summarise(layout);
        float extent = layout->summaries[0].reach + SMOOTHNESS;
        layout->needs_views = is_tree_new || extent > MOST_GROWTH * viewed_extent;
        viewed_extent = layout->needs_views ? extent : viewed_extent;
        parallel_for((layout->tree->n_nodes - 1) / NODES_AT_ONCE + 1, find_forces, layout);
        take_step(layout, iteration < n_early);
        progress_add(1);
    }
}

struct points tsne_layout(const struct sparse *graph, const struct points *start,
                          size_t n_iterations, uint64_t seed)
{
    size_t count = start->count, most_nodes = 2 * (count / TREE_LEAF + 1);
    struct layout layout = {.places = starting_places(start, seed),
                            .coordinates = allocate(2 * count, sizeof(struct coordinate)),
                            .origins = allocate(count, sizeof(uint32_t)),
                            .summaries = allocate(most_nodes, sizeof(struct summary)),
                            .bodies = allocate(count + most_nodes, sizeof(struct body)),
                            .views = allocate(most_nodes, sizeof(struct view)),
                            .sums = allocate(most_nodes, sizeof(double))};
    struct points places = {count, 2, 2, allocate(2 * count, sizeof(float))};

    for (uint32_t cell = 0; cell < count; cell++)
        layout.origins[cell] = cell;
    layout.graph = arrange_rows(graph, layout.origins);
    n_iterations = n_iterations ? n_iterations : DEFAULT_ITERATIONS;
    progress_start("iterations", n_iterations);
    descend(&layout, graph, n_iterations);
    progress_end();
    for (size_t cell = 0; cell < count; cell++)
        memcpy(point_at(&places, layout.origins[cell]), point_at(&layout.places, cell),
               2 * sizeof(float));

    for (size_t node = 0; node < most_nodes; node++)
        free(layout.views[node].bodies);
    sparse_free(&layout.graph);
    points_free(&layout.places);
    tree_free(layout.tree);
    free(layout.coordinates);
    free(layout.origins);
    free(layout.summaries);
    free(layout.bodies);
    free(layout.views);
    free(layout.sums);
    return places;
}
