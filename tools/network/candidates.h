/* The genes that a TF could regulate, going by motifs and accessibility alone. They are chosen
 * without a look at the TF's expression, which can therefore test them. */
#ifndef NETWORK_CANDIDATES_H
#define NETWORK_CANDIDATES_H

#include "base/cstring.h"
#include "matrix/sparse.h"
#include "names/names.h"

struct candidates {
    struct names *owners; /* TFs; or regulons, for those found by motif */
    size_t n_sets;        /* of each owner */
    struct sparse sets;   /* row owner * n_sets + i: genes, as numbers in `genes`, and weights */
};

/* Two sets for each TF, by enum link_sign: the genes linked so to the regions of its cistrome,
 * weighed by the sum of these links' importances. */
struct candidates candidates_by_region(const char *cistromes, const char *links,
                                       const struct names *genes);
/* One set for each regulon: the genes in the top 5% of any of its motifs, weighed by their best
 * rank, from 1 at the top down to 0. */
struct candidates candidates_by_motif(const char *regulon_motifs, struct strings rankings,
                                      const struct names *genes);
void candidates_free(struct candidates *candidates);

#endif
