/* Items put into groups by a small number, such as that of a name, in linear time. */
#ifndef BASE_GROUPS_H
#define BASE_GROUPS_H

#include <stddef.h>
#include <stdint.h>

struct groups {
    size_t count;
    size_t *first; /* group g has items[first[g]] .. items[first[g + 1]] */
    uint32_t *items;
};

/* Item i goes to group keys[i]; one whose key is not below n_groups (NO_NAME) is left out.
 * The items are the `n_items` listed in `order`, or 0 .. n_items - 1 if that is NULL; each group
 * keeps that order. */
struct groups groups_by(const uint32_t *keys, size_t n_groups, const uint32_t *order,
                        size_t n_items);
void groups_free(struct groups *groups);

static inline size_t groups_size(const struct groups *groups, size_t group)
{
    return groups->first[group + 1] - groups->first[group];
}

static inline const uint32_t *groups_items(const struct groups *groups, size_t group)
{
    return groups->items + groups->first[group];
}

#endif
