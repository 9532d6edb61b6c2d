#include "stats/motif_ranks.h"

#include <math.h>

#include "base/memory.h"
#include "stats/random.h"
#include "stats/sort.h"
#include "threads/parallel.h"

enum { SAMPLE_SIZE = 1024 };

struct scratch {
    uint64_t *keys;
    uint32_t *columns;
    size_t key_capacity, column_capacity;
};

struct motif_ranker {
    size_t n_columns;
    uint64_t seed;
    uint32_t *positions; /* of each column among the names in bytewise order */
    struct scratch *scratch;
};

struct scored_row {
    const float *scores;
    const uint32_t *positions;
    size_t count;
    uint64_t key;
};

struct motif_ranker *motif_ranker_new(const struct names *columns, uint64_t seed)
{
    struct motif_ranker *ranker = allocate(1, sizeof *ranker);
    uint32_t *order = names_order(columns);

    *ranker = (struct motif_ranker){columns->count, seed, allocate(columns->count, sizeof *order),
                                    allocate(parallel_threads(), sizeof(struct scratch))};
    for (uint32_t i = 0; i < columns->count; i++)
        ranker->positions[order[i]] = i;
    free(order);
    return ranker;
}

void motif_ranker_free(struct motif_ranker *ranker)
{
    if (!ranker)
        return;
    for (size_t thread = 0; thread < parallel_threads(); thread++) {
        free(ranker->scratch[thread].keys);
        free(ranker->scratch[thread].columns);
    }
    free(ranker->scratch);
    free(ranker->positions);
    free(ranker);
}

static struct scored_row row_of(const struct motif_ranker *ranker, const char *motif,
                                const float *scores)
{
    return (struct scored_row){scores, ranker->positions, ranker->n_columns,
                               random_key_named(ranker->seed, motif)};
}

static struct scratch *scratch_of(struct motif_ranker *ranker, size_t thread, size_t count)
{
    struct scratch *scratch = &ranker->scratch[thread];

    scratch->keys = reserve(scratch->keys, &scratch->key_capacity, 2 * count, sizeof(uint64_t));
    scratch->columns =
        reserve(scratch->columns, &scratch->column_capacity, count, sizeof(uint32_t));
    return scratch;
}

/* Every step can be undone, so no two columns draw the same lot. */
static inline uint32_t lot_of(struct scored_row row, size_t column)
{
    uint32_t bits = (row.positions[column] + (uint32_t)row.key) * 0x9e3779b1U;

    bits = (bits ^ bits >> 16 ^ (uint32_t)(row.key >> 32)) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return bits ^ bits >> 16;
}

static inline uint64_t falling_score(struct scored_row row, size_t column)
{
    return (uint64_t)~sort_key_of_float(row.scores[column]) << 32;
}

/* Ranks rise with this key. */
static inline uint64_t key_of(struct scored_row row, size_t column)
{
    return falling_score(row, column) | lot_of(row, column);
}

static void sort_columns(struct scored_row row, uint32_t *columns, size_t count, uint64_t *keys)
{
    for (size_t i = 0; i < count; i++)
        keys[i] = falling_score(row, columns[i]) | columns[i];
    sort_by_upper_half(keys, keys + count, count);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && keys[end] >> 32 == keys[first] >> 32)
            end++;
        if (end - first == 1)
            continue;
        for (size_t i = first; i < end; i++)
            keys[i] = (uint64_t)lot_of(row, (uint32_t)keys[i]) << 32 | (uint32_t)keys[i];
        sort_by_upper_half(keys + first, keys + count, end - first);
    }
    for (size_t i = 0; i < count; i++)
        columns[i] = (uint32_t)keys[i];
}

/* Collect the columns that rank no lower than one which, going by a sample, lies a little below
 * the top. Returns how many there are; that may be too few. */
static size_t collect_near_top(struct scored_row row, size_t top, struct scratch *scratch)
{
    double expected = (double)top * SAMPLE_SIZE / (double)row.count;
    size_t depth = (size_t)(expected + 2.5 * sqrt(expected)) + 2, count = 0, kept = 0;
    uint32_t *columns = scratch->columns;

    if (row.count < 4 * (size_t)SAMPLE_SIZE || depth >= SAMPLE_SIZE / 2)
        return 0;
    for (size_t i = 0; i < SAMPLE_SIZE; i++)
        columns[i] = (uint32_t)(i * row.count / SAMPLE_SIZE);
    sort_columns(row, columns, SAMPLE_SIZE, scratch->keys);
    float least = row.scores[columns[depth]];
    uint64_t last_key = key_of(row, columns[depth]);
    for (uint32_t column = 0; column < row.count; column++) {
        columns[count] = column;
        count += row.scores[column] >= least;
    }
    for (size_t i = 0; i < count; i++) {
        columns[kept] = columns[i];
        kept += key_of(row, columns[i]) <= last_key;
    }
    return kept;
}

const uint32_t *motif_ranks_top(struct motif_ranker *ranker, size_t thread, const char *motif,
                                const float *scores, size_t top)
{
    struct scored_row row = row_of(ranker, motif, scores);
    struct scratch *scratch = scratch_of(ranker, thread, row.count);
    size_t count = collect_near_top(row, top, scratch);

    if (count < top)
        for (count = 0; count < row.count; count++)
            scratch->columns[count] = (uint32_t)count;
    sort_columns(row, scratch->columns, count, scratch->keys);
    return scratch->columns;
}

/* The number of sorted keys, of which there is at least one, that are at most `key`. */
static inline size_t count_up_to(const uint64_t *keys, size_t count, uint64_t key)
{
    size_t low = 0;

    for (; count > 1; count -= count / 2)
        low += keys[low + count / 2] <= key ? count / 2 : 0;
    return low + (keys[low] <= key);
}

void motif_ranks_of(struct motif_ranker *ranker, size_t thread, const char *motif,
                    const float *scores, const uint32_t *columns, size_t count, uint32_t *ranks)
{
    if (!count)
        return;
    struct scored_row row = row_of(ranker, motif, scores);
    struct scratch *scratch = scratch_of(ranker, thread, count + 1);
    uint64_t *keys = scratch->keys;
    uint32_t *ahead = scratch->columns; /* of each sorted key, the columns that rank before it */

    for (size_t i = 0; i < count; i++)
        keys[i] = key_of(row, columns[i]);
    sort_u64(keys, count);
    memset(ahead, 0, (count + 1) * sizeof *ahead);
    for (size_t column = 0; column < row.count; column++)
        ahead[count_up_to(keys, count, key_of(row, column))]++;
    for (size_t i = 1; i < count; i++)
        ahead[i] += ahead[i - 1];
    for (size_t i = 0; i < count; i++)
        ranks[i] = ahead[count_up_to(keys, count, key_of(row, columns[i])) - 1];
}
