/* The maximal rises of a curve, by the method of Ruzzo and Tompa (1999). */
#ifndef MOTIFS_SCAN_SEGMENTS_H
#define MOTIFS_SCAN_SEGMENTS_H

#include "base/memory.h"

/* The curve is lowest at `start` and highest at `end`. */
struct segment {
    int32_t start, end;
    double low, high;
    int32_t lower; /* the nearest segment before this one that starts lower, or -1 */
};

struct segments {
    struct segment *items;
    size_t count, capacity;
};

/* Call, in order, for each `position` at which the curve rises from `before` to `after`. */
static inline void segments_add_rise(struct segments *segments, int32_t position, double before,
                                     double after)
{
    struct segment added = {position - 1, position, before, after, (int32_t)segments->count - 1};

    while (added.lower >= 0) {
        const struct segment *older = &segments->items[added.lower];
        if (older->low < added.low) {
            if (older->high >= added.high)
                break;
            segments->count = (size_t)added.lower;
            added.start = older->start;
            added.low = older->low;
        }
        added.lower = older->lower;
    }
    segments->items =
        reserve(segments->items, &segments->capacity, segments->count + 1, sizeof added);
    segments->items[segments->count++] = added;
}

/* A rise shows where a site ends, so its cluster may begin up to a matrix's width earlier. */
static inline int32_t segment_first_base(int32_t start, size_t widest)
{
    return MAX(0, start + 2 - (int32_t)widest);
}

#endif
