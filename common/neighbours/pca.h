/* Principal components of cells. Features are centred but not scaled, and sparse ones stay so. */
#ifndef NEIGHBOURS_PCA_H
#define NEIGHBOURS_PCA_H

#include "neighbours/profiles.h"

/* The loading of largest size in each component is positive. A component beyond the rank of the
 * data has variance, loadings and scores of 0. */
struct pca {
    struct points scores;   /* of each cell */
    struct points loadings; /* of each feature */
    double *variances;      /* of each component, with divisor cells - 1 */
    double total_variance;  /* of all features */
};

/* There are `n_components` of them, however few the features or the cells. */
struct pca pca_compute(const struct profiles *profiles, size_t n_components);
void pca_free(struct pca *pca);

#endif
