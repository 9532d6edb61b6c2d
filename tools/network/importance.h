/* The two jobs of gbm-imp. Each takes over the readers, whose cells are chosen, and writes links.
 */
#ifndef NETWORK_IMPORTANCE_H
#define NETWORK_IMPORTANCE_H

#include "cli/cli.h"
#include "matrix/store.h"
#include "trees/trees.h"

struct inference {
    struct tree_settings settings;
    const char *targets_path; /* or NULL for all genes */
    struct shard shard;
    struct writer *out;
};

/* TF to gene: every target from all the regulators but itself. */
void link_regulators(const struct inference *inference, const char *regulators_path,
                     struct matrix_reader *expression);
/* Region to gene: every target from the regions that it is paired with. */
void link_regions(const struct inference *inference, const char *pairs_path,
                  struct matrix_reader *regions, struct matrix_reader *expression);

/* For both. */

/* Whether each row of the matrix is in the list, which is freed; NULL stands for all rows.
 * The caller frees the result. */
bool *mark_listed_rows(const struct matrix_store *matrix, struct names *list, const char *what);
struct predictor *predictor_of_row(const struct matrix_store *matrix, size_t row, size_t n_bins);

#endif
