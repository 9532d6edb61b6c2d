#include "samples.h"

#include "base/memory.h"
#include "matrix/store.h"
#include "names/join.h"
#include "names/sample_sheet.h"

/* Append the sample's cells to `by_cell`, whose columns are the joined rows. */
static void add_sample(struct joined *joined, struct sparse *by_cell, const char *sample,
                       const struct matrix_store *store)
{
    struct sparse turned = sparse_transpose(&store->entries);
    uint32_t *rows = join_features(store->rows, joined->rows, "rows");

    for (size_t row = 0; row < store->rows->count; row++)
        if (rows[row] == NO_NAME)
            rows[row] = names_add(joined->rows, store->rows->text[row]);
    for (size_t entry = 0; entry < sparse_count(&turned); entry++)
        turned.columns[entry] = rows[turned.columns[entry]];
    for (size_t cell = 0; cell < store->columns->count; cell++) {
        char *name = format_text("%s" SAMPLE_MARK "%s", store->columns->text[cell], sample);
        if (!names_add_new(joined->columns, name))
            fail("%s: the cell '%s' appears twice; give each sample its own name",
                 joined->columns->source, name);
        sparse_append_row(by_cell, sparse_get_row(&turned, cell));
        free(name);
    }
    free(rows);
    sparse_free(&turned);
}

struct joined samples_join(const char *sheet_path, struct matrix_request request)
{
    struct sample_sheet sheet = sample_sheet_read(sheet_path, NULL, false);
    struct joined joined = {NULL, names_new("the samples before it"),
                            names_new(sheet.samples->source)};
    struct sparse by_cell = {0};

    for (size_t i = 0; i < sheet.samples->count; i++) {
        const char *path = sheet.files[i];
        struct matrix_reader *in = matrix_open_as(ONE_STRING(path), request);
        if (matrix_form(in) == MATRIX_TOPICS || matrix_form(in) == MATRIX_RANKING)
            fail("%s: topic models and rankings cannot be joined; join the counts", path);
        if (!joined.row_kind)
            joined.row_kind = copy_text(matrix_row_kind(in));
        struct matrix_store *store = matrix_store_load(in);
        add_sample(&joined, &by_cell, sheet.samples->text[i], store);
        matrix_store_free(store);
    }
    by_cell.n_columns = joined.rows->count;
    joined.entries = sparse_transpose(&by_cell);
    sparse_free(&by_cell);
    sample_sheet_free(&sheet);
    return joined;
}

void joined_free(struct joined *joined)
{
    free(joined->row_kind);
    names_free(joined->rows);
    names_free(joined->columns);
    sparse_free(&joined->entries);
}
