/* Measures of a topic model that need nothing but its counts; lda-eval(1) defines them. */
#ifndef TOPICS_METRICS_H
#define TOPICS_METRICS_H

#include "matrix/topic_model.h"

struct overlap {
    double arun, cao; /* NaN where undefined */
};

struct overlap metrics_overlap(const struct topic_model *model);
/* ln of the joint probability of the tokens and their topics. */
double metrics_log_likelihood(const struct topic_model *model);
/* The mean ln probability of a token if all cells were alike. */
double metrics_pooled_likelihood(const struct topic_model *model);

#endif
