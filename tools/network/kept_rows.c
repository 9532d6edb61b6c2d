#include "kept_rows.h"

#include "base/memory.h"
#include "base/spool.h"

enum { PIECE_SIZE = 1 << 22 };

struct kept_rows {
    size_t *columns, n_columns;
    struct writer header;

    uint64_t *starts; /* of each row in the whole text, and of the next */
    size_t count, capacity;
    struct spool *spool; /* holds the first n_spooled bytes */
    uint64_t n_spooled;
    struct writer tail; /* holds the rest */

    char *window; /* a piece of the spool, read back */
    uint64_t window_start, window_end;
    size_t window_capacity;
};

struct kept_rows *kept_rows_new(const struct table *table, const char *left_out)
{
    struct kept_rows *rows = allocate(1, sizeof *rows);

    rows->columns = allocate(table_width(table), sizeof *rows->columns);
    writer_raw(&rows->header, "#");
    for (size_t column = 0; column < table_width(table); column++) {
        if (!is_one_of(table_column_name(table, column), left_out)) {
            rows->columns[rows->n_columns++] = column;
            writer_text(&rows->header, table_column_name(table, column));
        }
    }
    rows->starts = reserve(NULL, &rows->capacity, 1, sizeof *rows->starts);
    rows->starts[0] = 0;
    return rows;
}

void kept_rows_free(struct kept_rows *rows)
{
    if (rows->spool)
        spool_close(rows->spool);
    free(rows->columns);
    free(rows->header.bytes);
    free(rows->starts);
    free(rows->tail.bytes);
    free(rows->window);
    free(rows);
}

void kept_rows_add(struct kept_rows *rows, const struct table *table)
{
    if (rows->tail.size >= PIECE_SIZE) {
        rows->spool = rows->spool ? rows->spool : spool_open();
        spool_append(rows->spool, rows->tail.bytes, rows->tail.size);
        rows->n_spooled += rows->tail.size;
        rows->tail.size = 0;
    }
    rows->tail.is_in_row = false;
    for (size_t i = 0; i < rows->n_columns; i++)
        table_copy_field(table, rows->columns[i], &rows->tail);
    rows->starts = reserve(rows->starts, &rows->capacity, rows->count + 2, sizeof *rows->starts);
    rows->starts[++rows->count] = rows->n_spooled + rows->tail.size;
}

static void begin_line(struct writer *out, const char *text, size_t size)
{
    writer_bytes(out, text, size);
    out->is_in_row = true;
}

void kept_rows_write_header(const struct kept_rows *rows, struct writer *out)
{
    begin_line(out, rows->header.bytes, rows->header.size);
}

void kept_rows_write(struct kept_rows *rows, size_t row, struct writer *out)
{
    uint64_t start = rows->starts[row], end = rows->starts[row + 1];

    if (start >= rows->n_spooled) {
        begin_line(out, rows->tail.bytes + (start - rows->n_spooled), end - start);
        return;
    }
    if (end > rows->window_end) {
        rows->window_start = start;
        rows->window_end = MAX(end, MIN(start + PIECE_SIZE / 16, rows->n_spooled));
        rows->window = reserve(rows->window, &rows->window_capacity, rows->window_end - start, 1);
        spool_read(rows->spool, start, rows->window, rows->window_end - start);
    }
    begin_line(out, rows->window + (start - rows->window_start), end - start);
}
