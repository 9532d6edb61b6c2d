/* Boosting of many targets in teams of 16. Targets stop at different trees, so a cohort of teams
 * advances a few trees at a time, and then its survivors close ranks. */
#include <string.h>

#include "base/memory.h"
#include "base/progress.h"
#include "threads/parallel.h"
#include "trees/lanes.h"

/* A large cohort leaves fewer lanes idle while its last targets finish. */
enum { COHORT_BYTES = 128 << 20, FEWEST_TEAMS = 16, TREES_PER_ROUND = 6 };

struct cohort {
    struct field field;
    const struct tree_targets *targets;
    struct lane_scratch *scratch; /* for each thread */
    struct team *teams;
    struct course *courses;
    double *gains;
    size_t first_target, n_targets;
    size_t n_running; /* they fill the first seats, counted through the teams */
    size_t first_tree, end_tree;
};

static size_t count_teams(size_t n_targets)
{
    return round_up(n_targets, TEAM_SIZE) / TEAM_SIZE;
}

static void seat_team(void *context, size_t index, size_t thread)
{
    struct cohort *cohort = context;
    struct team *team = &cohort->teams[index];
    size_t n_cells = cohort->field.n_cells, n_predictors = cohort->field.n_predictors;
    float *response = allocate_aligned(n_cells, sizeof *response);

    (void)thread;
    for (size_t lane = 0; lane < TEAM_SIZE; lane++) {
        size_t seat = index * TEAM_SIZE + lane, target = cohort->first_target + seat;
        team->courses[lane] = NULL;
        team->own_predictors[lane] = NO_PREDICTOR;
        if (seat >= cohort->n_targets)
            continue;
        double *gains =
            memset(cohort->gains + seat * n_predictors, 0, n_predictors * sizeof *gains);
        cohort->targets->get_response(cohort->targets->context, target, response);
        cohort->courses[seat] =
            course_start(response, n_cells, team->residuals + lane, TEAM_SIZE, gains);
        team->courses[lane] = &cohort->courses[seat];
        team->own_predictors[lane] = cohort->targets->own_predictors[target];
    }
    free(response);
}

static struct course **course_at(const struct cohort *cohort, size_t seat)
{
    return &cohort->teams[seat / TEAM_SIZE].courses[seat % TEAM_SIZE];
}

static void change_seat(struct cohort *cohort, size_t from, size_t to)
{
    struct team *old = &cohort->teams[from / TEAM_SIZE], *new = &cohort->teams[to / TEAM_SIZE];

    from %= TEAM_SIZE;
    to %= TEAM_SIZE;
    for (size_t cell = 0; cell < cohort->field.n_cells; cell++)
        new->residuals[cell * TEAM_SIZE + to] = old->residuals[cell * TEAM_SIZE + from];
    new->courses[to] = old->courses[from];
    new->own_predictors[to] = old->own_predictors[from];
}

/* The last of the running targets take the seats of those that are over. */
static void close_ranks(struct cohort *cohort)
{
    size_t n_before = cohort->n_running;

    for (size_t seat = n_before; seat--;) {
        if (!(*course_at(cohort, seat))->is_over)
            continue;
        if (seat != --cohort->n_running)
            change_seat(cohort, cohort->n_running, seat);
        *course_at(cohort, cohort->n_running) = NULL;
    }
    progress_add(n_before - cohort->n_running);
}

static void advance_team(void *context, size_t team, size_t thread)
{
    struct cohort *cohort = context;
    lane_boost_kernel *boost = SIMD_PICK(boost_lanes);

    boost(&cohort->field, &cohort->teams[team], cohort->first_tree, cohort->end_tree,
          &cohort->scratch[thread]);
}

static void run_cohort(struct cohort *cohort)
{
    const struct tree_settings *settings = cohort->field.settings;

    parallel_for(count_teams(cohort->n_targets), seat_team, cohort);
    cohort->n_running = cohort->n_targets;
    close_ranks(cohort);
    cohort->first_tree = 0;
    cohort->end_tree = trees_stop_early(settings) ? STOP_WINDOW : settings->n_trees;
    while (cohort->n_running) {
        parallel_for(count_teams(cohort->n_running), advance_team, cohort);
        close_ranks(cohort);
        cohort->first_tree = cohort->end_tree;
        cohort->end_tree += TREES_PER_ROUND;
    }
    for (size_t i = 0; i < cohort->n_targets; i++) {
        course_finish(&cohort->courses[i], settings, cohort->field.n_predictors);
        cohort->targets->take_importances(cohort->targets->context, cohort->first_target + i,
                                          cohort->courses[i].gains);
    }
}

/* As few cohorts as memory allows, of equal size. */
static size_t teams_per_cohort(const struct field *field, const struct tree_targets *targets)
{
    size_t team_bytes =
        TEAM_SIZE * (field->n_cells * sizeof(float) + field->n_predictors * sizeof(double));
    size_t fewest = MAX(FEWEST_TEAMS, 2 * parallel_threads());
    /* Without an early stop there are no ranks to close. */
    size_t most =
        trees_stop_early(field->settings) ? MAX(fewest, COHORT_BYTES / team_bytes) : fewest;
    size_t n_teams = count_teams(targets->count), n_cohorts = round_up(n_teams, most) / most;

    return round_up(n_teams, n_cohorts) / n_cohorts;
}

void boost_many(const struct tree_settings *settings, struct predictor *const *predictors,
                size_t n_predictors, const struct tree_targets *targets)
{
    size_t n_cells = predictors[0]->n_cells;
    struct field field = {settings,     predictors, cell_lists_new(predictors, n_predictors),
                          n_predictors, n_cells,    cells_per_block(n_cells)};
    size_t n_teams = teams_per_cohort(&field, targets), n_seats = n_teams * TEAM_SIZE;
    struct cohort cohort = {field,
                            targets,
                            allocate(parallel_threads(), sizeof *cohort.scratch),
                            allocate(n_teams, sizeof *cohort.teams),
                            allocate(n_seats, sizeof *cohort.courses),
                            allocate(n_seats * n_predictors, sizeof *cohort.gains)};

    for (size_t thread = 0; thread < parallel_threads(); thread++)
        cohort.scratch[thread] = (struct lane_scratch){
            deck_new(n_predictors),
            allocate_aligned(field.block_cells + 1, TEAM_SIZE * sizeof(int32_t))};
    for (size_t team = 0; team < n_teams; team++)
        cohort.teams[team].residuals =
            allocate_aligned(predictors[0]->stride, TEAM_SIZE * sizeof(float));

    for (; cohort.first_target < targets->count; cohort.first_target += n_seats) {
        cohort.n_targets = MIN(n_seats, targets->count - cohort.first_target);
        run_cohort(&cohort);
    }

    for (size_t team = 0; team < n_teams; team++)
        free(cohort.teams[team].residuals);
    for (size_t thread = 0; thread < parallel_threads(); thread++) {
        free(cohort.scratch[thread].deck.order);
        free(cohort.scratch[thread].entries);
        free(cohort.scratch[thread].tallies);
    }
    cell_lists_free(field.lists, n_predictors);
    free(cohort.scratch);
    free(cohort.teams);
    free(cohort.courses);
    free(cohort.gains);
}
