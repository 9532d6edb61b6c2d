#include "gibbs.h"

#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "draw.h"
#include "stats/portable.h"
#include "stats/random.h"
#include "threads/parallel.h"

_Static_assert(MOST_TOPICS - 1 <= TOPIC_MASK, "a score must have room for its topic");

/* Below this many tokens, waking threads for each diagonal costs more than they save. */
enum { LEAST_THREADED_TOKENS = 200000 };

struct sampler {
    struct topic_model *model; /* its totals are kept current between diagonals */
    struct grid *grid;
    size_t stride;
    float *cell_weights, *region_weights; /* block after block */
    float *topic_weights, *speeds;
    int64_t *changes; /* a row for each block of cells */
    double *held_out_sums;

    /* The pass in hand. */
    uint64_t key;
    size_t diagonal;
    size_t n_parts, n_counted_parts;
};

static float *new_weights(size_t n_rows, size_t stride, double prior)
{
    float *weights = allocate_aligned(n_rows * stride, sizeof *weights);

    for (size_t i = 0; i < n_rows * stride; i++)
        weights[i] = (float)prior;
    return weights;
}

/* Evenly spaced quantiles, shuffled, follow the distribution more closely than draws would. */
static void fill_speeds(float *speeds, uint64_t key, double temperature)
{
    struct random random = {key};

    for (uint32_t i = 0; i < SPEED_POOL; i++) {
        uint32_t place = random_below(&random, i + 1);
        speeds[i] = speeds[place];
        speeds[place] = (float)portable_pow(-1 / portable_log((i + 0.5) / SPEED_POOL), temperature);
    }
    memcpy(speeds + SPEED_POOL, speeds, SPEED_OVERHANG * sizeof *speeds);
}

static float *cell_block(const struct sampler *sampler, size_t block)
{
    return sampler->cell_weights + block * sampler->grid->cells.block_size * sampler->stride;
}

static float *region_block(const struct sampler *sampler, size_t block)
{
    return sampler->region_weights + block * sampler->grid->regions.block_size * sampler->stride;
}

static void refresh_totals(struct sampler *sampler)
{
    struct topic_model *model = sampler->model;
    double priors = (double)model->regions->count * model->eta;

    for (size_t topic = 0; topic < model->n_topics; topic++) {
        for (size_t block = 0; block < sampler->grid->side; block++)
            model->totals[topic] += (double)sampler->changes[block * sampler->stride + topic];
        sampler->topic_weights[topic] = (float)(1 / (model->totals[topic] + priors));
    }
    memset(sampler->changes, 0, sampler->grid->side * sampler->stride * sizeof(int64_t));
}

static struct draw_job job_for(const struct sampler *sampler, size_t block, enum token_part part)
{
    size_t partner = (block + sampler->diagonal) % sampler->grid->side;

    return (struct draw_job){.tile = grid_tile(sampler->grid, block, partner, part),
                             .n_topics = sampler->model->n_topics,
                             .cell_weights = cell_block(sampler, block),
                             .region_weights = region_block(sampler, partner),
                             .topic_weights = sampler->topic_weights,
                             .speeds = sampler->speeds,
                             .first_speed =
                                 random_key(sampler->key, block * TOKEN_PARTS + part) % SPEED_POOL,
                             .is_counted = part < sampler->n_counted_parts,
                             .changes = sampler->changes + block * sampler->stride};
}

static void draw_tiles(void *context, size_t block, size_t thread)
{
    const struct sampler *sampler = context;

    (void)thread;
    for (enum token_part part = TRAINING; part < sampler->n_parts; part++) {
        struct draw_job job = job_for(sampler, block, part);
        SIMD_PICK(draw_tile)(&job);
    }
}

static void scatter_tile(void *context, size_t block, size_t thread)
{
    const struct sampler *sampler = context;
    struct draw_job job = job_for(sampler, block, TRAINING);
    struct random random = {random_key(sampler->key, block)};

    (void)thread;
    for (size_t i = 0; i < job.tile->n_tokens; i++) {
        struct token token = tile_token(job.tile, i);
        size_t topic = random_below(&random, (uint32_t)job.n_topics);
        job.tile->batches[i / BATCH_TOKENS].topic[i % BATCH_TOKENS] = (uint16_t)topic;
        job.cell_weights[token.cell * sampler->stride + topic]++;
        job.region_weights[token.region * sampler->stride + topic]++;
        job.changes[topic]++;
    }
}

