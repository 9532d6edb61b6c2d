#include "tf_study.h"

#include <math.h>

#include "base/memory.h"
#include "motif_tops.h"
#include "names/join.h"
#include "names/list.h"
#include "region_gc.h"
#include "regulons/sets.h"
#include "stats/portable.h"
#include "stats/random.h"
#include "threads/parallel.h"

enum { LEAST_CELLS = 3, LEAST_FREEDOM = 8, LEAST_FEATURES = 100, LEAST_DECOYS = 20 };
enum { MOST_DECOYS = 1000, LEAST_TOP = 20, FEATURES_PER_TOP = 20, TFS_PER_TASK = 16 };

struct gathering {
    struct tf_study *study;
    struct motif_tops tops;
    struct tf_motifs motifs;
    uint32_t *decoy_motifs;
    struct motif_set *decoys;
    size_t top;
    double *stratum_sums; /* [stratum * n_cells + cell] */
};

static struct tf_motifs read_tf_motifs(const struct study_request *request,
                                       const struct names *motifs, const struct names *genes)
{
    struct annotation *annotation = annotation_read(request->annotation, request->limits);
    struct tf_motifs found = tf_motifs_find(annotation, motifs, genes, request->classes);

    annotation_free(annotation);
    return found;
}

static void choose_tfs(struct gathering *gathering, const char *path, const struct names *genes)
{
    struct tf_study *study = gathering->study;
    bool *is_listed = allocate(genes->count, sizeof *is_listed);

    if (path) {
        struct names *list = list_read(path);
        uint32_t *rows = join_features(list, genes, "TFs");
        for (size_t i = 0; i < list->count; i++)
            if (rows[i] != NO_NAME)
                is_listed[rows[i]] = true;
        free(rows);
        names_free(list);
    }
    study->genes = names_order(genes);
    for (size_t i = 0; i < genes->count; i++) {
        uint32_t gene = study->genes[i];
        if ((!path || is_listed[gene]) &&
            (groups_size(&gathering->motifs.of_gene[DIRECT_MOTIFS], gene) ||
             groups_size(&gathering->motifs.of_gene[EXTENDED_MOTIFS], gene)))
            study->genes[study->n_tfs++] = gene;
    }
    free(is_listed);
}

/* A TF would follow itself, so the TFs are no features. */
static void choose_features(struct tf_study *study, struct motif_tops *tops)
{
    const struct design *design = study->design;
    const struct matrix_store *store = design->features->store;
    uint32_t *rows = names_order(store->rows);
    double *level = allocate(store->rows->count, sizeof *level);
    double *squares = allocate(store->rows->count, sizeof *squares);
    size_t count = 0;

    for (size_t tf = 0; design->features == design->genes && tf < study->n_tfs; tf++)
        tops->is_ranked[study->genes[tf]] = false;
    study->feature_of_row = allocate(store->rows->count, sizeof *study->feature_of_row);
    for (size_t i = 0; i < store->rows->count; i++) {
        uint32_t row = rows[i];
        struct sparse_row entries = matrix_store_entries(store, row);
        study->feature_of_row[row] = NO_NAME;
        if (tops->is_ranked[row] && entries.count >= LEAST_CELLS)
            squares[row] = nuisance_squares(design->features->nuisances[AMONG_CELLS], entries);
        for (size_t k = 0; k < entries.count; k++)
            level[row] += fabsf(entries.values[k]);
        if (squares[row] > 0)
            rows[count++] = row;
    }
    study->strata = strata_new(rows, count, tops->gc, level);
    study->factor = allocate(count, sizeof *study->factor);
    for (uint32_t feature = 0; feature < count; feature++) {
        study->feature_of_row[rows[feature]] = feature;
        study->factor[feature] = 1 / sqrt(squares[rows[feature]]);
    }
    free(squares);
    free(level);
}

static void add_entries(struct sparse_row row, double weight, double *values)
{
    for (size_t i = 0; i < row.count; i++)
        values[row.columns[i]] += weight * row.values[i];
}

static void sum_stratum(void *context, size_t stratum, size_t thread)
{
    const struct gathering *gathering = context;
    const struct tf_study *study = gathering->study;

    (void)thread;
    for (size_t i = study->strata.first[stratum]; i < study->strata.first[stratum + 1]; i++)
        add_entries(matrix_store_entries(study->design->features->store, study->strata.row[i]),
                    study->factor[i], gathering->stratum_sums + stratum * study->design->n_cells);
}

