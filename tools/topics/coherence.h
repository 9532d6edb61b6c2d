/* Mimno's coherence: how often the leading regions of a topic are open in the same cells. */
#ifndef TOPICS_COHERENCE_H
#define TOPICS_COHERENCE_H

#include "binary.h"
#include "matrix/topic_model.h"

/* One value for each topic, NaN if it has under two regions. Fails unless the matrix holds all
 * cells and regions of the model; any others are ignored. */
void coherence_of_topics(const struct topic_model *model, const struct binary_matrix *matrix,
                         double *coherences);
/* The mean of the five highest. */
double coherence_of_model(const double *coherences, size_t n_topics);

#endif
