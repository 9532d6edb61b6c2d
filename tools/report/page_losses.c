/* How many cells, genes and regions were given, and where some were lost. */
#include "base/memory.h"
#include "figures/svg.h"
#include "matrix/matrix.h"
#include "names/labels.h"
#include "names/list.h"
#include "page.h"
#include "why.h"

static const struct {
    const char *column, *fault;
} checks[] = {
    {"unique_in_peaks", "too few fragments in peaks"},
    {"tss_enrichment", "too low a TSS enrichment"},
    {"frip", "too small a share of their fragments in peaks"},
};
enum { N_CHECKS = COUNT_OF(checks) };

static const char *sample_of(const struct table *in, size_t column)
{
    return column == TABLE_ABSENT ? "" : table_text(in, column);
}

/* N_CHECKS for each sample, which is added to `samples`. The caller frees. */
static double *read_thresholds(const struct run *run, struct names *samples)
{
    static const struct table_kind kind = {"thresholds", 0, "unique_in_peaks tss_enrichment frip"};
    struct table *in = table_open(ONE_STRING(run_need(run, "qc", "-thresholds.tsv")), &kind);
    size_t columns[N_CHECKS], sample = table_find(in, "sample"), capacity = 0;
    double *thresholds = allocate(0, sizeof *thresholds);

    for (size_t i = 0; i < N_CHECKS; i++)
        columns[i] = table_require(in, checks[i].column, "run the workflow again");
    while (table_next(in)) {
        size_t first = (size_t)names_add(samples, sample_of(in, sample)) * N_CHECKS;
        thresholds = reserve(thresholds, &capacity, first + N_CHECKS, sizeof *thresholds);
        for (size_t i = 0; i < N_CHECKS; i++)
            thresholds[first + i] = table_number(in, columns[i]);
    }
    table_close(in);
    return thresholds;
}

/* A barcode counts under the first check that it fails. */
static void write_quality_control(struct writer *out, const struct run *run)
{
    struct names *samples = names_new("");
    double *thresholds = read_thresholds(run, samples);
    struct table *in = run_table(run, "qc", MAIN_FILE);
    size_t is_cell = table_require(in, "is_cell", "run the workflow again"), columns[N_CHECKS];
    size_t sample_column = table_find(in, "sample");
    size_t n_failed[N_CHECKS] = {0}, n_barcodes = 0, n_cells = 0;

    for (size_t i = 0; i < N_CHECKS; i++)
        columns[i] = table_require(in, checks[i].column, "run the workflow again");
    for (; table_next(in); n_barcodes++) {
        size_t sample = names_find(samples, sample_of(in, sample_column)), check = 0;
        if (sample == NO_NAME)
            fail_at(table_place(in), "this sample has no thresholds; run the workflow again");
        while (check + 1 < N_CHECKS &&
               table_number(in, columns[check]) > thresholds[sample * N_CHECKS + check])
            check++;
        if (table_integer(in, is_cell))
            n_cells++;
        else
            n_failed[check]++;
    }
    table_close(in);
    writer_raw(out, " Of ");
    page_count(out, n_barcodes, "ATAC barcode");
    writer_format(out, ", quality control kept %s.", svg_numeral((double)n_cells).text);
    for (size_t i = 0; i < N_CHECKS; i++)
        if (n_failed[i])
            writer_format(out,
                          samples->count > 1 ? " It dropped %s for %s."
                                             : " It dropped %s for %s (%.3g or less).",
                          svg_numeral((double)n_failed[i]).text, checks[i].fault, thresholds[i]);
    free(thresholds);
    names_free(samples);
}

static size_t count_listed(const struct run *run, const char *role)
{
    struct names *cells = list_read(run_need(run, role, MAIN_FILE));
    size_t count = cells->count;

    names_free(cells);
    return count;
}

