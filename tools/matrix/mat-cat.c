/* mat-cat - read a matrix in any form and write it in another. */
#include "base/memory.h"
#include "base/progress.h"
#include "cli/cli.h"
#include "matrix/store.h"
#include "names/list.h"
#include "output.h"
#include "samples.h"

struct conversion {
    enum output_form form;
    const struct names *columns;
    struct shard shard;
};

static void convert_row(void *context, const struct matrix_row *row, size_t thread,
                        struct writer *out)
{
    const struct conversion *conversion = context;

    (void)thread;
    if (shard_takes(conversion->shard, row->index))
        output_row(out, conversion->form, row->name, row, conversion->columns);
}

static void stream(struct matrix_reader *in, enum output_form form, const struct cli *cli)
{
    struct conversion conversion = {form, matrix_columns(in), cli->shard};
    struct writer *out = writer_open(cli->output);

    output_header(out, form, matrix_row_kind(in), conversion.columns, in);
    progress_start("rows", matrix_row_names(in)->count);
    matrix_map(in, &(struct matrix_job){convert_row, .out = out, .context = &conversion});
    progress_end();
    writer_close(out);
}

static void write_held(const char *path, enum output_form form, bool transposes,
                       const char *row_kind, const struct names *rows, const struct names *columns,
                       const struct sparse *entries)
{
    if (!transposes) {
        output_whole(path, form, row_kind, rows, columns, entries);
        return;
    }
    struct sparse turned = sparse_transpose(entries);
    output_whole(path, form, same_text(row_kind, "cell") ? "feature" : "cell", columns, rows,
                 &turned);
    sparse_free(&turned);
}

static void list_names(struct matrix_reader *in, bool of_rows, const char *path)
{
    struct writer *out = writer_open(path);

    while (of_rows && matrix_next(in))
        continue;
    list_write(out, "name", of_rows ? matrix_row_names(in) : matrix_columns(in));
    writer_close(out);
}

int main(int argc, char **argv)
{
    struct matrix_request request = {.rows = ANY_ROWS};
    int to = TO_SAME, names = -1;
    bool transposes = false, joins_samples = false;
    const struct cli_option options[] = {
        {"to", NULL,
         "form to write; mtx is a 10x folder, named by -o [dense or sparse, as the input]",
         .choice = &to, .choices = "dense|sparse|long|mtx"},
        MATRIX_TYPE_OPTION(&request.rows),
        {"ids", NULL, "name a folder's genes by id, not by symbol", .flag = &request.uses_ids},
        {"transpose", NULL, "swap rows and columns", .flag = &transposes},
        {"samples", NULL, "the input is a table of sample and matrix: join these side by side",
         .flag = &joins_samples},
        {"names", NULL, "write only the names", .choice = &names, .choices = "rows|columns"},
        {0},
    };
    const struct cli_program program = {
        "mat-cat",     "convert, transpose and join matrices",
        "[MATRIX...]", "mat-cat --type genes --to sparse filtered_feature_bc_matrix > rna.tsv",
        options,       CLI_SHARD};
    struct cli cli = cli_parse(argc, argv, &program);
    bool streams = !transposes && !joins_samples && to != TO_MTX;

    if (to == TO_MTX && same_text(cli.output, "-"))
        fail_usage("--to mtx writes a folder; name it with -o");
    if ((!streams || names >= 0) && cli.shard.count > 1)
        fail_usage("--shard does not go with --transpose, --samples, --names or --to mtx");
    if (names >= 0 && (!streams || to != TO_SAME))
        fail_usage("--names does not go with --transpose, --samples or --to");
    if (joins_samples && cli.inputs.count > 1)
        fail_usage("--samples takes one table");
    if (joins_samples) {
        struct joined joined = samples_join(cli.inputs.items[0], request);
        write_held(cli.output, to == TO_SAME ? TO_SPARSE : (enum output_form)to, transposes,
                   joined.row_kind, joined.rows, joined.columns, &joined.entries);
        joined_free(&joined);
        return cli_finish();
    }

    request.keeps_orientation = transposes;
    struct matrix_reader *in = matrix_open_as(cli.inputs, request);
    enum output_form form = output_form_for(in, to);
    if (!streams && matrix_topic_model(in))
        fail("%s: the imputed matrix would have to be held whole; if it is small, pipe mat-cat "
             "into mat-cat",
             matrix_columns(in)->source);
    if (!streams) {
        struct matrix_store *store = matrix_store_load(in);
        write_held(cli.output, form, transposes, matrix_row_kind(in), store->rows, store->columns,
                   &store->entries);
        matrix_store_free(store);
        return cli_finish();
    }
    if (names >= 0)
        list_names(in, names == 0, cli.output);
    else
        stream(in, form, &cli);
    matrix_close(in);
    return cli_finish();
}
