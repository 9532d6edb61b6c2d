#include "stats/rank_sum.h"

#include <math.h>

#include "base/memory.h"
#include "stats/rank_sum_kernels.h"
#include "stats/sort.h"

/* Equal values come in runs; spreading them over several tallies keeps increments independent. */
enum { TALLIES = 4, SEARCHES_AT_ONCE = 8, MOST_LEVELS = 1 << 20 };

void rank_summer_free(struct rank_summer *summer)
{
    ranker_free(&summer->ranker);
    free(summer->values);
    free(summer->counts);
}

static void make_room(struct rank_summer *summer, size_t n_values, size_t n_counts)
{
    summer->values = reserve(summer->values, &summer->value_capacity, n_values, sizeof(float));
    summer->counts = reserve(summer->counts, &summer->count_capacity, n_counts, sizeof(uint32_t));
}

/* `doubled_ranks` is twice the sum of the foreground's ranks. */
static struct rank_sum test_of(double doubled_ranks, size_t n_foreground, double foreground_sum,
                               size_t n_background, double background_sum)
{
    double n1 = (double)n_foreground, n2 = (double)n_background;

    return (struct rank_sum){(doubled_ranks - n1 * (n1 + n2 + 1)) / 2 /
                                 sqrt(n1 * n2 * (n1 + n2 + 1) / 12),
                             foreground_sum / n1, background_sum / n2};
}

static double sum_of(const float *values, size_t count)
{
    double sums[4] = {0};
    size_t i = 0;

    for (; i + 4 <= count; i += 4)
        for (size_t part = 0; part < 4; part++)
            sums[part] += values[i + part];
    for (; i < count; i++)
        sums[0] += values[i];
    return sums[0] + sums[1] + (sums[2] + sums[3]);
}

/* Zeros are a large share of scores and counts, and are cheaper to count than to rank. */
static size_t pick_non_zeros(const float *row, struct sample sample, float *values)
{
    size_t count = 0;

    for (size_t i = 0; i < sample.count; i++) {
        uint32_t bits;
        memcpy(&bits, &row[sample.columns[i]], sizeof bits);
        memcpy(&values[count], &bits, sizeof bits);
        count += bits << 1 != 0;
    }
    return count;
}

/* The distinct values of a sample as rising sort keys, and how many lie below each. Both arrays
 * have an entry beyond the last level, and `keys` is filled up to `width`, a power of two. */
struct levels {
    uint32_t *keys, *below;
    size_t width;
};

static struct levels levels_of(struct rank_summer *summer, size_t count, size_t n_zeros)
{
    struct ranker *ranker = &summer->ranker;
    uint64_t *sorted = ranker->keys =
        reserve(ranker->keys, &ranker->key_capacity, 2 * (count + 1), sizeof *sorted);
    struct levels levels = {summer->counts + count + 3, summer->counts, 1};
    size_t n_levels = 0;
    uint32_t seen = 0;

    for (size_t i = 0; i < count; i++)
        sorted[i] = (uint64_t)sort_key_of_float(summer->values[i]) << 32 | 1;
    sorted[count] = (uint64_t)sort_key_of_float(0) << 32 | n_zeros;
    sort_by_upper_half(sorted, sorted + count + 1, count + 1);
    levels.below[0] = 0;
    for (size_t i = 0; i <= count; i++) {
        n_levels += !i || sorted[i] >> 32 != sorted[i - 1] >> 32;
        levels.keys[n_levels - 1] = (uint32_t)(sorted[i] >> 32);
        levels.below[n_levels] = seen += (uint32_t)sorted[i];
    }
    while (levels.width <= n_levels)
        levels.width *= 2;
    for (size_t i = n_levels; i < levels.width; i++)
        levels.keys[i] = UINT32_MAX;
    return levels;
}

/* Over all pairs of one of `count` values and one of the sample: 2 if the first is larger, and 1
 * if they tie. Several searches side by side hide the latency of each other's loads. */
static inline uint64_t doubled_wins(struct levels levels, const float *values, size_t count)
{
    uint32_t keys[SEARCHES_AT_ONCE];
    size_t found[SEARCHES_AT_ONCE] = {0};
    uint64_t wins = 0;

#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        keys[i] = sort_key_of_float(values[i]);
    for (size_t step = levels.width / 2; step; step /= 2) {
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++)
            found[i] += step & -(size_t)(levels.keys[found[i] + step - 1] < keys[i]);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        wins +=
            levels.below[found[i]] + levels.below[found[i] + (levels.keys[found[i]] == keys[i])];
    return wins;
}

/* Only the background is sorted. */
static struct rank_sum search_background(struct rank_summer *summer, const float *row,
                                         struct sample foreground, struct sample background)
{
    make_room(summer, MAX(foreground.count, background.count), 3 * background.count + 8);
    float *values = summer->values;
    size_t count = pick_non_zeros(row, background, values), i = 0;
    double background_sum = sum_of(values, count);
    struct levels levels = levels_of(summer, count, background.count - count);

