/* Only the top few percent of a cell's values earn anything. A sample of regions gives each cell
 * a floor somewhat below them, and one pass keeps what reaches it. A floor that proves too high
 * costs a second pass, never a wrong result. */
#include "activity/auc_imputed.h"

#include <math.h>

#include "base/memory.h"
#include "matrix/impute.h"
#include "stats/random.h"
#include "stats/sort.h"

enum { SAMPLE_SIZE = 4096, SAMPLE_BINS = 512 };
static const double margin_in_deviations = 4;

struct imputer {
    const struct topic_model *model;
    const struct sparse *phi;
    size_t first_cell, n_cells;
    impute_kernel *impute;
    _Alignas(64) float values[IMPUTED_BLOCK_CELLS];
};

struct sparse imputed_phi(const struct topic_model *model)
{
    struct sparse phi = {.n_columns = model->n_topics};
    double exact[MOST_TOPICS];
    float dense[MOST_TOPICS], values[MOST_TOPICS];
    uint32_t topics[MOST_TOPICS];

    for (size_t region = 0; region < model->regions->count; region++) {
        topic_model_phi(model, region, exact);
        for (size_t topic = 0; topic < model->n_topics; topic++)
            dense[topic] = (float)exact[topic];
        sparse_append_row(&phi, sparse_row_compress(dense, model->n_topics, topics, values));
    }
    return phi;
}

/* As topic_model_impute, which would spend longer on phi than on so few cells. */
static void impute_region(struct imputer *imputer, size_t region)
{
    struct sparse_row phi = sparse_get_row(imputer->phi, region);
    const float *theta = imputer->model->theta + imputer->first_cell;
    size_t stride = imputer->model->theta_stride;
    struct impute_term terms[MOST_TOPICS];

    for (size_t i = 0; i < phi.count; i++)
        terms[i] = (struct impute_term){phi.values[i], theta + phi.columns[i] * stride};
    imputer->impute(terms, phi.count, imputer->n_cells, imputer->values);
}

/* Bins are a sixteenth of an octave wide, from 1 up: the exponent and four bits of a float. */
static size_t bin_of(float value)
{
    return (sort_key_of_float(MAX(value, 1)) - sort_key_of_float(1)) >> 19;
}

static float bin_floor(size_t bin)
{
    return ldexpf(1 + (float)(bin % 16) / 16, (int)(bin / 16));
}

static void guess_floors(struct imputer *imputer, size_t depth, float *floors)
{
    size_t n_regions = imputer->phi->n_rows, n_sampled = MIN(n_regions, SAMPLE_SIZE);
    double expected = (double)depth * (double)n_sampled / (double)n_regions;
    double wanted =
        expected + (n_sampled < n_regions ? margin_in_deviations * sqrt(expected) + 1 : 0);
    uint16_t(*bins)[SAMPLE_BINS] = allocate(imputer->n_cells, sizeof *bins);
    struct random random = {0};

    for (size_t i = 0; i < n_sampled; i++) {
        impute_region(imputer,
                      n_sampled < n_regions ? random_below(&random, (uint32_t)n_regions) : i);
        for (size_t cell = 0; cell < imputer->n_cells; cell++)
            bins[cell][MIN(bin_of(imputer->values[cell]), SAMPLE_BINS - 1)]++;
    }
    for (size_t cell = 0; cell < IMPUTED_BLOCK_CELLS; cell++)
        floors[cell] = INFINITY;
    for (size_t cell = 0; cell < imputer->n_cells; cell++) {
        size_t bin = SAMPLE_BINS - 1;
        for (double seen = bins[cell][bin]; bin && seen < wanted;)
            seen += bins[cell][--bin];
        floors[cell] = bin_floor(bin);
    }
    free(bins);
}

/* False if a floor was too high; it is then lowered to keep all that is not 0. */
static bool keep_high_values(struct imputer *imputer, size_t depth, float *floors,
                             struct sparse *entries, struct cell_block *block)
{
    keep_kernel *keep = SIMD_PICK(auc_keep_high);
    _Alignas(64) int32_t counts[IMPUTED_BLOCK_CELLS] = {0};
    size_t count = 0;
    bool is_deep_enough = true;

    for (size_t region = 0; region < block->n_rows; region++) {
        size_t capacity = entries->entry_capacity, needed = count + IMPUTED_BLOCK_CELLS;
        entries->columns = reserve(entries->columns, &capacity, needed, sizeof(uint32_t));
        entries->values = reserve(entries->values, &entries->entry_capacity, needed, sizeof(float));
        impute_region(imputer, region);
        block->rows[region].count = keep(imputer->values, floors, counts, entries->columns + count,
                                         entries->values + count);
        count += block->rows[region].count;
    }
    for (size_t region = 0, at = 0; region < block->n_rows; at += block->rows[region++].count) {
        block->rows[region].columns = entries->columns + at;
        block->rows[region].values = entries->values + at;
    }
    for (size_t cell = 0; cell < block->n_cells; cell++) {
        if ((size_t)counts[cell] < depth && floors[cell] > 1) {
            floors[cell] = 1;
            is_deep_enough = false;
        }
    }
    return is_deep_enough;
}

void imputed_top(const struct topic_model *model, const struct sparse *phi, size_t first_cell,
                 size_t depth, struct sparse *entries, struct cell_block *block)
{
    struct imputer imputer = {model, phi, first_cell, block->n_cells, SIMD_PICK(impute_cells)};
    _Alignas(64) float floors[IMPUTED_BLOCK_CELLS];

    block->first_column = 0;
    guess_floors(&imputer, depth, floors);
    if (!keep_high_values(&imputer, depth, floors, entries, block))
        keep_high_values(&imputer, depth, floors, entries, block);
}
