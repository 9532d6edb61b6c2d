/* Comparisons between groups of labelled cells. */
#ifndef TOPICS_CONTRASTS_H
#define TOPICS_CONTRASTS_H

#include "base/cstring.h"
#include "names/labels.h"
#include "stats/rank_sum.h"

struct contrasts {
    struct names *names;
    uint32_t *cells; /* label by label, then those without one: the order that rows must have */
    size_t *first;   /* label l has the cells first[l] .. first[l + 1] - 1 */
    size_t n_labels;
    unsigned char *sides; /* [contrast * n_labels + label]; NULL for each label against the rest */
    struct contrast_scratch *scratch;
};

/* A text is "A,B:C,D", or "A,B" against all other labels. With no texts each label stands against
 * the rest, which takes two labels: one gives a warning and no contrast. */
struct contrasts *contrasts_new(const struct labels *labels, struct strings texts);
void contrasts_free(struct contrasts *contrasts);

/* A test for each contrast, until the thread's next call. */
const struct rank_sum *contrasts_test(const struct contrasts *contrasts, size_t thread,
                                      const float *row);

#endif
