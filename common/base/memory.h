/* Allocation that cannot fail: running out of memory ends the program with a message.
 * Everything here is released with free(). */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#include "base/message.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define NEVER_NULL __attribute__((returns_nonnull))

/* `count` zeroed items; never NULL, even for none. */
void *allocate(size_t count, size_t size) NEVER_NULL;
/* The same, aligned for any vector and rounded up to whole cache lines. */
void *allocate_aligned(size_t count, size_t size) NEVER_NULL;
/* Items beyond the old count are not zeroed. */
void *reallocate(void *items, size_t count, size_t size) NEVER_NULL;
void *copy_items(const void *items, size_t count, size_t size) NEVER_NULL;
char *copy_text(const char *text) NEVER_NULL;
char *format_text(const char *format, ...) PRINTF_LIKE(1) NEVER_NULL;

/* Room for `needed` items in a growing array: items = reserve(items, &capacity, n + 1, size). */
static inline void *reserve(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    *capacity = MAX(needed, *capacity + *capacity / 2 + 16);
    return reallocate(items, *capacity, size);
}

static inline size_t round_up(size_t count, size_t multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

#endif
