/* Sorting with a defined order of ties, the same with every libc. */
#ifndef STATS_SORT_H
#define STATS_SORT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* An integer that sorts as the number does; -0 counts as 0. */
static inline uint32_t sort_key_of_float(float value)
{
    uint32_t bits;

    value += 0.0F;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

/* Ascending. Pack a key above an index to sort records. */
void sort_u64(uint64_t *keys, size_t count);
/* Ascending by the upper 32 bits alone, ties staying in order; `scratch` holds `count` keys.
 * This is the one for hot loops: linear time and no allocation. */
void sort_by_upper_half(uint64_t *keys, uint64_t *scratch, size_t count);
void sort_u32(uint32_t *keys, size_t count);
/* Ascending; no NaN. */
void sort_doubles(double *values, size_t count);
/* Put at `position` the value that sorting would, with none larger before it and none smaller
 * after it, in linear time on average; no NaN. */
void sort_select(double *values, size_t count, size_t position);

/* The first position from `low` on whose value is above `limit`, among values that rise up to
 * `high`; `high` if there is none. */
static inline size_t sorted_first_above(const int64_t *values, size_t low, size_t high,
                                        int64_t limit)
{
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (values[middle] > limit)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

enum sort_direction { ASCENDING, DESCENDING };
/* Fill `order` with the indices of the values in sorted order: ties by index, NaN last. */
void sort_order(const double *values, size_t count, enum sort_direction direction, uint32_t *order);

#endif
