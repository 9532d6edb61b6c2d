/* auc-input counts|logs|model|gene-sets|region-sets ROWS COLUMNS: input for timing aucell.
 * The columns are cells, or sets. */
#include <stdio.h>

#include "base/cstring.h"
#include "base/memory.h"
#include "matrix/write.h"
#include "stats/portable.h"
#include "stats/random.h"
#include "text/writer.h"

enum { N_TOPICS = 40, TOKENS_PER_CELL = 6000, TOPICS_PER_ITEM = 20 };

static void write_counts(struct writer *out, size_t n_rows, size_t n_cells, bool takes_logs,
                         struct random *random)
{
    uint32_t *columns = allocate(n_cells, sizeof *columns);
    float *values = allocate(n_cells, sizeof *values);

    writer_raw(out, "##matrix=sparse\n#gene");
    for (size_t cell = 0; cell < n_cells; cell++)
        writer_format(out, "\tc%zu", cell);
    writer_raw(out, "\n");
    for (size_t row = 0; row < n_rows; row++) {
        /* A tenth of the entries are not 0. */
        double mean = portable_exp(1.5 * random_normal(random) - 3), go_on = mean / (1 + mean);
        double cells_per_log = -1 / portable_log1p(-go_on);
        char *name = format_text("g%zu", row);
        size_t n_entries = 0;
        for (size_t cell = 0;; cell++) {
            cell += (size_t)(-portable_log(1 - random_uniform(random)) * cells_per_log);
            if (cell >= n_cells)
                break;
            double count = 1;
            while (random_uniform(random) < go_on)
                count++;
            columns[n_entries] = (uint32_t)cell;
            values[n_entries++] =
                (float)(takes_logs ? portable_log1p(count * 3000 / (double)(1000 + cell % 997))
                                   : count);
        }
        matrix_write_sparse_row(out, name, (struct sparse_row){n_entries, columns, values});
        free(name);
    }
    free(columns);
    free(values);
}

static void write_tokens(struct writer *out, double tokens, struct random *random)
{
    int64_t counts[N_TOPICS] = {0};
    double share = tokens * portable_exp(random_normal(random) - 0.5);

    for (size_t i = 0; i < TOPICS_PER_ITEM; i++)
        counts[random_below(random, N_TOPICS)] += 1 + (int64_t)(share /= 2);
    out->is_in_row = true;
    for (size_t topic = 0; topic < N_TOPICS; topic++)
        writer_integer(out, counts[topic]);
    writer_end_row(out);
}

static void write_model(struct writer *out, size_t n_rows, size_t n_cells, struct random *random)
{
    writer_raw(out, "##matrix=topics\talpha_sum=50\teta=0.1\n#kind\tname");
    for (size_t topic = 0; topic < N_TOPICS; topic++)
        writer_format(out, "\tTopic%zu", topic + 1);
    writer_raw(out, "\n");
    for (size_t cell = 0; cell < n_cells; cell++) {
        writer_format(out, "cell\tc%zu", cell);
        write_tokens(out, TOKENS_PER_CELL, random);
    }
    for (size_t row = 0; row < n_rows; row++) {
        writer_format(out, "region\tchr1:%zu-%zu", row * 1000, row * 1000 + 500);
        write_tokens(out, TOKENS_PER_CELL * (double)n_cells / (double)n_rows, random);
    }
}

static void write_sets(struct writer *out, size_t n_rows, size_t n_sets, bool of_regions,
                       struct random *random)
{
    writer_header(out, "set\tmember");
    for (size_t set = 0; set < n_sets; set++) {
        for (size_t left = 20 + random_below(random, of_regions ? 2000 : 400); left; left--) {
            size_t row = random_below(random, (uint32_t)n_rows);
            if (of_regions)
                writer_format(out, "s%zu\tchr1:%zu-%zu\n", set, row * 1000, row * 1000 + 500);
            else
                writer_format(out, "s%zu\tg%zu\n", set, row);
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 4)
        fail("usage: auc-input counts|logs|model|gene-sets|region-sets ROWS COLUMNS");
    size_t n_rows = strtoul(argv[2], NULL, 10), n_columns = strtoul(argv[3], NULL, 10);
    struct writer *out = writer_open("-");
    struct random random = {1};

    if (ends_with(argv[1], "sets"))
        write_sets(out, n_rows, n_columns, same_text(argv[1], "region-sets"), &random);
    else if (same_text(argv[1], "model"))
        write_model(out, n_rows, n_columns, &random);
    else
        write_counts(out, n_rows, n_columns, same_text(argv[1], "logs"), &random);
    writer_close(out);
    return 0;
}
