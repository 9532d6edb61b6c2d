#include "recovery.h"

#include <math.h>

#include "base/memory.h"

/* The curves of many motifs advance side by side, so that a rank's sums stay in the cache. */
enum { MOTIFS_AT_ONCE = 128, MOST_BATCH_SETS = 256, BATCH_BYTES = 1 << 26 };

/* The sets that hold each column. */
struct memberships {
    size_t *first;
    uint32_t *sets;
    double *weights;
};

/* What the motifs' curves, and their squares, rise by at one rank. */
struct rise {
    double sum, squares;
};

size_t recovery_batch_size(const struct rankings *rankings)
{
    size_t set_bytes = rankings->depth * (sizeof(struct rise) + 2 * sizeof(double)) +
                       rankings->motifs->count * 2 * sizeof(double);

    return MIN(BATCH_BYTES / set_bytes + 1, MOST_BATCH_SETS);
}

static struct memberships memberships_of(const struct recovery *batch, size_t count,
                                         size_t n_columns)
{
    size_t *first = allocate(n_columns + 2, sizeof *first);

    for (size_t set = 0; set < count; set++)
        for (size_t i = 0; i < batch[set].set.count; i++)
            first[batch[set].set.columns[i] + 2]++;
    for (size_t column = 0; column < n_columns; column++)
        first[column + 2] += first[column + 1];
    struct memberships held = {first, allocate(first[n_columns + 1], sizeof *held.sets),
                               allocate(first[n_columns + 1], sizeof *held.weights)};
    for (uint32_t set = 0; set < count; set++) {
        for (size_t i = 0; i < batch[set].set.count; i++) {
            size_t at = first[batch[set].set.columns[i] + 1]++;
            held.sets[at] = set;
            held.weights[at] = batch[set].set.weights[i];
        }
    }
    return held;
}

/* The curves are never stored. Unit weights keep every sum whole, and so exact. */
static inline void lift_curves(struct memberships held, uint32_t column, double *restrict heights,
                               struct rise *restrict rises)
{
    for (size_t at = held.first[column]; at < held.first[column + 1]; at++) {
        size_t set = held.sets[at];
        double weight = held.weights[at], before = heights[set], after = before + weight;
        heights[set] = after;
        rises[set].sum += weight;
        rises[set].squares += weight * (before + after);
    }
}

static void add_areas(struct memberships held, const uint32_t *columns, size_t window,
                      struct recovery *batch, size_t motif)
{
    for (size_t rank = 0; rank + 1 < window; rank++)
        for (size_t at = held.first[columns[rank]]; at < held.first[columns[rank] + 1]; at++)
            batch[held.sets[at]].auc[motif] += held.weights[at] * (double)(window - 1 - rank);
}

static void normalise_areas(struct recovery *recovery, size_t window, size_t n_motifs)
{
    double total = 0, mean = 0, squares = 0;
    bool is_constant = true;

    for (size_t i = 0; i < recovery->set.count; i++)
        total += recovery->set.weights[i];
    for (size_t motif = 0; motif < n_motifs; motif++) {
        mean += recovery->auc[motif];
        is_constant &= recovery->auc[motif] == recovery->auc[0];
    }
    mean /= (double)n_motifs;
    for (size_t motif = 0; motif < n_motifs; motif++)
        squares += (recovery->auc[motif] - mean) * (recovery->auc[motif] - mean);
    double deviation = is_constant ? NAN : sqrt(squares / (double)n_motifs);
    for (size_t motif = 0; motif < n_motifs; motif++) {
        recovery->nes[motif] = (recovery->auc[motif] - mean) / deviation;
        recovery->auc[motif] /= (double)window * total;
    }
}

static void set_bars(const struct rise *rises, size_t depth, double n_motifs,
                     struct recovery *batch, size_t count)
{
    struct rise *totals = allocate(count, sizeof *totals);

