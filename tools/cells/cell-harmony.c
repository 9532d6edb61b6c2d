/* cell-harmony - remove batch effects from the coordinates of cells. */
#include <math.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "harmony.h"
#include "names/labels.h"
#include "space.h"

enum { CELLS_PER_CLUSTER = 30, USUAL_CLUSTERS = 100, MOST_BATCHES = 1000 };

static struct batches read_batches(const char *path, struct strings columns,
                                   const struct names *cells)
{
    size_t n_variables = MAX(columns.count, 1);
    struct batches batches = {n_variables, 0,
                              allocate(cells->count * n_variables, sizeof(uint32_t))};

    for (size_t variable = 0; variable < n_variables; variable++) {
        struct labels *labels =
            labels_read(path, columns.count ? columns.items[variable] : NULL, cells);
        for (size_t cell = 0; cell < cells->count; cell++) {
            if (labels->of_cell[cell] == NO_NAME)
                fail("%s: %zu cells have no batch, such as '%s'; add them, or drop them with "
                     "mat-select",
                     path, cells->count - labels->n_labelled, cells->text[cell]);
            batches.of_cell[cell * n_variables + variable] =
                (uint32_t)batches.count + labels->of_cell[cell];
        }
        batches.count += labels->names->count;
        labels_free(labels);
    }
    if (batches.count > MOST_BATCHES)
        fail("%s: there are %zu batches, and the limit is %d; check the column", path,
             batches.count, MOST_BATCHES);
    if (batches.count == n_variables)
        warning("%s: all cells are in one batch, so nothing is corrected", path);
    return batches;
}

/* Across the topics of each cell, as pycisTopic does. */
static void standardise_cells(struct points *points)
{
    double count = (double)points->n_dimensions;

    for (size_t cell = 0; cell < points->count; cell++) {
        float *values = point_at(points, cell);
        double sum = 0, squares = 0;
        for (size_t i = 0; i < points->n_dimensions; i++)
            sum += values[i];
        for (size_t i = 0; i < points->n_dimensions; i++)
            squares += (values[i] - sum / count) * (values[i] - sum / count);
        for (size_t i = 0; i < points->n_dimensions; i++)
            values[i] =
                squares > 0 ? (float)((values[i] - sum / count) / sqrt(squares / count)) : 0;
    }
}

static void write_header(struct writer *out, const struct names *features, size_t n_components)
{
    bool is_reduced = features->count > n_components;

    writer_begin_header(out, "cell");
    write_component_names(out, is_reduced ? n_components : 0);
    for (size_t i = 0; !is_reduced && i < features->count; i++)
        writer_text(out, features->text[i]);
    write_component_names(out, features->count ? 0 : 2);
    writer_end_row(out);
}

int main(int argc, char **argv)
{
    struct harmony_settings settings = {.diversity = 2, .width = 0.1, .ridge = 1};
    struct strings columns = {0};
    const char *path = NULL;
    int64_t n_components = DEFAULT_COMPONENTS, n_clusters = 0, n_rounds = 10;
    const struct cli_option options[] = {
        {"batches", "FILE", "table of cell and batch", .text = &path, .required = true},
        {"batch-column", "NAME", "the column of batches; repeat it for several kinds",
         .texts = &columns},
        COMPONENTS_OPTION(&n_components),
        {"diversity", "X", "how strongly clusters must mix batches (theta)",
         .real = &settings.diversity, .min = 0, .max = 100},
        {"width", "X", "softness of the clusters (sigma)", .real = &settings.width, .min = 0.001,
         .max = 100},
        {"ridge", "X", "penalty on the corrections (lambda)", .real = &settings.ridge, .min = 0.001,
         .max = 1e9},
        {"clusters", "N", "[one for 30 cells, up to 100]", .integer = &n_clusters, .min = 1,
         .max = 1000},
        {"rounds", "N", "most rounds of clustering and correction", .integer = &n_rounds, .min = 1,
         .max = 1000},
        {0},
    };
    const struct cli_program program = {
        "cell-harmony",
        "remove batch effects from the coordinates of cells",
        "[MATRIX...]",
        "cell-harmony --batches meta.csv --batch-column donor topics.tsv | cell-embed > umap.tsv",
        options,
        CLI_JOINS_CELLS};
    struct cli cli = cli_parse(argc, argv, &program);
    struct writer *out = writer_open(cli.output);
    struct profiles *profiles = profiles_read(cli.inputs);
    size_t n_kept = profiles->are_topics ? MOST_TOPICS : (size_t)n_components;
    size_t n_usual = (profiles->cells->count + CELLS_PER_CLUSTER / 2) / CELLS_PER_CLUSTER;

    settings.n_clusters = n_clusters ? (size_t)n_clusters : MAX(1, MIN(n_usual, USUAL_CLUSTERS));
    settings.most_rounds = (size_t)n_rounds;
    settings.seed = cli.seed;
    write_header(out, profiles->names, n_kept);
    if (!space_is_empty(profiles)) {
        struct batches batches = read_batches(path, columns, profiles->cells);
        struct points points = space_reduce(profiles, n_kept);
        if (profiles->are_topics)
            standardise_cells(&points);
        struct points corrected = harmony_correct(&points, &batches, &settings);
        points_write(&corrected, profiles->cells, out);
        points_free(&corrected);
        points_free(&points);
        free(batches.of_cell);
    }
    writer_close(out);
    profiles_free(profiles);
    return cli_finish();
}
