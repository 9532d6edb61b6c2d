/* The promoters of all genes, as bounds on how far a gene reaches. */
#ifndef INTERVALS_PROMOTERS_H
#define INTERVALS_PROMOTERS_H

#include "intervals/genes.h"

/* Promoters are all of one width, so their ends, sorted within each chromosome, tell all. */
struct promoters {
    int64_t *ends, width;
    size_t *first; /* of each chromosome, and one more */
};

struct promoters promoters_find(const struct genes *genes, int64_t upstream, int64_t downstream);
void promoters_free(struct promoters *promoters);

bool promoters_cover(const struct promoters *promoters, uint32_t chromosome, int64_t position);

/* How far it is to the nearest promoter on each side that does not overlap the gene: 1 if they
 * touch, and very far if there is none. */
struct gaps {
    int64_t left, right;
};
struct gaps promoters_gaps(const struct promoters *promoters, const struct gene *gene);

#endif
