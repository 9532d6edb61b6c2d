/* The kernels that read a long line of decimals, many at a time. */
#ifndef TEXT_DECIMALS_H
#define TEXT_DECIMALS_H

#include <stdbool.h>
#include <stddef.h>

#include "simd/dispatch.h"

/* Whether `text`, which has a NUL at `length`, is exactly `count` numbers in the range of floats,
 * with one separator between neighbours. They get the values of number_scan, rounded to float. */
typedef bool decimals_kernel(const char *text, size_t length, char separator, float *values,
                             size_t count);
SIMD_DECLARE(decimals_kernel, decimals_scan);

/* How many of the first `most` fields are single digits, each followed by the separator; `text` has
 * at least 2 x most bytes. The values after theirs, up to `most`, may be written over. */
typedef size_t digits_kernel(const char *text, char separator, float *values, size_t most);
SIMD_DECLARE(digits_kernel, digits_scan);

#endif
