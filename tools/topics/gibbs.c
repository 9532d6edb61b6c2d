#include "gibbs.h"

#include "base/memory.h"
#include "base/progress.h"
#include "merge.h"
#include "stats/portable.h"
#include "stats/random.h"

/* In sweeps of a default run; shorter runs cut them in proportion. */
enum { SPARE_SWEEPS = 25, SHARPENED_SWEEPS = 20 };
enum { SCORED_STATES = 8 };

static size_t phase_length(size_t length, struct gibbs_plan plan)
{
    return plan.warms_up ? length * MIN(plan.n_sweeps, DEFAULT_SWEEPS) / DEFAULT_SWEEPS : 0;
}

/* From a random start one topic often settles on two groups of cells, and no number of sweeps
 * parts them. So begin with spare topics and join the most alike. Meanwhile a higher eta lets rare
 * regions leave the topics that they drew, and a lower alpha draws the cells apart. */
static struct sampler start(const struct topic_model *model, struct grid *grid, size_t n_sweeps,
                            const float *speeds, uint64_t key)
{
    size_t n_topics = model->n_topics, n_regions = model->regions->count;
    size_t with_spares = MIN(weights_stride(n_topics + n_topics / 3 + 4), MOST_TOPICS);
    struct sampler sampler =
        sampler_new(grid, n_regions, n_sweeps ? with_spares : n_topics, NULL, key);
    uint16_t renumbered[MOST_TOPICS];

    if (!n_sweeps)
        return sampler;
    sampler_set_priors(&sampler, model->alpha_sum / 5, model->eta * 2);
    sampler_sweep(&sampler, n_sweeps, 1, speeds);
    merge_topics(&sampler, n_topics, renumbered);
    key = sampler.key;
    sampler_free(&sampler);
    return sampler_new(grid, n_regions, n_topics, renumbered, key);
}

/* Probabilities are averaged over states in the later two thirds of the sweeps: the noise of any
 * one state grows with the number of topics, and would hide what they gain on shallow data. */
static struct held_out sweep_and_score(struct sampler *sampler, size_t n_sweeps,
                                       const float *speeds)
{
    const struct grid *grid = sampler->grid;
    size_t n_tokens = grid->n_tokens[HELD_OUT], gap = n_sweeps * 2 / 3 / SCORED_STATES;
    float *probabilities = allocate(n_tokens, sizeof *probabilities);
    double sum = 0;

    sampler_sweep(sampler, n_sweeps - gap * SCORED_STATES, 1, speeds);
    for (int state = 0; state < SCORED_STATES; state++) {
        sampler_sweep(sampler, gap, 1, speeds);
        sampler_predict(sampler, probabilities);
    }
    for (size_t token = 0; token < n_tokens; token++)
        sum += portable_log((double)probabilities[token] / SCORED_STATES);
    free(probabilities);
    return (struct held_out){sum / (double)n_tokens,
                             (uint32_t)(grid->held_out_digest % UINT32_MAX) + 1};
}

static void copy_counts(const struct sampler *sampler, const struct weights *weights,
                        const struct grid_axis *axis, size_t n_items, float *counts)
{
    size_t side = sampler->grid->side;

    for (size_t rank = 0; rank < n_items; rank++) {
        const float *row =
            weights->values + (rank % side * axis->block_size + rank / side) * sampler->stride;
        for (size_t topic = 0; topic < sampler->n_topics; topic++)
            counts[axis->item[rank] * sampler->n_topics + topic] =
                count_in_weight(row[topic], weights->prior);
    }
}

void gibbs_fit(struct topic_model *model, struct grid *grid, struct gibbs_plan plan)
{
    size_t n_spare = phase_length(SPARE_SWEEPS, plan),
           n_sharpened = phase_length(SHARPENED_SWEEPS, plan);
    size_t n_last = (plan.n_sweeps + 4) / 5;
    struct speed_pools pools = speed_pools_new(random_key_named(plan.seed, "speeds"));

    progress_start("sweeps", plan.n_sweeps);
    struct sampler sampler =
        start(model, grid, n_spare, pools.plain, random_key_named(plan.seed, "sweeps"));

    /* Sharpened draws clear away the stray tokens that the start leaves. Many plain sweeps must
     * follow: a sharpened state has a higher likelihood than a sample of the model should. */
    sampler_set_priors(&sampler, model->alpha_sum, model->eta * 2);
    sampler_sweep(&sampler, n_sharpened, 1, pools.sharpened);
    sampler_set_priors(&sampler, model->alpha_sum, model->eta);
    size_t n_plain = plan.n_sweeps - n_spare - n_sharpened - n_last;
    if (grid->n_tokens[HELD_OUT])
        model->held_out = sweep_and_score(&sampler, n_plain, pools.plain);
    else
        sampler_sweep(&sampler, n_plain, 1, pools.plain);
    sampler_sweep(&sampler, n_last, TOKEN_PARTS, pools.plain);
    progress_end();

    copy_counts(&sampler, &sampler.cells, &grid->cells, model->cells->count, model->cell_counts);
    copy_counts(&sampler, &sampler.regions, &grid->regions, model->regions->count,
                model->region_counts);
    memcpy(model->totals, sampler.totals, model->n_topics * sizeof *model->totals);
    sampler_free(&sampler);
    speed_pools_free(&pools);
}
