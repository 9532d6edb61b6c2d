/* A sparse matrix too large for memory, whose entries come in any order. They go to a temporary
 * file a page at a time, each page grouped by row, and come back a row at a time. */
#ifndef MATRIX_PAGES_H
#define MATRIX_PAGES_H

#include "matrix/sparse.h"

struct pages;

struct pages *pages_new(void);
void pages_free(struct pages *pages);

/* Takes over a page. All have the same rows, whose columns may be in any order. */
void pages_add(struct pages *pages, struct sparse page);
/* Returns the number of a row's entries; they are read, in the order given, only if that is at
 * most `room`. Any thread may call it. */
size_t pages_read_row(const struct pages *pages, size_t row, size_t room, uint32_t *columns,
                      float *values);

#endif
