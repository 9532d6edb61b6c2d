/* cell-cluster - group cells by the Leiden algorithm or by Ward's method. */
#include <math.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "graph.h"
#include "leiden.h"
#include "space.h"
#include "stats/sort.h"
#include "ward.h"

enum { LEIDEN, WARD };
enum { MOST_CHOSEN_CLUSTERS = 100 };
enum { UNSET = -1, EUCLIDEAN, SPEARMAN };

struct settings {
    int method, distance;
    int64_t n_components, n_neighbours, n_clusters, n_exact;
    double resolution;
    const char *merges;
    uint64_t seed;
};

/* The ranks of two values, or of a cell's coordinates, say next to nothing. */
static bool can_be_ranked(const struct profiles *profiles)
{
    return profiles->names->count > 2 && !matrix_names_are_axes(profiles->names);
}

static struct points place_cells(const struct profiles *profiles, const struct settings *settings)
{
    bool ranks = settings->distance == UNSET ? settings->method == WARD && can_be_ranked(profiles)
                                             : settings->distance == SPEARMAN;

    if (!ranks) {
        if (settings->method == WARD && settings->distance == UNSET)
            note(
                "%s: these are coordinates or too few features to rank, so distances are Euclidean",
                profiles->names->source);
        return space_reduce(profiles, (size_t)settings->n_components);
    }
    struct points points = space_whole(profiles);
    space_rank(&points);
    return points;
}

static uint32_t *cluster_by_leiden(const struct points *points, const struct settings *settings)
{
    struct sparse graph = graph_fuzzy(points, (size_t)settings->n_neighbours, settings->seed);
    uint32_t *labels = space_first_copies(points);

    leiden_cluster(&graph, settings->resolution, settings->seed, labels);
    sparse_free(&graph);
    return labels;
}

static size_t most_modular_cut(const struct merge *merges, const struct sparse *graph,
                               double resolution, uint32_t *labels)
{
    size_t best = 1;
    double best_quality = -INFINITY;

    for (size_t count = 1;
         count <= MOST_CHOSEN_CLUSTERS && ward_cut(merges, graph->n_rows, count, labels) == count;
         count++) {
        double quality = graph_modularity(graph, resolution, labels);
        best = quality > best_quality ? count : best;
        best_quality = MAX(quality, best_quality);
    }
    note("the cut of highest modularity leaves %zu cluster%s; --clusters sets another", best,
         best == 1 ? "" : "s");
    return best;
}

static uint32_t *cluster_by_ward(struct points *points, const struct settings *settings,
                                 const struct names *cells, struct writer *tree)
{
    size_t n_asked = (size_t)settings->n_clusters;
    struct sparse graph = n_asked
                              ? (struct sparse){0}
                              : graph_fuzzy(points, (size_t)settings->n_neighbours, settings->seed);
    struct merge *merges = ward_merges(points, (size_t)settings->n_exact, settings->seed);
    uint32_t *labels = allocate(cells->count, sizeof *labels);

    n_asked = n_asked ? n_asked : most_modular_cut(merges, &graph, settings->resolution, labels);
    sparse_free(&graph);
    size_t n_made = ward_cut(merges, cells->count, n_asked, labels);
    if (n_made < n_asked)
        warning("%zu clusters were asked for, but the cells make only %zu that differ", n_asked,
                n_made);
    for (size_t i = 0; tree && i + 1 < cells->count; i++) {
        writer_text(tree, cells->text[merges[i].left]);
        writer_text(tree, cells->text[merges[i].right]);
        writer_number(tree, merges[i].height);
        writer_end_row(tree);
    }
    free(merges);
    return labels;
}

/* Clusters are numbered from 1, the largest first. */
static void write_labels(struct writer *out, const struct names *cells, uint32_t *labels)
{
    size_t n_labels = labels_renumber(labels, cells->count);
    double *sizes = allocate(n_labels, sizeof *sizes);
    uint32_t *order = allocate(n_labels, sizeof *order),
             *numbers = allocate(n_labels, sizeof *numbers);

    for (size_t cell = 0; cell < cells->count; cell++)
        sizes[labels[cell]]++;
    sort_order(sizes, n_labels, DESCENDING, order);
    for (uint32_t i = 0; i < n_labels; i++)
        numbers[order[i]] = i + 1;
    for (size_t cell = 0; cell < cells->count; cell++) {
        writer_text(out, cells->text[cell]);
        writer_integer(out, numbers[labels[cell]]);
        writer_end_row(out);
    }
    free(sizes);
    free(order);
    free(numbers);
}

int main(int argc, char **argv)
{
    struct settings settings = {LEIDEN, UNSET, DEFAULT_COMPONENTS, DEFAULT_NEIGHBOURS, 0, 10000, 1};
    const struct cli_option options[] = {
        {"method", NULL, "kind of clustering", .choice = &settings.method,
         .choices = "leiden|ward"},
        {"distance", NULL, "between cells [euclidean for Leiden, spearman for Ward]",
         .choice = &settings.distance, .choices = "euclidean|spearman"},
        COMPONENTS_OPTION(&settings.n_components),
        NEIGHBOURS_OPTION(&settings.n_neighbours),
        {"resolution", "X", "higher gives more clusters", .real = &settings.resolution, .min = 0,
         .max = 1000},
        {"clusters", "N", "Ward: how many to make [the cut of highest modularity]",
         .integer = &settings.n_clusters, .min = 1, .max = UINT32_MAX},
        {"exact-cells", "N", "Ward: more cells are first joined into this many groups",
         .integer = &settings.n_exact, .min = 2, .max = UINT32_MAX},
        {"merges", "FILE", "Ward: also write the tree", .text = &settings.merges},
        {0},
    };
    const struct cli_program program = {
        "cell-cluster", "group cells by the Leiden algorithm or by Ward's method", "[MATRIX...]",
        "auc-binarize auc.tsv | cell-cluster --method ward --clusters 7 > clusters.tsv", options};
    struct cli cli = cli_parse(argc, argv, &program);

    if (settings.method == LEIDEN && (settings.n_clusters || settings.merges))
        fail_usage("--clusters and --merges go with --method ward; Leiden has --resolution");
    if (settings.n_clusters && settings.resolution != 1)
        fail_usage("--resolution and --clusters both set the number of clusters; give one");
    settings.seed = cli.seed;
    struct writer *out = writer_open(cli.output);
    struct writer *tree = settings.merges ? writer_open(settings.merges) : NULL;
    struct profiles *profiles = profiles_read(cli.inputs);

    writer_header(out, "cell\tlabel");
    if (tree)
        writer_header(tree, "left\tright\theight");
    if (!space_is_empty(profiles)) {
        struct points points = place_cells(profiles, &settings);
        profiles_drop_values(profiles);
        uint32_t *labels = settings.method == LEIDEN
                               ? cluster_by_leiden(&points, &settings)
                               : cluster_by_ward(&points, &settings, profiles->cells, tree);
        write_labels(out, profiles->cells, labels);
        free(labels);
        points_free(&points);
    }
    if (tree)
        writer_close(tree);
    writer_close(out);
    profiles_free(profiles);
    return cli_finish();
}
