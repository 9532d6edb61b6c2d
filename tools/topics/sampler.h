/* The state of collapsed Gibbs sampling over a grid of tokens, and the passes that change it. */
#ifndef TOPICS_SAMPLER_H
#define TOPICS_SAMPLER_H

#include "draw.h"
#include "matrix/topic_model.h"

/* Rows of count + prior for the cells or the regions, block after block. */
struct weights {
    float *values;
    size_t n_rows; /* with the unused ones that fill up the blocks */
    float prior;
};

/* Exact: below 2^23, a weight has lost under a half to rounding. */
static inline float count_in_weight(float weight, float prior)
{
    return (float)(int32_t)(weight - prior + 0.5F);
}

struct sampler {
    struct grid *grid;
    size_t n_topics, stride, n_regions;
    struct weights cells, regions;
    double *totals; /* current between diagonals */
    float *topic_weights;
    int64_t *changes; /* a row for each block of cells */
    uint64_t key;
    size_t n_counted_parts;
};

/* Training tokens get the topic renumbered[the one that they have], or if NULL a random one. */
struct sampler sampler_new(struct grid *grid, size_t n_regions, size_t n_topics,
                           const uint16_t *renumbered, uint64_t key);
void sampler_free(struct sampler *sampler);

/* Before the first sweep, and at any time later. */
void sampler_set_priors(struct sampler *sampler, double alpha_sum, double eta);
/* Draw the training tokens, or with TOKEN_PARTS parts all. Progress counts one for each sweep. */
void sampler_sweep(struct sampler *sampler, size_t n_sweeps, size_t n_parts, const float *speeds);
/* Add to each held-out token's entry the sum over topics of theta x phi, with eta in phi. */
void sampler_predict(struct sampler *sampler, float *probabilities);

#endif
