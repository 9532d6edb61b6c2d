#include "importance.h"

#include "base/memory.h"
#include "names/join.h"

bool *mark_listed_rows(const struct matrix_store *matrix, struct names *list, const char *what)
{
    bool *is_listed = allocate(matrix->rows->count, sizeof *is_listed);

    if (!list)
        return memset(is_listed, true, matrix->rows->count);
    if (!list->count)
        warning("%s: there are no %s, and so no links", list->source, what);
    uint32_t *rows = join_rows(list, matrix->rows, matrix->columns, what);
    for (size_t i = 0; i < list->count; i++)
        if (rows[i] != NO_NAME)
            is_listed[rows[i]] = true;
    free(rows);
    names_free(list);
    return is_listed;
}

struct predictor *predictor_of_row(const struct matrix_store *matrix, size_t row, size_t n_bins)
{
    float *values = allocate_aligned(matrix->columns->count, sizeof *values);

    matrix_store_row(matrix, row, values);
    struct predictor *predictor = predictor_new(values, matrix->columns->count, n_bins);
    free(values);
    return predictor;
}
