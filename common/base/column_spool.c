#include "base/column_spool.h"

#include <string.h>

#include "base/memory.h"
#include "base/spool.h"

enum { PAGE_BYTES = 1 << 23, LEAST_PAGE_ROWS = 64 };

/* Rows are gathered in pages, each laid out by column. Full pages follow each other in the file. */
struct column_spool {
    size_t n_columns, record_size, page_rows, n_rows;
    char *page;
    struct spool *spool;
};

struct column_spool *column_spool_new(size_t n_columns, size_t record_size)
{
    struct column_spool *table = allocate(1, sizeof *table);
    size_t page_rows = MAX(PAGE_BYTES / (MAX(n_columns, 1) * record_size), LEAST_PAGE_ROWS);

    *table = (struct column_spool){n_columns, record_size, page_rows,
                                   .page = allocate(page_rows * n_columns, record_size)};
    return table;
}

void column_spool_free(struct column_spool *table)
{
    if (table->spool)
        spool_close(table->spool);
    free(table->page);
    free(table);
}

void column_spool_add_row(struct column_spool *table, const void *records)
{
    size_t size = table->record_size, row = table->n_rows++ % table->page_rows;

    for (size_t column = 0; column < table->n_columns; column++)
        memcpy(table->page + (column * table->page_rows + row) * size,
               (const char *)records + column * size, size);
    if (row + 1 < table->page_rows)
        return;
    if (!table->spool)
        table->spool = spool_open();
    spool_append(table->spool, table->page, table->n_columns * table->page_rows * size);
}

void *column_spool_read(const struct column_spool *table, size_t column)
{
    size_t run = table->page_rows * table->record_size, n_pages = table->n_rows / table->page_rows;
    char *records = allocate(table->n_rows, table->record_size);

    for (size_t page = 0; page < n_pages; page++)
        spool_read(table->spool, (page * table->n_columns + column) * run, records + page * run,
                   run);
    memcpy(records + n_pages * run, table->page + column * run,
           table->n_rows % table->page_rows * table->record_size);
    return records;
}
