#include "fragments.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/progress.h"
#include "stats/sort.h"
#include "text/number.h"
#include "threads/parallel.h"

enum { SHORTEST = 25, LONGEST = 700, LENGTH_BITS = 10, TICKETS_EACH = 16, LEAST_TICKETS = 1 << 16 };
static const double cell_share = 0.8, cell_frip = 0.55, other_frip = 0.15, repeat_chance = 0.4;

/* Weighted draws by a table in which each item has tickets in proportion to its weight. */
struct lottery {
    uint32_t *tickets, n_tickets;
};

/* A fragment is (start in the stretch, length, barcode's number), packed to sort in that order. */
struct stretch {
    uint64_t *fragments;
    size_t count, capacity;
    const struct sim_region *region;
    int64_t peak_start, room; /* from the stretch's start; room is to the chromosome's end */
    struct random random;
};

struct sequencer {
    const struct counter *counter;
    struct lottery lengths, cells, others;
    double other_share;
    struct stretch *stretches; /* of each thread */
};

double sim_counted_share(const struct plan *plan)
{
    return (plan->n_barcodes > plan->n_cells ? cell_share : 1) * cell_frip;
}

static struct lottery lottery_new(const double *weights, size_t count, size_t first_item)
{
    size_t n_tickets = MAX(count * TICKETS_EACH, LEAST_TICKETS);
    struct lottery lottery = {allocate(n_tickets, sizeof(uint32_t))};
    double total = 0, sum = 0;

    for (size_t i = 0; i < count; i++)
        total += weights[i];
    for (size_t i = 0; i < count; i++) {
        sum += weights[i];
        while (lottery.n_tickets < sum / total * (double)n_tickets)
            lottery.tickets[lottery.n_tickets++] = (uint32_t)(first_item + i);
    }
    return lottery;
}

static uint32_t lottery_draw(const struct lottery *lottery, struct random *random)
{
    return lottery->tickets[random_below(random, lottery->n_tickets)];
}

/* Free DNA, then one, two and three nucleosomes, rippled by the pitch of the helix. */
static struct lottery length_lottery(void)
{
    static const struct {
        double share, mean, deviation;
    } nucleosomes[] = {{0.36, 200, 30}, {0.11, 385, 40}, {0.03, 570, 45}};
    double weights[LONGEST - SHORTEST];

    for (size_t i = 0; i < COUNT_OF(weights); i++) {
        double length = (double)(SHORTEST + i), beyond = (double)i / 25;
        double phase = length / 10.5 - floor(length / 10.5);
        weights[i] = 0.5 * beyond * portable_exp(-beyond) / 25;
        for (size_t k = 0; k < COUNT_OF(nucleosomes); k++) {
            double z = (length - nucleosomes[k].mean) / nucleosomes[k].deviation;
            weights[i] += nucleosomes[k].share * portable_exp(-z * z / 2) /
                          (2.5066 * nucleosomes[k].deviation);
        }
        weights[i] *= 1 + (fabs(phase - 0.5) - 0.25) * portable_exp(-length / 200);
    }
    return lottery_new(weights, COUNT_OF(weights), SHORTEST);
}

/* Beside the cells there is debris, half as many barcodes at a quarter of the depth, and then the
 * empty droplets, which together hold as much as the debris. */
static void weigh_barcodes(struct sequencer *sequencer)
{
    const struct world *world = sequencer->counter->world;
    size_t n_cells = world->plan.n_cells, n_others = world->plan.n_barcodes - n_cells;
    size_t n_debris = MIN(n_cells / 2 + 1, n_others);
    double *weights = allocate(world->plan.n_barcodes, sizeof *weights);
    struct random random = sim_stream(world->plan.sample_seed, "barcode depths", 0);

    for (size_t cell = 0; cell < n_cells; cell++)
        weights[cell] = world->cells[cell].atac_depth * sim_lognormal(&random, 0.3);
    for (size_t i = 0; i < n_others; i++)
        weights[n_cells + i] = i < n_debris
                                   ? sim_lognormal(&random, 0.5) / (double)n_debris
                                   : sim_lognormal(&random, 1) / (double)(n_others - n_debris);
    sequencer->cells = lottery_new(weights, n_cells, 0);
    sequencer->others = lottery_new(weights + n_cells, n_others, n_cells);
    sequencer->other_share = n_others ? 1 - cell_share : 0;
    free(weights);
}

static void add_fragment(struct stretch *stretch, int64_t start, int64_t length, size_t barcode)
{
    stretch->fragments =
        reserve(stretch->fragments, &stretch->capacity, 2 * (stretch->count + 1), sizeof(uint64_t));
    stretch->fragments[stretch->count++] =
        ((uint64_t)start << LENGTH_BITS | (uint64_t)length) << 32 | barcode;
}

/* One cut falls round the summit, which in a promoter is the TSS; the other on either side. */
static void add_in_peak(const struct sequencer *sequencer, struct stretch *stretch, size_t barcode)
{
    const struct sim_region *region = stretch->region;
    struct random *random = &stretch->random;
    bool is_promoter = region->gene != NO_NAME;
    uint32_t spread = is_promoter ? REGION_WIDTH - PROMOTER_UPSTREAM : REGION_WIDTH / 2;
    int64_t cut = is_promoter
                      ? sequencer->counter->world->genes[region->gene].tss - region->stretch_start
                      : stretch->peak_start + REGION_WIDTH / 2;
    int64_t length = lottery_draw(&sequencer->lengths, random);

    cut += random_below(random, spread);
    cut -= random_below(random, spread);
    add_fragment(stretch, random_below(random, 2) ? cut : cut + 1 - length, length, barcode);
}

