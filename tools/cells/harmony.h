/* Harmony (Korsunsky et al. 2019): soft clusters that favour a mixture of batches, and within each
 * cluster a ridge regression that takes the batches' offsets away. */
#ifndef CELLS_HARMONY_H
#define CELLS_HARMONY_H

#include "neighbours/points.h"

/* Each cell is in one batch of each variable. Batches are numbered across all variables. */
struct batches {
    size_t n_variables, count;
    uint32_t *of_cell; /* [cell * n_variables + variable] */
};

struct harmony_settings {
    size_t n_clusters, most_rounds;
    double diversity, width, ridge; /* the paper's theta, sigma and lambda */
    uint64_t seed;
};

struct points harmony_correct(const struct points *points, const struct batches *batches,
                              const struct harmony_settings *settings);

#endif
