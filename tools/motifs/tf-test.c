/* tf-test - test whether the regions or genes with a TF's motif follow the TF's expression. */
#include <math.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "intervals/region_map.h"
#include "names/join.h"
#include "region_gc.h"
#include "stats/fdr.h"
#include "stats/portable.h"
#include "text/kinds.h"
#include "tf_rivals.h"

/* Each array has an entry at [kind * n_tfs + tf]. */
struct results {
    const struct tf_study *study;
    struct tf_evidence *evidence;
    struct tf_standing *standings;
    double *z_links, *motif_fdr, *tf_fdr, *inverse_fdr;
};

/* The mean correlation of each feature with the genes that it is linked to; the caller frees. */
static double *read_link_signs(const char *path, const struct tf_study *study)
{
    struct table *table = table_open(ONE_STRING(path), &links_kind);
    size_t rho = table_require(table, "rho", "add it with link-cor");
    struct name_finder finder = name_finder_new(study->design->features->store->rows);
    struct names *sources = names_new(table_place(table).path);
    size_t n_features = study->strata.n_features;
    double *means = allocate(2 * n_features, sizeof *means), *counts = means + n_features;

    while (table_next(table)) {
        uint32_t row = name_finder_find(&finder, table_text(table, 0));
        uint32_t feature = row == NO_NAME ? NO_NAME : study->feature_of_row[row];
        double value = table_number(table, rho);
        names_add(sources, table_text(table, 0));
        if (feature != NO_NAME && isfinite(value))
            means[feature] += (value - means[feature]) / ++counts[feature];
    }
    free(join_features(sources, finder.names, "regions"));
    names_free(sources);
    name_finder_free(&finder);
    table_close(table);
    return means;
}

/* Benjamini and Hochberg's method with weights, in place, for each kind apart. Half of the error
 * rate is shared evenly, and half goes to the TFs whose expression is more than noise. No weight
 * brings a rate below its p-value. */
static void adjust(const struct results *results, double *p)
{
    size_t n_tfs = results->study->n_tfs;
    double *rates = allocate(n_tfs, sizeof *rates);

    for (size_t first = 0; first < N_MOTIF_KINDS * n_tfs; first += n_tfs) {
        double total = 0, count = 0;
        for (size_t i = first; i < first + n_tfs; i++) {
            total += isnan(p[i]) ? 0 : results->evidence[i].structure;
            count += !isnan(p[i]);
        }
        for (size_t tf = 0; tf < n_tfs; tf++) {
            double share = total > 0 ? results->evidence[first + tf].structure * count / total : 1;
            rates[tf] = p[first + tf] / ((1 + share) / 2);
        }
        fdr_adjust(rates, n_tfs, rates);
        for (size_t tf = 0; tf < n_tfs; tf++)
            p[first + tf] = MAX(rates[tf], p[first + tf]);
    }
    free(rates);
}

static void find_rates(struct results *results)
{
    size_t count = N_MOTIF_KINDS * results->study->n_tfs;

    results->motif_fdr = allocate(count, sizeof(double));
    results->tf_fdr = allocate(count, sizeof(double));
    results->inverse_fdr = allocate(count, sizeof(double));
    for (size_t i = 0; i < count; i++) {
        double p_tf = results->standings[i].p;
        double p_links = results->z_links ? portable_erfc(-results->z_links[i] / sqrt(2)) / 2 : NAN;
        results->motif_fdr[i] = results->evidence[i].p;
        results->tf_fdr[i] = p_tf;
        results->inverse_fdr[i] = isnan(p_tf) ? NAN : MAX(p_tf, p_links);
    }
    adjust(results, results->motif_fdr);
    adjust(results, results->tf_fdr);
    adjust(results, results->inverse_fdr);
}

static void write_rivals(const struct tf_study *study, const struct tf_standing *standing,
                         struct writer *out)
{
    struct writer list = {0};

    for (size_t i = 0; i < standing->n_rivals; i++)
        writer_format(&list, "%s%s", i ? "," : "", tf_study_name(study, standing->rivals[i]));
    writer_bytes(&list, "", 1);
    writer_text(out, standing->n_rivals ? list.bytes : "-");
    free(list.bytes);
}

/* The caller frees. */
static char *reason_for(const struct results *results, size_t kind, size_t tf)
{
    const struct tf_study *study = results->study;
    size_t at = kind * study->n_tfs + tf;

    if (study->obstacle)
        return copy_text(study->obstacle);
    if (!(study->sets[kind][tf].length > 0))
        return copy_text("its motifs rank none of the regions or genes that have counts");
    if (isnan(results->evidence[at].z))
        return copy_text("its expression does not vary, once depth and samples are taken out");
    if (results->evidence[at].p > MOST_P_OF_NOTE)
        return copy_text("the activity of its motif follows it no more than chance allows");
    if (results->standings[at].p == results->evidence[at].p)
        return copy_text("-");
    if (!results->standings[at].n_ahead)
        return copy_text("many other TFs follow the activity of its motif far more closely");
    return format_text("%s accounts better for the activity of its motif",
                       tf_study_name(study, results->standings[at].rivals[0]));
}

