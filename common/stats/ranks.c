#include "stats/ranks.h"

#include "base/memory.h"
#include "stats/sort.h"

/* Equal values come in runs; spreading them over several tallies keeps increments independent. */
enum { TALLIES = 4, LARGEST_TALLIED = 1 << 20 };

/* Copy the values as integers, if they all are small whole numbers. */
static bool as_small_integers(const float *values, size_t count, uint32_t *integers,
                              uint32_t *largest)
{
    float limit = (float)MIN(2 * count + 64, LARGEST_TALLIED);
    uint32_t top = 0;

    for (size_t i = 0; i < count; i++) {
        if (!(values[i] >= 0 && values[i] <= limit))
            return false;
        integers[i] = (uint32_t)(int32_t)values[i];
        if ((float)(int32_t)integers[i] != values[i])
            return false;
        top = MAX(top, integers[i]);
    }
    *largest = top;
    return true;
}

static void rank_by_tally(struct ranker *ranker, uint32_t *integers, size_t count, size_t n_levels)
{
    uint32_t *tally = ranker->tally =
        reserve(ranker->tally, &ranker->tally_capacity, n_levels * TALLIES, sizeof *tally);
    uint32_t below = 0;

    memset(tally, 0, n_levels * TALLIES * sizeof *tally);
    for (size_t i = 0; i < count; i++)
        tally[(size_t)integers[i] * TALLIES + i % TALLIES]++;
    for (size_t level = 0; level < n_levels; level++) {
        uint32_t tied = 0;
        for (size_t part = 0; part < TALLIES; part++)
            tied += tally[level * TALLIES + part];
        tally[level] = 2 * below + tied + 1;
        below += tied;
    }
    for (size_t i = 0; i < count; i++)
        integers[i] = tally[integers[i]];
}

static void rank_by_sorting(struct ranker *ranker, const float *values, size_t count,
                            uint32_t *doubled)
{
    uint64_t *keys = ranker->keys =
        reserve(ranker->keys, &ranker->key_capacity, 2 * count, sizeof *keys);

    for (size_t i = 0; i < count; i++)
        keys[i] = (uint64_t)sort_key_of_float(values[i]) << 32 | i;
    sort_by_upper_half(keys, keys + count, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && keys[end] >> 32 == keys[first] >> 32)
            end++;
        for (size_t i = first; i < end; i++)
            doubled[(uint32_t)keys[i]] = (uint32_t)(first + end + 1);
    }
}

void ranks_doubled(struct ranker *ranker, const float *values, size_t count, uint32_t *doubled)
{
    uint32_t largest;

    if (as_small_integers(values, count, doubled, &largest))
        rank_by_tally(ranker, doubled, count, (size_t)largest + 1);
    else
        rank_by_sorting(ranker, values, count, doubled);
}

void ranker_free(struct ranker *ranker)
{
    free(ranker->keys);
    free(ranker->tally);
}
