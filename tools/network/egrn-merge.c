/* egrn-merge - unite each TF's trimmed modules into eRegulons. */
#include <inttypes.h>
#include <math.h>

#include "base/groups.h"
#include "base/memory.h"
#include "base/progress.h"
#include "cli/cli.h"
#include "names/names.h"
#include "text/kinds.h"

enum { EREGULON, GENE, REGION, N_SORT_KEYS, TF = N_SORT_KEYS, MODULE, N_NAMES };
enum { N_SCORES = 4 };

static const char *const score_names[N_SCORES] = {"importance_r2g", "rho_r2g", "importance_tf2g",
                                                  "rho_tf2g"};

struct settings {
    int64_t min_genes;
    double p_limit;
};

/* The lines of the modules that are enriched, column by column. */
struct lines_held {
    struct names *names[N_NAMES];
    uint32_t *numbers[N_NAMES];
    double (*scores)[N_SCORES];
    size_t count, capacity, n_read;
};

static void make_room(struct lines_held *lines, struct place place)
{
    if (lines->count < lines->capacity)
        return;
    if (lines->count >= INT32_MAX)
        fail_at(place, "more than 2^31 lines; merge the TFs in parts");
    lines->capacity = MAX(2 * lines->capacity, 1024);
    for (size_t i = 0; i < N_NAMES; i++)
        lines->numbers[i] = reallocate(lines->numbers[i], lines->capacity, sizeof(uint32_t));
    lines->scores = reallocate(lines->scores, lines->capacity, sizeof *lines->scores);
}

static struct lines_held read_enriched(struct strings paths, double p_limit)
{
    struct table *table = table_open(paths, &modules_kind);
    const char *advice = "modules come from egrn-modules";
    size_t es = table_require(table, "es", "trim the modules with gsea-le first");
    size_t p = isnan(p_limit)
                   ? TABLE_ABSENT
                   : table_require(table, "p_adj", "--padj needs gsea-le --permutations");
    size_t name_columns[N_NAMES] = {[EREGULON] = table_require(table, "eregulon", advice),
                                    [GENE] = MODULE_GENE,
                                    [REGION] = MODULE_REGION,
                                    [TF] = MODULE_TF,
                                    [MODULE] = MODULE_NAME};
    size_t score_columns[N_SCORES];
    struct lines_held lines = {0};

    for (size_t i = 0; i < N_SCORES; i++)
        score_columns[i] = table_require(table, score_names[i], advice);
    for (size_t i = 0; i < N_NAMES; i++)
        lines.names[i] = names_new(table_place(table).path);
    progress_start("lines read", 0);
    for (; table_next(table); lines.n_read++) {
        progress_step(lines.n_read);
        if (!(table_number(table, es) > 0) ||
            (p != TABLE_ABSENT && !(table_number(table, p) < p_limit)))
            continue;
        make_room(&lines, table_place(table));
        for (size_t i = 0; i < N_NAMES; i++)
            lines.numbers[i][lines.count] =
                names_add_again(lines.names[i], table_text(table, name_columns[i]),
                                lines.count ? lines.numbers[i][lines.count - 1] : NO_NAME);
        for (size_t i = 0; i < N_SCORES; i++)
            lines.scores[lines.count][i] = table_finite(table, score_columns[i]);
        lines.count++;
    }
    progress_end();
    table_close(table);
    return lines;
}

/* The lines by the names of eRegulon, gene and region; the caller frees. */
static uint32_t *sort_lines(struct lines_held *lines)
{
    uint32_t *order = NULL;

    for (size_t key = N_SORT_KEYS; key--;) {
        names_sort_numbered(lines->names[key], lines->numbers[key], lines->count);
        struct groups groups =
            groups_by(lines->numbers[key], lines->names[key]->count, order, lines->count);
        free(order);
        free(groups.first);
        order = groups.items;
    }
    return order;
}

