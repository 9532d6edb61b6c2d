#include "stats/cell_draws.h"

#include <string.h>

#include "base/groups.h"
#include "base/memory.h"
#include "stats/random.h"

struct cell_draws cell_draws_make(const struct labels *labels, const size_t *n_draws, size_t size,
                                  uint64_t key)
{
    uint32_t *by_name = names_order(labels->cells);
    struct groups pools =
        groups_by(labels->of_cell, labels->names->count, by_name, labels->cells->count);
    struct cell_draws draws = {0};
    size_t n_cells = 0, draw = 0;

    for (size_t label = 0; label < pools.count; label++) {
        draws.count += n_draws[label];
        n_cells += n_draws[label] * MIN(size, groups_size(&pools, label));
    }
    draws.label = allocate(draws.count, sizeof *draws.label);
    draws.first = allocate(draws.count + 1, sizeof *draws.first);
    draws.cells = allocate(n_cells, sizeof *draws.cells);
    for (uint32_t label = 0; label < pools.count; label++) {
        struct random random = {random_key_named(key, labels->names->text[label])};
        uint32_t *pool = pools.items + pools.first[label];
        size_t wanted = MIN(size, groups_size(&pools, label));
        for (size_t i = 0; i < n_draws[label]; i++, draw++) {
            random_sample(&random, pool, groups_size(&pools, label), wanted);
            memcpy(draws.cells + draws.first[draw], pool, wanted * sizeof *pool);
            draws.first[draw + 1] = draws.first[draw] + wanted;
            draws.label[draw] = label;
        }
    }
    groups_free(&pools);
    free(by_name);
    return draws;
}

void cell_draws_free(struct cell_draws *draws)
{
    free(draws->label);
    free(draws->first);
    free(draws->cells);
    *draws = (struct cell_draws){0};
}

void cell_draws_means(const struct cell_draws *draws, const float *values, double *means)
{
    for (size_t draw = 0; draw < draws->count; draw++) {
        double sum = 0;
        for (size_t i = draws->first[draw]; i < draws->first[draw + 1]; i++)
            sum += values[draws->cells[i]];
        means[draw] = sum / (double)(draws->first[draw + 1] - draws->first[draw]);
    }
}
