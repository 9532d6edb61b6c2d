#include "candidates.h"

#include "base/groups.h"
#include "base/memory.h"
#include "link_table.h"
#include "matrix/matrix.h"
#include "names/join.h"
#include "names/sets.h"
#include "region_join.h"
#include "text/kinds.h"

static const double top_share = 0.05;

/* Append the genes that have a weight. */
static void add_set(struct candidates *candidates, const float *weights)
{
    size_t n_genes = candidates->sets.n_columns;
    uint32_t *genes = allocate(n_genes, sizeof *genes);
    float *values = allocate(n_genes, sizeof *values);

    sparse_append_row(&candidates->sets, sparse_row_compress(weights, n_genes, genes, values));
    free(genes);
    free(values);
}

static struct candidates start(const struct sets *sets, size_t n_sets, const struct names *genes)
{
    return (struct candidates){
        names_pick(sets->names, NULL, sets->names->count), n_sets, {.n_columns = genes->count}};
}

struct candidates candidates_by_region(const char *cistrome_path, const char *link_path,
                                       const struct names *genes)
{
    struct sets *cistromes = sets_read(ONE_STRING(cistrome_path), PLAIN_SETS);
    struct table *table = table_open(ONE_STRING(link_path), &links_kind);
    struct link_columns columns = {link_importance_column(table), link_rho_column(table),
                                   TABLE_ABSENT};
    struct link_table *links = link_table_read(table, 2, columns, NULL);
    struct groups by_region = groups_by(links->source, links->sources->count, NULL, links->count);
    uint32_t *regions = join_region_subsets(cistromes->members, links->sources);
    uint32_t *rows = join_features(links->targets, genes, "genes");
    struct candidates candidates = start(cistromes, N_SIGNS, genes);

    for (size_t tf = 0; tf < cistromes->names->count; tf++) {
        float *weights = allocate(N_SIGNS * genes->count, sizeof *weights);
        for (size_t i = cistromes->first[tf]; i < cistromes->first[tf + 1]; i++) {
            uint32_t region = regions[cistromes->member[i]];
            for (size_t j = 0; region != NO_NAME && j < groups_size(&by_region, region); j++) {
                uint32_t link = groups_items(&by_region, region)[j],
                         row = rows[links->target[link]];
                enum link_sign sign = link_sign(links->rho[link], 0);
                if (row != NO_NAME && sign != NO_SIGN)
                    weights[sign * genes->count + row] += (float)links->importance[link];
            }
        }
        for (size_t sign = 0; sign < N_SIGNS; sign++)
            add_set(&candidates, weights + sign * genes->count);
        free(weights);
    }
    free(rows);
    free(regions);
    groups_free(&by_region);
    link_table_free(links);
    sets_free(cistromes);
    return candidates;
}

static void raise_weights(struct sparse_row ranks, const uint32_t *rows, double top, float *weights)
{
    for (size_t i = 0; i < ranks.count; i++) {
        uint32_t row = rows[ranks.columns[i]];
        if (row != NO_NAME)
            weights[row] = MAX(weights[row], (float)(1 - (ranks.values[i] - 1) / top));
    }
}

/* `weights` is regulons x genes. */
static void read_ranking(const char *path, const struct sets *motifs, const struct names *genes,
                         float *weights)
{
    struct matrix_reader *in = matrix_open(ONE_STRING(path), ANY_ROWS);

    if (matrix_form(in) != MATRIX_RANKING)
        fail("%s: this is not a ranking; ctx-rank makes one", matrix_columns(in)->source);
    uint32_t *rows = join_features(matrix_columns(in), genes, "genes");
    double top = MIN(top_share * (double)matrix_columns(in)->count, (double)matrix_ranking_top(in));
    for (const struct matrix_row *row; (row = matrix_next(in));) {
        uint32_t motif = names_find(motifs->members, row->name);
        for (size_t regulon = 0; motif != NO_NAME && regulon < motifs->names->count; regulon++)
            for (size_t i = motifs->first[regulon]; i < motifs->first[regulon + 1]; i++)
                if (motifs->member[i] == motif)
                    raise_weights(matrix_row_sparse(row), rows, top,
                                  weights + regulon * genes->count);
    }
    free(rows);
    matrix_close(in);
}

struct candidates candidates_by_motif(const char *regulon_motifs, struct strings rankings,
                                      const struct names *genes)
{
    struct sets *motifs = sets_read(ONE_STRING(regulon_motifs), PLAIN_SETS);
    struct candidates candidates = start(motifs, 1, genes);
    float *weights = allocate(motifs->names->count * genes->count, sizeof *weights);

    for (size_t i = 0; i < rankings.count; i++)
        read_ranking(rankings.items[i], motifs, genes, weights);
    for (size_t regulon = 0; regulon < motifs->names->count; regulon++)
        add_set(&candidates, weights + regulon * genes->count);
    if (motifs->names->count && !sparse_count(&candidates.sets))
        fail("%s: no ranking has these motifs, such as '%s'; give the rankings that the regulons "
             "came from",
             motifs->names->source, motifs->members->text[0]);
    free(weights);
    sets_free(motifs);
    return candidates;
}

void candidates_free(struct candidates *candidates)
{
    names_free(candidates->owners);
    sparse_free(&candidates->sets);
}