static void add_outside_peak(const struct sequencer *sequencer, struct stretch *stretch,
                             size_t barcode)
{
    uint32_t spacing = (uint32_t)sequencer->counter->world->plan.spacing;
    int64_t length = lottery_draw(&sequencer->lengths, &stretch->random), start;

    do
        start = random_below(&stretch->random, spacing);
    while (start + length > stretch->room ||
           (start < stretch->peak_start + REGION_WIDTH && start + length > stretch->peak_start));
    add_fragment(stretch, start, length, barcode);
}

static uint32_t draw_count(double mean, struct random *random)
{
    return sim_poisson(mean, sim_chance(random_bits(random)));
}

static void fill_stretch(const struct sequencer *sequencer, struct stretch *stretch, size_t region)
{
    const struct plan *plan = &sequencer->counter->world->plan;
    struct random *random = &stretch->random;
    double usual = plan->n_fragments / (double)plan->n_regions;
    double of_others = usual * sequencer->other_share, of_cells = usual - of_others;

    for (uint32_t n = draw_count(of_cells * (1 - cell_frip), random); n; n--)
        add_outside_peak(sequencer, stretch, lottery_draw(&sequencer->cells, random));
    for (uint32_t n = draw_count(of_others * (1 - other_frip), random); n; n--)
        add_outside_peak(sequencer, stretch, lottery_draw(&sequencer->others, random));
    size_t n_outside = stretch->count;
    for (size_t cell = 0; cell < plan->n_cells; cell++)
        for (uint32_t n = sim_count(sequencer->counter, plan->n_genes + region, cell); n; n--)
            add_in_peak(sequencer, stretch, cell);
    /* Ambient DNA comes from the cells, so it has their peaks. */
    double ambient = of_others * other_frip / (of_cells * cell_frip);
    for (uint32_t n = draw_count(ambient * (double)(stretch->count - n_outside), random); n; n--)
        add_in_peak(sequencer, stretch, lottery_draw(&sequencer->others, random));
}

static void write_stretch(void *context, size_t index, size_t thread, struct writer *out)
{
    const struct sequencer *sequencer = context;
    const struct world *world = sequencer->counter->world;
    const struct sim_region *region = &world->regions[index];
    const char *chromosome = world->chromosomes->text[region->chromosome];
    struct stretch *kept = &sequencer->stretches[thread];
    struct stretch stretch = {kept->fragments,
                              0,
                              kept->capacity,
                              region,
                              region->start - region->stretch_start,
                              world->lengths[region->chromosome] - region->stretch_start,
                              sim_stream(world->plan.sample_seed, "fragments", index)};
    size_t name_length = strlen(chromosome);

    fill_stretch(sequencer, &stretch, index);
    if (stretch.count)
        sort_by_upper_half(stretch.fragments, stretch.fragments + stretch.count, stretch.count);
    for (size_t i = 0; i < stretch.count; i++) {
        uint64_t place = stretch.fragments[i] >> 32;
        int64_t start = region->stretch_start + (int64_t)(place >> LENGTH_BITS), n_reads = 1;
        char *to = writer_room(out, name_length + (size_t)4 * NUMBER_TEXT_SIZE);
        while (random_uniform(&stretch.random) < repeat_chance)
            n_reads++;
        to = stpcpy(to, chromosome);
        *to++ = '\t';
        to = number_print_integer(to, start);
        *to++ = '\t';
        to = number_print_integer(to, start + (int64_t)(place & ((1 << LENGTH_BITS) - 1)));
        *to++ = '\t';
        to = sim_print_barcode(to, world->barcodes[(uint32_t)stretch.fragments[i]]);
        *to++ = '\t';
        to = number_print_integer(to, n_reads);
        *to++ = '\n';
        writer_advance(out, to);
    }
    *kept = stretch;
}

void sim_write_fragments(const struct counter *counter)
{
    const struct world *world = counter->world;
    struct sequencer sequencer = {counter, length_lottery(),
                                  .stretches =
                                      allocate(parallel_threads(), sizeof(struct stretch))};
    struct writer *out = sim_open(world, FRAGMENTS_FILE);

    weigh_barcodes(&sequencer);
    writer_raw(out, "# id=simulated\n# description=\n#\n# pipeline_name=sim-multiome\n#\n"
                    "# reference_path=genome.fa\n#\n");
    for (size_t i = 0; i < world->chromosomes->count; i++)
        writer_format(out, "# primary_contig=%s\n", world->chromosomes->text[i]);
    progress_start("regions' fragments", world->plan.n_regions);
    writer_parallel(out, world->plan.n_regions, write_stretch, &sequencer);
    progress_end();
    writer_close(out);

    for (size_t thread = 0; thread < parallel_threads(); thread++)
        free(sequencer.stretches[thread].fragments);
    free(sequencer.stretches);
    free(sequencer.lengths.tickets);
    free(sequencer.cells.tickets);
    free(sequencer.others.tickets);
}
