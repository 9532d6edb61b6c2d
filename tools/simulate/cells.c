/* The cells of a sample: their labels, depths, activities and barcodes. */
#include <math.h>

#include "base/memory.h"
#include "stats/sort.h"
#include "world.h"

/* As many as 10x has. One cell in ten has a barcode that is a cell's in every sample. */
enum { WHITELIST_SIZE = 737280, CELLS_PER_COLLISION = 10 };
static const double activity_sigma = 0.45, depth_sigma = 0.35, resting_level = 0.03;

/* A program is fully on in one type. Most planted TFs are partly on in a second. */
static double level_in_type(const struct plan *plan, size_t program, size_t type)
{
    struct random random = sim_stream(plan->seed, "second type", program);

    if (type == program % MAX(plan->n_types, 1))
        return 1;
    if (program >= plan->n_planted || type != random_below(&random, (uint32_t)plan->n_types))
        return 0;
    return sim_between(&random, 0.2, 0.7);
}

/* The last type is half as common as the first. */
static uint32_t draw_type(const struct plan *plan, struct random *random)
{
    for (;;) {
        uint32_t type = random_below(random, (uint32_t)plan->n_types);
        if (random_uniform(random) * (double)(2 * (plan->n_types - 1)) >= type)
            return type;
    }
}

static void make_cell(struct world *world, size_t index)
{
    const struct plan *plan = &world->plan;
    struct random random = sim_stream(plan->sample_seed, "cell", index);
    struct sim_cell *cell = &world->cells[index];
    float *signals = world->signals + index * world->n_signals;
    double size = sim_lognormal(&random, depth_sigma / 2);

    cell->rna_depth = (float)(size * sim_lognormal(&random, depth_sigma));
    cell->atac_depth = (float)(size * sim_lognormal(&random, depth_sigma));
    if (plan->n_branches)
        sim_place_in_time(plan, cell, &random);
    else
        cell->label = draw_type(plan, &random);
    for (size_t program = 0; program < world->n_programs; program++) {
        double noise = sim_lognormal(&random, activity_sigma);
        for (size_t moment = 0; moment < world->n_signals / world->n_programs; moment++) {
            double time = cell->time - plan->lag * (double)moment / AS_TARGET;
            double level = plan->n_branches ? sim_level_in_time(plan, program, cell->branch, time)
                                            : level_in_type(plan, program, cell->label);
            signals[sim_signal(world, program, (enum moment)moment)] =
                (float)MIN((resting_level + level) * noise, MOST_ACTIVITY);
        }
    }
}

/* A bijection, so that distinct numbers give distinct barcodes. */
static uint32_t whitelisted(uint32_t number)
{
    number = (number + 1) * 0x9e3779b1U;
    number = (number ^ number >> 15) * 0x85ebca6bU;
    return number ^ number >> 13;
}

static void draw_barcodes(struct world *world)
{
    const struct plan *plan = &world->plan;
    size_t size = MAX(WHITELIST_SIZE, plan->n_barcodes);
    size_t n_shared = plan->n_cells / CELLS_PER_COLLISION;
    struct random shared = sim_stream(plan->seed, "shared barcodes", 0);
    struct random own = sim_stream(plan->sample_seed, "barcodes", 0);

    world->barcodes = allocate(size, sizeof *world->barcodes);
    for (uint32_t i = 0; i < size; i++)
        world->barcodes[i] = whitelisted(i);
    random_sample(&shared, world->barcodes, size, n_shared);
    random_sample(&own, world->barcodes + n_shared, size - n_shared, plan->n_barcodes - n_shared);
    sort_u32(world->barcodes, plan->n_cells);
}

void sim_make_cells(struct world *world)
{
    const struct plan *plan = &world->plan;

    world->labels = names_new("the labels");
    if (plan->n_branches)
        sim_name_stages(world);
    for (size_t type = 0; !plan->n_branches && type < plan->n_types; type++) {
        char *name = format_text("type%zu", type + 1);
        names_add(world->labels, name);
        free(name);
    }
    world->n_programs = plan->n_planted + world->labels->count;
    world->n_signals = world->n_programs * (plan->n_branches ? N_MOMENTS : 1);
    world->cells = allocate(plan->n_cells, sizeof *world->cells);
    world->signals = allocate(plan->n_cells * world->n_signals, sizeof *world->signals);
    for (size_t cell = 0; cell < plan->n_cells; cell++)
        make_cell(world, cell);
    draw_barcodes(world);
}

char *sim_print_barcode(char *to, uint32_t barcode)
{
    for (size_t i = 0; i < BARCODE_LENGTH; i++, barcode <<= 2)
        *to++ = "ACGT"[barcode >> 30];
    *to++ = '-';
    *to++ = '1';
    return to;
}

void sim_write_barcode(struct writer *out, uint32_t barcode)
{
    char text[BARCODE_LENGTH + 3];

    *sim_print_barcode(text, barcode) = '\0';
    writer_text(out, text);
}

void sim_write_cells(const struct world *world)
{
    struct writer *out = sim_open(world, "labels.tsv");

    writer_header(out, "cell\tlabel");
    for (size_t cell = 0; cell < world->plan.n_cells; cell++) {
        sim_write_barcode(out, world->barcodes[cell]);
        writer_text(out, world->labels->text[world->cells[cell].label]);
        writer_end_row(out);
    }
    writer_close(out);

    out = sim_open(world, "activity.tsv");
    writer_begin_header(out, "tf");
    for (size_t cell = 0; cell < world->plan.n_cells; cell++)
        sim_write_barcode(out, world->barcodes[cell]);
    writer_end_row(out);
    for (size_t tf = 0; tf < world->plan.n_planted; tf++) {
        writer_text(out, sim_tf_name(world, tf));
        for (size_t cell = 0; cell < world->plan.n_cells; cell++)
            writer_float(
                out, world->signals[cell * world->n_signals + sim_signal(world, tf, AS_TARGET)]);
        writer_end_row(out);
    }
    writer_close(out);
}
