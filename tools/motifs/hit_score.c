#include "hit_score.h"

#include <math.h>

#include "base/memory.h"
#include "stats/sort.h"

/* A key holds a score, then a column, and in its last bit whether that is in the foreground. */
static size_t add_keys(const float *scores, struct sample sample, bool is_foreground,
                       uint64_t *keys)
{
    size_t count = 0;

    for (size_t i = 0; i < sample.count; i++)
        if (scores[sample.columns[i]] != 0)
            keys[count++] = (uint64_t)~sort_key_of_float(scores[sample.columns[i]]) << 32 |
                            sample.columns[i] << 1 | is_foreground;
    return count;
}

float hit_score_fit(const float *scores, struct sample foreground, struct sample background)
{
    uint64_t *keys = allocate(2 * (foreground.count + background.count), sizeof *keys);
    size_t n_foreground = add_keys(scores, foreground, true, keys);
    size_t n_background = add_keys(scores, background, false, keys + n_foreground);
    size_t count = n_foreground + n_background;
    int64_t lead = 0, best_lead = 0; /* in units of 1 / (n_foreground x n_background) */
    float best = INFINITY;

    sort_by_upper_half(keys, keys + count, count);
    for (size_t i = 0; i < count; i++) {
        lead += keys[i] & 1 ? (int64_t)MAX(n_background, 1) : -(int64_t)n_foreground;
        if (lead > best_lead && (i + 1 == count || keys[i + 1] >> 32 != keys[i] >> 32)) {
            best_lead = lead;
            best = scores[(uint32_t)keys[i] >> 1];
        }
    }
    free(keys);
    return best;
}
