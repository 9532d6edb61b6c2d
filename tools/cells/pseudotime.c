/* pseudotime - order cells by diffusion distance from a root. */
#include <math.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "diffusion.h"
#include "graph.h"
#include "names/labels.h"
#include "space.h"

struct root {
    const char *cell, *label, *labels, *label_column;
};

static uint32_t first_with_label(const struct root *root, const struct names *cells)
{
    struct labels *labels = labels_read(root->labels, root->label_column, cells);
    uint32_t label = names_find(labels->names, root->label), cell = 0;

    if (label == NO_NAME)
        fail("%s: no cell of the input has the label '%s'; the labels are such as '%s'",
             root->labels, root->label, labels->names->text[0]);
    while (labels->of_cell[cell] != label)
        cell++;
    labels_free(labels);
    return cell;
}

static uint32_t find_root(const struct root *root, const struct names *cells)
{
    uint32_t cell = root->cell ? names_find(cells, root->cell) : first_with_label(root, cells);

    if (cell == NO_NAME)
        fail("%s: there is no cell '%s'; the cells are named like '%s', and a label goes with "
             "--root-label",
             cells->source, root->cell, cells->text[0]);
    return cell;
}

static void write_times(struct writer *out, const struct names *cells, const double *times,
                        const uint32_t *first_copies)
{
    size_t n_unreached = 0;

    for (size_t cell = 0; cell < cells->count; cell++) {
        writer_text(out, cells->text[cell]);
        writer_number(out, times[first_copies[cell]]);
        writer_end_row(out);
        n_unreached += isinf(times[first_copies[cell]]) != 0;
    }
    if (n_unreached)
        warning("%zu of %zu cells are not connected to the root and get inf; raise --neighbours, "
                "or give principal components instead of an embedding",
                n_unreached, cells->count);
}

int main(int argc, char **argv)
{
    struct root root = {0};
    int64_t n_diffusion = 2, n_components = DEFAULT_COMPONENTS, n_neighbours = DEFAULT_NEIGHBOURS;
    const struct cli_option options[] = {
        {"root", "CELL", "the cell at time 0", .text = &root.cell},
        {"root-label", "LABEL", "or the first cell with this label", .text = &root.label},
        LABELS_OPTION(&root.labels, false),
        LABEL_COLUMN_OPTION(&root.label_column),
        {"diffusion-components", "N", "of the diffusion map, the constant one included",
         .integer = &n_diffusion, .min = 2, .max = 100},
        COMPONENTS_OPTION(&n_components),
        NEIGHBOURS_OPTION(&n_neighbours),
        {0},
    };
    const struct cli_program program = {
        "pseudotime",
        "order cells by diffusion distance from a root",
        "[EMBEDDING_OR_MATRIX...]",
        "pseudotime --labels types.tsv --root-label stem umap.tsv > pseudotime.tsv",
        options,
        CLI_JOINS_CELLS};
    struct cli cli = cli_parse(argc, argv, &program);

    if (!root.cell == !root.label || !root.label != !root.labels)
        fail_usage(
            "name the start with either --root CELL, or --root-label LABEL and --labels FILE");
    struct writer *out = writer_open(cli.output);
    struct profiles *profiles = profiles_read(cli.inputs);

    writer_header(out, "cell\tpseudotime");
    if (!space_is_empty(profiles)) {
        uint32_t start = find_root(&root, profiles->cells);
        struct points points = space_reduce(profiles, (size_t)n_components);
        struct sparse graph = graph_fuzzy(&points, (size_t)n_neighbours, cli.seed);
        uint32_t *first_copies = space_first_copies(&points);
        double *times = diffusion_pseudotime(&graph, first_copies[start], (size_t)n_diffusion);
        write_times(out, profiles->cells, times, first_copies);
        free(times);
        free(first_copies);
        sparse_free(&graph);
        points_free(&points);
    }
    writer_close(out);
    profiles_free(profiles);
    return cli_finish();
}
