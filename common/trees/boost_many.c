/* Boosting of many targets in groups of 16. Targets stop at different trees, so a batch of groups
 * advances a few trees at a time, and then those that go on are packed into fewer groups. The last
 * few would leave most lanes and threads idle, so they pause until a later batch catches up. */
#include <string.h>

#include "base/budget.h"
#include "base/memory.h"
#include "base/progress.h"
#include "threads/parallel.h"
#include "trees/lanes.h"

enum { BUDGETS_PER_BATCH = 2, FEWEST_GROUPS = 16, BUSY_GROUPS_PER_THREAD = 2, TREES_PER_ROUND = 6 };

struct paused_target {
    struct target_fit *fit;
    uint32_t own_predictor;
    float *residuals;
};

struct batch {
    struct training_data training;
    const struct tree_targets *targets;
    struct lane_scratch *scratch; /* for each thread */
    struct target_group *groups;
    struct target_fit *fits;      /* of all targets */
    struct paused_target *paused; /* those with the fewest trees come last */
    size_t n_slots, n_started, n_paused, n_handed_on;
    size_t n_running; /* they fill the first slots, counted through the groups */
    size_t first_tree, end_tree;
};

static size_t count_groups(size_t n_targets)
{
    return round_up(n_targets, GROUP_SIZE) / GROUP_SIZE;
}

static void start_group(void *context, size_t index, size_t thread)
{
    struct batch *batch = context;
    struct target_group *group = &batch->groups[index];
    size_t n_cells = batch->training.n_cells, n_predictors = batch->training.n_predictors;
    float *response = allocate_aligned(n_cells, sizeof *response);

    (void)thread;
    for (size_t lane = 0; lane < GROUP_SIZE; lane++) {
        size_t slot = index * GROUP_SIZE + lane, target = batch->n_started + slot;
        group->own_predictors[lane] = NO_PREDICTOR;
        if (slot >= batch->n_running)
            continue;
        batch->targets->get_response(batch->targets->context, target, response);
        batch->fits[target] = target_fit_start(response, n_cells, group->residuals + lane,
                                               GROUP_SIZE, allocate(n_predictors, sizeof(double)));
        group->fits[lane] = &batch->fits[target];
        group->own_predictors[lane] = batch->targets->own_predictors[target];
    }
    free(response);
}

static struct target_fit **fit_at(const struct batch *batch, size_t slot)
{
    return &batch->groups[slot / GROUP_SIZE].fits[slot % GROUP_SIZE];
}

static uint32_t *own_predictor_at(const struct batch *batch, size_t slot)
{
    return &batch->groups[slot / GROUP_SIZE].own_predictors[slot % GROUP_SIZE];
}

/* They lie GROUP_SIZE apart. */
static float *residuals_at(const struct batch *batch, size_t slot)
{
    return batch->groups[slot / GROUP_SIZE].residuals + slot % GROUP_SIZE;
}

static void copy_residuals(const struct batch *batch, const float *from, size_t from_step,
                           float *to, size_t to_step)
{
    for (size_t cell = 0; cell < batch->training.n_cells; cell++)
        to[cell * to_step] = from[cell * from_step];
}

static void move_target(struct batch *batch, size_t from, size_t to)
{
    copy_residuals(batch, residuals_at(batch, from), GROUP_SIZE, residuals_at(batch, to),
                   GROUP_SIZE);
    *fit_at(batch, to) = *fit_at(batch, from);
    *own_predictor_at(batch, to) = *own_predictor_at(batch, from);
}

static void pause_targets(struct batch *batch)
{
    while (batch->n_running) {
        size_t slot = --batch->n_running;
        float *residuals = reallocate(NULL, batch->training.n_cells, sizeof *residuals);
        copy_residuals(batch, residuals_at(batch, slot), GROUP_SIZE, residuals, 1);
        batch->paused[batch->n_paused++] =
            (struct paused_target){*fit_at(batch, slot), *own_predictor_at(batch, slot), residuals};
        *fit_at(batch, slot) = NULL;
    }
}

static void resume_targets(struct batch *batch)
{
    while (batch->n_paused &&
           batch->paused[batch->n_paused - 1].fit->n_trees == batch->first_tree) {
        struct paused_target target = batch->paused[--batch->n_paused];
        size_t slot = batch->n_running++;
        copy_residuals(batch, target.residuals, 1, residuals_at(batch, slot), GROUP_SIZE);
        *fit_at(batch, slot) = target.fit;
        *own_predictor_at(batch, slot) = target.own_predictor;
        free(target.residuals);
    }
}

/* The last of the running targets take the slots of those that are over. */
static void compact_batch(struct batch *batch)
{
    size_t n_before = batch->n_running;

    for (size_t slot = n_before; slot--;) {
        if (!(*fit_at(batch, slot))->is_over)
            continue;
        if (slot != --batch->n_running)
            move_target(batch, batch->n_running, slot);
        *fit_at(batch, batch->n_running) = NULL;
    }
    progress_add(n_before - batch->n_running);
}

