#include "text/number.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "text/powers_of_ten.h"

enum { EXACT_DIGITS = 19 };

static const char *scan_exponent(const char *at, int64_t *exponent)
{
    const char *digits = at + 1 + (at[1] == '-' || at[1] == '+');
    int64_t size = 0;

    if (!is_digit(*digits))
        return at;
    for (; is_digit(*digits); digits++)
        size = size < 100000 ? size * 10 + (*digits - '0') : size;
    *exponent += at[1] == '-' ? -size : size;
    return digits;
}

const char *number_scan(const char *text, double *value)
{
    const char *start = text + (*text == '-' || *text == '+'), *at = start;
    uint64_t digits = 0;
    int64_t exponent = 0;

    for (; is_digit(*at); at++)
        digits = digits * 10 + (uint64_t)(*at - '0');
    int64_t n_digits = at - start;
    if (*at == '.') {
        const char *fraction = ++at;
        for (; is_digit(*at); at++)
            digits = digits * 10 + (uint64_t)(*at - '0');
        exponent = fraction - at;
        n_digits -= exponent;
    }
    if (!n_digits)
        return NULL;
    if (*at == 'e' || *at == 'E')
        at = scan_exponent(at, &exponent);

    /* With both operands exact, one division or product is correctly rounded. */
    if (n_digits <= EXACT_DIGITS && digits <= (uint64_t)1 << 53 && llabs(exponent) <= EXACT_POWER) {
        double size = scale_by_ten((double)(int64_t)digits, (int)exponent);
        *value = *text == '-' ? -size : size;
    } else {
        *value = strtod(text, NULL);
    }
    return at;
}

bool number_parse(const char *text, double *value)
{
    const char *end = number_scan(text, value);

    if (end)
        return !*end;
    const char *word = text + (*text == '-' || *text == '+');
    if (strcasecmp(word, "inf") == 0 || strcasecmp(word, "infinity") == 0) {
        *value = *text == '-' ? -INFINITY : INFINITY;
        return true;
    }
    *value = NAN;
    return strcasecmp(word, "nan") == 0 || same_text(text, "NA");
}

bool number_parse_integer(const char *text, int64_t *value)
{
    uint64_t digits;
    const char *end = number_scan_digits(text, &digits);
    double real;

    if (end && !*end) {
        *value = (int64_t)digits;
        return true;
    }
    if (!number_parse(text, &real) || !(fabs(real) <= 0x1p53) || real != floor(real))
        return false;
    *value = (int64_t)real;
    return true;
}

bool number_is_numeral(const char *text)
{
    double value;
    const char *end = number_scan(text, &value);

    if (end && *end == ',' && is_digit(end[1]))
        end = number_scan(end + 1, &value);
    return end && !*end;
}
