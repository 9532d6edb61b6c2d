#include "soft_clusters.h"

#include <math.h>

#include "base/groups.h"
#include "base/memory.h"
#include "dense.h"
#include "neighbours/kernels.h"
#include "stats/portable.h"
#include "stats/random.h"
#include "threads/parallel.h"

enum {
    N_BLOCKS = 20, /* of cells, between which the counts of batches are brought up to date */
    KMEANS_STEPS = 10,
    MOST_STEPS = 20,
    WINDOW = 3, /* of steps, over which the objective is compared */
    CELLS_AT_ONCE = 64,
    CELLS_AHEAD = 6,
    N_SUMS = 16, /* a fixed number, so that threads do not change the order of summing */
};

#define SETTLED 1e-5

struct summing {
    const struct points *shares, *points;
    const uint32_t *cells;
    size_t count, n_parts;
    double *partial; /* a table of sums for each part */
};

static void sum_part(void *context, size_t part, size_t thread)
{
    const struct summing *job = context;
    size_t n_clusters = job->shares->n_dimensions, stride = job->points->stride;
    size_t end = job->count * (part + 1) / job->n_parts;
    double *sums = job->partial + part * n_clusters * stride;

    (void)thread;
    for (size_t first = job->count * part / job->n_parts; first < end; first += CELLS_AT_ONCE) {
        size_t count = MIN(CELLS_AT_ONCE, end - first);
        struct points shares = points_pick(job->shares, job->cells + first, count);
        struct points points = points_pick(job->points, job->cells + first, count);
        struct points sum = points_new(1, stride);
        for (size_t cluster = 0; cluster < n_clusters; cluster++) {
            SIMD_PICK(combine_points)(&points, shares.values + cluster, shares.stride, sum.values);
            for (size_t at = 0; at < stride; at += 16)
                for (size_t i = 0; i < 16; i++)
                    sums[cluster * stride + at + i] += sum.values[at + i];
        }
        points_free(&shares);
        points_free(&points);
        points_free(&sum);
    }
}

void soft_clusters_sum(const struct soft_clusters *clusters, const struct points *points,
                       const uint32_t *cells, size_t count, double *sums)
{
    size_t size = clusters->centres.count * points->stride;
    size_t n_parts = MIN(N_SUMS, count / (4 * (size_t)CELLS_AT_ONCE) + 1);
    struct summing job = {
        &clusters->shares, points, cells, count, n_parts, allocate(n_parts * size, sizeof(double))};

    parallel_for(n_parts, sum_part, &job);
    for (size_t part = 0; part < n_parts; part++)
        for (size_t i = 0; i < size; i++)
            sums[i] += job.partial[part * size + i];
    free(job.partial);
}

static void scale_to_length_one(struct points *points)
{
    for (size_t point = 0; point < points->count; point++) {
        float *values = point_at(points, point);
        double squares = 0;
        for (size_t i = 0; i < points->n_dimensions; i++)
            squares += (double)values[i] * values[i];
        double scale = squares > 0 ? 1 / sqrt(squares) : 0;
        for (size_t i = 0; i < points->n_dimensions; i++)
            values[i] = (float)(values[i] * scale);
    }
}

static void set_directions(struct soft_clusters *clusters, const struct points *points)
{
    memcpy(clusters->directions.values, points->values,
           points->count * points->stride * sizeof(float));
    scale_to_length_one(&clusters->directions);
}

static void move_centres(struct soft_clusters *clusters)
{
    size_t size = clusters->centres.count * clusters->centres.stride;
    double *sums = allocate(size, sizeof *sums);

    soft_clusters_sum(clusters, &clusters->directions, clusters->all_cells,
                      clusters->directions.count, sums);
    for (size_t i = 0; i < size; i++)
        clusters->centres.values[i] = (float)sums[i];
    scale_to_length_one(&clusters->centres);
    free(sums);
}

/* k-means++: each centre is a cell, drawn by its squared distance from the centres before. */
static void seed_centres(struct soft_clusters *clusters)
{
    const struct points *cells = &clusters->directions;
    float *nearest = allocate(cells->count, sizeof *nearest),
          *squared = allocate(cells->count, sizeof *squared);
    struct random random = {clusters->settings->seed};
    size_t chosen = random_below(&random, (uint32_t)cells->count);

    for (size_t centre = 0; centre < clusters->centres.count; centre++) {
        double total = 0;
        memcpy(point_at(&clusters->centres, centre), point_at(cells, chosen),
               cells->stride * sizeof(float));
        SIMD_PICK(squared_distances)
        (cells, point_at(cells, chosen), clusters->all_cells, cells->count, squared);
        for (size_t cell = 0; cell < cells->count; cell++)
            total += nearest[cell] = centre ? MIN(nearest[cell], squared[cell]) : squared[cell];
        total *= random_uniform(&random);
        for (chosen = 0; chosen + 1 < cells->count && total >= nearest[chosen]; chosen++)
            total -= nearest[chosen];
    }
    free(nearest);
    free(squared);
}

