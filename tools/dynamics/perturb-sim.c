/* perturb-sim - simulate what the loss or gain of TFs does to the other genes. */
#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "matrix/write.h"
#include "perturbation.h"
#include "screen.h"
#include "states.h"
#include "stats/portable.h"

enum result { MATRIX, FOLD_CHANGES };
enum method { BOOST, FOREST };

struct job {
    struct simulation simulation;
    const struct labels *labels;
    bool is_dense;
};

static void write_row(void *context, size_t gene, size_t thread, struct writer *out)
{
    const struct job *job = context;
    const struct matrix_store *matrix = job->simulation.models->matrix;
    struct sparse row = {0};

    (void)thread;
    simulation_add_row(&job->simulation, gene, job->simulation.n_rounds, &row);
    if (job->is_dense) {
        float *values = allocate(matrix->columns->count, sizeof *values);
        sparse_row_expand(sparse_get_row(&row, 0), matrix->columns->count, values);
        matrix_write_dense_row(out, matrix->rows->text[gene], values, matrix->columns->count);
        free(values);
    } else {
        matrix_write_sparse_row(out, matrix->rows->text[gene], sparse_get_row(&row, 0));
    }
    models_forget(job->simulation.models, gene);
    sparse_free(&row);
}

static void add_by_label(const struct labels *labels, struct sparse_row row, double *sums)
{
    for (size_t i = 0; i < row.count; i++)
        if (labels->of_cell[row.columns[i]] != NO_NAME)
            sums[labels->of_cell[row.columns[i]]] += row.values[i];
}

static double fold_change(double before, double after)
{
    if (before > 0 && after > 0)
        return portable_log2(after / before);
    return before > 0 ? -INFINITY : after > 0 ? INFINITY : 0;
}

static void write_fold_changes(void *context, size_t gene, size_t thread, struct writer *out)
{
    const struct job *job = context;
    const struct simulation *simulation = &job->simulation;
    const struct matrix_store *matrix = simulation->models->matrix;
    size_t n_labels = job->labels->names->count;
    double *sums = allocate((simulation->n_rounds + 1) * n_labels, sizeof *sums);
    struct sparse row = {0};
    bool is_reached = false;

    (void)thread;
    add_by_label(job->labels, sparse_get_row(&matrix->entries, gene), sums);
    for (size_t round = 1; round <= simulation->n_rounds; round++) {
        row.n_rows = 0;
        simulation_add_row(simulation, gene, round, &row);
        add_by_label(job->labels, sparse_get_row(&row, 0), sums + round * n_labels);
        is_reached |= simulation_reaches(simulation, gene, round);
    }
    for (size_t label = 0; is_reached && job->labels->n_labelled && label < n_labels; label++) {
        for (size_t round = 1; round <= simulation->n_rounds; round++) {
            double size = (double)job->labels->sizes[label], after = sums[round * n_labels + label];
            writer_text(out, matrix->rows->text[gene]);
            writer_text(out, job->labels->names->text[label]);
            writer_integer(out, (int64_t)round);
            writer_number(out, fold_change(sums[label], after));
            writer_number(out, sums[label] / size);
            writer_number(out, after / size);
            writer_end_row(out);
        }
    }
    models_forget(simulation->models, gene);
    sparse_free(&row);
    free(sums);
}

static void write_result(struct job *job, enum result result, struct writer *out)
{
    const struct matrix_store *matrix = job->simulation.models->matrix;

    if (result == MATRIX)
        matrix_write_header(out, job->is_dense ? NULL : "sparse", matrix_row_kind(matrix->reader),
                            matrix->columns);
    else
        writer_header(out, "gene\tlabel\tround\tlog2fc\tmean_before\tmean_after");
    progress_start("genes", matrix->rows->count);
    writer_parallel(out, matrix->rows->count, result == MATRIX ? write_row : write_fold_changes,
                    job);
    progress_end();
}

static struct matrix_store *load_counts(struct matrix_reader *in)
{
    progress_start("genes read", matrix_row_names(in)->count);
    struct matrix_store *matrix = matrix_store_load(in);
    progress_end();
    require_not_negative(&matrix->entries, matrix->rows);
    return matrix;
}

