#include "stats/ranks.h"

#include "base/memory.h"
#include "stats/rank_sum_kernels.h"
#include "stats/sort.h"

/* Equal values come in runs; spreading them over several tallies keeps increments independent. */
enum { TALLIES = 4, LARGEST_TALLIED = 1 << 20 };

size_t ranks_of_levels(struct ranker *ranker, const float *values, size_t count)
{
    size_t n_levels =
        SIMD_PICK(count_levels)(values, count, (uint32_t)MIN(2 * count + 64, LARGEST_TALLIED));
    uint32_t *tally = ranker->tally =
        reserve(ranker->tally, &ranker->tally_capacity, n_levels * TALLIES, sizeof *tally);
    uint32_t below = 0;
    size_t i = 0;

    if (!n_levels)
        return 0;
    memset(tally, 0, n_levels * TALLIES * sizeof *tally);
    for (; i + TALLIES <= count; i += TALLIES) {
#pragma GCC unroll 4
        for (size_t part = 0; part < TALLIES; part++)
            tally[(int64_t)values[i + part] * TALLIES + (int64_t)part]++;
    }
    for (; i < count; i++)
        tally[(int64_t)values[i] * TALLIES]++;
    for (size_t level = 0; level < n_levels; level++) {
        uint32_t tied = 0;
        for (size_t part = 0; part < TALLIES; part++)
            tied += tally[level * TALLIES + part];
        tally[level] = 2 * below + tied + 1;
        below += tied;
    }
    return n_levels;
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
    if (!ranks_of_levels(ranker, values, count)) {
        rank_by_sorting(ranker, values, count, doubled);
        return;
    }
    const uint32_t *of_level = ranker->tally;
    for (size_t i = 0; i < count; i++)
        doubled[i] = of_level[(int64_t)values[i]];
}

void ranker_free(struct ranker *ranker)
{
    free(ranker->keys);
    free(ranker->tally);
}
