#include "matrix/sparse.h"

#include <string.h>

#include "base/memory.h"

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

void sparse_row_expand(struct sparse_row row, size_t n_columns, float *dense)
{
    memset(dense, 0, n_columns * sizeof *dense);
    for (size_t i = 0; i < row.count; i++)
        dense[row.columns[i]] = row.values[i];
}

struct sparse_row sparse_row_compress(const float *dense, size_t n_columns, uint32_t *columns,
                                      float *values)
{
    size_t count = 0;

    for (uint32_t column = 0; column < n_columns; column++) {
        columns[count] = column;
        values[count] = dense[column];
        count += dense[column] != 0;
    }
    return (struct sparse_row){count, columns, values};
}
