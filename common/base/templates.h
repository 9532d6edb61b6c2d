/* htslib's hash and sort templates. Their code is not ours to warn about, so expand them between
 * TEMPLATES_BEGIN and TEMPLATES_END, in a NOLINT block. Sort orders must break every tie. */
#ifndef BASE_TEMPLATES_H
#define BASE_TEMPLATES_H

#include <htslib/khash.h>
#include <htslib/ksort.h>

#include "base/memory.h"

/* The sort does not check what it allocates, and the hash leaves that to each caller. */
#define malloc(size) reallocate(NULL, size, 1)
#define calloc allocate
#define realloc(items, size) reallocate(items, size, 1)

/* clang-format off */
#define TEMPLATES_BEGIN                                     \
    _Pragma("GCC diagnostic push")                          \
    _Pragma("GCC diagnostic ignored \"-Wconversion\"")      \
    _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"")
#define TEMPLATES_END _Pragma("GCC diagnostic pop")
/* clang-format on */

#endif