struct assignment {
    const struct soft_clusters *clusters;
    struct points axes;    /* the centres, turned: a point for each dimension */
    struct points favours; /* of each batch, for each cluster */
    const uint32_t *cells;
    size_t count;
    double width; /* 0 gives each cell wholly to its nearest centre */
};

static void assign_cell(const struct assignment *job, size_t cell, float *cosines, float *favours)
{
    const struct soft_clusters *clusters = job->clusters;
    const struct batches *batches = clusters->batches;
    size_t n_clusters = clusters->centres.count, best = 0;
    float *shares = point_at(&clusters->shares, cell);

    SIMD_PICK(combine_points)(&job->axes, point_at(&clusters->directions, cell), 1, cosines);
    float largest = SIMD_PICK(lower_to_zero)(cosines, n_clusters);
    if (job->width == 0) {
        while (best + 1 < n_clusters && cosines[best] < 0)
            best++;
        memset(shares, 0, n_clusters * sizeof *shares);
        shares[best] = 1;
        return;
    }
    const uint32_t *own = batches->of_cell + cell * batches->n_variables;
    memcpy(favours, point_at(&job->favours, own[0]), n_clusters * sizeof *favours);
    for (size_t variable = 1; variable < batches->n_variables; variable++)
        for (size_t i = 0; i < n_clusters; i++)
            favours[i] += point_at(&job->favours, own[variable])[i];
    SIMD_PICK(exponentials)(cosines, (float)(2 / job->width), n_clusters, shares);
    float entropy = SIMD_PICK(weigh_shares)(shares, favours, n_clusters);
    float distance = -SIMD_PICK(dot_product)(shares, cosines, n_clusters);
    clusters->costs[cell] = 2 * (1 - largest + distance) + job->width * entropy;
}

static void assign_cells(void *context, size_t batch, size_t thread)
{
    const struct assignment *job = context;
    struct points scratch = points_new(2, job->clusters->centres.count);

    (void)thread;
    for (size_t i = batch * CELLS_AT_ONCE; i < MIN((batch + 1) * CELLS_AT_ONCE, job->count); i++) {
        size_t coming = job->cells[MIN(i + CELLS_AHEAD, job->count - 1)];
        point_prefetch(&job->clusters->directions, coming);
        point_prefetch(&job->clusters->shares, coming);
        assign_cell(job, job->cells[i], point_at(&scratch, 0), point_at(&scratch, 1));
    }
    points_free(&scratch);
}

static void count_cells(struct soft_clusters *clusters, const uint32_t *cells, size_t count,
                        double sign)
{
    size_t n_clusters = clusters->centres.count, n_variables = clusters->batches->n_variables;

    for (size_t i = 0; i < count; i++) {
        const float *shares = point_at(&clusters->shares, cells[i]);
        point_prefetch(&clusters->shares, cells[MIN(i + CELLS_AHEAD, count - 1)]);
        for (size_t variable = 0; variable < n_variables; variable++) {
            double *observed =
                clusters->observed +
                n_clusters * clusters->batches->of_cell[cells[i] * n_variables + variable];
            size_t cluster = 0;
            /* Pieces of fixed size become vector code. */
            for (; cluster + 4 <= n_clusters; cluster += 4)
                for (size_t lane = 0; lane < 4; lane++)
                    observed[cluster + lane] += sign * shares[cluster + lane];
            for (; cluster < n_clusters; cluster++)
                observed[cluster] += sign * shares[cluster];
        }
    }
}

/* log((observed + 1) / (expected + 1)) of each batch in each cluster; the caller frees. */
static double *log_excess(const struct soft_clusters *clusters)
{
    size_t n_clusters = clusters->centres.count, n_batches = clusters->batches->count;
    double *excess = allocate(n_batches * n_clusters, sizeof *excess);

    for (size_t cluster = 0; cluster < n_clusters; cluster++) {
        double size = 0;
        for (size_t batch = 0; batch < n_batches; batch++)
            size += clusters->observed[batch * n_clusters + cluster];
        size /= (double)clusters->batches->n_variables;
        for (size_t batch = 0, at = cluster; batch < n_batches; batch++, at += n_clusters)
            excess[at] = portable_log((clusters->observed[at] + 1) /
                                      (size * clusters->batch_shares[batch] + 1));
    }
    return excess;
}

