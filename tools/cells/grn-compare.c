/* grn-compare - compare activity between conditions, with samples for replicates. */
#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "cli/cli.h"
#include "matrix/matrix.h"
#include "stats/fdr.h"
#include "study.h"
#include "t_test.h"

struct result {
    const char *regulon;
    uint32_t type, condition;
    struct t_test test;
};

struct comparison {
    const struct study *study;
    size_t min_cells;
    struct result *results;
    size_t count, capacity;
};

static bool has_enough(const struct comparison *job, size_t type, uint32_t sample)
{
    return sample != NO_NAME &&
           job->study->n_cells[type * job->study->samples->count + sample] >= job->min_cells;
}

/* Of one type: `means` has a value for each sample. */
static struct t_test compare_means(const struct comparison *job, const double *means, size_t type,
                                   uint32_t condition, double *scratch)
{
    const struct study *study = job->study;
    double *tested = scratch, *reference = scratch + study->samples->count;
    size_t n_tested = 0, n_reference = 0;

    for (uint32_t sample = 0; sample < study->samples->count; sample++) {
        if (!has_enough(job, type, sample))
            continue;
        if (study->condition_of[sample] == study->reference && !study->partner_of) {
            reference[n_reference++] = means[sample];
        } else if (study->condition_of[sample] == condition && !study->partner_of) {
            tested[n_tested++] = means[sample];
        } else if (study->condition_of[sample] == condition &&
                   has_enough(job, type, study->partner_of[sample])) {
            tested[n_tested++] = means[sample];
            reference[n_reference++] = means[study->partner_of[sample]];
        }
    }
    return study->partner_of ? t_test_paired(tested, reference, n_tested)
                             : t_test_unpaired(tested, n_tested, reference, n_reference);
}

static void compare_row(void *context, const struct matrix_row *row, size_t thread,
                        struct writer *results)
{
    const struct comparison *job = context;
    const struct study *study = job->study;
    size_t n_samples = study->samples->count, n_groups = study->types->count * n_samples;
    double *means = allocate(n_groups + 2 * n_samples, sizeof *means);
    struct sparse_row entries = matrix_row_sparse(row);

    (void)thread;
    for (size_t i = 0; i < entries.count; i++)
        if (study->group_of_cell[entries.columns[i]] != NO_NAME)
            means[study->group_of_cell[entries.columns[i]]] += entries.values[i];
    for (size_t group = 0; group < n_groups; group++)
        means[group] /= (double)MAX(study->n_cells[group], 1);
    for (uint32_t type = 0; type < study->types->count; type++) {
        for (uint32_t condition = 0; condition < study->conditions->count; condition++) {
            if (condition == study->reference)
                continue;
            struct result result = {
                row->name, type, condition,
                compare_means(job, means + type * n_samples, type, condition, means + n_groups)};
            if (result.test.counts[0] >= 2 && result.test.counts[1] >= 2)
                writer_bytes(results, &result, sizeof result);
        }
    }
    free(means);
}

static void keep_results(void *context, const char *name, size_t index, const char *bytes,
                         size_t size)
{
    struct comparison *job = context;

    (void)index;
    for (size_t at = 0; at < size; at += sizeof *job->results) {
        job->results = reserve(job->results, &job->capacity, job->count + 1, sizeof *job->results);
        memcpy(&job->results[job->count], bytes + at, sizeof *job->results);
        job->results[job->count++].regulon = name;
    }
}

/* Whether a comparison can be made depends on the cells alone, so it is known before the rows. */
static void check_replicates(const struct comparison *job)
{
    const struct study *study = job->study;
    size_t n_samples = study->samples->count, n_made = 0, n_skipped = 0, example[2] = {0};
    double *zeros = allocate(3 * n_samples, sizeof *zeros);

    for (size_t type = 0; type < study->types->count; type++) {
        for (uint32_t condition = 0; condition < study->conditions->count; condition++) {
            if (condition == study->reference)
                continue;
            struct t_test test = compare_means(job, zeros, type, condition, zeros + n_samples);
            if (test.counts[0] >= 2 && test.counts[1] >= 2) {
                n_made++;
            } else if (!n_skipped++) {
                example[0] = type;
                example[1] = condition;
            }
        }
    }
    free(zeros);
    const char *units = study->partner_of ? "pairs of samples" : "samples on each side";
    if (!n_made)
        fail("no cell type has two %s with %zu cells or more; merge rare types, or lower "
             "--min-cells",
             units, job->min_cells);
    if (n_skipped)
        warning("%zu of %zu comparisons, such as that of '%s' in '%s', lack two %s with %zu cells "
                "or more, and are left out",
                n_skipped, n_made + n_skipped, study->conditions->text[example[1]],
                study->types->text[example[0]], units, job->min_cells);
}

