#include "consensus.h"

#include "base/memory.h"
#include "base/templates.h"
#include "stats/sort.h"

static inline bool window_before(struct window a, struct window b)
{
    if (a.label != b.label)
        return a.label < b.label;
    if (a.chromosome != b.chromosome)
        return a.chromosome < b.chromosome;
    if (a.start != b.start)
        return a.start < b.start;
    return a.score != b.score ? a.score > b.score : a.first < b.first;
}

TEMPLATES_BEGIN /* NOLINTBEGIN */
KSORT_INIT_STATIC(window, struct window, window_before)
TEMPLATES_END /* NOLINTEND */

/* The windows first .. end chain by overlapping or touching. */
static void choose_in_cluster(const struct window *items, size_t first, size_t end, int64_t width,
                              struct windows *chosen)
{
    size_t count = end - first, n_before = chosen->count;
    double *scores = allocate(count, sizeof *scores);
    uint32_t *order = allocate(count, sizeof *order);
    bool *is_covered = allocate(count, sizeof *is_covered);

    for (size_t i = 0; i < count; i++)
        scores[i] = items[first + i].score;
    sort_order(scores, count, DESCENDING, order);
    chosen->items = reserve(chosen->items, &chosen->capacity, n_before + count, sizeof *items);
    for (size_t rank = 0; rank < (count == 2 ? 1 : count); rank++) {
        if (is_covered[order[rank]])
            continue;
        struct window best = items[first + order[rank]];
        best.first = best.end = first + order[rank];
        while (best.first > first && best.start - items[best.first - 1].start < width)
            best.first--;
        while (best.end < end && items[best.end].start - best.start < width)
            best.end++;
        for (size_t i = best.first; i < best.end; i++) {
            is_covered[i - first] = true;
            best.score = MAX(best.score, items[i].score);
        }
        chosen->items[chosen->count++] = best;
    }
    ks_introsort(window, chosen->count - n_before, chosen->items + n_before);
    free(scores);
    free(order);
    free(is_covered);
}

struct windows windows_choose(struct windows *from, int64_t width)
{
    const struct window *items = from->items;
    struct windows chosen = {0};

    ks_introsort(window, from->count, from->items);
    for (size_t first = 0, end = 1; first < from->count; end++) {
        if (end < from->count && items[end].label == items[first].label &&
            items[end].chromosome == items[first].chromosome &&
            items[end].start - items[end - 1].start <= width)
            continue;
        choose_in_cluster(items, first, end, width, &chosen);
        first = end;
    }
    return chosen;
}

void windows_pool(struct windows *windows)
{
    struct window *items = windows->items;

    for (size_t first = 0, end = 0; first < windows->count;) {
        double sum = 0;
        for (; end < windows->count && items[end].label == items[first].label; end++)
            sum += items[end].score;
        for (; first < end; first++) {
            items[first].score = sum > 0 ? items[first].score / sum * 1e6 : 0;
            items[first].label = 0;
        }
    }
}
