/* The kernel that finds the entries of a dense row. */
#ifndef MATRIX_NONZERO_H
#define MATRIX_NONZERO_H

#include <stddef.h>
#include <stdint.h>

#include "simd/dispatch.h"

/* List the columns whose value is not 0, and return their number. `columns` holds n_columns. */
typedef size_t nonzero_kernel(const float *dense, size_t n_columns, uint32_t *columns);
SIMD_DECLARE(nonzero_kernel, list_nonzero);

#endif
