/* MACS2's significance of a pile's height against one Poisson rate for the whole genome. */
#ifndef ATAC_HEIGHT_SCORES_H
#define ATAC_HEIGHT_SCORES_H

#include <stddef.h>
#include <stdint.h>

/* How many bases have each height. Start from {0}. */
struct height_tally {
    uint64_t *bases;
    size_t count;
};

void height_tally_grow(struct height_tally *tally, size_t count);

static inline void height_tally_add(struct height_tally *tally, uint64_t height, uint64_t bases)
{
    if (height >= tally->count)
        height_tally_grow(tally, height + height / 2 + 64);
    tally->bases[height] += bases;
}

/* -log10 of p and q, for the heights that occur and pass. */
struct height_scores {
    double *p, *q;
    uint64_t least_height; /* UINT64_MAX if none passes */
};

struct height_scores height_scores_find(const struct height_tally *tally, double lambda,
                                        double qvalue);
void height_scores_free(struct height_scores *scores);

/* -log10 of the chance that a Poisson variable exceeds `height`. */
double poisson_tail_score(uint64_t height, double lambda);

#endif
