/* The table of motif hits: set, motif, member, and then the statistics of the test. */
#ifndef MOTIFS_HITS_H
#define MOTIFS_HITS_H

#include "queries.h"
#include "text/writer.h"

/* An enriched motif, and the positions in the set's `columns` that it hits. */
struct enriched_motif {
    const char *set, *motif;
    const double *statistics;
    size_t n_statistics;
    const uint32_t *positions;
    size_t n_positions;
};

/* A row for each member that is paired with one of the columns hit, in their order. */
void hits_write(struct writer *out, const struct names *members, const struct mapped_set *set,
                const struct enriched_motif *found);

/* Neighbouring rows of one set and motif. */
struct hit_run {
    uint32_t set, motif;
    size_t first, end; /* in `member` */
};

/* Hits without their statistics, at four bytes a row. */
struct hits {
    struct names *sets, *motifs, *members; /* members are numbered in bytewise order */
    struct hit_run *runs;
    size_t n_runs;
    uint32_t *member;
};

struct hits *hits_read(struct strings paths);
void hits_free(struct hits *hits);

#endif
