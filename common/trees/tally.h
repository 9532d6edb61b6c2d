/* The arithmetic of all the learners. Responses and residuals are floats, in units of the
 * response's standard deviation. For each tree they are scaled to whole numbers, whose sums are
 * exact in any order. */
#ifndef TREES_TALLY_H
#define TREES_TALLY_H

#include <stddef.h>
#include <stdint.h>

/* Below the score of any cut. */
#define NO_SCORE (-1.0F)

/* The number of some cells, and the sum of their scaled values. */
struct tally {
    int32_t count, sum;
};

static inline struct tally tally_without(struct tally whole, struct tally part)
{
    return (struct tally){whole.count - part.count, whole.sum - part.sum};
}

/* Packed tallies add up in one addition. */
static inline uint64_t tally_pack(struct tally tally)
{
    return (uint64_t)(uint32_t)tally.sum << 32 | (uint32_t)tally.count;
}

/* The fall in the sum of squares that a cut's score stands for; see cut_scores. */
static inline double gain_of_score(float score, struct tally node, float scale)
{
    return score / ((double)node.count * scale * scale);
}

struct spread {
    double mean, deviation;
};

/* Write the response in standard units, `stride` apart; zeros if it is constant. */
struct spread standardize(const float *response, size_t n_cells, float *standard, size_t stride);
/* A power of two that keeps each of the values with this sum of squares below 2^23, and any sum of
 * them below 2^30. */
float scale_for(double squares, size_t n_cells);
/* Values that are all 0 stay so. */
void scale_to_sum(double *values, size_t count, double sum);

#endif
