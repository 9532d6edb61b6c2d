#include "species.h"

#include "base/memory.h"
#include "base/progress.h"
#include "base/spool.h"
#include "database.h"
#include "names/join.h"
#include "stats/motif_ranks.h"
#include "stats/order_statistic.h"
#include "stats/random.h"
#include "stats/sort.h"

struct other_species {
    struct names *motifs;
    struct spool *orders; /* for each motif, all columns from best to worst */
};

struct species {
    struct other_species *others;
    size_t n_others, n_columns;
};

struct reading {
    struct motif_ranker *ranker;
    uint32_t *own_columns; /* of each column of the first species, or NO_NAME */
    size_t n_columns, n_own_columns;
    struct spool *orders;
};

static void rank_motif(void *context, const struct matrix_row *row, size_t thread,
                       struct writer *result)
{
    const struct reading *reading = context;
    const float *own_scores = scores_of(row, reading->n_own_columns);
    float *scores = allocate(reading->n_columns, sizeof *scores);

    for (size_t column = 0; column < reading->n_columns; column++)
        if (reading->own_columns[column] != NO_NAME)
            scores[column] = own_scores[reading->own_columns[column]];
    writer_bytes(result,
                 motif_ranks_top(reading->ranker, thread, row->name, scores, reading->n_columns),
                 reading->n_columns * sizeof(uint32_t));
    free(scores);
}

static void keep_order(void *context, const char *name, size_t index, const char *bytes,
                       size_t size)
{
    (void)name;
    (void)index;
    spool_append(((struct reading *)context)->orders, bytes, size);
}

static struct other_species read_other(const char *path, const struct names *columns, uint64_t seed)
{
    struct matrix_reader *in = scores_open(ONE_STRING(path));
    struct reading reading = {motif_ranker_new(columns, seed),
                              join_features(columns, matrix_columns(in), "columns"), columns->count,
                              matrix_columns(in)->count, spool_open()};

    progress_start("motifs", 0);
    matrix_map(in, &(struct matrix_job){rank_motif, keep_order, .context = &reading});
    progress_end();
    struct names *motifs = names_pick(matrix_row_names(in), NULL, matrix_row_names(in)->count);
    motif_ranker_free(reading.ranker);
    free(reading.own_columns);
    matrix_close(in);
    return (struct other_species){motifs, reading.orders};
}

struct species *species_read(struct strings paths, const struct names *columns, uint64_t seed)
{
    struct species *species = allocate(1, sizeof *species);

    *species = (struct species){allocate(paths.count, sizeof *species->others), paths.count,
                                columns->count};
    /* With one draw of ties for all, a region without a site would look conserved. */
    for (size_t i = 0; i < paths.count; i++)
        species->others[i] = read_other(paths.items[i], columns, random_key(seed, i));
    return species;
}

void species_free(struct species *species)
{
    if (!species)
        return;
    for (size_t i = 0; i < species->n_others; i++) {
        names_free(species->others[i].motifs);
        spool_close(species->others[i].orders);
    }
    free(species->others);
    free(species);
}

uint32_t *species_rank(const struct species *species, const struct matrix_row *motif,
                       const uint32_t *own_order)
{
    size_t n_columns = species->n_columns, n_species = species->n_others + 1;
    uint32_t *order = copy_items(own_order, n_columns, sizeof *order);
    double *ratios = allocate(n_columns * n_species, sizeof *ratios);
    double *chances = allocate(n_columns, sizeof *chances);

    for (size_t i = 0; i < n_species; i++) {
        if (i) {
            const struct other_species *other = &species->others[i - 1];
            uint32_t row = names_find(other->motifs, motif->name);
            if (row == NO_NAME)
                fail_at(motif->place,
                        "%s lacks the motif '%s'; score one collection in all species",
                        other->motifs->source, motif->name);
            spool_read(other->orders, row * n_columns * sizeof *order, order,
                       n_columns * sizeof *order);
        }
        for (size_t rank = 0; rank < n_columns; rank++)
            ratios[order[rank] * n_species + i] = (double)(rank + 1) / (double)n_columns;
    }
    /* Listed in the first species' order, which thereby settles ties. */
    for (size_t rank = 0; rank < n_columns; rank++)
        chances[rank] = order_statistic(ratios + own_order[rank] * n_species, n_species);
    sort_order(chances, n_columns, ASCENDING, order);
    for (size_t rank = 0; rank < n_columns; rank++)
        order[rank] = own_order[order[rank]];
    free(ratios);
    free(chances);
    return order;
}
