/* A trunk that forks into arms, in a time from 0 to 1. Programs are dealt in turn to each arm and
 * to the trunk. An arm's rise in that arm alone; the trunk's rise early and stay, or start high
 * and fall. */
#include <math.h>

#include "base/memory.h"
#include "world.h"

enum { ROOT, TRUNK, FIRST_ARM };
static const double root_end = 0.15, fork_time = 0.4, rise_time = 0.3;
static const double embedding_length = 10, embedding_noise = 0.25;

static char arm_letter(size_t branch)
{
    return (char)('A' + branch);
}

/* The number of branches stands for the trunk. */
static size_t branch_of(const struct plan *plan, size_t program)
{
    return program % (plan->n_branches + 1);
}

void sim_name_stages(struct world *world)
{
    names_add(world->labels, "root");
    names_add(world->labels, "trunk");
    for (size_t branch = 0; branch < world->plan.n_branches; branch++)
        names_add(world->labels, (char[]){'a', 'r', 'm', arm_letter(branch), '\0'});
}

/* Cells lie evenly along the whole tree. */
void sim_place_in_time(const struct plan *plan, struct sim_cell *cell, struct random *random)
{
    double length = fork_time + (double)plan->n_branches * (1 - fork_time);
    bool is_in_arm = random_uniform(random) * length >= fork_time;

    cell->branch = random_below(random, (uint32_t)plan->n_branches);
    cell->time = is_in_arm ? sim_between(random, fork_time, 1) : sim_between(random, 0, fork_time);
    cell->label = is_in_arm ? FIRST_ARM + cell->branch : cell->time < root_end ? ROOT : TRUNK;
}

static double risen(double time, double onset)
{
    double x = MIN(MAX((time - onset) / rise_time, 0), 1);

    return x * x * (3 - 2 * x);
}

double sim_level_in_time(const struct plan *plan, size_t program, uint32_t branch, double time)
{
    struct random random = sim_stream(plan->seed, "onset", program);
    double delay = sim_between(&random, 0, 0.1);

    if (branch_of(plan, program) < plan->n_branches)
        return branch_of(plan, program) == branch ? risen(time, fork_time + delay) : 0;
    if (program / (plan->n_branches + 1) % 2)
        return 1 - risen(time, root_end + delay);
    return risen(time, delay);
}

static void write_positions(const struct world *world)
{
    struct writer *times = sim_open(world, "pseudotime.tsv");
    struct writer *places = sim_open(world, "embedding.tsv");
    struct random random = sim_stream(world->plan.sample_seed, "embedding", 0);
    double n_branches = (double)world->plan.n_branches;

    writer_header(times, "cell\tpseudotime");
    writer_header(places, "cell\tx\ty");
    for (size_t i = 0; i < world->plan.n_cells; i++) {
        const struct sim_cell *cell = &world->cells[i];
        double slope = (n_branches - 1 - 2 * (double)cell->branch) / MAX(n_branches - 1, 1);
        double y = slope * MAX(cell->time - fork_time, 0);
        sim_write_barcode(times, world->barcodes[i]);
        writer_number(times, cell->time);
        writer_end_row(times);
        sim_write_barcode(places, world->barcodes[i]);
        writer_number(places,
                      embedding_length * cell->time + embedding_noise * random_normal(&random));
        writer_number(places, embedding_length * y + embedding_noise * random_normal(&random));
        writer_end_row(places);
    }
    writer_close(times);
    writer_close(places);
}

void sim_write_trajectory(const struct world *world)
{
    const struct plan *plan = &world->plan;
    struct writer *paths = sim_open(world, "paths.tsv"), *drivers = sim_open(world, "drivers.tsv");

    writer_header(paths, "set\tmember");
    writer_header(drivers, "set\tmember");
    for (size_t branch = 0; branch < plan->n_branches; branch++) {
        const size_t stages[] = {ROOT, TRUNK, FIRST_ARM + branch};
        for (size_t i = 0; i < COUNT_OF(stages); i++)
            writer_format(paths, "%c\t%s\n", arm_letter(branch), world->labels->text[stages[i]]);
        for (size_t tf = 0; tf < plan->n_planted; tf++)
            if (branch_of(plan, tf) == branch && !sim_is_repressor(plan, tf))
                writer_format(drivers, "%s\t%s\n", world->labels->text[FIRST_ARM + branch],
                              sim_tf_name(world, tf));
    }
    writer_close(paths);
    writer_close(drivers);
    write_positions(world);
}
