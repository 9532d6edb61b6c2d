#include "matrix/internal.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "text/decimals.h"
#include "text/fields.h"
#include "text/number.h"
#include "text/powers_of_ten.h"

/* Counts and plain decimals are read here, and all else by number_scan, to the same bits. */
static inline const char *scan_value(const char *text, float *value)
{
    const char *at = text;
    uint64_t digits = 0;
    double general;

    for (; is_digit(*at); at++)
        digits = digits * 10 + (uint64_t)(*at - '0');
    const char *point = at;
    if (*at == '.')
        for (at++; is_digit(*at); at++)
            digits = digits * 10 + (uint64_t)(*at - '0');
    if (point > text && at - text <= 15 && (*at | 0x20) != 'e') {
        double whole = (double)(int64_t)digits;
        *value = (float)(at == point ? whole : scale_by_ten(whole, (int)(point + 1 - at)));
        return at;
    }
    at = number_scan(text, &general);
    if (!at || !(fabs(general) <= FLT_MAX * (1 + 0x1p-25)))
        return NULL;
    *value = (float)general;
    return at;
}

static bool parse_clean_dense(const char *at, size_t length, char separator, float *values,
                              size_t count)
{
    const char *end = at + length;
    bool is_mostly_digits = length <= 2 * count + count / 8;
    digits_kernel *scan_digits = SIMD_PICK(digits_scan);

    /* With only two lanes, one by one is quicker. */
    if (!is_mostly_digits && simd_level() != SIMD_BASELINE)
        return SIMD_PICK(decimals_scan)(at, length, separator, values, count);
    for (size_t column = 0; column + 1 < count;) {
        size_t most = MIN(count - 1 - column, (size_t)(end - at) / 2);
        size_t n_digits = is_mostly_digits ? scan_digits(at, separator, values + column, most) : 0;
        column += n_digits;
        at += 2 * n_digits;
        if (column + 1 < count && (!(at = scan_value(at, &values[column++])) || *at++ != separator))
            return false;
    }
    at = scan_value(at, &values[count - 1]);
    return at && !*at;
}

static float parse_field(const struct raw_row *raw, const char *field, size_t column)
{
    double value;
    const char *fault = NULL;

    if (!*field)
        fault = "is empty; write 0 for a zero";
    else if (fields_may_group_thousands(field, raw->layout->separator))
        fault = THOUSANDS_FAULT;
    else if (!fields_number(field, raw->layout->separator, &value))
        fault = "is not a number; drop columns of text and thousands separators";
    else if (isnan(value))
        fault = "is a missing value; fill it in or drop the row";
    else if (!(fabs(value) <= FLT_MAX * (1 + 0x1p-25)))
        fault = "is not finite; fill it in or drop the row";
    if (fault)
        fail_at(raw->row.place, "row '%s', column '%s': '%.80s' %s", raw->row.name,
                raw->layout->columns->text[column], field, fault);
    return (float)value;
}

void text_parse_dense(const struct raw_row *raw, float *values)
{
    size_t count = raw->layout->columns->count;
    struct fields fields = {0};

    if (raw->layout->separator && raw->layout->separator != ';' &&
        parse_clean_dense(raw->text, raw->length, raw->layout->separator, values, count))
        return;
    if (raw->length)
        fields_split(&fields, raw->text, raw->layout->separator, raw->row.place);
    fields_trim(&fields, count);
    if (fields.count != count)
        fail_at(raw->row.place, "row '%s' has %zu values where %zu are expected%s", raw->row.name,
                fields.count, count, fields.count < count ? "; the line may be cut short" : "");
    for (size_t column = 0; column < count; column++)
        values[column] = parse_field(raw, fields.text[column], column);
    free(fields.text);
}

