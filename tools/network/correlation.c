#include "correlation.h"

#include <math.h>

#include "base/groups.h"
#include "base/memory.h"
#include "base/progress.h"
#include "centre.h"
#include "stats/pearson.h"
#include "stats/ranks.h"
#include "threads/parallel.h"

struct partner {
    struct sparse_row entries; /* for Spearman, ranks less the rank of 0 */
    double squares;            /* of the deviations from the mean */
    float *ranks;              /* for Spearman */
};

struct scratch {
    float *values, *masked[2];
    double *centred[2];
    uint32_t *ranks;
    struct ranker ranker;
};

struct job {
    const struct row_pairs *pairs;
    enum correlation_method method;
    bool masks_zeros;
    size_t n_cells;
    bool *is_partner;
    struct partner *partners; /* by row */
    struct groups by_pivot;
    struct scratch *scratch;
    double *rho;
};

/* Replaces the values by their ranks if the method asks for that. */
static double centre(const struct job *job, struct scratch *scratch, float *values, size_t count,
                     double *centred)
{
    if (job->method == SPEARMAN) {
        ranks_doubled(&scratch->ranker, values, count, scratch->ranks);
        for (size_t i = 0; i < count; i++)
            values[i] = (float)(int32_t)scratch->ranks[i];
    }
    return SIMD_PICK(centre_values)(values, count, centred);
}

static void take_ranks(struct partner *partner, const float *ranks, size_t n_cells)
{
    struct sparse_row *entries = &partner->entries;
    size_t zero = 0;

    while (zero < entries->count && entries->columns[zero] == zero)
        zero++;
    float rank_of_zero = zero < n_cells ? ranks[zero] : 0;
    partner->ranks = allocate(entries->count, sizeof(float));
    for (size_t i = 0; i < entries->count; i++)
        partner->ranks[i] = ranks[entries->columns[i]] - rank_of_zero;
    entries->values = partner->ranks;
}

static void prepare_partner(void *context, size_t row, size_t thread)
{
    const struct job *job = context;
    const struct matrix_store *store = job->pairs->partners;
    struct scratch *scratch = &job->scratch[thread];
    struct partner *partner = &job->partners[row];

    if (!job->is_partner[row])
        return;
    matrix_store_row(store, row, scratch->values);
    partner->entries = sparse_get_row(&store->entries, row);
    if (job->masks_zeros)
        return;
    partner->squares = centre(job, scratch, scratch->values, job->n_cells, scratch->centred[0]);
    if (job->method == SPEARMAN)
        take_ranks(partner, scratch->values, job->n_cells);
}

/* A missing row counts as one of zeros, which has no correlation. */
static const struct partner *partner_of(const struct job *job, size_t pair)
{
    static const struct partner missing = {0};
    uint32_t row = job->pairs->partner[pair];

    return row == NO_NAME ? &missing : &job->partners[row];
}