    count = pick_non_zeros(row, foreground, values);
    uint64_t wins = (foreground.count - count) * doubled_wins(levels, &(float){0}, 1);
    for (; i + SEARCHES_AT_ONCE <= count; i += SEARCHES_AT_ONCE)
        wins += doubled_wins(levels, values + i, SEARCHES_AT_ONCE);
    for (; i < count; i++)
        wins += doubled_wins(levels, values + i, 1);
    return test_of((double)(wins + foreground.count * (foreground.count + 1)), foreground.count,
                   sum_of(values, count), background.count, background_sum);
}

struct rank_sum rank_sum_of_samples(struct rank_summer *summer, const float *row,
                                    struct sample foreground, struct sample background)
{
    if (background.count <= foreground.count)
        return search_background(summer, row, foreground, background);
    struct rank_sum mirrored = search_background(summer, row, background, foreground);
    return (struct rank_sum){-mirrored.z, mirrored.background_mean, mirrored.foreground_mean};
}

/* The two functions below leave a group's doubled rank sum in `z` and its sum in the mean. */
static void sum_groups_by_tally(struct rank_summer *summer, const float *values,
                                const size_t *first, size_t n_groups, size_t n_levels,
                                struct rank_sum *tests)
{
    make_room(summer, 0, (n_groups + 1 + TALLIES) * n_levels);
    uint32_t *ranks = summer->counts, *parts = ranks + n_levels;
    uint32_t *tallies = parts + TALLIES * n_levels;

    memset(ranks, 0, (1 + TALLIES) * n_levels * sizeof *ranks);
    for (size_t group = 0; group < n_groups; group++) {
        size_t i = first[group], end = first[group + 1];
        for (; i + TALLIES <= end; i += TALLIES)
#pragma GCC unroll 4
            for (size_t part = 0; part < TALLIES; part++)
                parts[(int64_t)values[i + part] * TALLIES + (int64_t)part]++;
        for (; i < end; i++)
            parts[(int64_t)values[i] * TALLIES]++;
        /* The parts run on from group to group, and `ranks` holds their total so far. */
        for (size_t level = 0; level < n_levels; level++) {
            const uint32_t *part = parts + level * TALLIES;
            uint32_t total = part[0] + part[1] + part[2] + part[3];
            tallies[group * n_levels + level] = total - ranks[level];
            ranks[level] = total;
        }
    }
    for (uint32_t level = 0, below = 0; level < n_levels; level++) {
        uint32_t tied = ranks[level];
        ranks[level] = 2 * below + tied + 1;
        below += tied;
    }
    for (size_t group = 0; group < n_groups; group++) {
        uint64_t doubled = 0, sum = 0;
        for (size_t level = 0; level < n_levels; level++) {
            uint64_t tally = tallies[group * n_levels + level];
            doubled += tally * ranks[level];
            sum += tally * level;
        }
        tests[group] = (struct rank_sum){(double)doubled, (double)sum};
    }
}

static void sum_groups_by_ranks(struct rank_summer *summer, const float *values,
                                const size_t *first, size_t n_groups, struct rank_sum *tests)
{
    make_room(summer, first[n_groups], first[n_groups] + n_groups);
    uint32_t *ends = summer->counts, *ranks = ends + n_groups;
    size_t count = 0, n_negative = 0;

    for (size_t group = 0; group < n_groups; group++) {
        for (size_t i = first[group]; i < first[group + 1]; i++) {
            summer->values[count] = values[i];
            count += values[i] != 0;
            n_negative += values[i] < 0;
        }
        ends[group] = (uint32_t)count;
    }
    ranks_doubled(&summer->ranker, summer->values, count, ranks);
    size_t n_zeros = first[n_groups] - count;
    for (size_t group = 0, start = 0; group < n_groups; start = ends[group++]) {
        size_t own_zeros = first[group + 1] - first[group] - (ends[group] - start);
        uint64_t doubled = own_zeros * (2 * n_negative + n_zeros + 1);
        for (size_t i = start; i < ends[group]; i++)
            doubled += ranks[i] + (summer->values[i] > 0 ? 2 * n_zeros : 0);
        tests[group] =
            (struct rank_sum){(double)doubled, sum_of(summer->values + start, ends[group] - start)};
    }
}

void rank_sum_of_groups(struct rank_summer *summer, const float *values, const size_t *first,
                        size_t n_groups, struct rank_sum *tests)
{
    size_t count = first[n_groups], most_levels = MIN(3 * count / n_groups + 2, MOST_LEVELS);
    size_t n_levels = SIMD_PICK(count_levels)(values, count, (uint32_t)most_levels);
    double before = 0, after = 0;

    if (n_levels)
        sum_groups_by_tally(summer, values, first, n_groups, n_levels, tests);
    else
        sum_groups_by_ranks(summer, values, first, n_groups, tests);
    /* The rest is summed, not subtracted from the total: a rest of zeros must give exactly 0. */
    for (size_t group = n_groups; group-- > 0; after += tests[group].foreground_mean)
        tests[group].background_mean = after;
    for (size_t group = 0; group < n_groups; group++) {
        struct rank_sum sums = tests[group];
        size_t size = first[group + 1] - first[group];
        tests[group] = test_of(sums.z, size, sums.foreground_mean, count - size,
                               before + sums.background_mean);
        before += sums.foreground_mean;
    }
}