int main(int argc, char **argv)
{
    struct screen_settings screen = {NULL, 0.05, SHIFT_DEFAULTS};
    struct value_sources sources = {0};
    const char *network_path = NULL, *labels_path = NULL, *label_column = NULL;
    int64_t n_rounds = 5, n_trees = 0;
    int result = MATRIX, method = BOOST;
    bool screens = false;
    const struct cli_option options[] = {
        {"network", "FILE", "links of TF and gene, regulons or eRegulons", .text = &network_path,
         .required = true},
        {"set", "GENE=VALUE", "a gene's new value in every cell; 0 knocks it out",
         .texts = &sources.words},
        {"set-from", "MATRIX", "new values of some genes, cell by cell", .text = &sources.matrix},
        {"rounds", "N", "steps through the network", .integer = &n_rounds, .min = 1, .max = 100},
        {"write", NULL, "the result", .choice = &result, .choices = "matrix|log2fc"},
        LABELS_OPTION(&labels_path, false),
        LABEL_COLUMN_OPTION(&label_column),
        {"method", NULL, "of each gene's model", .choice = &method, .choices = "boost|forest"},
        {"trees", "N", "in a model [boost 500, forest 1000]", .integer = &n_trees, .min = 1,
         .max = 1e5},
        {"screen", NULL, "knock out every TF in turn, and rank them in each label",
         .flag = &screens},
        {"tfs", "LIST", "knock these out: together, or with --screen in turn", .text = &screen.tfs},
        {"top-fraction", "F", "screen: the cut-off of aucell", .real = &screen.top_fraction,
         .max = 1},
        {"landmarks", "N", "screen: most cells that serve as neighbours",
         .integer = &screen.shift.n_landmarks, .min = 2, .max = UINT32_MAX},
        {0},
    };
    const struct cli_program program = {
        "perturb-sim", "simulate what the loss or gain of TFs does to the other genes",
        "[COUNTS...]", "perturb-sim --network eregulons.tsv --set GATA1=0 rna.tsv > knock-out.tsv",
        options,       CLI_JOINS_CELLS};
    struct cli cli = cli_parse(argc, argv, &program);
    struct tree_settings settings =
        tree_settings_of(method == BOOST ? TREES_BOOST : TREES_RANDOM_FOREST, cli.seed);

    sources.zeros = screens ? NULL : screen.tfs;
    if (screens == (sources.words.count || sources.matrix || sources.zeros))
        fail_usage("give either new values, as in --set GATA1=0, or --screen");
    if (screens && result != MATRIX)
        fail_usage("--screen writes a ranking, so it does not go with --write");
    if (labels_path && !screens && result == MATRIX)
        fail_usage("--labels goes with --write log2fc or --screen");
    settings.n_trees = n_trees ? (size_t)n_trees : settings.n_trees;
    screen.shift.seed = cli.seed;

    struct network_file *file = network_read(network_path);
    struct matrix_reader *in = state_open(cli.inputs);
    struct new_values set = new_values_read(sources, matrix_columns(in));
    struct labels *labels = labels_or_all(labels_path, label_column, matrix_columns(in));
    struct writer *out = writer_open(cli.output);
    struct matrix_store *matrix = load_counts(in);
    struct network network = network_join(file, matrix);
    struct perturbation perturbation = new_values_join(&set, matrix, &network);
    struct models *models = models_new(matrix, &network, settings);

    if (screens) {
        screen_run(models, (size_t)n_rounds, &screen, labels, out);
    } else {
        struct job job = {simulation_run(models, perturbation, (size_t)n_rounds, result != MATRIX),
                          labels, matrix_form(in) == MATRIX_DENSE};
        write_result(&job, (enum result)result, out);
        simulation_free(&job.simulation);
    }
    writer_close(out);

    models_free(models);
    network_free(&network);
    new_values_free(&set);
    labels_free(labels);
    matrix_store_free(matrix);
    return cli_finish();
}
