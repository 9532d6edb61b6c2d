/* The choice of one model among fits to the same matrix. */
#ifndef TOPICS_CHOICE_H
#define TOPICS_CHOICE_H

#include "matrix/topic_model.h"

enum metric { ARUN, CAO, MIMNO, LOGLIK, N_METRICS };

struct candidate {
    size_t n_topics;
    double metrics[N_METRICS]; /* NaN where unknown */
    struct held_out held_out;
    double pooled_likelihood; /* of a token, with no topics */
};

/* Whether all were scored on the same held-out tokens. */
bool choice_has_held_out(const struct candidate *candidates, size_t count);
/* If they were, the fewest topics with nearly the best held-out likelihood; else the best sum of
 * the rescaled metrics. Ties go to fewer topics, then to the earlier. */
size_t choice_make(const struct candidate *candidates, size_t count);

#endif