    for (size_t rank = 0; rank < depth; rank++) {
        for (size_t set = 0; set < count; set++) {
            double sum = totals[set].sum += rises[rank * count + set].sum;
            double squares = totals[set].squares += rises[rank * count + set].squares;
            batch[set].mean[rank] = sum / n_motifs;
            batch[set].bar[rank] =
                (sum + 2 * sqrt(MAX(n_motifs * squares - sum * sum, 0))) / n_motifs;
        }
    }
    free(totals);
}

void recovery_measure(const struct rankings *rankings, size_t window, struct recovery *batch,
                      size_t count)
{
    size_t depth = rankings->depth, n_motifs = rankings->motifs->count;
    struct memberships held = memberships_of(batch, count, rankings->n_columns);
    struct rise *rises = allocate(depth * count, sizeof *rises);
    double *heights = allocate(MOTIFS_AT_ONCE * count, sizeof *heights);
    uint32_t *columns = allocate(MOTIFS_AT_ONCE * depth, sizeof *columns);

    for (size_t set = 0; set < count; set++) {
        batch[set].auc = allocate(n_motifs, sizeof(double));
        batch[set].nes = allocate(n_motifs, sizeof(double));
        batch[set].mean = allocate(depth, sizeof(double));
        batch[set].bar = allocate(depth, sizeof(double));
    }
    for (size_t first = 0; first < n_motifs; first += MOTIFS_AT_ONCE) {
        size_t n_now = MIN(MOTIFS_AT_ONCE, n_motifs - first);
        rankings_read(rankings, first, n_now, columns);
        memset(heights, 0, n_now * count * sizeof *heights);
        for (size_t rank = 0; rank < depth; rank++)
            for (size_t i = 0; i < n_now; i++)
                lift_curves(held, columns[i * depth + rank], heights + i * count,
                            rises + rank * count);
        for (size_t i = 0; i < n_now; i++)
            add_areas(held, columns + i * depth, window, batch, first + i);
    }
    for (size_t set = 0; set < count; set++)
        normalise_areas(&batch[set], window, n_motifs);
    set_bars(rises, depth, (double)n_motifs, batch, count);
    free(held.first);
    free(held.sets);
    free(held.weights);
    free(rises);
    free(heights);
    free(columns);
}

void recovery_free(struct recovery *recovery)
{
    mapped_set_free(&recovery->set);
    free(recovery->auc);
    free(recovery->nes);
    free(recovery->mean);
    free(recovery->bar);
}

struct edge_finder edge_finder_new(const struct rankings *rankings, const struct recovery *recovery)
{
    struct edge_finder finder = {rankings, recovery,
                                 allocate(rankings->n_columns, sizeof *finder.position_of),
                                 allocate(rankings->depth, sizeof *finder.columns),
                                 allocate(recovery->set.count, sizeof *finder.positions)};

    for (uint32_t i = 0; i < recovery->set.count; i++)
        finder.position_of[recovery->set.columns[i]] = i + 1;
    return finder;
}

struct leading_edge edge_finder_find(struct edge_finder *finder, size_t motif)
{
    const struct recovery *recovery = finder->recovery;
    struct leading_edge edge = {.positions = finder->positions};
    double height = 0, best = -INFINITY;

    rankings_read(finder->rankings, motif, 1, finder->columns);
    for (size_t rank = 0, count = 0; rank < finder->rankings->depth; rank++) {
        uint32_t position = finder->position_of[finder->columns[rank]];
        if (position) {
            edge.positions[count++] = position - 1;
            height += recovery->set.weights[position - 1];
        }
        if (height - recovery->bar[rank] > best) {
            best = height - recovery->bar[rank];
            edge.rank_at_max = rank;
            edge.count = count;
        }
    }
    return edge;
}

void edge_finder_curve(const struct edge_finder *finder, double *heights)
{
    double height = 0;

    for (size_t rank = 0; rank < finder->rankings->depth; rank++) {
        uint32_t position = finder->position_of[finder->columns[rank]];
        heights[rank] = height += position ? finder->recovery->set.weights[position - 1] : 0;
    }
}

void edge_finder_free(struct edge_finder *finder)
{
    free(finder->position_of);
    free(finder->columns);
    free(finder->positions);
}