/* Eight bytes of text, the first lowest, in which digits have become their values. */
static inline uint64_t digits_at(const char *text)
{
    uint64_t word;

    memcpy(&word, text, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word ^ 0x3030303030303030U;
}

static inline uint64_t value_of_digits(uint64_t digits)
{
    uint64_t pairs = (digits * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ffU;
    uint64_t fours = (pairs * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffffU;

    return fours * (UINT64_C(10000) << 32 | 1) >> 32;
}

/* The column of an entry if it has `n_digits`, from 1 to 7, and else 0. Reads eight bytes. */
static inline uint64_t column_of_length(const char *entry, size_t n_digits)
{
    /* The colon, now in the highest byte, becomes 0. */
    uint64_t word = digits_at(entry) << 8 * (7 - n_digits) ^ (uint64_t)(':' ^ '0') << 56;

    if (((word + 0x7f76767676767676U) | word) & 0x8080808080808080U)
        return 0;
    return value_of_digits(word << 8);
}

/* A digit, a point and up to eight decimals, with no branch on their number. Reads ten bytes. */
static inline const char *scan_short_decimal(const char *text, float *value)
{
    uint64_t word = digits_at(text + 2);
    uint64_t others = ((word + 0x7676767676767676U) | word) & 0x8080808080808080U;
    uint64_t kept = ((others & -others) >> 7) - 1;
    uint64_t scaled = (uint64_t)(text[0] - '0') * 100000000 + value_of_digits(word & kept);

    *value = (float)((double)(int64_t)scaled / 1e8);
    return text + 2 + (others ? __builtin_ctzll(others) / 8 : 8);
}

/* Columns rise, so the next one nearly always has as many digits, and most counts and logarithms
 * are below 10. Takes such entries for as long as they last, and returns the first other. */
static const char *take_small_values(const struct raw_row *raw, const char *entry, size_t n_digits,
                                     size_t *count, uint32_t *columns, float *values)
{
    size_t width = raw->layout->columns->count, taken = *count;
    const char *end = raw->text + raw->length;

    while (n_digits <= 7 && end - entry >= 18 && taken < width) {
        uint64_t column = column_of_length(entry, n_digits) - 1;
        const char *value = entry + n_digits + 1, *after = value + 1;
        if (column >= width || !is_digit(*value))
            break;
        if (*after == '\t')
            values[taken] = (float)(*value - '0');
        else if (*after != '.' || *(after = scan_short_decimal(value, &values[taken])) != '\t')
            break;
        columns[taken++] = (uint32_t)column;
        entry = after + 1;
    }
    *count = taken;
    return entry;
}

size_t text_parse_sparse(const struct raw_row *raw, uint32_t *columns, float *values)
{
    size_t width = raw->layout->columns->count, count = 0;

    for (const char *entry = raw->text; *entry;) {
        uint64_t column;
        if (*entry == '\t' || *entry == ' ') {
            entry++;
            continue;
        }
        if (count == width)
            fail_at(raw->row.place, "row '%s' has more entries than there are columns",
                    raw->row.name);
        const char *colon = number_scan_digits(entry, &column);
        const char *at = colon && *colon == ':' ? scan_value(colon + 1, &values[count]) : NULL;
        if (!at || (*at && *at != '\t' && *at != ' ') || column - 1 >= width)
            fail_at(raw->row.place,
                    "row '%s': '%.*s' is not column:value, with a column from 1 to %zu and a "
                    "finite number",
                    raw->row.name, (int)MIN(strcspn(entry, "\t"), 80), entry, width);
        columns[count++] = (uint32_t)(column - 1);
        if (*at && !is_digit(colon[2]))
            entry =
                take_small_values(raw, at + 1, (size_t)(colon - entry), &count, columns, values);
        else
            entry = at + (*at != '\0');
    }
    return count;
}

size_t text_parse_ranks(const struct raw_row *raw, uint32_t *columns, float *ranks)
{
    size_t width = raw->layout->columns->count, count = 0;

    if (strchr(raw->text, ':'))
        return text_parse_sparse(raw, columns, ranks);
    for (const char *entry = raw->text; *entry;) {
        uint64_t column;
        if (*entry == '\t' || *entry == ' ') {
            entry++;
            continue;
        }
        const char *at = number_scan_digits(entry, &column);
        if (!at || (*at && *at != '\t' && *at != ' ') || column - 1 >= width || count == width)
            fail_at(raw->row.place, "row '%s': '%.*s' is not a further column from 1 to %zu",
                    raw->row.name, (int)MIN(strcspn(entry, "\t"), 80), entry, width);
        columns[count++] = (uint32_t)(column - 1);
        ranks[count - 1] = (float)count;
        entry = at;
    }
    return count;
}
