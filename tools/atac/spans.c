#include "spans.h"

#include "base/memory.h"
#include "base/templates.h"

static inline bool span_before(struct span a, struct span b)
{
    if (a.chromosome != b.chromosome)
        return a.chromosome < b.chromosome;
    if (a.start != b.start)
        return a.start < b.start;
    return a.end != b.end ? a.end < b.end : a.number < b.number;
}

TEMPLATES_BEGIN /* NOLINTBEGIN */
KSORT_INIT_STATIC(span, struct span, span_before)
TEMPLATES_END /* NOLINTEND */

static struct spans lay_out(const struct span *sorted, size_t count, size_t n_chromosomes)
{
    /* One more chromosome, with nothing on it, stands for the unknown ones. */
    struct spans spans = {allocate(count + 2 * (n_chromosomes + 1), sizeof *spans.items),
                          allocate(n_chromosomes + 2, sizeof *spans.first), n_chromosomes};
    struct span *to = spans.items;

    for (size_t chromosome = 0, i = 0; chromosome <= n_chromosomes; chromosome++) {
        *to++ = (struct span){.reach = INT64_MIN};
        for (; i < count && sorted[i].chromosome == chromosome; i++, to++) {
            *to = sorted[i];
            to->reach = MAX(to[-1].reach, to->end);
        }
        *to++ = (struct span){.start = INT64_MAX, .reach = INT64_MAX};
        spans.first[chromosome + 1] = (size_t)(to - spans.items);
    }
    return spans;
}

struct spans spans_new(struct span *items, size_t count, size_t n_chromosomes)
{
    ks_introsort(span, count, items);
    return lay_out(items, count, n_chromosomes);
}

struct spans spans_of_regions(const struct regions *regions)
{
    struct span *items = allocate(regions->count, sizeof *items);

    for (size_t i = 0; i < regions->count; i++) {
        struct region region = regions->items[regions->sorted[i]];
        items[i] =
            (struct span){region.start, region.end, 0, region.chromosome, regions->sorted[i]};
    }
    struct spans spans = lay_out(items, regions->count, regions->chromosomes->count);
    free(items);
    return spans;
}

void spans_free(struct spans *spans)
{
    free(spans->items);
    free(spans->first);
}

struct span_cursor spans_on(const struct spans *spans, uint32_t chromosome)
{
    size_t known = MIN(chromosome, spans->n_chromosomes);
    const struct span *first = spans->items + spans->first[known] + 1;

    return (struct span_cursor){first, first, spans->items + spans->first[known + 1] - 1};
}

const struct span *span_search(struct span_cursor cursor, int64_t start)
{
    const struct span *low = cursor.first;

    if (cursor.at->reach <= start && cursor.at[1].reach > start)
        return cursor.at + 1;
    for (size_t count = (size_t)(cursor.last - low) + 1; count > 1; count -= count / 2)
        low += low[count / 2 - 1].reach <= start ? count / 2 : 0;
    return low;
}
