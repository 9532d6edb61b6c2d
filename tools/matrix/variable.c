#include "variable.h"

#include <math.h>

#include "base/memory.h"
#include "stats/portable.h"
#include "stats/sort.h"

enum { N_BINS = 20 };

struct bin {
    double count, mean, squares;
};

/* Bins of equal width in log(1 + mean), each closed above. */
static uint32_t *bin_by_mean(const struct moments *rows, size_t count)
{
    uint32_t *bins = allocate(count, sizeof *bins);
    double low = INFINITY, high = 0;

    for (size_t row = 0; row < count; row++) {
        low = MIN(low, portable_log1p(rows[row].mean));
        high = MAX(high, portable_log1p(rows[row].mean));
    }
    for (size_t row = 0; high > low && row < count; row++) {
        double place = ceil((portable_log1p(rows[row].mean) - low) / (high - low) * N_BINS);
        bins[row] = (uint32_t)MAX(place, 1) - 1;
    }
    return bins;
}

bool *variable_rows(const struct moments *rows, size_t count, size_t n_wanted)
{
    uint32_t *bin_of = bin_by_mean(rows, count), *order = allocate(count, sizeof *order);
    double *scores = allocate(count, sizeof *scores);
    bool *is_kept = allocate(count, sizeof *is_kept);
    struct bin bins[N_BINS] = {{0}};

    for (size_t row = 0; row < count; row++) {
        struct bin *bin = &bins[bin_of[row]];
        scores[row] =
            rows[row].variance > 0 ? portable_log(rows[row].variance / rows[row].mean) : NAN;
        if (isnan(scores[row]))
            continue;
        double gap = scores[row] - bin->mean;
        bin->mean += gap / ++bin->count;
        bin->squares += gap * (scores[row] - bin->mean);
    }
    /* A row with nothing to be compared to counts as one deviation above its peers. */
    for (size_t row = 0; row < count; row++) {
        const struct bin *bin = &bins[bin_of[row]];
        if (!isnan(scores[row]))
            scores[row] = bin->squares > 0
                              ? (scores[row] - bin->mean) / sqrt(bin->squares / (bin->count - 1))
                              : 1;
    }
    sort_order(scores, count, DESCENDING, order);
    for (size_t i = 0; i < MIN(n_wanted, count); i++)
        is_kept[order[i]] = !isnan(scores[order[i]]);
    free(bin_of);
    free(order);
    free(scores);
    return is_kept;
}
