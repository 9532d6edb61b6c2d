/* Which TFs regulate which rows of a matrix: from links, regulons or eRegulons. */
#ifndef DYNAMICS_NETWORK_H
#define DYNAMICS_NETWORK_H

#include "base/groups.h"
#include "matrix/store.h"

struct network {
    struct names *tfs; /* those in the matrix, in bytewise order */
    uint32_t *row_of_tf;
    uint32_t *tf_of_row;      /* or NO_NAME */
    struct groups regulators; /* of each row: its TFs, rising, and never itself */
    size_t *n_targets;        /* of each TF */

    struct names *regulons; /* those with a gene in the matrix; of links, a regulon for each TF */
    struct groups members;  /* of each regulon: its rows */
};

/* The file is read first, so that its faults show before the matrix is loaded. */
struct network_file;
struct network_file *network_read(const char *path);
/* Frees the file. */
struct network network_join(struct network_file *file, const struct matrix_store *matrix);
void network_free(struct network *network);

#endif