/* Random blocks of equal size. Within each the cells rise, as they lie in memory. */
static struct groups draw_blocks(struct soft_clusters *clusters, size_t n_blocks)
{
    size_t count = clusters->directions.count;
    struct random random = {random_key(clusters->settings->seed, clusters->n_updates++)};
    uint32_t *block_of = allocate(count, sizeof *block_of);

    for (size_t cell = 0; cell < count; cell++)
        block_of[cell] = (uint32_t)(cell % n_blocks);
    random_sample(&random, block_of, count, count);
    struct groups blocks = groups_by(block_of, n_blocks, NULL, count);
    free(block_of);
    return blocks;
}

/* Share the cells out anew, a block at a time, against the counts of the other blocks. */
static void assign(struct soft_clusters *clusters, size_t n_blocks, double width)
{
    size_t n_clusters = clusters->centres.count;
    struct groups blocks = draw_blocks(clusters, n_blocks);
    struct assignment job = {clusters, points_new(clusters->centres.n_dimensions, n_clusters),
                             points_new(clusters->batches->count, n_clusters), .width = width};

    for (size_t cluster = 0; cluster < n_clusters; cluster++)
        for (size_t i = 0; i < job.axes.count; i++)
            point_at(&job.axes, i)[cluster] = point_at(&clusters->centres, cluster)[i];
    for (size_t block = 0; block < n_blocks; block++) {
        job.cells = groups_items(&blocks, block);
        job.count = groups_size(&blocks, block);
        count_cells(clusters, job.cells, job.count, -1);
        double *excess = log_excess(clusters);
        for (size_t i = 0; i < job.favours.count * n_clusters; i++) {
            double exponent = -clusters->settings->diversity * excess[i];
            point_at(&job.favours, i / n_clusters)[i % n_clusters] =
                (float)portable_exp(MAX(-40, MIN(exponent, 40)));
        }
        free(excess);
        parallel_for((job.count + CELLS_AT_ONCE - 1) / CELLS_AT_ONCE, assign_cells, &job);
        count_cells(clusters, job.cells, job.count, 1);
    }
    groups_free(&blocks);
    points_free(&job.axes);
    points_free(&job.favours);
}

double soft_clusters_objective(const struct soft_clusters *clusters)
{
    double *excess = log_excess(clusters), cost = 0, unevenness = 0;

    for (size_t cell = 0; cell < clusters->directions.count; cell++)
        cost += clusters->costs[cell];
    for (size_t i = 0; i < clusters->batches->count * clusters->centres.count; i++)
        unevenness += clusters->observed[i] * excess[i];
    free(excess);
    return cost + clusters->settings->width * clusters->settings->diversity * unevenness;
}

struct soft_clusters soft_clusters_new(const struct points *points, const struct batches *batches,
                                       const struct harmony_settings *settings)
{
    size_t count = points->count, n_clusters = settings->n_clusters;
    struct soft_clusters clusters = {.batches = batches,
                                     .settings = settings,
                                     .directions = points_new(count, points->n_dimensions),
                                     .centres = points_new(n_clusters, points->n_dimensions),
                                     .shares = points_new(count, n_clusters),
                                     .observed =
                                         allocate(batches->count * n_clusters, sizeof(double)),
                                     .batch_shares = allocate(batches->count, sizeof(double)),
                                     .costs = allocate(count, sizeof(double)),
                                     .all_cells = allocate(count, sizeof(uint32_t))};

    for (uint32_t cell = 0; cell < count; cell++)
        clusters.all_cells[cell] = cell;
    for (size_t i = 0; i < count * batches->n_variables; i++)
        clusters.batch_shares[batches->of_cell[i]] += 1 / (double)count;
    set_directions(&clusters, points);
    seed_centres(&clusters);
    for (size_t step = 0; step < KMEANS_STEPS; step++) {
        assign(&clusters, 1, 0);
        move_centres(&clusters);
    }
    assign(&clusters, 1, settings->width);
    return clusters;
}

void soft_clusters_fit(struct soft_clusters *clusters, const struct points *points)
{
    double objectives[MOST_STEPS];

    set_directions(clusters, points);
    for (size_t step = 0; step < MOST_STEPS; step++) {
        move_centres(clusters);
        assign(clusters, N_BLOCKS, clusters->settings->width);
        objectives[step] = soft_clusters_objective(clusters);
        if (step > WINDOW && fabs(objectives[step - WINDOW] - objectives[step]) <
                                 SETTLED * WINDOW * fabs(objectives[step]))
            break;
    }
}

void soft_clusters_free(struct soft_clusters *clusters)
{
    points_free(&clusters->directions);
    points_free(&clusters->centres);
    points_free(&clusters->shares);
    free(clusters->observed);
    free(clusters->batch_shares);
    free(clusters->costs);
    free(clusters->all_cells);
}