static void write_results(const struct comparison *job, const char *path)
{
    const struct study *study = job->study;
    struct writer *out = writer_open(path);
    double *fdr = allocate(job->count, sizeof *fdr);
    size_t n_significant = 0;

    for (size_t i = 0; i < job->count; i++)
        fdr[i] = job->results[i].test.p;
    fdr_adjust(fdr, job->count, fdr);
    writer_header(out, "regulon\tlabel\tcondition\treference\tsamples\treference_samples\tmean\t"
                       "reference_mean\tdifference\tlow\thigh\teffect\tp\tfdr");
    for (size_t i = 0; i < job->count; i++) {
        const struct result *result = &job->results[i];
        const struct t_test *test = &result->test;
        double difference = test->means[0] - test->means[1];
        const double numbers[] = {(double)test->counts[0],
                                  (double)test->counts[1],
                                  test->means[0],
                                  test->means[1],
                                  difference,
                                  difference - test->margin,
                                  difference + test->margin,
                                  test->effect,
                                  test->p,
                                  fdr[i]};
        writer_text(out, result->regulon);
        writer_text(out, study->types->text[result->type]);
        writer_text(out, study->conditions->text[result->condition]);
        writer_text(out, study->conditions->text[study->reference]);
        for (size_t column = 0; column < COUNT_OF(numbers); column++)
            writer_number(out, numbers[column]);
        writer_end_row(out);
        n_significant += fdr[i] <= 0.05;
    }
    note("%zu of %zu comparisons with '%s' have a false discovery rate of at most 0.05",
         n_significant, job->count, study->conditions->text[study->reference]);
    writer_close(out);
    free(fdr);
}

int main(int argc, char **argv)
{
    struct study_request request = {.condition_column = "condition"};
    int64_t min_cells = 10;
    const struct cli_option options[] = {
        LABELS_OPTION(&request.labels, false),
        LABEL_COLUMN_OPTION(&request.label_column),
        {"metadata", "FILE", "table of cells with the columns below [that of --labels]",
         .text = &request.metadata},
        {"sample-column", "NAME", "each cell's sample [from names like barcode___sample]",
         .text = &request.sample_column},
        {"conditions", "SHEET", "table of samples, in place of metadata for the next two columns",
         .text = &request.sheet},
        {"condition-column", "NAME", "the condition", .text = &request.condition_column},
        {"pair-column", "NAME", "the donor or batch: compare within these",
         .text = &request.pair_column},
        {"reference", "CONDITION", "what the others are compared with [the first by name]",
         .text = &request.reference},
        {"min-cells", "N", "a sample counts for a type if it has this many cells of it",
         .integer = &min_cells, .min = 1, .max = INFINITY},
        {0},
    };
    const struct cli_program program = {
        "grn-compare",
        "compare regulon activity between conditions, in each cell type",
        "[MATRIX...]",
        "grn-compare --labels cohort/labels.tsv --conditions samples.tsv --reference healthy "
        "cohort/auc.tsv",
        options,
        CLI_JOINS_CELLS};
    struct cli cli = cli_parse(argc, argv, &program);

    request.metadata = request.metadata ? request.metadata : request.labels;
    if (!request.metadata && (!request.sheet || request.sample_column))
        fail_usage("give --metadata; or --conditions, if cells are named barcode___sample");
    struct matrix_reader *in = matrix_open_as(
        cli.inputs, (struct matrix_request){.rows = ANY_ROWS, .holds_changes = true});
    struct study *study = study_read(&request, matrix_columns(in));
    struct comparison job = {study, (size_t)min_cells};

    check_replicates(&job);
    progress_start("rows", matrix_row_names(in)->count);
    matrix_map(in, &(struct matrix_job){compare_row, keep_results, .context = &job});
    progress_end();
    write_results(&job, cli.output);

    free(job.results);
    study_free(study);
    matrix_close(in);
    return cli_finish();
}
