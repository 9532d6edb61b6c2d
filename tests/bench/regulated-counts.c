/* regulated-counts CELLS GENES sparse|topics - input for the benchmark of gbm-imp.
 * Cells mix a few of 20 programmes. `sparse` writes counts of the genes g0 ..., about a tenth of
 * them above 0; `topics` writes a topic model of that many regions over the same cells. */
#include "base/cstring.h"
#include "base/memory.h"
#include "matrix/topic_model.h"
#include "stats/portable.h"
#include "stats/random.h"

enum { N_PROGRAMMES = 20, TOKENS_PER_CELL = 5000 };

static struct names *numbered(const char *prefix, size_t count)
{
    struct names *names = names_new(prefix);

    for (size_t i = 0; i < count; i++) {
        char *name = format_text("%s%zu", prefix, i);
        names_add(names, name);
        free(name);
    }
    return names;
}

/* Log-normal shares of the programmes, summing to `total`. */
static void draw_shares(struct random *random, double spread, double total, float *shares)
{
    double weights[N_PROGRAMMES], sum = 0;

    for (size_t i = 0; i < N_PROGRAMMES; i++)
        sum += weights[i] = portable_exp(spread * random_normal(random));
    for (size_t i = 0; i < N_PROGRAMMES; i++)
        shares[i] = (float)(weights[i] / sum * total);
}

static unsigned draw_poisson(struct random *random, double mean)
{
    double limit = portable_exp(-mean), product = random_uniform(random);
    unsigned count = 0;

    for (; product > limit; count++)
        product *= random_uniform(random);
    return count;
}

static void write_counts(const struct topic_model *model, struct random *random, struct writer *out)
{
    writer_raw(out, "##matrix=sparse\n");
    writer_begin_header(out, "gene");
    for (size_t cell = 0; cell < model->cells->count; cell++)
        writer_text(out, model->cells->text[cell]);
    writer_end_row(out);
    for (size_t gene = 0; gene < model->regions->count; gene++) {
        float loadings[N_PROGRAMMES];
        draw_shares(random, 1.5, N_PROGRAMMES * 0.07 * portable_exp(1.2 * random_normal(random)),
                    loadings);
        writer_format(out, "g%zu", gene);
        for (size_t cell = 0; cell < model->cells->count; cell++) {
            double mean = 0;
            for (size_t i = 0; i < N_PROGRAMMES; i++)
                mean += loadings[i] * model->cell_counts[cell * N_PROGRAMMES + i];
            unsigned count = draw_poisson(random, mean / TOKENS_PER_CELL);
            if (count)
                writer_format(out, "\t%zu:%u", cell + 1, count);
        }
        writer_raw(out, "\n");
    }
}

int main(int argc, char **argv)
{
    if (argc != 4)
        fail("usage: regulated-counts CELLS GENES sparse|topics");
    struct names *cells = numbered("c", strtoul(argv[1], NULL, 10));
    struct names *rows = numbered("r", strtoul(argv[2], NULL, 10));
    struct topic_model *model = topic_model_new(N_PROGRAMMES, 50, 0.1, cells, rows);
    struct writer *out = writer_open("-");
    struct random random = {1};

    for (size_t cell = 0; cell < cells->count; cell++)
        draw_shares(&random, 2, TOKENS_PER_CELL * portable_exp(0.4 * random_normal(&random)),
                    model->cell_counts + cell * N_PROGRAMMES);
    if (same_text(argv[3], "topics")) {
        for (size_t region = 0; region < rows->count; region++)
            draw_shares(&random, 1.5, 10000, model->region_counts + region * N_PROGRAMMES);
        for (size_t i = 0; i < rows->count * N_PROGRAMMES; i++)
            model->totals[i % N_PROGRAMMES] += model->region_counts[i];
        topic_model_write(model, out);
    } else {
        write_counts(model, &random, out);
    }
    writer_close(out);
    topic_model_free(model);
    names_free(cells);
    names_free(rows);
    return 0;
}
