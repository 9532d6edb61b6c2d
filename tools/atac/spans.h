/* Intervals laid out for a query with every fragment. Queries may come in any order, but one that
 * falls where the last did, as most do in a sorted file, takes two comparisons:
 *
 *     struct span_cursor cursor = spans_on(spans, chromosome);
 *     for (const struct span *span = span_seek(&cursor, start); span->start < end; span++)
 *         if (span->end > start) ...
 *
 * If the span found starts before `end`, it surely overlaps. */
#ifndef ATAC_SPANS_H
#define ATAC_SPANS_H

#include "intervals/regions.h"

struct span {
    int64_t start, end;
    int64_t reach; /* the largest end so far on the chromosome */
    uint32_t chromosome, number;
};

struct spans {
    struct span *items; /* each chromosome's, by start, between two that stop every search */
    size_t *first, n_chromosomes;
};

/* `items` need no reach, and are sorted in passing. */
struct spans spans_new(struct span *items, size_t count, size_t n_chromosomes);
/* Numbered as the regions are. */
struct spans spans_of_regions(const struct regions *regions);
void spans_free(struct spans *spans);

struct span_cursor {
    const struct span *at, *first, *last;
};

/* NO_NAME gives a chromosome without spans. */
struct span_cursor spans_on(const struct spans *spans, uint32_t chromosome);
const struct span *span_search(struct span_cursor cursor, int64_t start);

/* The first span that ends after `start`. */
static inline const struct span *span_seek(struct span_cursor *cursor, int64_t start)
{
    if (cursor->at->reach <= start || cursor->at[-1].reach > start)
        cursor->at = span_search(*cursor, start);
    return cursor->at;
}

#endif
