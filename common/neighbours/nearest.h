/* The nearest points found so far, as a sorted list of keys. A key holds a squared distance above
 * the point's number, so that of equally near points the one that comes first wins. */
#ifndef NEIGHBOURS_NEAREST_H
#define NEIGHBOURS_NEAREST_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t near_key(float squared_distance, uint32_t point)
{
    uint32_t bits;

    memcpy(&bits, &squared_distance, sizeof bits);
    return (uint64_t)bits << 32 | point;
}

static inline uint32_t near_point(uint64_t key)
{
    return (uint32_t)key;
}

static inline float near_squared_distance(uint64_t key)
{
    uint32_t bits = (uint32_t)(key >> 32);
    float squared;

    memcpy(&squared, &bits, sizeof squared);
    return squared;
}

static inline void nearest_clear(uint64_t *keys, size_t k)
{
    memset(keys, 0xff, k * sizeof *keys);
}

/* Put a key in its place among k > 0, unless it is too far or there already. */
static inline bool nearest_offer(uint64_t *keys, size_t k, uint64_t key)
{
    if (key >= keys[k - 1])
        return false;
    size_t at = 0;
    for (size_t span = k; span > 1; span -= span / 2)
        at += keys[at + span / 2 - 1] < key ? span / 2 : 0;
    if (keys[at] == key)
        return false;
    memmove(keys + at + 1, keys + at, (k - 1 - at) * sizeof *keys);
    keys[at] = key;
    return true;
}

#endif
