/* Collapsed Gibbs sampling of a topic model over a grid of tokens. */
#ifndef TOPICS_GIBBS_H
#define TOPICS_GIBBS_H

#include "grid.h"
#include "matrix/topic_model.h"

/* Counts are floats, which count by ones only so far. */
enum { MOST_CELLS_OR_REGIONS = 1 << 23 };

/* Fill the counts, the totals and the held-out score of a model fresh from topic_model_new.
 * Held-out tokens are scored after four fifths of the sweeps and take part in the rest. */
void gibbs_fit(struct topic_model *model, struct grid *grid, size_t n_sweeps, uint64_t seed);

#endif
