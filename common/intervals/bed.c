#include "intervals/bed.h"

#include <inttypes.h>

#include "base/limits.h"
#include "text/header.h"

static bool is_meant_as_coordinate(const char *field)
{
    return is_digit(field[*field == '-']) || header_is_missing_value(field);
}

static bool has_coordinates(const void *context, char *const *fields, size_t count)
{
    (void)context;
    /* Bad coordinates too, or a faulty first row would pass for a header and be lost. */
    return count >= 3 && (is_meant_as_coordinate(fields[1]) || is_meant_as_coordinate(fields[2]));
}

const struct table_kind bed_kind = {.name = "BED intervals",
                                    .n_keys = 3,
                                    .columns = "chrom start end name score strand",
                                    .is_row = has_coordinates};

struct interval bed_interval(const struct table *table)
{
    struct interval interval = {table_integer(table, 1), table_integer(table, 2)};

    if (interval.start < 0)
        fail_at(table_place(table), "the start %" PRId64 " is negative", interval.start);
    if (interval.end <= interval.start)
        fail_at(table_place(table),
                "the end %" PRId64 " is not after the start %" PRId64
                "; BED counts from 0 and leaves out the end",
                interval.end, interval.start);
    if (interval.end > LAST_COORDINATE)
        fail_at(table_place(table), "the end %" PRId64 " is past the limit of %" PRId64,
                interval.end, (int64_t)LAST_COORDINATE);
    return interval;
}