static double sparse_dot(const double *dense, struct sparse_row row)
{
    double sums[4] = {0};
    size_t i = 0;

    for (; i + 4 <= row.count; i += 4) {
#pragma GCC unroll 4
        for (size_t lane = 0; lane < 4; lane++)
            sums[lane] += dense[row.columns[i + lane]] * row.values[i + lane];
    }
    for (; i < row.count; i++)
        sums[0] += dense[row.columns[i]] * row.values[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static double masked_rho(const struct job *job, struct scratch *scratch, struct sparse_row partner)
{
    double squares[2], products = 0;
    size_t count = 0;

    for (size_t i = 0; i < partner.count; i++) {
        scratch->masked[0][count] = scratch->values[partner.columns[i]];
        scratch->masked[1][count] = partner.values[i];
        count += scratch->masked[0][count] != 0 && partner.values[i] != 0;
    }
    if (count < 2)
        return NAN;
    for (size_t side = 0; side < 2; side++)
        squares[side] = centre(job, scratch, scratch->masked[side], count, scratch->centred[side]);
    for (size_t i = 0; i < count; i++)
        products += scratch->centred[0][i] * scratch->centred[1][i];
    return pearson_from_sums(products, squares[0], squares[1]);
}

/* As centre() does for Spearman, but only in the cells that the partners will ask for. A region has
 * few partners, and then counting its values is most of the work. False if that is of no use. */
static bool centre_where_needed(const struct job *job, struct scratch *scratch,
                                const uint32_t *pairs, size_t count, double *squares)
{
    size_t n_needed = 0, n_levels;
    double mean = (double)job->n_cells + 1, below = 0;

    for (size_t i = 0; i < count; i++)
        n_needed += partner_of(job, pairs[i])->entries.count;
    if (job->method != SPEARMAN || n_needed > 2 * job->n_cells ||
        !(n_levels = ranks_of_levels(&scratch->ranker, scratch->values, job->n_cells)))
        return false;
    const uint32_t *ranks = scratch->ranker.tally;
    for (size_t level = 0; level < n_levels; level++) {
        double tied = ranks[level] - 2 * below - 1;
        *squares += tied * (ranks[level] - mean) * (ranks[level] - mean);
        below += tied;
    }
    for (size_t i = 0; i < count; i++) {
        struct sparse_row entries = partner_of(job, pairs[i])->entries;
        for (size_t k = 0; k < entries.count; k++)
            scratch->centred[0][entries.columns[k]] =
                ranks[(int64_t)scratch->values[entries.columns[k]]] - mean;
    }
    return true;
}

static void correlate_pivot(void *context, size_t row, size_t thread)
{
    const struct job *job = context;
    struct scratch *scratch = &job->scratch[thread];
    const uint32_t *pairs = groups_items(&job->by_pivot, row);
    size_t count = groups_size(&job->by_pivot, row);

    if (!count)
        return;
    matrix_store_row(job->pairs->pivots, row, scratch->values);
    double *centred = scratch->centred[0], squares = 0;
    if (!job->masks_zeros && !centre_where_needed(job, scratch, pairs, count, &squares))
        squares = centre(job, scratch, scratch->values, job->n_cells, centred);
    for (size_t i = 0; i < count; i++) {
        const struct partner *partner = partner_of(job, pairs[i]);
        job->rho[pairs[i]] = job->masks_zeros
                                 ? masked_rho(job, scratch, partner->entries)
                                 : pearson_from_sums(sparse_dot(centred, partner->entries), squares,
                                                     partner->squares);
    }
    progress_add(count);
}

static struct scratch scratch_new(size_t n_cells)
{
    struct scratch scratch = {.values = allocate_aligned(n_cells, sizeof(float)),
                              .ranks = allocate_aligned(n_cells, sizeof(uint32_t))};

    for (size_t side = 0; side < 2; side++) {
        scratch.masked[side] = allocate_aligned(n_cells, sizeof(float));
        scratch.centred[side] = allocate_aligned(n_cells, sizeof(double));
    }
    return scratch;
}

static void scratch_free(struct scratch *scratch)
{
    for (size_t side = 0; side < 2; side++) {
        free(scratch->masked[side]);
        free(scratch->centred[side]);
    }
    free(scratch->values);
    free(scratch->ranks);
    ranker_free(&scratch->ranker);
}

void correlate_pairs(const struct row_pairs *pairs, enum correlation_method method,
                     bool masks_zeros, double *rho)
{
    size_t n_partners = pairs->partners->rows->count;
    struct job job = {pairs,
                      method,
                      masks_zeros,
                      pairs->pivots->columns->count,
                      allocate(n_partners, sizeof *job.is_partner),
                      allocate(n_partners, sizeof *job.partners),
                      groups_by(pairs->pivot, pairs->pivots->rows->count, NULL, pairs->count),
                      allocate(parallel_threads(), sizeof *job.scratch),
                      rho};

    for (size_t thread = 0; thread < parallel_threads(); thread++)
        job.scratch[thread] = scratch_new(job.n_cells);
    for (size_t i = 0; i < pairs->count; i++) {
        rho[i] = NAN;
        if (pairs->partner[i] != NO_NAME)
            job.is_partner[pairs->partner[i]] = true;
    }
    progress_start("correlations", pairs->count);
    parallel_for(n_partners, prepare_partner, &job);
    parallel_for(job.by_pivot.count, correlate_pivot, &job);
    progress_end();

    for (size_t row = 0; row < n_partners; row++)
        free(job.partners[row].ranks);
    for (size_t thread = 0; thread < parallel_threads(); thread++)
        scratch_free(&job.scratch[thread]);
    groups_free(&job.by_pivot);
    free(job.is_partner);
    free(job.partners);
    free(job.scratch);
}
