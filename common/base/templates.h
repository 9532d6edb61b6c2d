/* htslib's hash and sort templates. Their code is not ours to warn about, so expand them between
 * TEMPLATES_BEGIN and TEMPLATES_END, in a NOLINT block. Sort orders must break every tie. */
#ifndef BASE_TEMPLATES_H
#define BASE_TEMPLATES_H

#include <htslib/khash.h>
#include <htslib/ksort.h>

/* clang-format off */
#define TEMPLATES_BEGIN                                     \
    _Pragma("GCC diagnostic push")                          \
    _Pragma("GCC diagnostic ignored \"-Wconversion\"")      \
    _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"")
#define TEMPLATES_END _Pragma("GCC diagnostic pop")
/* clang-format on */

#endif
