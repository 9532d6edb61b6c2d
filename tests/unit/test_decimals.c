/* The fast readers of numbers against number_scan, field by field. */
#include <float.h>

#include "base/memory.h"
#include "check.h"
#include "matrix/internal.h"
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

/* The same values as a dense and as a sparse row. `rarity` is that of all but single digits. */
static void check_rows(struct random *random, size_t count, uint32_t rarity)
{
    struct names columns = {.count = count};
    struct layout layout = {.columns = &columns, .separator = '\t'};
    struct writer dense = {0}, sparse = {0};
    float *expected = allocate(count, sizeof(float)), *values = allocate(count, sizeof(float));
    uint32_t *found = allocate(count, sizeof *found);

    for (size_t i = 0; i < count; i++) {
        size_t start = dense.size;
        if (random_below(random, rarity))
            writer_format(&dense, "%u", random_below(random, 10));
        else if (random_below(random, 4))
            writer_format(&dense, "%.*f", (int)random_below(random, 11),
                          11 * random_uniform(random));
        else
            add_number(random, &dense, 12);
        writer_bytes(&dense, i + 1 < count ? "\t" : "", 1);
        writer_format(&sparse, "%zu:", i + 1);
        writer_bytes(&sparse, dense.bytes + start, dense.size - start);
    }
    struct raw_row dense_row = {
        {0}, &layout, copy_items(dense.bytes, dense.size, 1), dense.size - 1};
    struct raw_row sparse_row = {
        {0}, &layout, copy_items(sparse.bytes, sparse.size, 1), sparse.size - 1};
    CHECK(scan_plainly(dense_row.text, expected, count));
    CHECK(text_parse_sparse(&sparse_row, found, values) == count);
    for (size_t i = 0; i < count; i++)
        CHECK(found[i] == i && values[i] == expected[i]);
    FOR_EACH_SIMD_LEVEL (level) {
        text_parse_dense(&dense_row, memset(values, 0xff, count * sizeof *values));
        struct sparse_row entries = sparse_row_compress(values, count, found, values);
        size_t n_entries = 0;
        for (size_t i = 0; i < count; i++) {
            if (expected[i] == 0)
                continue;
            CHECK(n_entries < entries.count && found[n_entries] == i);
            CHECK(values[n_entries++] == expected[i]);
        }
        CHECK(n_entries == entries.count);
    }
    free(dense_row.text);
    free(sparse_row.text);
    free(dense.bytes);
    free(sparse.bytes);
    free(expected);
    free(values);
    free(found);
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
    for (uint32_t round = 0; round < 2000; round++)
        check_rows(&random, 1 + random_below(&random, 300), 1U << round % 10);
    free(line.bytes);
    return 0;
}
