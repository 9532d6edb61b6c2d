/* UMAP's stochastic descent (McInnes, Healy and Melville 2018). In an epoch each cell moves itself
 * alone, against the places of the epoch before, so cells can share vectors and threads. */
#include "layout.h"

#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "forces.h"
#include "graph.h"
#include "stats/portable.h"
#include "stats/random.h"
#include "stats/sort.h"
#include "threads/parallel.h"

enum { GROUPS_AT_ONCE = 16, MANY_CELLS = 10000, CURVE_POINTS = 300, CURVE_STEPS = 50 };

#define START_SIZE 10.0
#define START_JITTER 0.01

void umap_fit_curve(double min_distance, double *a, double *b)
{
    *a = *b = 1;
    /* Gauss-Newton, in half steps. */
    for (size_t step = 0; step < CURVE_STEPS; step++) {
        double aa = 0, ab = 0, bb = 0, a_error = 0, b_error = 0;
        for (size_t i = 1; i < CURVE_POINTS; i++) {
            double distance = 3.0 * (double)i / (CURVE_POINTS - 1);
            double log_squared = 2 * portable_log(distance), power = portable_exp(*b * log_squared);
            double fitted = 1 / (1 + *a * power);
            double error = portable_exp(MIN(0, min_distance - distance)) - fitted;
            double by_a = -power * fitted * fitted, by_b = by_a * *a * log_squared;
            aa += by_a * by_a;
            ab += by_a * by_b;
            bb += by_b * by_b;
            a_error += by_a * error;
            b_error += by_b * error;
        }
        *a += (bb * a_error - ab * b_error) / (aa * bb - ab * ab) / 2;
        *b += (aa * b_error - ab * a_error) / (aa * bb - ab * ab) / 2;
    }
}

/* An edge of weight w is drawn in that share of the epochs, evenly spread: whenever a 16-bit
 * clock that gains w x 2^16 in each epoch runs over. */
struct timer {
    uint16_t gain, clock;
};

struct scratch {
    struct umap_step *steps;
    uint32_t *drawn;
};

struct descent {
    struct sparse graph;
    struct timer *timers;
    struct umap_epoch epoch;
    float *next_x, *next_y;
    struct scratch *scratch; /* of each thread */
    uint64_t key;
};

static size_t draw_edges(const struct descent *descent, size_t cell, uint32_t *drawn)
{
    size_t count = 0, end = descent->graph.first[cell + 1];

    for (size_t edge = descent->graph.first[cell]; edge < end; edge++) {
        struct timer *timer = &descent->timers[edge];
        uint32_t time = (uint32_t)timer->clock + timer->gain;
        timer->clock = (uint16_t)time;
        drawn[count] = descent->graph.columns[edge];
        count += time >> 16;
    }
    return count;
}

static void move_group(const struct descent *descent, uint32_t first, struct scratch scratch)
{
    const struct umap_epoch *epoch = &descent->epoch;
    struct random random = {random_key(descent->key, first)};
    int32_t counts[GROUP] = {0};
    size_t n_steps = 0;
    struct group_places moved;

    for (size_t lane = 0; lane < MIN(GROUP, epoch->n_cells - first); lane++) {
        size_t count = draw_edges(descent, first + lane, scratch.drawn);
        /* The last partner has the last word, so it should not always be the same. */
        size_t turn = random_below(&random, (uint32_t)count);
        for (size_t step = 0; step < count; step++) {
            uint32_t partner = scratch.drawn[step + turn - (step + turn < count ? 0 : count)];
            scratch.steps[step].partners.x[lane] = epoch->x[partner];
            scratch.steps[step].partners.y[lane] = epoch->y[partner];
        }
        counts[lane] = (int32_t)count;
        n_steps = MAX(n_steps, count);
    }
    for (size_t step = 0; step < n_steps; step++)
        for (size_t i = 0; i < NEGATIVE_SAMPLES; i++)
            scratch.steps[step].strangers[i] = random_below(&random, epoch->n_cells);
    SIMD_PICK(umap_move)(epoch, first, scratch.steps, n_steps, counts, &moved);
    memcpy(descent->next_x + first, moved.x, sizeof moved.x);
    memcpy(descent->next_y + first, moved.y, sizeof moved.y);
}