/* Add ln of the sum over topics of theta x phi, with eta in phi, for each held-out token. */
static void score_tile(void *context, size_t block, size_t thread)
{
    const struct sampler *sampler = context;
    struct draw_job job = job_for(sampler, block, HELD_OUT);
    double sum = 0;

    (void)thread;
    for (size_t i = 0; i < job.tile->n_tokens; i++) {
        struct token token = tile_token(job.tile, i);
        const float *cell = job.cell_weights + token.cell * sampler->stride;
        const float *region = job.region_weights + token.region * sampler->stride;
        double mass = 0, cell_mass = 0;
        for (size_t topic = 0; topic < job.n_topics; topic++) {
            mass += cell[topic] * region[topic] * job.topic_weights[topic];
            cell_mass += cell[topic];
        }
        sum += portable_log(mass / cell_mass);
    }
    sampler->held_out_sums[block] += sum;
}

/* The model's counts are taken from the tokens: the weights have priors and rounding in them. */
static void count_tiles(void *context, size_t block, size_t thread)
{
    const struct sampler *sampler = context;
    const struct grid *grid = sampler->grid;
    struct topic_model *model = sampler->model;
    size_t partner = (block + sampler->diagonal) % grid->side;

    (void)thread;
    for (enum token_part part = TRAINING; part < TOKEN_PARTS; part++) {
        const struct tile *tile = grid_tile(grid, block, partner, part);
        for (size_t i = 0; i < tile->n_tokens; i++) {
            struct token token = tile_token(tile, i);
            size_t cell = grid->cells.item[token.cell * grid->side + block];
            size_t region = grid->regions.item[token.region * grid->side + partner];
            model->cell_counts[cell * model->n_topics + token.topic]++;
            model->region_counts[region * model->n_topics + token.topic]++;
        }
    }
}

/* Visit every tile, a diagonal at a time. */
static void pass(struct sampler *sampler, void (*visit)(void *context, size_t block, size_t thread))
{
    size_t side = sampler->grid->side;

    for (sampler->diagonal = 0; sampler->diagonal < side; sampler->diagonal++) {
        sampler->key = random_key(sampler->key, sampler->diagonal);
        if (sampler->grid->n_tokens[TRAINING] >= LEAST_THREADED_TOKENS)
            parallel_for(side, visit, sampler);
        else
            for (size_t block = 0; block < side; block++)
                visit(sampler, block, 0);
        refresh_totals(sampler);
    }
}

static void sweep(struct sampler *sampler, size_t n_sweeps)
{
    for (size_t i = 0; i < n_sweeps; i++) {
        pass(sampler, draw_tiles);
        sampler->n_counted_parts = sampler->n_parts;
        progress_add(1);
    }
}

static struct held_out score_held_out(struct sampler *sampler)
{
    const struct grid *grid = sampler->grid;
    double sum = 0;

    pass(sampler, score_tile);
    for (size_t block = 0; block < grid->side; block++)
        sum += sampler->held_out_sums[block];
    return (struct held_out){sum / (double)grid->n_tokens[HELD_OUT],
                             (uint32_t)(grid->held_out_digest % UINT32_MAX) + 1};
}

void gibbs_fit(struct topic_model *model, struct grid *grid, size_t n_sweeps, uint64_t seed)
{
    size_t stride = weights_stride(model->n_topics), side = grid->side;
    size_t n_last_sweeps = (n_sweeps + 4) / 5;
    struct sampler sampler = {
        .model = model,
        .grid = grid,
        .stride = stride,
        .cell_weights = new_weights(side * grid->cells.block_size, stride,
                                    model->alpha_sum / (double)model->n_topics),
        .region_weights = new_weights(side * grid->regions.block_size, stride, model->eta),
        .topic_weights = allocate_aligned(stride, sizeof(float)),
        .speeds = allocate_aligned(SPEED_POOL + SPEED_OVERHANG, sizeof(float)),
        .changes = allocate_aligned(side * stride, sizeof(int64_t)),
        .held_out_sums = allocate(side, sizeof(double)),
        .key = random_key_named(seed, "sweeps"),
        .n_parts = 1,
        .n_counted_parts = 1};

    progress_start("sweeps", n_sweeps);
    fill_speeds(sampler.speeds, random_key_named(seed, "speeds"), 1);
    pass(&sampler, scatter_tile);
    sweep(&sampler, n_sweeps - n_last_sweeps);
    if (grid->n_tokens[HELD_OUT])
        model->held_out = score_held_out(&sampler);
    sampler.n_parts = TOKEN_PARTS;
    sweep(&sampler, n_last_sweeps);
    progress_end();

    free(sampler.cell_weights);
    free(sampler.region_weights);
    pass(&sampler, count_tiles);
    free(sampler.topic_weights);
    free(sampler.speeds);
    free(sampler.changes);
    free(sampler.held_out_sums);
}
