/* grn-fdr - give each eRegulon or regulon a false discovery rate. */
#include <math.h>

#include "base/memory.h"
#include "candidates.h"
#include "cli/cli.h"
#include "covariation.h"
#include "link_table.h"
#include "matrix/store.h"
#include "names/list.h"
#include "stats/fdr.h"
#include "stats/portable.h"
#include "text/kinds.h"
#include "threads/parallel.h"

/* A set of candidates is tested in both directions: test (set * N_SIGNS + sign). */
struct tests {
    struct candidates candidates;
    bool are_eregulons;
    const struct names *genes;
    const struct covariation *covariation;
    double *z, *p, *fdr;
};

/* The row of an owner's TF. A regulon is named TF(+), TF(-) or TF_extended(+). */
static uint32_t find_tf(const struct tests *tests, const char *owner)
{
    char *name = copy_text(owner);

    if (!tests->are_eregulons)
        name[strlen(name) - MIN(strlen(name), strlen("(+)"))] = '\0';
    if (names_find(tests->genes, name) == NO_NAME && ends_with(name, "_extended"))
        name[strlen(name) - strlen("_extended")] = '\0';
    uint32_t row = names_find(tests->genes, name);
    free(name);
    return row;
}

static void test_owner(void *context, size_t owner, size_t thread)
{
    const struct tests *tests = context;
    size_t n_sets = tests->candidates.n_sets;
    uint32_t tf = find_tf(tests, tests->candidates.owners->text[owner]);
    struct sparse_row sets[N_SIGNS];

    (void)thread;
    for (size_t i = 0; i < n_sets; i++) {
        sets[i] = sparse_get_row(&tests->candidates.sets, owner * n_sets + i);
        tests->z[owner * n_sets + i] = NAN;
    }
    if (tf != NO_NAME)
        covariation_test(tests->covariation, tf, sets, n_sets, tests->z + owner * n_sets);
}

/* Every test that could have been reported counts, not just those that were: choosing by the data
 * and then adjusting among the chosen would flatter them. */
static void adjust(struct tests *tests, size_t n_tfs_tried)
{
    const struct names *owners = tests->candidates.owners;
    size_t n_own = tests->candidates.sets.n_rows * N_SIGNS, n_made = 0, n_signs = 1;

    tests->p = allocate(n_own + n_tfs_tried * N_SIGNS, sizeof *tests->p);
    for (size_t test = 0; test < n_own; test++) {
        bool is_negative = test % N_SIGNS == NEGATIVE;
        double z = is_negative ? -tests->z[test / N_SIGNS] : tests->z[test / N_SIGNS];
        /* A regulon has its sign already. */
        if (!tests->are_eregulons && ends_with(owners->text[test / N_SIGNS], "(-)") != is_negative)
            z = NAN;
        tests->p[test] = z == 0 ? 1 : portable_erfc(z / sqrt(2)) / 2;
        n_made += isnan(z) ? 0 : 1;
        n_signs = is_negative && !isnan(z) ? N_SIGNS : n_signs;
    }
    size_t n_tests = n_own;
    for (; n_made < n_tfs_tried * n_signs; n_made++)
        tests->p[n_tests++] = 1;
    tests->fdr = allocate(n_tests, sizeof *tests->fdr);
    fdr_adjust(tests->p, n_tests, tests->fdr);
}

static size_t sign_at(const struct table *table, const char *name, size_t from_end)
{
    size_t length = strlen(name);

    if (length <= from_end || !strchr("+-", name[length - from_end]))
        fail_at(table_place(table), "'%s' does not end in signs, as TF(+) and TF_direct_+/+ do",
                name);
    return name[length - from_end] == '+' ? POSITIVE : NEGATIVE;
}

static size_t find_test(const struct tests *tests, const struct table *table)
{
    const char *name = table_text(table, 0),
               *owner_name = table_text(table, tests->are_eregulons ? EREGULON_TF : 0);
    uint32_t owner = names_find(tests->candidates.owners, owner_name);
    size_t tf_sign = sign_at(table, name, tests->are_eregulons ? 3 : 2);

    if (owner == NO_NAME)
        fail_at(table_place(table), "'%s' is not in %s; give the file that the network came from",
                owner_name, tests->candidates.owners->source);
    size_t set = tests->are_eregulons ? owner * N_SIGNS + sign_at(table, name, 1) : owner;
    if (isnan(tests->z[set]))
        fail_at(table_place(table), "the TF of '%s' is not in %s", name, tests->genes->source);
    return set * N_SIGNS + tf_sign;
}

