/* The most variable rows, by dispersion among rows of like mean (Satija et al. 2015). */
#ifndef MATRIX_VARIABLE_H
#define MATRIX_VARIABLE_H

#include <stdbool.h>
#include <stddef.h>

struct moments {
    double mean, variance; /* with divisor n - 1 */
};

/* Whether each row, of values >= 0, is among the `n_wanted`; a constant row never is.
 * The caller frees. */
bool *variable_rows(const struct moments *rows, size_t count, size_t n_wanted);

#endif
