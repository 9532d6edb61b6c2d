#include "intervals/promoters.h"

#include "base/memory.h"
#include "stats/sort.h"

struct promoters promoters_find(const struct genes *genes, int64_t upstream, int64_t downstream)
{
    struct promoters promoters = {.width = upstream + downstream,
                                  .first = allocate(genes->chromosomes->count + 1, sizeof(size_t))};
    size_t count = 0, *first = promoters.first;

    for (size_t i = 0; i < genes->count; i++)
        count += genes->items[i].n_tss;
    promoters.ends = allocate(count, sizeof *promoters.ends);
    const struct gene *gene = genes->items;
    for (size_t chromosome = 0, at = 0; chromosome < genes->chromosomes->count; chromosome++) {
        for (; gene < genes->items + genes->count && gene->chromosome == chromosome; gene++)
            for (size_t i = 0; i < gene->n_tss; i++)
                promoters.ends[at++] = gene_promoter(gene, gene->tss[i], upstream, downstream).end;
        first[chromosome + 1] = at;
        sort_u64((uint64_t *)promoters.ends + first[chromosome], at - first[chromosome]);
    }
    return promoters;
}

/* The last promoter end at or before `position` and the first after it; far away if none. */
static struct interval ends_around(const struct promoters *promoters, uint32_t chromosome,
                                   int64_t position)
{
    size_t first = promoters->first[chromosome], stop = promoters->first[chromosome + 1];
    size_t next = sorted_first_above(promoters->ends, first, stop, position);

    return (struct interval){next > first ? promoters->ends[next - 1] : INT64_MIN / 2,
                             next < stop ? promoters->ends[next] : INT64_MAX / 2};
}

bool promoters_cover(const struct promoters *promoters, uint32_t chromosome, int64_t position)
{
    return ends_around(promoters, chromosome, position).end <= position + promoters->width;
}

struct gaps promoters_gaps(const struct promoters *promoters, const struct gene *gene)
{
    int64_t before = ends_around(promoters, gene->chromosome, gene->start).start;
    int64_t after = ends_around(promoters, gene->chromosome, gene->end + promoters->width - 1).end -
                    promoters->width;

    return (struct gaps){gene->start - before + 1, after - gene->end + 1};
}

void promoters_free(struct promoters *promoters)
{
    free(promoters->ends);
    free(promoters->first);
}