static void write_tf(const struct results *results, size_t kind, size_t tf, struct writer *out)
{
    size_t at = kind * results->study->n_tfs + tf;
    const struct tf_evidence *evidence = &results->evidence[at];
    char *reason = reason_for(results, kind, tf);

    writer_text(out, tf_study_name(results->study, tf));
    writer_text(out, kind == DIRECT_MOTIFS ? "direct" : "extended");
    writer_number(out, evidence->z);
    writer_number(out, evidence->p);
    writer_number(out, results->motif_fdr[at]);
    writer_number(out, results->standings[at].credit);
    write_rivals(results->study, &results->standings[at], out);
    writer_number(out, results->tf_fdr[at]);
    writer_number(out, results->inverse_fdr[at]);
    writer_number(out, evidence->r);
    writer_number(out, evidence->z_sequence);
    writer_number(out, evidence->z_units);
    writer_text(out, evidence->comparison == AMONG_SAMPLES ? "samples" : "cells");
    writer_text(out, reason);
    writer_end_row(out);
    free(reason);
}

static void write_results(const struct results *results, struct writer *out)
{
    const struct tf_study *study = results->study;

    writer_header(out, "tf\tkind\tz\tp\tmotif_fdr\tcredit\trivals\ttf_fdr\tinverse_fdr\tr\t"
                       "z_sequence\tz_units\tunits\treason");
    for (size_t kind = 0; kind < N_MOTIF_KINDS; kind++)
        for (size_t tf = 0; tf < study->n_tfs; tf++)
            if (study->sets[kind][tf].sums)
                write_tf(results, kind, tf, out);
    writer_close(out);
    if (study->obstacle)
        warning("no TF can be tested: %s", study->obstacle);
    else if (!study->n_tfs)
        warning("no gene of the matrix is a TF with a motif in the database");
}

static void run(const struct design_request *cells, const struct study_request *motifs,
                const char *links, const char *output)
{
    struct design design = design_read(cells);
    struct tf_study study = tf_study_new(&design, motifs);
    double *link_signs = links ? read_link_signs(links, &study) : NULL;
    struct writer *out = writer_open(output);
    struct results results = {&study, tf_evidence_test(&study)};

    results.standings = tf_rivals_weigh(&study, results.evidence);
    if (link_signs && !study.obstacle)
        results.z_links = tf_evidence_of_values(&study, link_signs);
    find_rates(&results);
    write_results(&results, out);

    free(results.evidence);
    free(results.standings);
    free(results.z_links);
    free(results.motif_fdr);
    free(results.tf_fdr);
    free(results.inverse_fdr);
    free(link_signs);
    tf_study_free(&study);
    design_free(&design);
}

int main(int argc, char **argv)
{
    struct design_request cells = {.most_cells = 50000};
    struct study_request motifs = {.limits = DEFAULT_ANNOTATION_LIMITS,
                                   .overlap = REGION_MAP_OVERLAP};
    const char *links = NULL, *classes = "direct", *extended_classes = NULL;
    const struct cli_option options[] = {
        {"ranking", "FILE", "a database from ctx-rank, of the regions or else of genes; repeatable",
         .texts = &motifs.rankings, .required = true},
        {"annotation", "TABLE", "the motif-to-TF table", .text = &motifs.annotation,
         .required = true},
        {"accessibility", "MATRIX", "counts of regions: test on these, not on genes",
         .text = &cells.accessibility},
        LABELS_OPTION(&cells.labels, false),
        LABEL_COLUMN_OPTION(&cells.label_column),
        {"samples", "FILE", "table of cell and sample", .text = &cells.samples},
        {"sample-column", "NAME", "the column of samples, in a table with several",
         .text = &cells.sample_column},
        {"atac-labels", "FILE", "labels of the ATAC cells, if these are other cells",
         .text = &cells.atac_labels},
        {"sample-cells", "N", "test on at most this many cells; 0 for all",
         .integer = &cells.most_cells, .min = 0, .max = 1e9},
        GC_GENOME_OPTION(&motifs.genome),
        {"links", "LINKS", "region-to-gene links with rho, for inverse_fdr", .text = &links},
        {"tfs", "LIST", "test only these TFs", .text = &motifs.tfs},
        {"decoys", "SETS", "draw the decoys only from the motifs in these sets",
         .text = &motifs.decoys},
        {"classes", "LIST", "the lines of the table that count, as in cistrome", .text = &classes},
        {"extended-classes", "LIST", "test again with these, as the kind 'extended'",
         .text = &extended_classes},
        ANNOTATION_LIMIT_OPTIONS(&motifs.limits),
        REGION_OVERLAP_OPTION(&motifs.overlap),
        {0},
    };
    const struct cli_program program = {
        "tf-test",
        "test whether the regions or genes with a TF's motif follow the TF's expression",
        "[EXPRESSION]",
        "tf-test --accessibility atac.tsv --ranking ranking.tsv --annotation motif2tf.tbl \\\n"
        "    --labels types.tsv rna.tsv > tf-tests.tsv",
        options,
        CLI_ONE_INPUT | CLI_JOINS_CELLS | CLI_JOINS_GENES | CLI_JOINS_CHROMOSOMES};
    struct cli cli = cli_parse(argc, argv, &program);

    if ((cells.atac_labels || links || motifs.genome) && !cells.accessibility)
        fail_usage("--atac-labels, --links and --genome need --accessibility");
    if (cells.atac_labels && !cells.labels)
        fail_usage("--atac-labels needs --labels, those of the RNA cells");
    cells.expression = cli.inputs.items[0];
    motifs.classes[DIRECT_MOTIFS] = annotation_classes_named(classes);
    motifs.classes[EXTENDED_MOTIFS] =
        extended_classes ? annotation_classes_named(extended_classes) : 0;
    run(&cells, &motifs, links, cli.output);
    return cli_finish();
}
