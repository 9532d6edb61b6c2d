/* The limits of input that several readers share; grnutils(5) lists them. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

#include <stddef.h>

#include "base/message.h"

enum {
    LONGEST_LINE = 1 << 29,
    MOST_COLUMNS = 1 << 24, /* up to here a float holds every rank */
    MOST_NAMES = 1000000000,
};

#define LAST_COORDINATE 999999999999

/* For items that are about to be numbered in 32 bits. */
static inline void limit_to_32_bits(size_t count)
{
    if (count >= UINT32_MAX)
        fail("%zu items are past the limit of 2^32 in one list; give the input in parts", count);
}

#endif
