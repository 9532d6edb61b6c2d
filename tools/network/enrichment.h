/* Gene set enrichment (Subramanian et al. 2005), from the positions of a set's members alone. */
#ifndef NETWORK_ENRICHMENT_H
#define NETWORK_ENRICHMENT_H

#include <stddef.h>
#include <stdint.h>

struct ranking {
    const double *weights; /* descending */
    size_t count;
};

struct enrichment {
    double es; /* NaN if the hits are none, all, or all of weight 0 */
    /* The leading edge is the hits at positions edge_first .. edge_end - 1. */
    uint32_t edge_first, edge_end;
    size_t n_hits, edge_size;
};

/* `positions` may be in any order, and may repeat; it is overwritten. */
struct enrichment enrichment_of(struct ranking ranking, uint32_t *positions, size_t count);

struct significance {
    double nes, p; /* NaN if no random set has the sign of the ES */
};

/* Against random sets of the same size, drawn from `key`. */
struct significance enrichment_test(struct ranking ranking, struct enrichment observed,
                                    size_t n_permutations, uint64_t key);

#endif
