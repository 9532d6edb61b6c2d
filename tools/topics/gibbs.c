#include "gibbs.h"

#include "base/memory.h"
#include "base/progress.h"
#include "draw.h"
#include "stats/portable.h"
#include "stats/random.h"
#include "threads/parallel.h"

_Static_assert(MOST_TOPICS - 1 <= TOPIC_MASK, "a score must have room for its topic");

/* Below this many tokens, waking threads for each diagonal costs more than they save. */
enum { LEAST_THREADED_TOKENS = 200000 };

struct phase {
    double alpha_factor, eta_factor;
    bool is_sharpened;
    size_t length; /* in sweeps; cut in proportion in runs under DEFAULT_SWEEPS */
};

/* Under the model's own priors a rare region clings to the topics that it drew at random, and
 * topics are slow to form. A higher eta lets regions move while a lower alpha draws the cells
 * apart; sharpened draws then clear away the stray tokens that this leaves. Plain sweeps must
 * follow, and most of them: a sharpened state has a higher likelihood than a sample of the model
 * should. */
static const struct phase start_phases[] = {{0.2, 4, false, 25}, {1, 2, true, 20}};
static const struct phase plain_phase = {1, 1, false};
enum { LAST_PERCENT = 20 }; /* of the sweeps: those with the held-out tokens */

/* Rows of count + prior, block after block. */
struct weights {
    float *values;
    size_t block_length;
    float prior;
};

struct sampler {
    struct topic_model *model; /* its totals are kept current between diagonals */
    struct grid *grid;
    size_t stride;
    struct weights cells, regions;
    float *topic_weights;
    struct speed_pools pools;
    int64_t *changes; /* a row for each block of cells */
    double *held_out_sums;

    /* The phase and the pass in hand. */
    float alpha, eta;
    const float *speeds;
    uint64_t key;
    size_t diagonal;
    size_t n_parts, n_counted_parts;
};

static struct weights weights_new(const struct grid *grid, const struct grid_axis *axis,
                                  size_t stride)
{
    size_t block_length = axis->block_size * stride;

    return (struct weights){allocate_aligned(grid->side * block_length, sizeof(float)),
                            block_length};
}

static float *weights_block(const struct weights *weights, size_t block)
{
    return weights->values + block * weights->block_length;
}

static void change_prior(struct weights *weights, size_t block, float prior)
{
    float *values = weights_block(weights, block), shift = 0.5F - weights->prior;

    for (size_t i = 0; i < weights->block_length; i += 16)
        for (size_t lane = 0; lane < 16; lane++)
            values[i + lane] = (float)(int32_t)(values[i + lane] + shift) + prior;
}

static void refresh_totals(struct sampler *sampler)
{
    struct topic_model *model = sampler->model;
    double priors = (double)model->regions->count * sampler->eta;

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
                             .cell_weights = weights_block(&sampler->cells, block),
                             .region_weights = weights_block(&sampler->regions, partner),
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

static void change_priors(void *context, size_t block, size_t thread)
{
    struct sampler *sampler = context;

    (void)thread;
    change_prior(&sampler->cells, block, sampler->alpha);
    change_prior(&sampler->regions, block, sampler->eta);
}

static void enter_phase(struct sampler *sampler, const struct phase *phase)
{
    const struct topic_model *model = sampler->model;

    sampler->alpha = (float)(phase->alpha_factor * model->alpha_sum / (double)model->n_topics);
    sampler->eta = (float)(phase->eta_factor * model->eta);
    if (sampler->alpha != sampler->cells.prior || sampler->eta != sampler->regions.prior)
        parallel_for(sampler->grid->side, change_priors, sampler);
    sampler->cells.prior = sampler->alpha;
    sampler->regions.prior = sampler->eta;
    sampler->speeds = phase->is_sharpened ? sampler->pools.sharpened : sampler->pools.plain;
    refresh_totals(sampler);
}

static void sweep(struct sampler *sampler, size_t n_sweeps)
{
    for (size_t i = 0; i < n_sweeps; i++) {
        pass(sampler, draw_tiles);
        sampler->n_counted_parts = sampler->n_parts;
        progress_add(1);
    }
}

/* Returns the number of sweeps spent. */
static size_t warm_up(struct sampler *sampler, size_t n_sweeps)
{
    size_t spent = 0;

    for (const struct phase *phase = start_phases; phase < start_phases + COUNT_OF(start_phases);
         phase++) {
        size_t length = phase->length * MIN(n_sweeps, DEFAULT_SWEEPS) / DEFAULT_SWEEPS;
        enter_phase(sampler, phase);
        sweep(sampler, length);
        spent += length;
    }
    return spent;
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

void gibbs_fit(struct topic_model *model, struct grid *grid, struct gibbs_plan plan)
{
    size_t stride = weights_stride(model->n_topics);
    size_t n_last_sweeps = MAX(1, plan.n_sweeps * LAST_PERCENT / 100);
    struct sampler sampler = {.model = model,
                              .grid = grid,
                              .stride = stride,
                              .cells = weights_new(grid, &grid->cells, stride),
                              .regions = weights_new(grid, &grid->regions, stride),
                              .topic_weights = allocate_aligned(stride, sizeof(float)),
                              .pools = speed_pools_new(random_key_named(plan.seed, "speeds")),
                              .changes = allocate_aligned(grid->side * stride, sizeof(int64_t)),
                              .held_out_sums = allocate(grid->side, sizeof(double)),
                              .key = random_key_named(plan.seed, "sweeps"),
                              .n_parts = 1,
                              .n_counted_parts = 1};

    for (size_t topic = model->n_topics; topic < stride; topic++)
        sampler.topic_weights[topic] = -1;
    progress_start("sweeps", plan.n_sweeps);
    enter_phase(&sampler, &plain_phase);
    pass(&sampler, scatter_tile);
    size_t spent = plan.warms_up ? warm_up(&sampler, plan.n_sweeps) : 0;
    enter_phase(&sampler, &plain_phase);
    sweep(&sampler, plan.n_sweeps - spent - n_last_sweeps);
    if (grid->n_tokens[HELD_OUT])
        model->held_out = score_held_out(&sampler);
    sampler.n_parts = TOKEN_PARTS;
    sweep(&sampler, n_last_sweeps);
    progress_end();

    free(sampler.cells.values);
    free(sampler.regions.values);
    pass(&sampler, count_tiles);
    free(sampler.topic_weights);
    speed_pools_free(&sampler.pools);
    free(sampler.changes);
    free(sampler.held_out_sums);
}
