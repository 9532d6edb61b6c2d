/* cell-embed - place cells by UMAP, t-SNE or principal components. */
#include "base/memory.h"
#include "cli/cli.h"
#include "graph.h"
#include "layout.h"
#include "neighbours/pca.h"
#include "space.h"

enum { UMAP, TSNE, PCA };

struct settings {
    int method;
    int64_t n_components, n_neighbours, n_iterations;
    double min_distance, perplexity;
    const char *loadings, *variances;
};

static void write_loadings(const char *path, const struct pca *pca, const struct names *features)
{
    struct writer *out = writer_open(path);

    writer_begin_header(out, "feature");
    write_component_names(out, pca->loadings.n_dimensions);
    writer_end_row(out);
    points_write(&pca->loadings, features, out);
    writer_close(out);
}

static void write_variances(const char *path, const struct pca *pca)
{
    struct writer *out = writer_open(path);

    writer_header(out, "component\tvariance\tshare");
    for (size_t i = 0; i < pca->scores.n_dimensions; i++) {
        char *name = format_text("PC%zu", i + 1);
        writer_text(out, name);
        writer_number(out, pca->variances[i]);
        writer_number(out, pca->variances[i] / pca->total_variance);
        writer_end_row(out);
        free(name);
    }
    writer_close(out);
}

static struct points lay_out(const struct points *scores, const struct settings *settings,
                             uint64_t seed)
{
    size_t n_iterations = (size_t)settings->n_iterations;
    struct sparse graph = settings->method == UMAP
                              ? graph_fuzzy(scores, (size_t)settings->n_neighbours, seed)
                              : graph_affinities(scores, settings->perplexity, seed);
    struct points places =
        settings->method == UMAP
            ? umap_layout(&graph, scores, settings->min_distance, n_iterations, seed)
            : tsne_layout(&graph, scores, n_iterations, seed);

    sparse_free(&graph);
    return places;
}

int main(int argc, char **argv)
{
    struct settings settings = {UMAP, DEFAULT_COMPONENTS, DEFAULT_NEIGHBOURS, 0, 0.1, 30};
    const struct cli_option options[] = {
        {"method", NULL, "kind of embedding", .choice = &settings.method,
         .choices = "umap|tsne|pca"},
        COMPONENTS_OPTION(&settings.n_components),
        NEIGHBOURS_OPTION(&settings.n_neighbours),
        {"min-distance", "X", "UMAP: how tightly cells may pack", .real = &settings.min_distance,
         .min = 0, .max = 1},
        {"perplexity", "X", "t-SNE: effective number of neighbours", .real = &settings.perplexity,
         .min = 1, .max = (MOST_NEIGHBOURS - 1) / 3.0},
        {"iterations", "N", "[UMAP 500, or 200 above 10,000 cells; t-SNE 1000]",
         .integer = &settings.n_iterations, .min = 1, .max = 1e6},
        {"loadings", "FILE", "also write each feature's weight in each principal component",
         .text = &settings.loadings},
        {"variances", "FILE", "also write the variance of each principal component",
         .text = &settings.variances},
        {0},
    };
    const struct cli_program program = {"cell-embed",
                                        "place cells by UMAP, t-SNE or principal components",
                                        "[MATRIX...]", "cell-embed auc.tsv > umap.tsv", options};
    struct cli cli = cli_parse(argc, argv, &program);
    struct writer *out = writer_open(cli.output);
    struct profiles *profiles = profiles_read(cli.inputs);
    size_t n_possible = MIN(profiles->names->count, profiles->cells->count);
    /* Never fewer than two unless so asked, so that the result can always be drawn. */
    struct pca pca = pca_compute(profiles, MIN((size_t)settings.n_components, MAX(n_possible, 2)));

    if (settings.loadings)
        write_loadings(settings.loadings, &pca, profiles->names);
    if (settings.variances)
        write_variances(settings.variances, &pca);
    writer_begin_header(out, settings.method == PCA ? "cell" : "cell\tx\ty");
    write_component_names(out, settings.method == PCA ? pca.scores.n_dimensions : 0);
    writer_end_row(out);
    if (!space_is_empty(profiles)) {
        struct points places = {0};
        if (pca.total_variance == 0 && profiles->cells->count > 1)
            warning("%s: all cells are identical, so their places mean nothing",
                    profiles->cells->source);
        if (settings.method != PCA)
            places = lay_out(&pca.scores, &settings, cli.seed);
        points_write(settings.method == PCA ? &pca.scores : &places, profiles->cells, out);
        points_free(&places);
    }
    writer_close(out);
    pca_free(&pca);
    profiles_free(profiles);
    return cli_finish();
}
