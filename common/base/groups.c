#include "base/groups.h"

#include "base/limits.h"
#include "base/memory.h"

struct groups groups_by(const uint32_t *keys, size_t n_groups, const uint32_t *order,
                        size_t n_items)
{
    limit_to_32_bits(n_items);
    /* Counted two places on, so that filling leaves each group's start in its own place. */
    size_t *first = allocate(n_groups + 2, sizeof *first);

    for (size_t i = 0; i < n_items; i++) {
        size_t key = keys[order ? order[i] : i];
        if (key < n_groups)
            first[key + 2]++;
    }
    for (size_t group = 0; group < n_groups; group++)
        first[group + 2] += first[group + 1];
    uint32_t *items = allocate(first[n_groups + 1], sizeof *items);
    for (size_t i = 0; i < n_items; i++) {
        uint32_t item = order ? order[i] : (uint32_t)i;
        if (keys[item] < n_groups)
            items[first[keys[item] + 1]++] = item;
    }
    return (struct groups){n_groups, first, items};
}

void groups_free(struct groups *groups)
{
    free(groups->first);
    free(groups->items);
    *groups = (struct groups){0};
}