static struct motif_set set_of(const struct gathering *gathering, const uint32_t *motifs,
                               size_t n_motifs)
{
    const struct tf_study *study = gathering->study;
    double means[MOST_STRATA];
    uint32_t *best = allocate(gathering->top, sizeof *best);
    struct sparse_row weights = {motif_tops_list(&gathering->tops, motifs, n_motifs,
                                                 study->feature_of_row, study->strata.n_features,
                                                 gathering->top, best),
                                 best, study->rank_weights};

    return (struct motif_set){weights, strata_centre(&study->strata, weights, means)};
}

/* Takes each stratum's share off the plain sums. */
static void centre_sums(const struct gathering *gathering, double *sums, struct motif_set *set)
{
    const struct tf_study *study = gathering->study;
    size_t n_cells = study->design->n_cells;
    double means[MOST_STRATA];

    strata_centre(&study->strata, set->weights, means);
    for (size_t stratum = 0; stratum < study->strata.count; stratum++)
        for (size_t cell = 0; cell < n_cells; cell++)
            sums[cell] -= means[stratum] * gathering->stratum_sums[stratum * n_cells + cell];
    for (size_t cell = 0; cell < n_cells; cell++)
        set->sums[cell] = (float)sums[cell];
}

/* The counts may lie on disk, so they are read in order, and once for several sets. */
static void sum_sets(const struct gathering *gathering, struct motif_set *const *sets, size_t count)
{
    const struct tf_study *study = gathering->study;
    const struct matrix_store *store = study->design->features->store;
    size_t n_cells = study->design->n_cells;
    struct sparse of_set = {.n_columns = study->strata.n_features};
    double *sums = allocate(count * n_cells, sizeof *sums);

    for (size_t i = 0; i < count; i++)
        sparse_append_row(&of_set, sets[i]->weights);
    struct sparse of_feature = sparse_transpose(&of_set);
    for (size_t row = 0; row < store->rows->count; row++) {
        size_t feature = study->feature_of_row[row];
        if (feature == NO_NAME || !sparse_get_row(&of_feature, feature).count)
            continue;
        struct sparse_row weights = sparse_get_row(&of_feature, feature);
        struct sparse_row entries = matrix_store_entries(store, row);
        for (size_t i = 0; i < weights.count; i++)
            add_entries(entries, weights.values[i] * study->factor[feature],
                        sums + weights.columns[i] * n_cells);
    }
    for (size_t i = 0; i < count; i++)
        centre_sums(gathering, sums + i * n_cells, sets[i]);
    sparse_free(&of_set);
    sparse_free(&of_feature);
    free(sums);
}

/* A TF with the same motifs in both kinds has one set for both. */
static void make_tf_sets(void *context, size_t task, size_t thread)
{
    const struct gathering *gathering = context;
    const struct tf_study *study = gathering->study;
    const struct groups *motifs = gathering->motifs.of_gene;
    struct motif_set *made[N_MOTIF_KINDS * TFS_PER_TASK];
    size_t n_made = 0;

    (void)thread;
    for (size_t tf = task * TFS_PER_TASK; tf < MIN(study->n_tfs, (task + 1) * TFS_PER_TASK); tf++) {
        for (size_t kind = 0, gene = study->genes[tf]; kind < N_MOTIF_KINDS; kind++) {
            const uint32_t *own = groups_items(&motifs[kind], gene);
            size_t count = groups_size(&motifs[kind], gene);
            struct motif_set *set = &study->sets[kind][tf];
            if (kind && count == groups_size(motifs, gene) &&
                memcmp(own, groups_items(motifs, gene), count * sizeof *own) == 0) {
                *set = study->sets[DIRECT_MOTIFS][tf];
            } else if (count) {
                *set = set_of(gathering, own, count);
                set->sums = allocate(study->design->n_cells, sizeof *set->sums);
                made[n_made++] = set;
            }
        }
    }
    sum_sets(gathering, made, n_made);
}

static void make_decoy(void *context, size_t decoy, size_t thread)
{
    const struct gathering *gathering = context;

    (void)thread;
    gathering->decoys[decoy] = set_of(gathering, gathering->decoy_motifs + decoy, 1);
}

/* The same decoys at any seed, and whatever else the database holds beside the listed motifs. */
static size_t draw_decoys(struct gathering *gathering, const char *path)
{
    const struct names *motifs = gathering->tops.motifs;
    uint32_t *drawn = gathering->decoy_motifs = names_order(motifs);
    struct sets *listed = path ? sets_read(ONE_STRING(path), PLAIN_SETS) : NULL;
    uint32_t *in_list = listed ? join_features(motifs, listed->members, "decoys") : NULL;
    size_t count = 0;

    for (size_t i = 0; i < motifs->count; i++)
        if (!in_list || in_list[drawn[i]] != NO_NAME)
            drawn[count++] = drawn[i];
    random_sample(&(struct random){0}, drawn, count, MIN(count, MOST_DECOYS));
    free(in_list);
    sets_free(listed);
    return MIN(count, MOST_DECOYS);
}

