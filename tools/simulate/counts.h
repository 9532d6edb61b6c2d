/* Counts. Each is Poisson, by inversion of one random number keyed by feature and cell. So the
 * matrix and the fragments agree though they are written in different orders, and a knock-out
 * changes a count only as far as it changes its expectation. */
#ifndef SIMULATE_COUNTS_H
#define SIMULATE_COUNTS_H

#include "world.h"

enum { NOISE_LEVELS = 256 };

/* Features are the genes, then the regions. */
struct counter {
    const struct world *world;
    uint64_t *feature_keys, *cell_keys;
    float *ceilings; /* no expectation of the feature, at average depth, is higher */
    float gene_noise[NOISE_LEVELS];
};

struct counter sim_counter(const struct world *world);
void sim_counter_free(struct counter *counter);

/* The count that a Poisson variable exceeds with no more than this chance. */
uint32_t sim_poisson(double mean, double chance);

static inline double sim_chance(uint64_t bits)
{
    return ((double)(uint32_t)(bits >> 32) + 0.5) * 0x1p-32;
}

static inline uint32_t sim_count(const struct counter *counter, size_t feature, size_t cell)
{
    const struct world *world = counter->world;
    uint64_t bits = random_scramble(counter->feature_keys[feature] + counter->cell_keys[cell]);
    bool is_gene = feature < world->plan.n_genes;
    double chance = sim_chance(bits);
    double depth = is_gene ? world->cells[cell].rna_depth * counter->gene_noise[bits % NOISE_LEVELS]
                           : world->cells[cell].atac_depth;

    /* The chance of any count is below the mean, which settles nearly all entries. */
    if (chance >= depth * counter->ceilings[feature])
        return 0;
    double mean =
        depth * sim_respond(&world->responses[feature], world->signals + cell * world->n_signals);
    return chance >= mean ? 0 : sim_poisson(mean, chance);
}

/* filtered_feature_bc_matrix */
void sim_write_matrix(const struct counter *counter);

#endif
