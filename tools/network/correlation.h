/* Correlations over cells between many pairs of matrix rows.
 *
 * One row of each pair, the pivot, is expanded and centred, once for all its pairs. The other, its
 * partner, is visited only where it is not 0: the covariance needs just one side centred. */
#ifndef NETWORK_CORRELATION_H
#define NETWORK_CORRELATION_H

#include "matrix/store.h"

enum correlation_method { PEARSON, SPEARMAN };

/* Doubled ranks of this many cells are still exact as floats. */
enum { MOST_RANKED_CELLS = 1 << 23 };

/* Only the pivots may be a topic model. */
struct row_pairs {
    const struct matrix_store *pivots, *partners; /* with the same columns; may be one store */
    const uint32_t *pivot, *partner;              /* rows; NO_NAME for one that is missing */
    size_t count;
};

/* rho is NaN where a row is missing or constant. With `masks_zeros` only the cells count in which
 * neither row is 0. Threaded; shows progress. */
void correlate_pairs(const struct row_pairs *pairs, enum correlation_method method,
                     bool masks_zeros, double *rho);

#endif
