/* Joining the matrices of several samples side by side. */
#ifndef MATRIX_SAMPLES_H
#define MATRIX_SAMPLES_H

#include "matrix/matrix.h"

struct joined {
    char *row_kind;
    struct names *rows, *columns;
    struct sparse entries;
};

/* `sheet` is a table of sample and matrix; relative paths start from the sheet's folder. Cells are
 * named barcode___sample. Rows are those of any sample, and 0 where a sample lacks them. */
struct joined samples_join(const char *sheet, struct matrix_request request);
void joined_free(struct joined *joined);

#endif