/* The rankings are freed as soon as they have served. */
static void make_decoys(struct gathering *gathering, const char *path)
{
    struct tf_study *study = gathering->study;
    struct sparse of_decoy = {.n_columns = study->strata.n_features};

    study->n_decoys = draw_decoys(gathering, path);
    study->decoy_lengths = allocate(study->n_decoys, sizeof *study->decoy_lengths);
    gathering->decoys = allocate(study->n_decoys, sizeof *gathering->decoys);
    parallel_for(study->n_decoys, make_decoy, gathering);
    motif_tops_free(&gathering->tops);
    for (size_t decoy = 0; decoy < study->n_decoys; decoy++) {
        sparse_append_row(&of_decoy, gathering->decoys[decoy].weights);
        study->decoy_lengths[decoy] = gathering->decoys[decoy].length;
        free((void *)gathering->decoys[decoy].weights.columns);
    }
    study->decoy_weights = sparse_transpose(&of_decoy);
    sparse_free(&of_decoy);
    free(gathering->decoys);
    free(gathering->decoy_motifs);
}

static void make_sets(struct gathering *gathering)
{
    struct tf_study *study = gathering->study;

    gathering->top = MAX(study->strata.n_features / FEATURES_PER_TOP, LEAST_TOP);
    study->rank_weights = allocate(gathering->top, sizeof *study->rank_weights);
    for (size_t rank = 1; rank <= gathering->top; rank++)
        study->rank_weights[rank - 1] =
            (float)portable_log((double)(gathering->top + 1) / (double)rank);
    for (size_t kind = 0; kind < N_MOTIF_KINDS; kind++)
        study->sets[kind] = allocate(study->n_tfs, sizeof *study->sets[kind]);
    gathering->stratum_sums =
        allocate(study->strata.count * study->design->n_cells, sizeof *gathering->stratum_sums);
    parallel_for(study->strata.count, sum_stratum, gathering);
    parallel_for(round_up(study->n_tfs, TFS_PER_TASK) / TFS_PER_TASK, make_tf_sets, gathering);
    free(gathering->stratum_sums);
}

static const char *find_obstacle(const struct tf_study *study)
{
    if (design_freedom(study->design, AMONG_CELLS) < LEAST_FREEDOM)
        return "there are too few cells, once depth and samples are taken out";
    if (study->strata.n_features < LEAST_FEATURES)
        return "fewer than 100 regions or genes have both counts and ranks";
    if (study->n_decoys < LEAST_DECOYS)
        return "the database has fewer than 20 motifs to serve as decoys";
    return NULL;
}

struct tf_study tf_study_new(const struct design *design, const struct study_request *request)
{
    struct tf_study study = {design};
    struct gathering gathering = {
        &study,
        motif_tops_read(request->rankings, design->features->store->rows, request->overlap)};

    if (!gathering.tops.tells_gc && request->genome) {
        free(gathering.tops.gc);
        gathering.tops.gc = region_gc_from_genome(request->genome, design->features->store->rows);
    }
    gathering.motifs = read_tf_motifs(request, gathering.tops.motifs, design->genes->store->rows);
    choose_tfs(&gathering, request->tfs, design->genes->store->rows);
    choose_features(&study, &gathering.tops);
    make_sets(&gathering);
    make_decoys(&gathering, request->decoys);
    study.obstacle = find_obstacle(&study);

    tf_motifs_free(&gathering.motifs);
    return study;
}

static void free_sets(struct motif_set *sets, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free((void *)sets[i].weights.columns);
        free(sets[i].sums);
    }
    free(sets);
}

void tf_study_free(struct tf_study *study)
{
    for (size_t tf = 0; tf < study->n_tfs; tf++)
        if (study->sets[EXTENDED_MOTIFS][tf].sums == study->sets[DIRECT_MOTIFS][tf].sums)
            study->sets[EXTENDED_MOTIFS][tf] = (struct motif_set){{0}};
    for (size_t kind = 0; kind < N_MOTIF_KINDS; kind++)
        free_sets(study->sets[kind], study->n_tfs);
    sparse_free(&study->decoy_weights);
    free(study->decoy_lengths);
    strata_free(&study->strata);
    free(study->genes);
    free(study->feature_of_row);
    free(study->factor);
    free(study->rank_weights);
}

double tf_study_activity(const struct tf_study *study, const struct motif_set *set,
                         enum comparison comparison, double *values)
{
    for (size_t cell = 0; cell < study->design->n_cells; cell++)
        values[cell] = set->sums[cell];
    return design_to_units(study->design, comparison, values) / set->length;
}
