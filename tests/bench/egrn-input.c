/* egrn-input - write the inputs of the network tools, at the sizes of the standard run, into the
 * current folder: rna.tsv, topics.tsv, tf2g.tsv, r2g.tsv and cistromes.tsv. Values are random, with
 * the skew of real ones. */
#include <math.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "matrix/topic_model.h"
#include "matrix/write.h"
#include "stats/portable.h"
#include "stats/random.h"

enum { N_CELLS = 10000, N_GENES = 15000, N_REGIONS = 300000, N_TFS = 500, N_TOPICS = 40 };

static struct random draws = {1};

static double skewed(double median, double spread)
{
    return median * portable_exp(spread * random_normal(&draws));
}

static struct names *numbered(const char *prefix, size_t count)
{
    struct names *names = names_new("");

    for (size_t i = 0; i < count; i++) {
        size_t start = 1000000 + i % 15000 * 9000;
        char *name = *prefix ? format_text("%s%zu", prefix, i)
                             : format_text("chr%zu:%zu-%zu", i / 15000 + 1, start, start + 500);
        names_add(names, name);
        free(name);
    }
    return names;
}

static void write_expression(const struct names *genes, const struct names *cells)
{
    struct writer *out = writer_open("rna.tsv");
    static uint32_t columns[N_CELLS];
    static float values[N_CELLS];

    matrix_write_header(out, "sparse", "gene", cells);
    for (size_t gene = 0; gene < N_GENES; gene++) {
        double share = skewed(0.05, 1);
        size_t count = 0;
        for (uint32_t cell = 0; cell < N_CELLS; cell++) {
            double lot = random_uniform(&draws);
            columns[count] = cell;
            values[count] = (float)(1 + (lot < share / 4) + (lot < share / 16));
            count += lot < share;
        }
        matrix_write_sparse_row(out, genes->text[gene],
                                (struct sparse_row){count, columns, values});
    }
    writer_close(out);
}

static void write_topics(const struct names *regions, const struct names *cells)
{
    struct topic_model *model = topic_model_new(N_TOPICS, 50, 0.1, cells, regions);
    struct writer *out = writer_open("topics.tsv");

    for (size_t i = 0; i < (size_t)N_CELLS * N_TOPICS; i++)
        model->cell_counts[i] = (float)floor(skewed(60, 1.5));
    for (size_t i = 0; i < (size_t)N_REGIONS * N_TOPICS; i++) {
        model->region_counts[i] = random_below(&draws, 4) ? 0 : (float)ceil(skewed(10, 1.2));
        model->totals[i % N_TOPICS] += model->region_counts[i];
    }
    topic_model_write(model, out);
    writer_close(out);
    topic_model_free(model);
}

static void write_link(struct writer *out, const char *source, const char *target, double median)
{
    writer_text(out, source);
    writer_text(out, target);
    writer_number(out, skewed(median, 1.3));
    writer_number(out, 0.03 + 0.1 * random_normal(&draws));
    writer_end_row(out);
}

/* Each gene has links from a third of the TFs, and from about 33 regions near it. */
static void write_links(const struct names *genes, const struct names *regions)
{
    struct writer *tf2g = writer_open("tf2g.tsv"), *r2g = writer_open("r2g.tsv");

    writer_header(tf2g, "source\ttarget\timportance\trho");
    writer_header(r2g, "source\ttarget\timportance\trho");
    for (size_t gene = 0; gene < N_GENES; gene++) {
        for (size_t tf = 0; tf < N_TFS; tf++)
            if (tf != gene && !random_below(&draws, 3))
                write_link(tf2g, genes->text[tf], genes->text[gene], 0.3);
        size_t first = gene * (N_REGIONS / N_GENES), count = (size_t)ceil(skewed(26, 0.7));
        for (size_t i = 0; i < count; i++)
            write_link(r2g, regions->text[(first + i) % N_REGIONS], genes->text[gene], 0.015);
    }
    writer_close(tf2g);
    writer_close(r2g);
}

/* About 5,000 regions for each TF. */
static void write_cistromes(const struct names *genes, const struct names *regions)
{
    struct writer *out = writer_open("cistromes.tsv");

    writer_header(out, "set\tmember");
    for (size_t tf = 0; tf < N_TFS; tf++) {
        double share = skewed(0.01, 1);
        for (size_t region = 0; region < N_REGIONS; region++) {
            if (random_uniform(&draws) < share) {
                writer_text(out, genes->text[tf]);
                writer_text(out, regions->text[region]);
                writer_end_row(out);
            }
        }
    }
    writer_close(out);
}

int main(void)
{
    struct names *cells = numbered("cell", N_CELLS), *genes = numbered("GENE", N_GENES);
    struct names *regions = numbered("", N_REGIONS);

    write_expression(genes, cells);
    write_topics(regions, cells);
    write_links(genes, regions);
    write_cistromes(genes, regions);
    names_free(cells);
    names_free(genes);
    names_free(regions);
    return cli_finish();
}
