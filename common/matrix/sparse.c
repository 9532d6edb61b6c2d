#include "matrix/sparse.h"

#include <string.h>

#include "base/memory.h"
#include "matrix/nonzero.h"
#include "stats/sort.h"

void sparse_append_row(struct sparse *matrix, struct sparse_row row)
{
    size_t first = sparse_count(matrix), capacity = matrix->entry_capacity;

    matrix->first =
        reserve(matrix->first, &matrix->row_capacity, matrix->n_rows + 2, sizeof(size_t));
    matrix->columns = reserve(matrix->columns, &capacity, first + row.count, sizeof(uint32_t));
    matrix->values =
        reserve(matrix->values, &matrix->entry_capacity, first + row.count, sizeof(float));
    if (row.count) {
        memcpy(matrix->columns + first, row.columns, row.count * sizeof *row.columns);
        memcpy(matrix->values + first, row.values, row.count * sizeof *row.values);
    }
    matrix->first[matrix->n_rows++] = first;
    matrix->first[matrix->n_rows] = first + row.count;
}

struct sparse sparse_transpose(const struct sparse *matrix)
{
    size_t count = sparse_count(matrix);
    struct sparse turned = {.n_rows = matrix->n_columns,
                            .n_columns = matrix->n_rows,
                            .first = allocate(matrix->n_columns + 2, sizeof(size_t)),
                            .columns = reallocate(NULL, count, sizeof(uint32_t)),
                            .values = reallocate(NULL, count, sizeof(float)),
                            .row_capacity = matrix->n_columns + 2,
                            .entry_capacity = count};
    /* One ahead of `first`: filling moves each cursor from its row's start to the next row's. */
    size_t *cursor = turned.first + 1;

    for (size_t entry = 0; entry < count; entry++)
        cursor[matrix->columns[entry] + 1]++;
    for (size_t row = 0; row < turned.n_rows; row++)
        cursor[row + 1] += cursor[row];
    for (uint32_t row = 0; row < matrix->n_rows; row++) {
        for (size_t entry = matrix->first[row]; entry < matrix->first[row + 1]; entry++) {
            size_t at = cursor[matrix->columns[entry]]++;
            turned.columns[at] = row;
            turned.values[at] = matrix->values[entry];
        }
    }
    return turned;
}

void sparse_free(struct sparse *matrix)
{
    free(matrix->first);
    free(matrix->columns);
    free(matrix->values);
    *matrix = (struct sparse){0};
}

static size_t entries_before(struct sparse_row row, size_t column)
{
    size_t low = 0;

    if (!row.count || row.columns[0] >= column)
        return 0;
    if (row.columns[row.count - 1] < column)
        return row.count;
    for (size_t span = row.count; span > 1; span -= span / 2)
        low += row.columns[low + span / 2] < column ? span / 2 : 0;
    return low + 1;
}

struct sparse_row sparse_row_slice(struct sparse_row row, size_t first, size_t end)
{
    size_t from = entries_before(row, first);

    return (struct sparse_row){entries_before(row, end) - from, row.columns + from,
                               row.values + from};
}

void sparse_sort_entries(uint32_t *columns, float *values, size_t count, uint64_t *keys)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        keys[i] = (uint64_t)columns[i] << 32 | bits;
    }
    sort_by_upper_half(keys, keys + count, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = (uint32_t)keys[i];
        memcpy(&values[i], &bits, sizeof bits);
        columns[i] = (uint32_t)(keys[i] >> 32);
    }
}

void sparse_row_expand(struct sparse_row row, size_t n_columns, float *dense)
{
    memset(dense, 0, n_columns * sizeof *dense);
    for (size_t i = 0; i < row.count; i++)
        dense[row.columns[i]] = row.values[i];
}

struct sparse_row sparse_row_compress(const float *dense, size_t n_columns, uint32_t *columns,
                                      float *values)
{
    size_t count = SIMD_PICK(list_nonzero)(dense, n_columns, columns);

    for (size_t i = 0; i < count; i++)
        values[i] = dense[columns[i]];
    return (struct sparse_row){count, columns, values};
}
