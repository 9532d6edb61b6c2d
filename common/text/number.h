/* Numbers to and from text, many times faster than stdio and the same in every locale. */
#ifndef TEXT_NUMBER_H
#define TEXT_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/cstring.h"

/* Read the decimal number at the start of `text` and return its end, or NULL if there is none.
 * Words such as nan are not numbers here, but 1e999 gives infinity. */
const char *number_scan(const char *text, double *value);

/* The same for up to 18 plain digits. */
static inline const char *number_scan_digits(const char *text, uint64_t *value)
{
    const char *at = text;
    uint64_t sum = 0;

    for (; is_digit(*at); at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    *value = sum;
    return at == text || at - text > 18 ? NULL : at;
}

/* The whole of `text` as a number; nan, NaN, NA, inf and -inf are read too. */
bool number_parse(const char *text, double *value);
/* The whole of `text` as a whole number, which may be written 3.0 or 1e+05. */
bool number_parse_integer(const char *text, int64_t *value);
/* Whether `text` is a number in digits, with a decimal point or comma. */
bool number_is_numeral(const char *text);

/* The printers need NUMBER_TEXT_SIZE bytes at `to`, return the end, and add no NUL. */
enum { NUMBER_TEXT_SIZE = 48 };
char *number_print_integer(char *to, int64_t value);
/* Nine significant digits, laid out as by %.9g; nan, inf or -inf otherwise. */
char *number_print_double(char *to, double value);
/* As few digits as read back to the same float. */
char *number_print_float(char *to, float value);

#endif
