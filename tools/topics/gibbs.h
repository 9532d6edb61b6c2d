/* Collapsed Gibbs sampling of a topic model over a grid of tokens. */
#ifndef TOPICS_GIBBS_H
#define TOPICS_GIBBS_H

#include "grid.h"
#include "matrix/topic_model.h"

/* Counts are floats, which count by ones only so far. */
enum { MOST_CELLS_OR_REGIONS = 1 << 22 };
enum { DEFAULT_SWEEPS = 150 };

struct gibbs_plan {
    size_t n_sweeps;
    bool warms_up; /* else every sweep is plain */
    uint64_t seed;
};

/* Fill the counts, the totals and the held-out score of a model fresh from topic_model_new.
 * Held-out tokens are scored shortly before the end, and take part in the last sweeps. */
void gibbs_fit(struct topic_model *model, struct grid *grid, struct gibbs_plan plan);

#endif
