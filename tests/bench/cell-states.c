/* cell-states - cells of 20 types, each varying along 10 programmes, for the cell benchmarks.
 *
 *     cell-states auc|counts CELLS FEATURES LABELS > matrix */
#include <math.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "matrix/write.h"
#include "stats/portable.h"
#include "stats/random.h"

enum { N_TYPES = 20, N_PROGRAMMES = 10 };

struct cell {
    uint32_t type;
    float programmes[N_PROGRAMMES];
};

/* Nearly normal, and much cheaper. */
static double noise(struct random *random)
{
    uint64_t bits = random_bits(random);

    return (double)((bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) +
                    (bits >> 48)) /
               37837 -
           3.4641;
}

static void fill_row(const struct cell *cells, size_t n_cells, bool are_counts,
                     struct random random, float *values)
{
    double of_type[N_TYPES], of_programme[N_PROGRAMMES], level = noise(&random) - 3.5;

    for (size_t type = 0; type < N_TYPES; type++)
        of_type[type] = random_below(&random, 10) ? 0 : 2;
    for (size_t i = 0; i < N_PROGRAMMES; i++)
        of_programme[i] = 0.2 * noise(&random);
    for (size_t cell = 0; cell < n_cells; cell++) {
        double state = of_type[cells[cell].type];
        for (size_t i = 0; i < N_PROGRAMMES; i++)
            state += of_programme[i] * cells[cell].programmes[i];
        values[cell] =
            (float)(are_counts ? floor(portable_exp(level + state) + random_uniform(&random))
                               : MAX(0, 0.04 + 0.02 * (state + noise(&random))));
    }
}

int main(int argc, char **argv)
{
    if (argc != 5)
        fail_usage("cell-states auc|counts CELLS FEATURES LABELS");
    bool are_counts = same_text(argv[1], "counts");
    size_t n_cells = strtoul(argv[2], NULL, 10), n_features = strtoul(argv[3], NULL, 10);
    struct cell *cells = allocate(n_cells, sizeof *cells);
    struct names *names = names_new("cells");
    struct writer *out = writer_open("-"), *labels = writer_open(argv[4]);
    float *values = allocate(n_cells, sizeof *values);
    uint32_t *columns = allocate(n_cells, sizeof *columns);
    struct random random = {1};

    writer_header(labels, "cell\tlabel\tbatch");
    for (size_t cell = 0; cell < n_cells; cell++) {
        char *name = format_text("cell%zu", cell);
        names_add(names, name);
        cells[cell].type = random_below(&random, N_TYPES);
        for (size_t i = 0; i < N_PROGRAMMES; i++)
            cells[cell].programmes[i] = (float)noise(&random);
        writer_format(labels, "%s\ttype%u\t%s\n", name, cells[cell].type,
                      cells[cell].programmes[0] > 0 ? "one" : "two");
        free(name);
    }
    matrix_write_header(out, are_counts ? "sparse" : NULL, "gene", names);
    for (size_t feature = 0; feature < n_features; feature++) {
        char *name = format_text("feature%zu", feature);
        fill_row(cells, n_cells, are_counts, (struct random){random_key(2, feature)}, values);
        if (are_counts)
            matrix_write_sparse_row(out, name,
                                    sparse_row_compress(values, n_cells, columns, values));
        else
            matrix_write_dense_row(out, name, values, n_cells);
        free(name);
    }
    writer_close(out);
    writer_close(labels);
    names_free(names);
    free(cells);
    free(values);
    free(columns);
    return cli_finish();
}
