/* Writing dense and sparse matrices. */
#ifndef MATRIX_WRITE_H
#define MATRIX_WRITE_H

#include "matrix/sparse.h"
#include "names/names.h"
#include "text/writer.h"

/* `directive` is what follows "##matrix=", such as "sparse"; NULL for a dense matrix.
 * A user's matrix of genes and barcodes is refused if it has no rows, so if none follows such a
 * header, a comment says that this is meant. */
void matrix_write_header(struct writer *out, const char *directive, const char *row_kind,
                         const struct names *columns);
void matrix_write_dense_row(struct writer *out, const char *name, const float *values,
                            size_t count);
void matrix_write_sparse_row(struct writer *out, const char *name, struct sparse_row row);

#endif
