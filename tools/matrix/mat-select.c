/* mat-select - keep, filter or rename the rows and columns of a matrix. */
#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "base/records.h"
#include "cli/cli.h"
#include "names/list.h"
#include "names/loss.h"
#include "output.h"
#include "renaming.h"

struct selection {
    struct names *listed; /* rows to keep or to drop; or NULL */
    struct name_finder finder;
    bool drops_listed, reports_unlisted;
    int64_t min_cells;
    double min_total;
    bool filters_genes;
    struct renaming *renaming;
    bool is_by_orthology;

    bool writes_names;
    enum output_form form;
    const struct names *columns;
    struct shard shard;
    struct writer *out;
    struct names *written;
    size_t n_passed;
    struct writer is_faint; /* a byte for each row, if the unlisted are reported */

    /* A row that is listed under another spelling may yet lose to one of that very name. So from
     * the first such row on, the result waits for the verdict of the join. */
    const struct names *rows;
    struct records held; /* one for each row from first_held on */
    size_t first_held;
    bool *is_listed;
};

enum column_choice { KEEP_COLUMNS, DROP_COLUMNS, PAIR_CELLS };

static uint32_t *join_columns(const struct names *listed, const struct matrix_reader *in,
                              enum column_choice choice)
{
    const struct names *columns = matrix_columns(in);

    if (choice == PAIR_CELLS)
        return join_assays(listed, columns);
    return is_one_of(matrix_row_kind(in), "motif cell") ? join_features(listed, columns, "columns")
                                                        : join_cells(listed, columns);
}

static void select_columns(struct matrix_reader *in, const char *path, enum column_choice choice)
{
    const struct names *columns = matrix_columns(in);
    struct names *listed = list_read(path);
    uint32_t *match = join_columns(listed, in, choice);
    uint32_t *picks = allocate(columns->count, sizeof *picks);
    bool *is_listed = match_taken(listed, columns, match);
    size_t count = 0;

    if (matrix_form(in) == MATRIX_RANKING)
        fail("%s: a ranking with fewer columns is no ranking; select from the scores",
             columns->source);
    for (uint32_t column = 0; column < columns->count; column++)
        if (is_listed[column] != (choice == DROP_COLUMNS))
            picks[count++] = column;
    if (choice == KEEP_COLUMNS)
        join_report_loss(listed, columns, match, "names");
    if (!count)
        fail("%s: no column of %s is left", listed->source, columns->source);
    matrix_select_columns(in, picks, count);
    free(is_listed);
    free(picks);
    free(match);
    names_free(listed);
}

static bool has_enough_signal(const struct selection *selection, const struct matrix_row *row)
{
    if (!selection->min_cells && isnan(selection->min_total) && !selection->filters_genes)
        return true;
    struct sparse_row entries = matrix_row_sparse(row);
    double total = 0, n_cells = (double)selection->columns->count;
    int64_t n_positive = 0;

    for (size_t i = 0; i < entries.count; i++) {
        total += entries.values[i];
        n_positive += entries.values[i] > 0;
    }
    /* SCENIC's filter: above 0 in more than 1% of the cells, and worth 3 counts in each of 1%. */
    if (selection->filters_genes &&
        !(100 * (double)n_positive > n_cells && 100 * total > 3 * n_cells))
        return false;
    return n_positive >= selection->min_cells && !(total < selection->min_total);
}

static bool is_in_doubt(const struct selection *selection, const char *name)
{
    uint32_t found = selection->listed ? name_finder_find(&selection->finder, name) : NO_NAME;

    return found != NO_NAME && !same_text(name, selection->listed->text[found]);
}

/* The name under which the row is written, or NULL if it is surely left out for its name. */
static const char *name_for(const struct selection *selection, const char *name)
{
    const uint32_t *partners = NULL;

    if (selection->listed &&
        (names_find(selection->listed, name) != NO_NAME) == selection->drops_listed &&
        (selection->drops_listed || !is_in_doubt(selection, name)))
        return NULL;
    if (!selection->renaming)
        return name;
    if (renaming_find(selection->renaming, name, selection->is_by_orthology, &partners))
        return selection->renaming->new->text[partners[0]];
    return selection->is_by_orthology ? NULL : name;
}

static void select_row(void *context, const struct matrix_row *row, size_t thread,
                       struct writer *result)
{
    const struct selection *selection = context;
    const char *name = name_for(selection, row->name);

