#include "stats/sort.h"

#include <math.h>

#include "base/limits.h"
#include "base/memory.h"
#include "base/templates.h"

enum { SMALL_COUNT = 48, RADIX_BITS = 8, RADIX = 1 << RADIX_BITS, RADIX_PASSES = 4 };

struct indexed {
    double value;
    uint32_t index;
};

#define indexed_before(a, b) \
    ((a).value < (b).value || ((a).value == (b).value && (a).index < (b).index))

TEMPLATES_BEGIN /* NOLINTBEGIN */
KSORT_INIT_STATIC(u64, uint64_t, ks_lt_generic)
KSORT_INIT_STATIC(u32, uint32_t, ks_lt_generic)
KSORT_INIT_STATIC(real, double, ks_lt_generic)
KSORT_INIT_STATIC(indexed, struct indexed, indexed_before)
TEMPLATES_END /* NOLINTEND */

void sort_u64(uint64_t *keys, size_t count)
{
    ks_introsort(u64, count, keys);
}

void sort_u32(uint32_t *keys, size_t count)
{
    ks_introsort(u32, count, keys);
}

void sort_doubles(double *values, size_t count)
{
    ks_introsort(real, count, values);
}

void sort_select(double *values, size_t count, size_t position)
{
    ks_ksmall(real, count, values, position);
}

static void insert_by_upper_half(uint64_t *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t at = i;
        for (; at && keys[at - 1] >> 32 > key >> 32; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static inline size_t digit_of(uint64_t key, size_t pass)
{
    return key >> (32 + pass * RADIX_BITS) & (RADIX - 1);
}

void sort_by_upper_half(uint64_t *keys, uint64_t *scratch, size_t count)
{
    if (count <= SMALL_COUNT) {
        insert_by_upper_half(keys, count);
        return;
    }
    size_t starts[RADIX_PASSES][RADIX] = {{0}};
    uint64_t *from = keys, *to = scratch;

    for (size_t i = 0; i < count; i++)
#pragma GCC unroll 4
        for (size_t pass = 0; pass < RADIX_PASSES; pass++)
            starts[pass][digit_of(keys[i], pass)]++;
    for (size_t pass = 0; pass < RADIX_PASSES; pass++) {
        size_t *start = starts[pass];
        if (start[digit_of(from[0], pass)] == count)
            continue;
        for (size_t digit = 0, before = 0; digit < RADIX; digit++) {
            size_t size = start[digit];
            start[digit] = before;
            before += size;
        }
        for (size_t i = 0; i < count; i++)
            to[start[digit_of(from[i], pass)]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != keys)
        memcpy(keys, from, count * sizeof *keys);
}

void sort_order(const double *values, size_t count, enum sort_direction direction, uint32_t *order)
{
    limit_to_32_bits(count);
    struct indexed *items = reallocate(NULL, count, sizeof *items);
    size_t n_numbers = 0;

    for (uint32_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            items[n_numbers++] =
                (struct indexed){direction == ASCENDING ? values[i] : -values[i], i};
    ks_introsort(indexed, n_numbers, items);
    for (size_t i = 0; i < n_numbers; i++)
        order[i] = items[i].index;
    for (uint32_t i = 0; n_numbers < count; i++)
        if (isnan(values[i]))
            order[n_numbers++] = i;
    free(items);
}
