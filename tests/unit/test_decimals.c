/* The vector reader of decimals against number_scan, field by field. */
#include <float.h>

#include "base/memory.h"
#include "check.h"
#include "stats/random.h"
#include "text/decimals.h"
#include "text/number.h"
#include "text/writer.h"

enum { MOST_FIELDS = 1500 };

static void add_number(struct random *random, struct writer *line, uint32_t most_digits)
{
    uint32_t n_digits = 1 + random_below(random, most_digits);
    uint32_t point = random_below(random, n_digits + 3);

    writer_raw(line, random_below(random, 40) ? "" : "-");
    for (uint32_t i = 0; i <= n_digits; i++) {
        writer_raw(line, i == point ? "." : "");
        writer_bytes(line, &"0123456789"[random_below(random, 10)], i < n_digits);
    }
    writer_raw(line, random_below(random, 40) ? "" : "e-05");
}

/* Anything of up to 17 digits, points and other bytes; mostly no number. */
static void add_junk(struct random *random, struct writer *line)
{
    for (uint32_t size = random_below(random, random_below(random, 2) ? 4 : 18); size; size--)
        writer_bytes(line, &"..01234567890123456789/: \xb1"[random_below(random, 26)], 1);
}

static bool scan_plainly(const char *text, float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double value;
        text = number_scan(text, &value);
        if (!text || *text++ != (i + 1 < count ? '\t' : '\0') || !(fabs(value) <= FLT_MAX))
            return false;
        values[i] = (float)value;
    }
    return true;
}

static void check_line(const struct writer *line, size_t count)
{
    char *text = copy_items(line->bytes, line->size, 1);
    float *expected = allocate(count, sizeof(float)), *values = allocate(count, sizeof(float));
    bool is_clean = scan_plainly(text, expected, count);

    FOR_EACH_SIMD_LEVEL (level) {
        CHECK(SIMD_PICK(decimals_scan)(text, line->size - 1, '\t', values, count) == is_clean);
        for (size_t i = 0; is_clean && i < count; i++)
            CHECK(values[i] == expected[i]);
    }
    free(text);
    free(expected);
    free(values);
}

int main(void)
{
    struct random random = {11};
    struct writer line = {0};

    for (int round = 0; round < 20000; round++) {
        size_t count = 1 + random_below(&random, round % 100 ? 30 : MOST_FIELDS);
        size_t junk = random_below(&random, (uint32_t)count + (round % 100 ? 3 : MOST_FIELDS));
        uint32_t most_digits = 1 + random_below(&random, 20);
        line.size = 0;
        for (size_t i = 0; i < count; i++) {
            if (i == junk)
                add_junk(&random, &line);
            else
                add_number(&random, &line, most_digits);
            writer_bytes(&line, i + 1 < count ? "\t" : "", 1);
        }
        check_line(&line, count);
        if (round % 10 == 0 && count > 1) {
            check_line(&line, count - 1);
            check_line(&line, count + 1);
        }
    }
    free(line.bytes);
    return 0;
}
