/* How many intervals cover each base, for several tracks at once.
 *
 * Intervals come in any order. Their ends are filed by track and by window of the genome, in a
 * temporary file once they are many (8 bytes an interval), and sorted a window at a time when
 * they are read back. So memory does not grow with their number. */
#ifndef ATAC_PILEUP_H
#define ATAC_PILEUP_H

#include "fragments.h"

struct pileup {
    struct names *chromosomes; /* spelled as first met */
    size_t n_tracks;
    struct track_total {
        uint64_t intervals, bases;
    } * totals;
    struct pileup_store *store;
};

/* `most_held` bounds the interval ends that are in memory at once. */
enum { PILEUP_MOST_HELD = 1 << 21 };
struct pileup *pileup_new(size_t n_tracks, size_t most_held);
void pileup_free(struct pileup *pileup);

/* Each fragment goes to track_of_cell[its cell]; to track 0 if that is NULL. */
void pileup_add(struct pileup *pileup, const char *chromosome, const struct fragment *fragments,
                size_t count, const uint32_t *track_of_cell);

/* A stretch of one height that starts where the one before it ended. The first may be empty. */
struct level {
    int64_t end;
    uint64_t height;
};

/* A walk along one track and chromosome, from base 0 to the last one covered. Neighbouring levels
 * differ in height. Start from {0}, use for walk after walk, and keep one for each thread. */
struct pileup_walk {
    struct level *levels;
    size_t n_levels;
    int64_t start; /* of the first of these levels */

    const struct pileup *pileup;
    size_t track, chromosome, window;
    uint64_t height;
    uint32_t *events, *scratch;
    size_t level_capacity, event_capacity, scratch_capacity;
};

void pileup_walk_start(struct pileup_walk *walk, const struct pileup *pileup, size_t track,
                       size_t chromosome);
/* The next levels, perhaps none; false at the end. */
bool pileup_walk_next(struct pileup_walk *walk);
void pileup_walk_free(struct pileup_walk *walk);

#endif
