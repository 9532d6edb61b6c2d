/* cisTarget's recovery analysis: how early each motif's ranking finds the members of a set.
 * Ranks count from 0. */
#ifndef MOTIFS_RECOVERY_H
#define MOTIFS_RECOVERY_H

#include "database.h"
#include "queries.h"

struct recovery {
    struct mapped_set set; /* the caller's; its weights have a positive sum */
    double *auc, *nes;     /* of each motif; NES is NaN if all motifs have the same AUC */
    double *mean, *bar; /* at each rank: the mean of the motifs' curves; that plus 2 deviations */
};

/* How many sets to give recovery_measure at a time. */
size_t recovery_batch_size(const struct rankings *rankings);
/* Fill in a batch, in one reading of the rankings. No set's result depends on the others.
 * The AUC covers `window` ranks, of which the last adds nothing and need not be in the rankings. */
void recovery_measure(const struct rankings *rankings, size_t window, struct recovery *batch,
                      size_t count);
/* Frees the set too. */
void recovery_free(struct recovery *recovery);

struct leading_edge {
    size_t rank_at_max;  /* the first rank at which the motif's curve is furthest above the bar */
    uint32_t *positions; /* in the set, of the members up to that rank, in the order of rank */
    size_t count;
};

/* Finds leading edges in one set; one thread at a time. */
struct edge_finder {
    const struct rankings *rankings;
    const struct recovery *recovery;
    uint32_t *position_of; /* for each column: its position in the set plus 1, or 0 */
    uint32_t *columns, *positions;
};
struct edge_finder edge_finder_new(const struct rankings *rankings,
                                   const struct recovery *recovery);
/* The result lasts until the next call. */
struct leading_edge edge_finder_find(struct edge_finder *finder, size_t motif);
/* The curve of the motif last found, at each of the rankings' ranks. */
void edge_finder_curve(const struct edge_finder *finder, double *heights);
void edge_finder_free(struct edge_finder *finder);

#endif
