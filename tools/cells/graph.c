#include "graph.h"

#include <math.h>

#include "base/memory.h"
#include "dense.h"
#include "neighbours/search.h"
#include "space.h"
#include "stats/portable.h"
#include "threads/parallel.h"

enum { MOST_BISECTIONS = 64, CELLS_AT_ONCE = 64 };

#define WIDTH_TOLERANCE 1e-5
#define LEAST_WIDTH 1e-3 /* of the mean distance */
#define SMALL_SCALE 1e-4F
#define LEAST_WEIGHT 1e-30F

/* One cell's kernel: weight = exp(-gap / width) for each of its neighbours. */
struct kernel {
    size_t count;
    float gaps[MOST_NEIGHBOURS + 16], weights[MOST_NEIGHBOURS + 16];
};

static double set_width(struct kernel *kernel, double width)
{
    float factor = (float)(-1 / MAX(width, 1e-30));

    return SIMD_PICK(exponentials)(kernel->gaps, factor, kernel->count, kernel->weights);
}

static double perplexity_at(struct kernel *kernel, double width)
{
    double sum = set_width(kernel, width), gaps = 0;

    for (size_t i = 0; i < kernel->count; i++)
        gaps += kernel->weights[i] * kernel->gaps[i];
    return sum * portable_exp(gaps / (sum * width));
}

/* The width at which `measure`, which rises with it, meets the target. */
static double find_width(struct kernel *kernel, double (*measure)(struct kernel *, double),
                         double target, double tolerance, double width)
{
    double low = 0, high = INFINITY;

    for (size_t step = 0; step < MOST_BISECTIONS; step++) {
        double excess = measure(kernel, width) - target;
        if (fabs(excess) < tolerance)
            break;
        *(excess > 0 ? &high : &low) = width;
        width = isinf(high) ? 2 * width : (low + high) / 2;
    }
    return width;
}

static void weigh_fuzzily(struct kernel *kernel, const uint64_t *keys, double target)
{
    double nearest = 0, sum = 0;

    for (size_t i = 0; i < kernel->count; i++) {
        double distance = sqrt((double)near_squared_distance(keys[i]));
        nearest = nearest > 0 ? nearest : distance;
        kernel->gaps[i] = (float)(distance - nearest);
        sum += distance;
    }
    double mean = sum / (double)(kernel->count + 1);
    double width = find_width(kernel, set_width, target, WIDTH_TOLERANCE, mean);
    set_width(kernel, MAX(width, LEAST_WIDTH * mean));
}

static void weigh_by_perplexity(struct kernel *kernel, const uint64_t *keys, double target)
{
    for (size_t i = 0; i < kernel->count; i++)
        kernel->gaps[i] = near_squared_distance(keys[i]) - near_squared_distance(keys[0]);
    double start = MAX(kernel->gaps[kernel->count - 1], 1e-30) / 4;
    double sum = set_width(
        kernel, find_width(kernel, perplexity_at, target, 10 * WIDTH_TOLERANCE * target, start));
    for (size_t i = 0; i < kernel->count; i++)
        kernel->weights[i] /= (float)sum;
}

struct weighing {
    struct neighbours neighbours;
    void (*weigh)(struct kernel *kernel, const uint64_t *keys, double target);
    double target;
    float (*unite)(float there, float back);
    struct sparse directed;
};

static void weigh_cells(void *context, size_t batch, size_t thread)
{
    const struct weighing *job = context;
    size_t k = job->neighbours.k, first = batch * CELLS_AT_ONCE;
    struct kernel kernel = {k};

    (void)thread;
    for (size_t cell = first; cell < MIN(first + CELLS_AT_ONCE, job->neighbours.count); cell++) {
        const uint64_t *keys = neighbours_of(&job->neighbours, cell);
        if (k)
            job->weigh(&kernel, keys, job->target);
        job->directed.first[cell + 1] = (cell + 1) * k;
        for (size_t i = 0; i < k; i++) {
            job->directed.columns[cell * k + i] = near_point(keys[i]);
            job->directed.values[cell * k + i] = kernel.weights[i];
        }
    }
}

static struct sparse_row unite_rows(const struct weighing *job, struct sparse_row there,
                                    struct sparse_row back, uint32_t *columns, float *values)
{
    size_t count = 0;

