#include "counts.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "base/progress.h"
#include "base/staging.h"
#include "text/number.h"
#include "threads/parallel.h"

#define MATRIX_FOLDER_NAME "filtered_feature_bc_matrix"

static const double gene_noise_sigma = 0.4;
/* Beyond this, the chance of 0 would underflow. */
static const double largest_inverted_mean = 500;

uint32_t sim_poisson(double mean, double chance)
{
    if (mean > largest_inverted_mean) {
        /* So far up, Poisson laws differ little but in centre and spread. */
        double deviation = sim_poisson(largest_inverted_mean, chance) - largest_inverted_mean;
        return (uint32_t)rint(mean + deviation * sqrt(mean / largest_inverted_mean));
    }
    double probability = portable_exp(-mean), beyond = 1 - probability;
    uint32_t count = 0;

    while (chance < beyond) {
        probability *= mean / ++count;
        beyond -= probability;
    }
    return count;
}

struct counter sim_counter(const struct world *world)
{
    const struct plan *plan = &world->plan;
    size_t n_features = plan->n_genes + plan->n_regions;
    struct counter counter = {world, allocate(n_features, sizeof(uint64_t)),
                              allocate(plan->n_cells, sizeof(uint64_t)),
                              allocate(n_features, sizeof(float))};
    struct random random = sim_stream(plan->sample_seed, "counts", 0);

    for (size_t i = 0; i < NOISE_LEVELS; i++)
        counter.gene_noise[i] = (float)sim_lognormal(&random, gene_noise_sigma);
    for (size_t i = 0; i < n_features; i++) {
        const struct response *response = &world->responses[i];
        counter.feature_keys[i] = random_bits(&random);
        counter.ceilings[i] =
            (float)(response->base + (response->gains[0] + response->gains[1]) * MOST_ACTIVITY);
    }
    for (size_t cell = 0; cell < plan->n_cells; cell++)
        counter.cell_keys[cell] = random_bits(&random);
    return counter;
}

void sim_counter_free(struct counter *counter)
{
    free(counter->feature_keys);
    free(counter->cell_keys);
    free(counter->ceilings);
}

struct matrix_pass {
    const struct counter *counter;
    size_t n_features;
    atomic_size_t n_entries;
};

static void count_entries(void *context, size_t cell, size_t thread)
{
    struct matrix_pass *pass = context;
    size_t count = 0;

    (void)thread;
    for (size_t feature = 0; feature < pass->n_features; feature++)
        count += sim_count(pass->counter, feature, cell) != 0;
    pass->n_entries += count;
    progress_add(1);
}

static void write_entries(void *context, size_t cell, size_t thread, struct writer *out)
{
    const struct matrix_pass *pass = context;

    (void)thread;
    for (size_t feature = 0; feature < pass->n_features; feature++) {
        uint32_t count = sim_count(pass->counter, feature, cell);
        if (!count)
            continue;
        const size_t fields[] = {feature + 1, cell + 1, count};
        char *to = writer_room(out, COUNT_OF(fields) * NUMBER_TEXT_SIZE);
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            to = number_print_integer(to, (int64_t)fields[i]);
            *to++ = i + 1 < COUNT_OF(fields) ? ' ' : '\n';
        }
        writer_advance(out, to);
    }
}

static void write_names(const struct world *world)
{
    struct writer *out = sim_open(world, MATRIX_FOLDER_NAME "/features.tsv.gz");

    for (size_t i = 0; i < world->plan.n_genes; i++) {
        const struct sim_gene *gene = &world->genes[i];
        sim_write_gene_id(out, i);
        writer_format(out, "\t%s\tGene Expression\t%s\t%" PRId64 "\t%" PRId64 "\n",
                      world->gene_names->text[i],
                      world->chromosomes->text[world->regions[gene->promoter].chromosome],
                      gene->tss, gene->tss + 1);
    }
    for (size_t i = 0; i < world->plan.n_regions; i++) {
        const struct sim_region *region = &world->regions[i];
        const char *name = world->region_names->text[i];
        writer_format(out, "%s\t%s\tPeaks\t%s\t%" PRId64 "\t%" PRId64 "\n", name, name,
                      world->chromosomes->text[region->chromosome], region->start,
                      region->start + REGION_WIDTH);
    }
    writer_close(out);

    out = sim_open(world, MATRIX_FOLDER_NAME "/barcodes.tsv.gz");
    for (size_t cell = 0; cell < world->plan.n_cells; cell++) {
        sim_write_barcode(out, world->barcodes[cell]);
        writer_end_row(out);
    }
    writer_close(out);
}

/* The size line comes first, so the counts are drawn twice, and never held. */
void sim_write_matrix(const struct counter *counter)
{
    const struct plan *plan = &counter->world->plan;
    struct matrix_pass pass = {counter, plan->n_genes + plan->n_regions, 0};
    char *folder = format_text("%s/" MATRIX_FOLDER_NAME, plan->folder);

    staging_make_folder(folder);
    free(folder);
    write_names(counter->world);
    progress_start("passes over cells", 2 * plan->n_cells);
    parallel_for(plan->n_cells, count_entries, &pass);
    struct writer *out = sim_open(counter->world, MATRIX_FOLDER_NAME "/matrix.mtx.gz");
    writer_format(out,
                  "%%%%MatrixMarket matrix coordinate integer general\n%%metadata_json: "
                  "{\"software_version\": \"sim-multiome\", \"format_version\": 2}\n%zu %zu %zu\n",
                  pass.n_features, plan->n_cells, (size_t)pass.n_entries);
    writer_parallel(out, plan->n_cells, write_entries, &pass);
    progress_end();
    writer_close(out);
}