/* In sorted order, the lines that a module has for a gene follow each other among its own. */
static int64_t *count_genes(const struct lines_held *lines, const uint32_t *order)
{
    int64_t *n_genes = allocate(lines->names[MODULE]->count, sizeof *n_genes);
    uint32_t *latest = allocate(lines->names[MODULE]->count, sizeof *latest); /* line */

    for (size_t i = 0; i < lines->count; i++) {
        uint32_t line = order[i], module = lines->numbers[MODULE][line], before = latest[module];
        if (n_genes[module] && lines->numbers[EREGULON][before] != lines->numbers[EREGULON][line])
            fail("%s: the module '%s' is in two eRegulons; give each its own name",
                 lines->names[MODULE]->source, lines->names[MODULE]->text[module]);
        n_genes[module] +=
            !n_genes[module] || lines->numbers[GENE][before] != lines->numbers[GENE][line];
        latest[module] = line;
    }
    free(latest);
    return n_genes;
}

static bool is_same_triplet(const struct lines_held *lines, size_t a, size_t b)
{
    for (size_t key = 0; key < N_SORT_KEYS; key++)
        if (lines->numbers[key][a] != lines->numbers[key][b])
            return false;
    return true;
}

static void write_triplet(const struct lines_held *lines, size_t line, struct writer *out)
{
    static const size_t columns[] = {EREGULON, TF, REGION, GENE};

    for (size_t i = 0; i < COUNT_OF(columns); i++)
        writer_text(out, lines->names[columns[i]]->text[lines->numbers[columns[i]][line]]);
    for (size_t i = 0; i < N_SCORES; i++)
        writer_number(out, lines->scores[line][i]);
    writer_end_row(out);
}

static void merge(const struct settings *settings, const struct cli *cli)
{
    struct writer *out = writer_open(cli->output);
    struct lines_held lines = read_enriched(cli->inputs, settings->p_limit);
    uint32_t *order = sort_lines(&lines), written = NO_NAME;
    int64_t *n_genes = count_genes(&lines, order), most_genes = 0;

    writer_begin_header(out, "eregulon\ttf\tregion\tgene");
    for (size_t i = 0; i < N_SCORES; i++)
        writer_text(out, score_names[i]);
    writer_end_row(out);
    for (size_t i = 0; i < lines.count; i++) {
        int64_t size = n_genes[lines.numbers[MODULE][order[i]]];
        most_genes = MAX(most_genes, size);
        if (size >= settings->min_genes &&
            (written == NO_NAME || !is_same_triplet(&lines, written, order[i])))
            write_triplet(&lines, written = order[i], out);
    }
    writer_close(out);
    if (lines.n_read && written == NO_NAME)
        warning("no eRegulon: of %zu lines, %zu are of modules with es > 0%s; the largest of these "
                "%zu modules has %" PRId64 " genes, and --min-genes is %" PRId64,
                lines.n_read, lines.count, isnan(settings->p_limit) ? "" : " that pass --padj",
                lines.names[MODULE]->count, most_genes, settings->min_genes);

    for (size_t i = 0; i < N_NAMES; i++) {
        names_free(lines.names[i]);
        free(lines.numbers[i]);
    }
    free(lines.scores);
    free(n_genes);
    free(order);
}

int main(int argc, char **argv)
{
    struct settings settings = {10, NAN};
    const struct cli_option options[] = {
        {"min-genes", "N", "drop a module whose leading edge has fewer genes",
         .integer = &settings.min_genes, .min = 1, .max = 1e9},
        {"padj", "P", "keep only modules whose p_adj is below P", .real = &settings.p_limit,
         .max = 1},
        {0},
    };
    const struct cli_program program = {
        "egrn-merge", "unite trimmed modules into eRegulons", "[MODULES...]",
        "gsea-le --ranking tf2g.tsv --key key candidates.tsv | egrn-merge > merged.tsv", options};
    struct cli cli = cli_parse(argc, argv, &program);

    merge(&settings, &cli);
    return cli_finish();
}
