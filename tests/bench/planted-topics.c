/* planted-topics - a sparse matrix of open regions drawn from a topic model. */
#include "base/memory.h"
#include "cli/cli.h"
#include "matrix/write.h"
#include "stats/portable.h"
#include "stats/random.h"

/* Log-normal, with mean 1. */
static double draw_factor(struct random *random, double spread)
{
    return portable_exp(spread * random_normal(random) - spread * spread / 2);
}

/* [topic * n_cells + cell]: running sums of the cells' expected tokens of each topic. */
static double *draw_cells(struct random *random, size_t n_cells, uint32_t n_topics, double depth)
{
    double *sums = allocate(n_topics * n_cells, sizeof *sums);

    for (size_t cell = 0; cell < n_cells; cell++) {
        double tokens = depth * draw_factor(random, 0.5);
        for (int i = 0; i < 3; i++)
            sums[random_below(random, n_topics) * n_cells + cell] +=
                tokens * draw_factor(random, 0.7) / 3;
        for (size_t topic = 0; cell && topic < n_topics; topic++)
            sums[topic * n_cells + cell] += sums[topic * n_cells + cell - 1];
    }
    return sums;
}

/* A Poisson process along the running sums, which meets the cells in order. */
static void add_reads(struct random *random, const double *sums, size_t n_cells, double rate,
                      float *counts)
{
    size_t cell = 0;

    for (double at = 0;
         (at -= portable_log(1 - random_uniform(random)) / rate) < sums[n_cells - 1];) {
        while (sums[cell] <= at)
            cell++;
        counts[cell]++;
    }
}

int main(int argc, char **argv)
{
    int64_t cells = 1000, regions = 20000, topics = 20;
    double depth = 1000;
    const struct cli_option options[] = {
        {"cells", "N", "columns", .integer = &cells, .min = 1, .max = 1e7},
        {"regions", "N", "rows", .integer = &regions, .min = 1, .max = 1e7},
        {"topics", "K", "planted topics", .integer = &topics, .min = 1, .max = 1000},
        {"depth", "N", "mean reads of a cell", .real = &depth, .min = 1, .max = 1e6},
        {0},
    };
    const struct cli_program program = {"planted-topics",
                                        "draw a matrix from a topic model",
                                        "",
                                        "planted-topics > atac.tsv",
                                        options,
                                        CLI_NO_INPUT};
    struct cli cli = cli_parse(argc, argv, &program);
    size_t n_cells = (size_t)cells;
    uint32_t n_topics = (uint32_t)topics;
    struct random random = {random_key(cli.seed, 0)};
    double *sums = draw_cells(&random, n_cells, n_topics, depth);
    float *counts = allocate(n_cells, sizeof *counts), *values = allocate(n_cells, sizeof *values);
    uint32_t *columns = allocate(n_cells, sizeof *columns);
    struct writer *out = writer_open(cli.output);

    writer_raw(out, "##matrix=sparse\n#region");
    for (size_t cell = 0; cell < n_cells; cell++)
        writer_format(out, "\tcell%zu", cell + 1);
    writer_raw(out, "\n");
    for (long long region = 0; region < regions; region++) {
        /* Most regions belong to one or two topics; one in eight is open in many. */
        uint32_t n_homes = region % 8 ? 1 + random_below(&random, 2) : n_topics;
        double rate = draw_factor(&random, 0.8) * n_topics / n_homes / (double)regions;
        char *name = format_text("chr1:%lld-%lld", region * 1000, region * 1000 + 500);
        memset(counts, 0, n_cells * sizeof *counts);
        for (uint32_t i = 0; i < n_homes; i++)
            add_reads(&random, sums + random_below(&random, n_topics) * n_cells, n_cells, rate,
                      counts);
        matrix_write_sparse_row(out, name, sparse_row_compress(counts, n_cells, columns, values));
        free(name);
    }
    writer_close(out);
    free(sums);
    free(counts);
    free(values);
    free(columns);
    return cli_finish();
}