    for (size_t i = 0, j = 0; i < there.count || j < back.count;) {
        uint32_t out = i < there.count ? there.columns[i] : NO_NAME;
        uint32_t in = j < back.count ? back.columns[j] : NO_NAME;
        columns[count] = MIN(out, in);
        values[count] =
            job->unite(out <= in ? there.values[i++] : 0, in <= out ? back.values[j++] : 0);
        count += values[count] > LEAST_WEIGHT;
    }
    return (struct sparse_row){count, columns, values};
}

/* Frees the job's neighbours. */
static struct sparse build_graph(struct weighing *job)
{
    size_t count = job->neighbours.count, n_edges = count * job->neighbours.k;
    struct sparse graph = {.n_columns = count};
    uint32_t *columns = allocate(count, sizeof *columns);
    float *values = allocate(count, sizeof *values);

    job->directed =
        (struct sparse){count, count, allocate(count + 1, sizeof(size_t)),
                        allocate(n_edges, sizeof(uint32_t)), allocate(n_edges, sizeof(float))};
    parallel_for((count + CELLS_AT_ONCE - 1) / CELLS_AT_ONCE, weigh_cells, job);
    neighbours_free(&job->neighbours);
    struct sparse back = sparse_transpose(&job->directed);
    sparse_free(&job->directed);
    struct sparse there = sparse_transpose(&back);
    for (size_t cell = 0; cell < count; cell++)
        sparse_append_row(&graph, unite_rows(job, sparse_get_row(&there, cell),
                                             sparse_get_row(&back, cell), columns, values));
    sparse_free(&there);
    sparse_free(&back);
    free(columns);
    free(values);
    return graph;
}

/* Weights do not depend on the scale, so points too small to be squared are enlarged. */
static struct neighbours find_at_any_scale(const struct points *points, size_t k, uint64_t seed)
{
    size_t count = points->count * points->stride;
    float largest = 0;

    for (size_t i = 0; i < count; i++)
        largest = MAX(largest, fabsf(points->values[i]));
    if (largest == 0 || largest > SMALL_SCALE)
        return neighbours_find(points, k, seed);
    struct points enlarged = points_new(points->count, points->n_dimensions);
    for (size_t i = 0; i < count; i++)
        enlarged.values[i] = points->values[i] / largest;
    struct neighbours found = neighbours_find(&enlarged, k, seed);
    points_free(&enlarged);
    return found;
}

static float either(float there, float back)
{
    return there + back - there * back;
}

static float average(float there, float back)
{
    return (there + back) / 2;
}

struct sparse graph_fuzzy(const struct points *points, size_t n_neighbours, uint64_t seed)
{
    struct neighbours found = find_at_any_scale(points, n_neighbours - 1, seed);

    return build_graph(
        &(struct weighing){found, weigh_fuzzily, portable_log2((double)found.k + 1), either});
}

struct sparse graph_affinities(const struct points *points, double perplexity, uint64_t seed)
{
    struct neighbours found = find_at_any_scale(points, (size_t)(3 * perplexity) + 1, seed);
    double reachable = MAX(1, (double)found.k / 3);

    return build_graph(
        &(struct weighing){found, weigh_by_perplexity, MIN(perplexity, reachable), average});
}

struct sparse graph_pick(const struct sparse *graph, const uint32_t *picks, size_t count)
{
    struct sparse rows = {.n_columns = graph->n_columns}, picked = {.n_columns = count};

    for (size_t i = 0; i < count; i++)
        sparse_append_row(&rows, sparse_get_row(graph, picks[i]));
    struct sparse columns = sparse_transpose(&rows);
    sparse_free(&rows);
    for (size_t i = 0; i < count; i++)
        sparse_append_row(&picked, sparse_get_row(&columns, picks[i]));
    sparse_free(&columns);
    return picked;
}

double *graph_strengths(const struct sparse *graph)
{
    double *strengths = allocate(graph->n_rows, sizeof *strengths);

    for (size_t node = 0; node < graph->n_rows; node++)
        for (size_t edge = graph->first[node]; edge < graph->first[node + 1]; edge++)
            strengths[node] += graph->values[edge];
    return strengths;
}
