/* The kernel of imputation. */
#ifndef MATRIX_IMPUTE_H
#define MATRIX_IMPUTE_H

#include <stddef.h>

#include "simd/dispatch.h"

#define IMPUTE_SCALE 1e6F

struct impute_term {
    float phi;
    const float *theta; /* of one topic, cell by cell */
};

/* values[cell] = floor(IMPUTE_SCALE x the sum of phi x theta[cell], in the order of the terms).
 * It reads and writes up to the next multiple of 16 cells. */
typedef void impute_kernel(const struct impute_term *terms, size_t n_terms, size_t n_cells,
                           float *values);
SIMD_DECLARE(impute_kernel, impute_cells);

#endif
