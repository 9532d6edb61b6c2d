#include "height_scores.h"

#include <string.h>

#include "base/memory.h"
#include "stats/portable.h"

#define NEGLIGIBLE 1e-17

void height_tally_grow(struct height_tally *tally, size_t count)
{
    tally->bases = reallocate(tally->bases, count, sizeof *tally->bases);
    memset(tally->bases + tally->count, 0, (count - tally->count) * sizeof *tally->bases);
    tally->count = count;
}

static double log_poisson(double count, double lambda)
{
    return count * portable_log(lambda) - lambda - portable_lgamma(count + 1);
}

/* Whichever tail lies away from the mean is summed, relative to its first term. */
double poisson_tail_score(uint64_t height, double lambda)
{
    double sum = 1, term = 1;

    if ((double)height + 1 >= lambda) {
        for (uint64_t count = height + 2; term > NEGLIGIBLE * sum; count++)
            sum += term *= lambda / (double)count;
        return -(log_poisson((double)height + 1, lambda) + portable_log(sum)) / LN_10;
    }
    for (uint64_t count = height; count && term > NEGLIGIBLE * sum; count--)
        sum += term *= (double)count / lambda;
    return -portable_log1p(-sum * portable_exp(log_poisson((double)height, lambda))) / LN_10;
}

/* Unlike Benjamini and Hochberg, MACS2 gives a height the first rank of its bases, and takes the
 * running minimum from the top. */
struct height_scores height_scores_find(const struct height_tally *tally, double lambda,
                                        double qvalue)
{
    struct height_scores scores = {allocate(tally->count, sizeof(double)),
                                   allocate(tally->count, sizeof(double)), UINT64_MAX};
    double cutoff = -portable_log10(qvalue);
    uint64_t n_bases = 0, rank = 1;

    for (size_t height = 0; height < tally->count; height++)
        n_bases += tally->bases[height];
    for (size_t height = tally->count; height-- > 1;) {
        if (!tally->bases[height])
            continue;
        double p = poisson_tail_score(height, lambda);
        double q = p + portable_log10((double)rank / (double)n_bases);
        if (rank > 1)
            q = MIN(q, scores.q[scores.least_height]);
        if (q <= cutoff)
            break;
        scores.p[height] = p;
        scores.q[height] = q;
        scores.least_height = height;
        rank += tally->bases[height];
    }
    return scores;
}

void height_scores_free(struct height_scores *scores)
{
    free(scores->p);
    free(scores->q);
}