static void advance_group(void *context, size_t group, size_t thread)
{
    struct batch *batch = context;
    lane_boost_kernel *boost = SIMD_PICK(boost_lanes);

    boost(&batch->training, &batch->groups[group], batch->first_tree, batch->end_tree,
          &batch->scratch[thread]);
}

static size_t bytes_per_target(const struct training_data *training)
{
    return training->n_cells * sizeof(float) + training->n_predictors * sizeof(double);
}

/* The next batch must have room, and so must the gains that wait behind a paused target. */
static bool may_pause(const struct batch *batch)
{
    size_t waiting_bytes =
        (batch->n_started - batch->n_handed_on) * batch->training.n_predictors * sizeof(double);

    return batch->n_started < batch->targets->count &&
           batch->n_running < BUSY_GROUPS_PER_THREAD * parallel_threads() * GROUP_SIZE &&
           batch->n_running + batch->n_paused <= batch->n_slots / 2 &&
           waiting_bytes < batch->n_slots * bytes_per_target(&batch->training);
}

static void run_batch(struct batch *batch)
{
    const struct tree_settings *settings = batch->training.settings;

    batch->n_running =
        MIN(batch->n_slots - batch->n_paused, batch->targets->count - batch->n_started);
    parallel_for(count_groups(batch->n_running), start_group, batch);
    batch->n_started += batch->n_running;
    compact_batch(batch);
    batch->first_tree = 0;
    batch->end_tree = trees_stop_early(settings) ? STOP_WINDOW : settings->n_trees;
    do {
        parallel_for(count_groups(batch->n_running), advance_group, batch);
        compact_batch(batch);
        batch->first_tree = batch->end_tree;
        batch->end_tree += TREES_PER_ROUND;
        resume_targets(batch);
    } while (batch->n_running + batch->n_paused && !may_pause(batch));
    pause_targets(batch);
}

static void hand_targets_on(struct batch *batch)
{
    for (; batch->n_handed_on < batch->n_started; batch->n_handed_on++) {
        struct target_fit *fit = &batch->fits[batch->n_handed_on];
        if (!fit->is_over)
            return;
        target_fit_finish(fit, batch->training.settings, batch->training.n_predictors);
        batch->targets->take_importances(batch->targets->context, batch->n_handed_on, fit->gains);
        free(fit->gains);
    }
}

static size_t groups_per_batch(const struct training_data *training,
                               const struct tree_targets *targets)
{
    size_t most = MAX(FEWEST_GROUPS, 2 * BUSY_GROUPS_PER_THREAD * parallel_threads());

    /* Without an early stop no lane falls idle. */
    if (trees_stop_early(training->settings))
        most = MAX(most,
                   BUDGETS_PER_BATCH * memory_budget() / bytes_per_target(training) / GROUP_SIZE);
    return MIN(most, count_groups(targets->count));
}

void boost_many(const struct tree_settings *settings, struct predictor *const *predictors,
                size_t n_predictors, const struct tree_targets *targets)
{
    size_t n_cells = predictors[0]->n_cells;
    struct training_data training = {
        settings,     predictors, cell_lists_new(predictors, n_predictors),
        n_predictors, n_cells,    cells_per_block(n_cells)};
    size_t n_groups = groups_per_batch(&training, targets), n_slots = n_groups * GROUP_SIZE;
    struct batch batch = {training,
                          targets,
                          allocate(parallel_threads(), sizeof *batch.scratch),
                          allocate(n_groups, sizeof *batch.groups),
                          allocate(targets->count, sizeof *batch.fits),
                          allocate(n_slots, sizeof *batch.paused),
                          n_slots};

    for (size_t thread = 0; thread < parallel_threads(); thread++)
        batch.scratch[thread] = (struct lane_scratch){
            draws_new(n_predictors),
            allocate_aligned(training.block_cells + 1, GROUP_SIZE * sizeof(int32_t))};
    /* One array is large enough for huge pages. */
    float *residuals = allocate_aligned(predictors[0]->stride, n_slots * sizeof(float));
    for (size_t group = 0; group < n_groups; group++)
        batch.groups[group].residuals = residuals + group * GROUP_SIZE * predictors[0]->stride;

    while (batch.n_started < targets->count) {
        run_batch(&batch);
        hand_targets_on(&batch);
    }

    free(residuals);
    for (size_t thread = 0; thread < parallel_threads(); thread++) {
        free(batch.scratch[thread].draws.order);
        free(batch.scratch[thread].entries);
        free(batch.scratch[thread].tallies);
    }
    cell_lists_free(training.lists, n_predictors);
    free(batch.scratch);
    free(batch.groups);
    free(batch.fits);
    free(batch.paused);
}
