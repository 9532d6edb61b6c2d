/* A table of records that is written row by row and read column by column, as when every row has
 * a result for each of many tests. Beyond a few MB it moves to a temporary file. */
#ifndef BASE_COLUMN_SPOOL_H
#define BASE_COLUMN_SPOOL_H

#include <stddef.h>

struct column_spool;

struct column_spool *column_spool_new(size_t n_columns, size_t record_size);
void column_spool_free(struct column_spool *table);

/* A record for each column; they need no alignment. One thread at a time. */
void column_spool_add_row(struct column_spool *table, const void *records);
/* A record for each row; the caller frees. Any thread may call it while none adds. */
void *column_spool_read(const struct column_spool *table, size_t column);

#endif