static void write_sampled(struct writer *out, const struct run *run, size_t n_scored)
{
    struct matrix_reader *in = matrix_open(ONE_STRING(run_expression(run)), ANY_ROWS);

    if (matrix_columns(in)->count < n_scored) {
        writer_raw(out, " The network was inferred from a sample of ");
        page_count(out, matrix_columns(in)->count, "cell");
        writer_raw(out, ", which MAX_CELLS sets.");
    }
    matrix_close(in);
}

static void write_scored(struct writer *out, const struct run *run, size_t n_rna)
{
    struct matrix_reader *in =
        matrix_open(ONE_STRING(run_need(run, "activity", MAIN_FILE)), ANY_ROWS);
    struct labels *labels = labels_read(run_scored_labels(run), NULL, matrix_columns(in));
    size_t n_scored = matrix_columns(in)->count;
    bool are_metacells = run_find(run, "expression", "-labels.tsv");

    writer_raw(out, are_metacells ? " The assays were not paired, so the results are of "
                                  : " The results are of ");
    page_count(out, n_scored, are_metacells ? "metacell" : "cell");
    writer_raw(out, " with ");
    page_count(out, labels->names->count, "label");
    writer_raw(out, ".");
    if (n_scored < n_rna && !are_metacells) {
        writer_raw(out, " That leaves out ");
        page_count(out, n_rna - n_scored, "RNA cell");
        writer_raw(out, " that the ATAC cells do not include.");
    }
    if (labels->n_labelled < n_scored)
        writer_format(out, " Specificity leaves out the %s without a label.",
                      svg_numeral((double)(n_scored - labels->n_labelled)).text);
    labels_free(labels);
    matrix_close(in);
    if (!run->has_given_network)
        write_sampled(out, run, n_scored);
}

void page_cells(struct writer *out, const struct run *run)
{
    size_t n_rna = count_listed(run, "rna-cells");

    writer_raw(out, "<p id=\"cells\"><b>Cells.</b> The RNA matrix has ");
    page_count(out, n_rna, "cell");
    writer_raw(out, ".");
    if (run_find(run, "qc", MAIN_FILE) && !run_setting(run, "CELLS"))
        write_quality_control(out, run);
    else if (run_find(run, "atac-cells", MAIN_FILE))
        writer_format(out, " The ATAC matrix has %s.",
                      svg_numeral((double)count_listed(run, "atac-cells")).text);
    write_scored(out, run, n_rna);
    writer_raw(out, "</p>\n");
}

static void write_lost(struct writer *out, size_t n_left, size_t n_all, const char *why)
{
    if (n_left < n_all)
        writer_format(out, " Of these, %s %s.", svg_numeral((double)(n_all - n_left)).text, why);
}

void page_features(struct writer *out, const struct run *run)
{
    struct inquiry inquiry = {run};
    size_t n_genes = why_list(&inquiry, "genes")->count;

    writer_raw(out, "<p id=\"features\"><b>Genes.</b> The RNA matrix has ");
    page_count(out, n_genes, "gene");
    writer_raw(out, ".");
    if (run_find(run, "annotated-genes", MAIN_FILE))
        write_lost(out, why_list(&inquiry, "annotated-genes")->count, n_genes,
                   "are not among the protein-coding genes of the annotation");
    if (run_find(run, "targets", MAIN_FILE))
        write_lost(out, why_list(&inquiry, "targets")->count, n_genes,
                   "cannot be targets, as they are too rarely expressed or have no promoter in the "
                   "motif database");
    if (run_find(run, "scored-regions", MAIN_FILE)) {
        size_t n_regions = why_list(&inquiry, "regions")->count;
        writer_raw(out, "\n<br/><b>Regions.</b> The ATAC matrix has ");
        page_count(out, n_regions, "region");
        writer_raw(out, ".");
        write_lost(out, why_count_scored(&inquiry), n_regions,
                   "were never scored for motifs, so they can be no TF's enhancers");
    }
    writer_raw(out, "</p>\n");
    inquiry_free(&inquiry);
}
