#include "text/table_internal.h"

#include <math.h>
#include <strings.h>

#include "base/memory.h"
#include "text/number.h"
#include "text/preamble.h"

struct table *table_adopt(struct lines *lines, const struct table_kind *kind)
{
    struct table *table = allocate(1, sizeof *table);

    table->kind = *kind;
    table->lines = lines;
    table_read_top(table);
    return table;
}

struct table *table_adopt_first(struct lines *first, struct strings paths,
                                const struct table_kind *kind)
{
    struct table *table = table_adopt(first, kind);

    table->paths = copy_items(paths.items, paths.count, sizeof *paths.items);
    table->n_paths = paths.count;
    table->next_path = 1;
    return table;
}

struct table *table_open(struct strings paths, const struct table_kind *kind)
{
    return table_adopt_first(lines_open(paths.items[0]), paths, kind);
}

void table_close(struct table *table)
{
    if (table->lines)
        lines_close(table->lines);
    free(table->held.bytes);
    for (size_t column = 0; column < table->width; column++)
        free(table->columns[column].name);
    free(table->columns);
    free(table->fields.text);
    free(table->paths);
    free(table);
}

bool table_has_header(const struct table *table)
{
    return table->has_header;
}

size_t table_width(const struct table *table)
{
    return table->width;
}

const char *table_column_name(const struct table *table, size_t column)
{
    return table->columns[column].name;
}

size_t table_find(struct table *table, const char *name)
{
    for (size_t column = table->kind.n_keys; column < table->width; column++) {
        if (strcasecmp(table->columns[column].name, name) == 0) {
            table->columns[column].is_used = true;
            return column;
        }
    }
    return TABLE_ABSENT;
}

size_t table_require(struct table *table, const char *name, const char *advice)
{
    size_t column = table_find(table, name);

    if (column == TABLE_ABSENT)
        fail("%s: the column '%s' is missing; %s", table_place(table).path, name, advice);
    return column;
}

static void check_row(struct table *table)
{
    struct fields *fields = &table->fields;
    size_t least = table->n_skipped + table->kind.n_keys;

    fields_trim(fields, table->n_fields);
    if (table->kind.is_ragged ? fields->count < least : fields->count != table->n_fields)
        fail_at(table_place(table), "%zu field%s where %zu are expected; %s", fields->count,
                fields->count == 1 ? "" : "s", table->kind.is_ragged ? least : table->n_fields,
                fields->count < table->n_fields
                    ? "the line may be cut short"
                    : "a name may hold the separator without quotes, or line 1 may be a title");
    for (size_t key = 0; key < table->kind.n_keys; key++)
        if (!*table_text(table, key))
            fail_at(table_place(table), "the column '%s' is empty", table->columns[key].name);
}

static bool take_held_row(struct table *table)
{
    if (table->n_taken == table->held.size)
        return false;
    for (size_t i = 0; i < table->fields.count; i++) {
        table->fields.text[i] = table->held.bytes + table->n_taken;
        table->n_taken += strlen(table->fields.text[i]) + 1;
    }
    return true;
}

bool table_next(struct table *table)
{
    if (!table->lines)
        return take_held_row(table);
    for (;;) {
        char *line = lines_next(table->lines, NULL);
        if (!line) {
            if (table->next_path >= table->n_paths)
                return false;
            lines_close(table->lines);
            table->lines = lines_open(table->paths[table->next_path++]);
            table_read_top(table);
        } else if (*line == '#') {
            table_read_marked_line(table, line);
        } else if (!preamble_is_filler(line)) {
            fields_split(&table->fields, line, table->separator, table_place(table));
            check_row(table);
            return true;
        }
    }
}

struct place table_place(const struct table *table)
{
    return table->lines ? lines_place(table->lines) : (struct place){table->source, 0};
}

const char *table_text(const struct table *table, size_t column)
{
    size_t field = table->columns[column].field;

    return field < table->fields.count ? table->fields.text[field] : "";
}

static _Noreturn void fail_field(const struct table *table, size_t column, const char *needed)
{
    fail_at(table_place(table), "'%.80s' in the column '%s' is not %s", table_text(table, column),
            table->columns[column].name, needed);
}

double table_number(const struct table *table, size_t column)
{
    double value;

    if (fields_may_group_thousands(table_text(table, column), table->separator))
        fail_at(table_place(table), "'%s' " THOUSANDS_FAULT, table_text(table, column));
    if (!fields_number(table_text(table, column), table->separator, &value))
        fail_field(table, column, "a number");
    return value;
}

double table_number_or(const struct table *table, size_t column, double otherwise)
{
    return column == TABLE_ABSENT ? otherwise : table_number(table, column);
}

double table_finite(const struct table *table, size_t column)
{
    double value = table_number(table, column);

    if (!isfinite(value))
        fail_field(table, column, "a finite number");
    return value;
}

int64_t table_integer(const struct table *table, size_t column)
{
    int64_t value;

    if (!number_parse_integer(table_text(table, column), &value))
        fail_field(table, column, "a whole number");
    return value;
}

void table_copy_header(const struct table *table, size_t left_out, struct writer *out)
{
    writer_raw(out, "#");
    for (size_t column = 0; column < table->width; column++)
        if (column != left_out)
            writer_text(out, table->columns[column].name);
}

void table_copy_field(const struct table *table, size_t column, struct writer *out)
{
    const char *text = table_text(table, column);

    /* Decimal commas would not read back from a tab-separated file. */
    if (table->separator == ';' && column >= table->kind.n_keys && number_is_numeral(text))
        writer_number(out, table_number(table, column));
    else
        writer_text(out, text);
}

void table_copy_row(const struct table *table, size_t left_out, struct writer *out)
{
    for (size_t column = 0; column < table->width; column++)
        if (column != left_out)
            table_copy_field(table, column, out);
}
