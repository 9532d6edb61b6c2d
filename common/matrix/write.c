#include "matrix/write.h"

#include "matrix/internal.h"

#include "base/memory.h"
#include "text/number.h"

enum { ENTRIES_AT_ONCE = 512 };

void matrix_write_header(struct writer *out, const char *directive, const char *row_kind,
                         const struct names *columns)
{
    if (directive)
        writer_format(out, "##matrix=%s\n", directive);
    writer_begin_header(out, row_kind);
    for (size_t column = 0; column < columns->count; column++)
        writer_text(out, columns->text[column]);
    writer_end_row(out);
    if (!directive && is_users_kind(row_kind, columns))
        writer_unless_more(out, NO_ROWS_COMMENT "\n");
}

void matrix_write_dense_row(struct writer *out, const char *name, const float *values, size_t count)
{
    writer_text(out, name);
    writer_floats(out, values, count);
    writer_end_row(out);
}

void matrix_write_sparse_row(struct writer *out, const char *name, struct sparse_row row)
{
    writer_text(out, name);
    for (size_t first = 0; first < row.count; first += ENTRIES_AT_ONCE) {
        size_t end = MIN(row.count, first + ENTRIES_AT_ONCE);
        char *to = writer_room(out, (end - first) * 2 * NUMBER_TEXT_SIZE);
        for (size_t i = first; i < end; i++) {
            *to++ = '\t';
            to = number_print_integer(to, (int64_t)row.columns[i] + 1);
            *to++ = ':';
            to = number_print_float(to, row.values[i]);
        }
        writer_advance(out, to);
    }
    writer_end_row(out);
}