static void write_summary(const struct tests *tests, const char *name, size_t test,
                          struct writer *out)
{
    writer_text(out, name);
    writer_integer(out, (int64_t)sparse_get_row(&tests->candidates.sets, test / N_SIGNS).count);
    writer_number(out, tests->z[test / N_SIGNS]);
    writer_number(out, tests->p[test]);
    writer_number(out, tests->fdr[test]);
    writer_end_row(out);
}

static void annotate(const struct tests *tests, struct table *table, const char *path,
                     const char *summary_path)
{
    struct writer *out = writer_open(path),
                  *summary = summary_path ? writer_open(summary_path) : NULL;
    struct names *seen = names_new("");
    size_t old = table_find(table, "fdr"), n_significant = 0;

    table_copy_header(table, old, out);
    writer_text(out, "fdr");
    writer_end_row(out);
    if (summary)
        writer_header(summary, "regulon\tcandidates\tz\tp\tfdr");
    while (table_next(table)) {
        size_t test = find_test(tests, table);
        table_copy_row(table, old, out);
        writer_number(out, tests->fdr[test]);
        writer_end_row(out);
        if (!names_add_new(seen, table_text(table, 0)))
            continue;
        n_significant += tests->fdr[test] <= 0.05;
        if (summary)
            write_summary(tests, table_text(table, 0), test, summary);
    }
    note("%zu of %zu have a false discovery rate of at most 0.05", n_significant, seen->count);
    writer_close(out);
    if (summary)
        writer_close(summary);
    names_free(seen);
}

int main(int argc, char **argv)
{
    const char *matrix = NULL, *label_path = NULL, *column = NULL, *summary = NULL;
    const char *cistromes = NULL, *links = NULL, *motifs = NULL, *tried_path = NULL;
    struct strings rankings = {0};
    const struct cli_option options[] = {
        {"matrix", "MATRIX", "expression of single cells", .text = &matrix, .required = true},
        LABELS_OPTION(&label_path, true),
        LABEL_COLUMN_OPTION(&column),
        {"cistromes", "SETS", "for eRegulons: the regions of each TF", .text = &cistromes},
        {"links", "LINKS", "for eRegulons: the selected region-to-gene links", .text = &links},
        {"tf-motifs", "SETS", "for regulons: the motifs of each, from cistrome", .text = &motifs},
        {"ranking", "FILE", "for regulons: a database that they came from; repeatable",
         .texts = &rankings},
        {"tried", "LIST", "for regulons: all TFs that could have got one", .text = &tried_path},
        {"summary", "FILE", "also write each one's candidates, z, p and fdr", .text = &summary},
        {0},
    };
    const struct cli_program program = {"grn-fdr",
                                        "give each eRegulon or regulon a false discovery rate",
                                        "[NETWORK...]",
                                        "grn-fdr --matrix rna.tsv --labels types.tsv --cistromes "
                                        "cistromes.tsv --links r2g-selected.tsv \\\n"
                                        "    eregulons.tsv > tested.tsv",
                                        options,
                                        CLI_JOINS_CELLS | CLI_JOINS_GENES};
    struct cli cli = cli_parse(argc, argv, &program);

    if (cistromes ? !links || motifs || rankings.count || tried_path
                  : links || !motifs || !rankings.count || !tried_path)
        fail_usage("give --cistromes and --links, or else --tf-motifs, --ranking and --tried");
    struct matrix_store *store = matrix_store_load(matrix_open(ONE_STRING(matrix), GENE_ROWS));
    if (store->model)
        fail("%s: this is a topic model, where expression is needed", store->rows->source);
    struct labels *labels = labels_read(label_path, column, store->columns);
    struct names *tried = tried_path ? list_read(tried_path) : NULL;
    struct covariation *covariation = covariation_new(&store->entries, labels);
    struct tests tests = {cistromes ? candidates_by_region(cistromes, links, store->rows)
                                    : candidates_by_motif(motifs, rankings, store->rows),
                          cistromes != NULL, store->rows, covariation};

    tests.z = allocate(tests.candidates.sets.n_rows, sizeof *tests.z);
    parallel_for(tests.candidates.owners->count, test_owner, &tests);
    adjust(&tests, tried ? tried->count : 0);
    struct table *table = table_open(cli.inputs, cistromes ? &eregulons_kind : &sets_kind);
    annotate(&tests, table, cli.output, summary);

    table_close(table);
    free(tests.z);
    free(tests.p);
    free(tests.fdr);
    candidates_free(&tests.candidates);
    covariation_free(covariation);
    names_free(tried);
    labels_free(labels);
    matrix_store_free(store);
    return cli_finish();
}