static void move_groups(void *context, size_t batch, size_t thread)
{
    const struct descent *descent = context;
    size_t end = MIN((batch + 1) * GROUPS_AT_ONCE * GROUP, descent->epoch.n_cells);

    for (size_t first = batch * GROUPS_AT_ONCE * GROUP; first < end; first += GROUP)
        move_group(descent, (uint32_t)first, descent->scratch[thread]);
}

static void prepare_descent(struct descent *descent, uint64_t seed)
{
    const struct sparse *graph = &descent->graph;
    struct random random = {seed};
    size_t most_edges = 0;

    descent->timers = allocate(sparse_count(graph), sizeof *descent->timers);
    for (size_t edge = 0; edge < sparse_count(graph); edge++)
        descent->timers[edge] = (struct timer){(uint16_t)(MIN(graph->values[edge], 1) * UINT16_MAX),
                                               (uint16_t)random_bits(&random)};
    for (size_t cell = 0; cell < graph->n_rows; cell++)
        most_edges = MAX(most_edges, sparse_get_row(graph, cell).count);
    descent->scratch = allocate(parallel_threads(), sizeof *descent->scratch);
    for (size_t thread = 0; thread < parallel_threads(); thread++)
        descent->scratch[thread] =
            (struct scratch){allocate(most_edges, sizeof(struct umap_step)),
                             allocate_aligned(most_edges + 1, sizeof(uint32_t))};
}

static void free_descent(struct descent *descent)
{
    for (size_t thread = 0; thread < parallel_threads(); thread++) {
        free(descent->scratch[thread].steps);
        free(descent->scratch[thread].drawn);
    }
    free(descent->scratch);
    free(descent->timers);
    sparse_free(&descent->graph);
}

static void place_on_axis(const struct points *start, size_t axis, const uint32_t *order,
                          uint64_t seed, float *places)
{
    struct random random = {random_key(seed, axis)};
    double low = INFINITY, high = -INFINITY;

    for (size_t cell = 0; cell < start->count; cell++) {
        low = MIN(low, point_at(start, cell)[axis]);
        high = MAX(high, point_at(start, cell)[axis]);
    }
    double scale = high > low ? START_SIZE / (high - low) : 0;
    for (size_t i = 0; i < start->count; i++)
        places[i] = (float)((point_at(start, order[i])[axis] - low) * scale +
                            START_JITTER * random_normal(&random));
}

struct points umap_layout(const struct sparse *graph, const struct points *start,
                          double min_distance, size_t n_epochs, uint64_t seed)
{
    size_t count = start->count, room = round_up(count + GROUP, GROUP);
    double *strengths = graph_strengths(graph), a, b;
    uint32_t *order = allocate(count, sizeof *order);
    float *buffers = allocate_aligned(4 * room, sizeof *buffers), *now = buffers;

    /* Cells of like strength draw like numbers of edges, which keeps the lanes of a group busy. */
    sort_order(strengths, count, DESCENDING, order);
    struct descent descent = {.graph = graph_pick(graph, order, count)};
    prepare_descent(&descent, seed);
    umap_fit_curve(min_distance, &a, &b);
    place_on_axis(start, 0, order, seed, now);
    place_on_axis(start, 1, order, seed, now + room);
    n_epochs = n_epochs ? n_epochs : count > MANY_CELLS ? 200 : 500;
    progress_start("epochs", n_epochs);
    for (size_t epoch = 0; epoch < n_epochs; epoch++) {
        for (size_t i = count; i < room; i++) {
            now[i] = now[i - count];
            now[room + i] = now[room + i - count];
        }
        descent.epoch =
            (struct umap_epoch){now,      now + room, (uint32_t)count,
                                (float)a, (float)b,   1 - (float)epoch / (float)n_epochs};
        descent.next_x = now = now == buffers ? buffers + 2 * room : buffers;
        descent.next_y = now + room;
        descent.key = random_key(seed, 2 + epoch);
        parallel_for((count - 1) / ((size_t)GROUPS_AT_ONCE * GROUP) + 1, move_groups, &descent);
        progress_add(1);
    }
    progress_end();

    struct points places = points_new(count, 2);
    for (size_t i = 0; i < count; i++) {
        point_at(&places, order[i])[0] = now[i];
        point_at(&places, order[i])[1] = now[room + i];
    }
    free_descent(&descent);
    free(strengths);
    free(order);
    free(buffers);
    return places;
}
