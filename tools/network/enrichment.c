#include "enrichment.h"

#include <math.h>

#include "base/memory.h"
#include "stats/random.h"
#include "stats/sort.h"

/* The running sum peaks at a hit and dips just before one, so the misses need no visit. */
static struct enrichment walk(struct ranking ranking, const uint32_t *hits, size_t n_hits)
{
    double total = 0, gained = 0, highest = 0, lowest = 0;
    size_t peak = 0, dip = 0;

    for (size_t i = 0; i < n_hits; i++)
        total += fabs(ranking.weights[hits[i]]);
    if (total == 0 || n_hits == ranking.count)
        return (struct enrichment){NAN, .n_hits = n_hits};
    /* Sums are scaled by total x misses, so that with whole weights ties are exact. */
    double n_misses = (double)(ranking.count - n_hits);
    for (size_t i = 0; i < n_hits; i++) {
        double lost = (double)(hits[i] - i) * total, before = gained * n_misses - lost;
        gained += fabs(ranking.weights[hits[i]]);
        double after = gained * n_misses - lost;
        dip = before < lowest ? i : dip;
        lowest = MIN(before, lowest);
        peak = after > highest ? i : peak;
        highest = MAX(after, highest);
    }
    if (highest > -lowest)
        return (struct enrichment){highest / (total * n_misses), 0, hits[peak] + 1, n_hits,
                                   peak + 1};
    return (struct enrichment){lowest / (total * n_misses), hits[dip], (uint32_t)ranking.count,
                               n_hits, n_hits - dip};
}

struct enrichment enrichment_of(struct ranking ranking, uint32_t *positions, size_t count)
{
    size_t n_hits = 0;

    sort_u32(positions, count);
    for (size_t i = 0; i < count; i++)
        if (!n_hits || positions[i] != positions[n_hits - 1])
            positions[n_hits++] = positions[i];
    return walk(ranking, positions, n_hits);
}

/* Floyd's sampling into a cleared bitmap, which is then read out in order and cleared again. */
static void draw_hits(struct random *random, size_t count, size_t n_hits, uint64_t *bitmap,
                      uint32_t *hits)
{
    for (size_t limit = count - n_hits; limit < count; limit++) {
        size_t drawn = random_below(random, (uint32_t)limit + 1);
        drawn = bitmap[drawn / 64] >> drawn % 64 & 1 ? limit : drawn;
        bitmap[drawn / 64] |= (uint64_t)1 << drawn % 64;
    }
    for (size_t word = 0, n_found = 0; n_found < n_hits; bitmap[word++] = 0)
        for (uint64_t bits = bitmap[word]; bits; bits &= bits - 1)
            hits[n_found++] = (uint32_t)(64 * word) + (uint32_t)__builtin_ctzll(bits);
}

struct significance enrichment_test(struct ranking ranking, struct enrichment observed,
                                    size_t n_permutations, uint64_t key)
{
    if (isnan(observed.es))
        return (struct significance){NAN, NAN};
    uint64_t *bitmap = allocate(ranking.count / 64 + 1, sizeof *bitmap);
    uint32_t *hits = allocate(observed.n_hits, sizeof *hits);
    struct random random = {key};
    double sum = 0, n_alike = 0, n_beyond = 0;

    for (size_t i = 0; i < n_permutations; i++) {
        draw_hits(&random, ranking.count, observed.n_hits, bitmap, hits);
        double es = walk(ranking, hits, observed.n_hits).es;
        if (observed.es >= 0 ? es >= 0 : es < 0) {
            sum += fabs(es);
            n_alike++;
            n_beyond += observed.es >= 0 ? es >= observed.es : es < observed.es;
        }
    }
    free(bitmap);
    free(hits);
    if (n_alike == 0)
        return (struct significance){NAN, NAN};
    return (struct significance){observed.es / (sum / n_alike), n_beyond / n_alike};
}
