/* The top of each cell's imputed accessibility, a block of cells at a time. */
#ifndef ACTIVITY_AUC_IMPUTED_H
#define ACTIVITY_AUC_IMPUTED_H

#include "activity/auc_credits.h"
#include "matrix/topic_model.h"
#include "simd/dispatch.h"

/* Few enough that their theta stays in the first cache. */
enum { IMPUTED_BLOCK_CELLS = 128 };

/* phi without its zeros: regions x topics. */
struct sparse imputed_phi(const struct topic_model *model);

/* Fill the rows of a block, whose entries go into `entries`, with the values of the cells from
 * `first_cell` on. A value is left out, as if 0, only if at least `depth` in its cell exceed it. */
void imputed_top(const struct topic_model *model, const struct sparse *phi, size_t first_cell,
                 size_t depth, struct sparse *entries, struct cell_block *block);

/* List those of IMPUTED_BLOCK_CELLS values that reach their floors, and add 1 to their `counts`.
 * Returns their number; the lists need room for all. */
typedef size_t keep_kernel(const float *values, const float *floors, int32_t *counts,
                           uint32_t *kept_cells, float *kept_values);
SIMD_DECLARE(keep_kernel, auc_keep_high);

#endif
