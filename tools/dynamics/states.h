/* Matrices that hold a state of the cells: their expression or activity, before or after. */
#ifndef DYNAMICS_STATES_H
#define DYNAMICS_STATES_H

#include "matrix/matrix.h"

/* A topic model or a ranking is refused. */
struct matrix_reader *state_open(struct strings paths);
/* Deliver exactly these cells, in this order; it fails if the matrix lacks one. */
void state_select_cells(struct matrix_reader *in, const struct names *cells);
/* Fails unless a join has `found` all the `wanted` names in the matrix. */
void state_require_all(const struct matrix_reader *in, const struct names *wanted,
                       const uint32_t *found);

#endif
