#include "variable.h"

#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "stats/portable.h"
#include "stats/sort.h"
#include "threads/parallel.h"
#include "variable_kernels.h"

/* A model's rows are computed a tile at a time, so that the tile's theta stays in the cache. */
enum { TILE_ROWS = 256, TILE_CELLS = 2048, N_BINS = 20 };

static const double cell_total = 1e4, least_mean = 0.0125, most_mean = 3, least_score = 0.05;

struct scan {
    const struct matrix_store *store;
    size_t n_rows, n_cells, stride;
    float *values, *totals; /* `stride` for each thread */
    float *scales;          /* NULL until the cells' totals are known */
    struct moments *moments;
};

static void scan_rows(void *context, size_t tile, size_t thread)
{
    const struct scan *scan = context;
    const struct topic_model *model = scan->store->model;
    size_t first_row = tile * TILE_ROWS, end_row = MIN(first_row + TILE_ROWS, scan->n_rows);
    size_t step = model ? TILE_CELLS : scan->n_cells;
    float *values = scan->values + thread * scan->stride;

    for (size_t cell = 0; cell < scan->n_cells; cell += step) {
        size_t count = MIN(step, scan->n_cells - cell);
        for (size_t row = first_row; row < end_row; row++) {
            if (model)
                topic_model_impute(model, row, cell, count, values);
            else
                matrix_store_row(scan->store, row, values);
            if (scan->scales)
                SIMD_PICK(add_log_moments)(values, scan->scales + cell, count, &scan->moments[row]);
            else
                SIMD_PICK(add_values)(values, count, scan->totals + thread * scan->stride + cell);
        }
    }
    progress_add(end_row - first_row);
}

static void scan_all(struct scan *scan, const char *units)
{
    progress_start(units, scan->n_rows);
    parallel_for((scan->n_rows + TILE_ROWS - 1) / TILE_ROWS, scan_rows, scan);
    progress_end();
}

/* The caller frees. */
static double *cell_totals(struct scan *scan)
{
    const struct sparse *entries = &scan->store->entries;
    double *totals = allocate(scan->n_cells, sizeof *totals);

    for (size_t i = 0; i < sparse_count(entries); i++) {
        if (entries->values[i] < 0)
            fail("%s: the cell '%s' has a negative value; variable rows are found from counts",
                 scan->store->rows->source, scan->store->columns->text[entries->columns[i]]);
        totals[entries->columns[i]] += entries->values[i];
    }
    if (!scan->store->model)
        return totals;
    /* Imputed values are whole and sum to a million at most, so floats add them exactly. */
    scan->totals = allocate_aligned(parallel_threads() * scan->stride, sizeof *scan->totals);
    scan_all(scan, "rows summed");
    for (size_t thread = 0; thread < parallel_threads(); thread++)
        for (size_t cell = 0; cell < scan->n_cells; cell++)
            totals[cell] += scan->totals[thread * scan->stride + cell];
    free(scan->totals);
    return totals;
}

/* A constant row has a dispersion of NaN. */
static void measure(const struct matrix_store *store, double *means, double *dispersions)
{
    struct scan scan = {store, store->rows->count, store->columns->count,
                        round_up(store->columns->count, 16)};

    scan.values = allocate_aligned(parallel_threads() * scan.stride, sizeof *scan.values);
    scan.moments = allocate(scan.n_rows, sizeof *scan.moments);
    double *totals = cell_totals(&scan);
    scan.scales = allocate_aligned(scan.stride, sizeof *scan.scales);
    for (size_t cell = 0; cell < scan.n_cells; cell++)
        scan.scales[cell] = totals[cell] > 1e-30 ? (float)(cell_total / totals[cell]) : 0;
    scan_all(&scan, "rows measured");
    for (size_t row = 0; row < scan.n_rows; row++) {
        double shift = scan.moments[row].sum / (double)scan.n_cells;
        double variance = scan.moments[row].squares / (double)scan.n_cells - shift * shift;
        means[row] = scan.moments[row].origin + shift;
        dispersions[row] =
            variance > 0 && means[row] > 0 ? portable_log(variance / means[row]) : NAN;
    }
    free(totals);
    free(scan.values);
    free(scan.moments);
    free(scan.scales);
}

/* Turn dispersions into z-scores within equal bins of the mean. */
static void standardise(const double *means, double *dispersions, size_t count)
{
    struct bin {
        double count, sum, squares;
    } bins[N_BINS] = {{0}};
    struct bin **bin_of = allocate(count, sizeof(struct bin *));
    double low = INFINITY, high = -INFINITY;

    for (size_t row = 0; row < count; row++) {
        low = MIN(low, means[row]);
        high = MAX(high, means[row]);
    }
    for (size_t row = 0; row < count; row++) {
        double upper_edge = high > low ? ceil((means[row] - low) / (high - low) * N_BINS) : 1;
        bin_of[row] = &bins[(size_t)MAX(upper_edge, 1) - 1];
        if (!isnan(dispersions[row])) {
            bin_of[row]->count++;
            bin_of[row]->sum += dispersions[row];
        }
    }
    for (size_t row = 0; row < count; row++) {
        if (!isnan(dispersions[row])) {
            dispersions[row] -= bin_of[row]->sum / bin_of[row]->count;
            bin_of[row]->squares += dispersions[row] * dispersions[row];
        }
    }
    for (size_t row = 0; row < count; row++) {
        const struct bin *bin = bin_of[row];
        if (!isnan(dispersions[row]) && bin->count == 1)
            dispersions[row] = 1;
        else if (!isnan(dispersions[row]) && bin->squares > 0)
            dispersions[row] /= sqrt(bin->squares / (bin->count - 1));
        else
            dispersions[row] = 0;
    }
    free(bin_of);
}

size_t variable_rows(const struct matrix_store *store, size_t top, uint32_t *rows)
{
    size_t n_rows = store->rows->count, count = 0;
    double *means = allocate(n_rows, sizeof *means), *scores = allocate(n_rows, sizeof *scores);
    double cut = -INFINITY;

    measure(store, means, scores);
    standardise(means, scores, n_rows);
    if (top && top < n_rows) {
        sort_order(scores, n_rows, DESCENDING, rows);
        cut = scores[rows[top - 1]];
    }
    for (uint32_t row = 0; row < n_rows; row++)
        if (top ? scores[row] >= cut
                : scores[row] > least_score && means[row] > least_mean && means[row] < most_mean)
            rows[count++] = row;
    free(means);
    free(scores);
    return count;
}
