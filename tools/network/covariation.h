/* Whether a TF and its candidate targets rise and fall together among cells of one type.
 *
 * What a cell's label and depth explain is taken out of both sides. The candidates are summed into
 * one score a cell, less genes of like expression that are no candidates of that TF, so that the
 * size of the set, the level of its genes and their correlation with each other count for nothing.
 */
#ifndef NETWORK_COVARIATION_H
#define NETWORK_COVARIATION_H

#include "matrix/sparse.h"
#include "names/labels.h"

struct covariation;

/* `expression` is genes x cells and must outlive the result. Counts are replaced by
 * log(1 + counts at the mean depth); other values stay. Cells without a label take no part. */
struct covariation *covariation_new(struct sparse *expression, const struct labels *labels);
void covariation_free(struct covariation *covariation);

/* For each of a TF's sets of candidates (rows of `expression`, with weights), a z that is standard
 * normal if the TF has nothing to do with them, and 0 if nothing varies. The TF is no candidate of
 * its own. Any thread may call it. */
void covariation_test(const struct covariation *covariation, uint32_t tf,
                      const struct sparse_row *sets, size_t n_sets, double *z);

#endif