    (void)thread;
    if (!name && !selection->reports_unlisted)
        return;
    bool is_faint = !has_enough_signal(selection, row);
    if (selection->reports_unlisted)
        writer_bytes(result, &is_faint, 1);
    if (!name || is_faint)
        return;
    writer_bytes(result, "+", 1); /* tells a row that passed, even if nothing is written of it */
    if (selection->out && shard_takes(selection->shard, row->index))
        output_row(result, selection->form, name, row, selection->columns);
}

static void write_row(struct selection *selection, const char *name, const char *bytes, size_t size)
{
    selection->n_passed++;
    names_add(selection->written, name_for(selection, name));
    if (selection->out)
        writer_bytes(selection->out, bytes + 1, size - 1);
}

static void keep_row(void *context, const char *name, size_t index, const char *bytes, size_t size)
{
    struct selection *selection = context;

    if (selection->reports_unlisted) {
        writer_bytes(&selection->is_faint, bytes++, 1);
        size--;
    }
    if (!selection->held.count)
        selection->first_held = index;
    if (selection->held.count || (size && is_in_doubt(selection, name)))
        records_add(&selection->held, bytes, size);
    else if (size)
        write_row(selection, name, bytes, size);
}

static void write_held_rows(struct selection *selection)
{
    struct record_window window = {0};

    for (size_t i = 0; i < selection->held.count; i++) {
        size_t row = selection->first_held + i, size = records_size(&selection->held, i);
        if (size && selection->is_listed[row] != selection->drops_listed)
            write_row(selection, selection->rows->text[row],
                      records_get(&selection->held, i, &window), size);
    }
    records_free(&selection->held);
    free(window.bytes);
}

/* A row that fails a filter would be left out anyway. */
static void report_unlisted(const struct selection *selection)
{
    const struct names *rows = selection->rows;
    size_t n_rows = 0, n_lost = 0, first = 0;

    for (size_t row = 0; row < rows->count; row++) {
        if (selection->is_faint.bytes[row])
            continue;
        n_rows++;
        if (!selection->is_listed[row] && !n_lost++)
            first = row;
    }
    if (n_lost)
        report_loss(n_lost, n_rows,
                    "%zu of %zu rows of %s, such as '%s', are not in %s and are left out", n_lost,
                    n_rows, rows->source, rows->text[first], selection->listed->source);
}

static void settle_listed(struct selection *selection, const struct matrix_reader *in)
{
    selection->rows = matrix_row_names(in);
    uint32_t *match = join_rows(selection->listed, selection->rows, matrix_columns(in), "rows");

    selection->is_listed = match_taken(selection->listed, selection->rows, match);
    write_held_rows(selection);
    if (selection->reports_unlisted)
        report_unlisted(selection);
    free(selection->is_listed);
    free(selection->is_faint.bytes);
    free(match);
}

/* A subset of a topic model stays a topic model. */
static void write_model(const struct topic_model *model, const struct names *regions,
                        struct writer *out)
{
    struct topic_model subset = *model;
    uint32_t *picks = allocate(regions->count, sizeof *picks);

    for (size_t i = 0; i < regions->count; i++)
        picks[i] = names_find(model->regions, regions->text[i]);
    subset.regions = names_pick(model->regions, NULL, model->regions->count);
    subset.region_counts =
        copy_items(model->region_counts, model->regions->count * model->n_topics, sizeof(float));
    topic_model_select_regions(&subset, picks, regions->count);
    topic_model_write(&subset, out);
    names_free(subset.regions);
    free(subset.region_counts);
    free(picks);
}

static void report(const struct selection *selection, const struct matrix_reader *in)
{
    const struct names *rows = matrix_row_names(in);

    if (selection->renaming)
        renaming_check(selection->renaming, rows);
    if (selection->written->count < selection->n_passed)
        warning("%zu rows repeat a new name; the next tool will add -1, -2 to them",
                selection->n_passed - selection->written->count);
    if (rows->count && !selection->n_passed)
        warning("none of the %zu rows is left", rows->count);
    else if (selection->n_passed < rows->count)
        note("kept %zu of %zu rows", selection->n_passed, rows->count);
}

