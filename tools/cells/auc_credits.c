/* Small whole values are tallied, and share a level for each value and cell. The others are
 * sorted within their cells and have a level each. */
#include "auc_credits.h"

#include <stdbool.h>

#include "base/memory.h"
#include "stats/sort.h"

enum { TALLIED_LEVELS = 1 << 17 };

/* The mean credit of `count` rows that tie below `above` others. */
static double tie_credit(size_t above, size_t count, size_t cutoff)
{
    if (above + 1 >= cutoff || !count)
        return 0;
    size_t best = cutoff - above - 1, n_earning = MIN(count, best);
    return (double)n_earning * (double)(2 * best + 1 - n_earning) / (double)(2 * count);
}

static void make_room(struct credits *credits, const struct cell_block *block)
{
    if (!credits->tally) {
        credits->tally = allocate(TALLIED_LEVELS, sizeof *credits->tally);
        credits->of_zero = allocate(MOST_BLOCK_CELLS, sizeof *credits->of_zero);
        credits->cursors = allocate(MOST_BLOCK_CELLS + 2, sizeof *credits->cursors);
    }
    size_t *first = credits->first =
        reserve(credits->first, &credits->first_capacity, block->n_rows + 1, sizeof(size_t));
    first[0] = 0;
    for (size_t row = 0; row < block->n_rows; row++)
        first[row + 1] = first[row] + block->rows[row].count;
    credits->level =
        reserve(credits->level, &credits->level_capacity, first[block->n_rows], sizeof(uint32_t));
}

/* Tally the values from 1 to below `limit`, and count each cell's larger ones in `cursors`.
 * False if there is any other kind. With a limit of 0, all values count as larger. */
static bool tally_values(struct credits *credits, const struct cell_block *block, uint32_t limit,
                         size_t *n_sorted)
{
    uint32_t *tally = credits->tally, width = (uint32_t)block->n_cells;
    uint32_t first_column = (uint32_t)block->first_column, next = TALLIED_LEVELS;
    float bound = (float)limit;

    memset(tally, 0, TALLIED_LEVELS * sizeof *tally);
    memset(credits->cursors, 0, (width + 2) * sizeof *credits->cursors);
    for (size_t row = 0; row < block->n_rows; row++) {
        struct sparse_row entries = block->rows[row];
        uint32_t *level = credits->level + credits->first[row];
        for (size_t i = 0; i < entries.count; i++) {
            uint32_t cell = entries.columns[i] - first_column;
            float value = entries.values[i];
            if (value >= 1 && value < bound) {
                int32_t whole = (int32_t)value;
                if ((float)whole != value)
                    return false;
                tally[level[i] = (uint32_t)whole * width + cell]++;
            } else if (value < 1 && limit) {
                return false;
            } else {
                credits->cursors[cell + 2]++;
                level[i] = next++;
            }
        }
    }
    *n_sorted = next - TALLIED_LEVELS;
    return true;
}

/* Afterwards a cell's keys, which rise as values fall, lie from its cursor to the next. */
static void gather_keys(struct credits *credits, const struct cell_block *block, size_t count)
{
    size_t *cursors = credits->cursors + 1;

    credits->keys = reserve(credits->keys, &credits->key_capacity, count, sizeof(uint64_t));
    for (size_t cell = 0; cell < block->n_cells; cell++)
        cursors[cell + 1] += cursors[cell];
    for (size_t row = 0; count && row < block->n_rows; row++) {
        struct sparse_row entries = block->rows[row];
        const uint32_t *level = credits->level + credits->first[row];
        for (size_t i = 0; i < entries.count; i++)
            if (level[i] >= TALLIED_LEVELS)
                credits->keys[cursors[entries.columns[i] - block->first_column]++] =
                    (uint64_t)~sort_key_of_float(entries.values[i]) << 32 | level[i];
    }
}

static void credit_cell(struct credits *credits, const struct cell_block *block, size_t cell,
                        size_t limit, size_t cutoff)
{
    uint64_t *keys = credits->keys + credits->cursors[cell];
    size_t n_keys = credits->cursors[cell + 1] - credits->cursors[cell];
    size_t n_tallied = 0, n_positive_keys = n_keys, width = block->n_cells;

    credits->scratch = reserve(credits->scratch, &credits->scratch_capacity, n_keys, sizeof *keys);
    sort_by_upper_half(keys, credits->scratch, n_keys);
    while (n_positive_keys && keys[n_positive_keys - 1] >> 32 > (uint32_t)~sort_key_of_float(0))
        n_positive_keys--;
    for (size_t value = 1; value < limit; value++)
        n_tallied += credits->tally[value * width + cell];
    size_t n_zeros = block->n_rows - n_keys - n_tallied;
    double of_zero = tie_credit(n_positive_keys + n_tallied, n_zeros, cutoff);

    credits->of_zero[cell] = of_zero;
    credits->n_shallow += of_zero > 0;
    for (size_t at = 0, end = 0; at < n_keys;) {
        while (end < n_keys && keys[end] >> 32 == keys[at] >> 32)
            end++;
        double credit = tie_credit(at + (at < n_positive_keys ? 0 : n_zeros), end - at, cutoff);
        for (; at < end; at++)
            credits->above_zero[(uint32_t)keys[at]] = credit - of_zero;
    }
    for (size_t value = limit, above = n_keys; value-- > 1;) {
        size_t count = credits->tally[value * width + cell];
        if (count)
            credits->above_zero[value * width + cell] = tie_credit(above, count, cutoff) - of_zero;
        above += count;
    }
}

void credits_find(struct credits *credits, const struct cell_block *block, size_t cutoff)
{
    uint32_t limit = (uint32_t)(TALLIED_LEVELS / block->n_cells);
    size_t n_sorted = 0;

    make_room(credits, block);
    if (!tally_values(credits, block, limit, &n_sorted)) {
        limit = 0;
        tally_values(credits, block, limit, &n_sorted);
    }
    credits->above_zero = reserve(credits->above_zero, &credits->credit_capacity,
                                  TALLIED_LEVELS + n_sorted, sizeof(double));
    gather_keys(credits, block, n_sorted);
    credits->n_shallow = 0;
    for (size_t cell = 0; cell < block->n_cells; cell++)
        credit_cell(credits, block, cell, limit, cutoff);
}

void credits_free(struct credits *credits)
{
    free(credits->first);
    free(credits->level);
    free(credits->above_zero);
    free(credits->of_zero);
    free(credits->tally);
    free(credits->keys);
    free(credits->scratch);
    free(credits->cursors);
}
