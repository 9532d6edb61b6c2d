/* The ranking of one motif's scores: the highest score has rank 0, and ties are in a random order
 * drawn from the seed and the motif's name. Ties in the order of the columns would make every weak
 * motif favour the same regions. A column's rank does not depend on the order of the columns. */
#ifndef STATS_MOTIF_RANKS_H
#define STATS_MOTIF_RANKS_H

#include "names/names.h"

struct motif_ranker;

/* For rows over these columns. It has scratch space for each thread of threads/parallel.h. */
struct motif_ranker *motif_ranker_new(const struct names *columns, uint64_t seed);
void motif_ranker_free(struct motif_ranker *ranker);

/* The columns of ranks 0 .. top - 1, until the thread's next call; `top` is at most all of them. */
const uint32_t *motif_ranks_top(struct motif_ranker *ranker, size_t thread, const char *motif,
                                const float *scores, size_t top);
/* The ranks of `count` columns, which may repeat. */
void motif_ranks_of(struct motif_ranker *ranker, size_t thread, const char *motif,
                    const float *scores, const uint32_t *columns, size_t count, uint32_t *ranks);

#endif
