/* AUCell's area under the recovery curve, before its divisor. In a cell, the row of rank r earns
 * max(0, cutoff - r), and rows that tie each earn the mean over their ranks: the exact mean of
 * the published score over all orders of ties. */
#ifndef ACTIVITY_AUC_H
#define ACTIVITY_AUC_H

#include "matrix/store.h"

struct auc_set {
    const uint32_t *rows;
    const double *weights;
    size_t count;
    double total_weight;
};

/* Fills areas[set * cells + cell], on all threads, counting progress in cells. Returns the number
 * of cells in which zeros reach into the ranks that count. */
size_t auc_areas(const struct matrix_store *matrix, size_t cutoff, const struct auc_set *sets,
                 size_t n_sets, double *areas);

#endif