static void select_rows(struct selection *selection, struct matrix_reader *in, int to,
                        const char *path)
{
    const struct topic_model *model = to == TO_SAME ? matrix_topic_model(in) : NULL;
    struct writer *out = writer_open(path);

    if (selection->writes_names && (to != TO_SAME || selection->shard.count > 1))
        fail_usage("--names goes with neither --to nor --shard");
    if (model && !selection->writes_names && (selection->renaming || selection->shard.count > 1))
        fail_usage("a topic model is renamed or sharded only with --to");
    selection->form = output_form_for(in, to);
    selection->columns = matrix_columns(in);
    selection->written = names_new("");
    selection->out = model || selection->writes_names ? NULL : out;
    if (selection->out)
        output_header(out, selection->form, matrix_row_kind(in), selection->columns, in);
    progress_start("rows", matrix_row_names(in)->count);
    matrix_map(in, &(struct matrix_job){select_row, keep_row, .context = selection});
    progress_end();
    if (selection->listed)
        settle_listed(selection, in);
    report(selection, in);
    if (selection->writes_names)
        list_write(out, "name", selection->written);
    else if (model)
        write_model(model, selection->written, out);
    writer_close(out);
    names_free(selection->written);
}

int main(int argc, char **argv)
{
    struct selection selection = {.min_total = NAN};
    const char *rows = NULL, *drop_rows = NULL, *columns = NULL, *drop_columns = NULL;
    const char *shared_rows = NULL, *shared_cells = NULL, *rename = NULL, *orthologs = NULL;
    int type = ANY_ROWS, to = TO_SAME;
    bool is_reversed = false;
    const struct cli_option options[] = {
        {"rows", "LIST", "keep these rows", .text = &rows},
        {"drop-rows", "LIST", "leave out these rows", .text = &drop_rows},
        {"columns", "LIST", "keep these columns", .text = &columns},
        {"drop-columns", "LIST", "leave out these columns", .text = &drop_columns},
        {"shared-rows", "LIST", "as --rows, but the rows left out are a loss to be reported",
         .text = &shared_rows},
        {"shared-cells", "LIST", "keep the cells of another assay; no sample may be lost",
         .text = &shared_cells},
        {"min-cells", "N", "keep rows above 0 in at least N columns",
         .integer = &selection.min_cells, .max = INFINITY},
        {"min-total", "X", "keep rows that sum to at least X", .real = &selection.min_total},
        {"gene-filter", NULL, "apply SCENIC's gene filter", .flag = &selection.filters_genes},
        {"rename", "TABLE", "rename the rows that this table of old and new names lists",
         .text = &rename},
        {"orthologs", "TABLE", "rename rows to their one-to-one partners, and drop the rest",
         .text = &orthologs},
        {"reverse", NULL, "that table has the new name first", .flag = &is_reversed},
        {"to", NULL, "form to write [as the input]", .choice = &to, .choices = "dense|sparse|long"},
        {"names", NULL, "write only the names of the rows", .flag = &selection.writes_names},
        MATRIX_TYPE_OPTION(&type),
        {0},
    };
    const struct cli_program program = {
        "mat-select",  "keep, filter or rename rows and columns",
        "[MATRIX...]", "mat-select --columns cells.tsv --gene-filter rna.tsv > rna-filtered.tsv",
        options,       CLI_SHARD | CLI_JOINS_CELLS | CLI_JOINS_GENES};
    struct cli cli = cli_parse(argc, argv, &program);

    if (!!rows + !!drop_rows + !!shared_rows > 1 ||
        !!columns + !!drop_columns + !!shared_cells > 1 || (rename && orthologs))
        fail_usage("give one of --rows, --drop-rows and --shared-rows, of --columns, "
                   "--drop-columns and --shared-cells, and of --rename and --orthologs");
    struct matrix_reader *in =
        matrix_open_as(cli.inputs, (struct matrix_request){.rows = type, .copies = true});
    if (columns)
        select_columns(in, columns, KEEP_COLUMNS);
    if (drop_columns)
        select_columns(in, drop_columns, DROP_COLUMNS);
    if (shared_cells)
        select_columns(in, shared_cells, PAIR_CELLS);
    if (rows || drop_rows || shared_rows) {
        selection.listed = list_read(rows ? rows : drop_rows ? drop_rows : shared_rows);
        selection.finder = name_finder_new(selection.listed);
        selection.drops_listed = drop_rows != NULL;
        selection.reports_unlisted = shared_rows != NULL;
    }
    if (rename || orthologs)
        selection.renaming = renaming_read(rename ? rename : orthologs, is_reversed);
    selection.is_by_orthology = orthologs != NULL;
    selection.shard = cli.shard;
    select_rows(&selection, in, to, cli.output);

    name_finder_free(&selection.finder);
    names_free(selection.listed);
    renaming_free(selection.renaming);
    matrix_close(in);
    return cli_finish();
}
