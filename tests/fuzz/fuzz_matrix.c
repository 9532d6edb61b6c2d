/* Dense and sparse matrices, rankings and topic models. An input with form feeds is a MatrixMarket
 * folder: matrix.mtx, features.tsv and barcodes.tsv. */
#include <math.h>

#include "harness.h"
#include "matrix/matrix.h"
#include "matrix/store.h"

static const char *path;

static void read_rows(void)
{
    struct matrix_reader *in = matrix_open(ONE_STRING(path), ANY_ROWS);
    size_t width = matrix_columns(in)->count;

    for (const struct matrix_row *row; (row = matrix_next(in));) {
        const float *dense = matrix_row_dense(row);
        struct sparse_row sparse = matrix_row_sparse(row);
        for (size_t i = 0; i < sparse.count; i++)
            insist(sparse.columns[i] < width && (!i || sparse.columns[i - 1] < sparse.columns[i]) &&
                   isfinite(sparse.values[i]) && dense[sparse.columns[i]] == sparse.values[i]);
    }
    matrix_close(in);
}

static void store_some_columns(void)
{
    struct matrix_reader *in = matrix_open_as(
        ONE_STRING(path), (struct matrix_request){.rows = PEAK_ROWS, .describes_cells = true});

    if (matrix_columns(in)->count > 2)
        matrix_select_columns(in, (const uint32_t[]){2, 0}, 2);
    matrix_store_free(matrix_store_load(in));
}

void fuzz(const char *bytes, size_t size)
{
    static const char *const parts[] = {"matrix.mtx", "features.tsv", "barcodes.tsv"};
    bool is_folder = size && memchr(bytes, '\f', size);

    path = is_folder ? "." : INPUT;
    if (!is_folder)
        put_file(INPUT, bytes, size);
    for (size_t i = 0, at = 0; is_folder && i < COUNT_OF(parts); i++) {
        const char *end = memchr(bytes + at, '\f', size - at);
        size_t length = end ? (size_t)(end - bytes) - at : size - at;
        put_file(parts[i], bytes + at, length);
        at += length + (end != NULL);
    }
    attempt(read_rows);
    attempt(store_some_columns);
}
