/* The sequences to scan: the records of a FASTA file, or regions cut from a genome. */
#ifndef MOTIFS_SCAN_INPUT_H
#define MOTIFS_SCAN_INPUT_H

#include "scan_sequence.h"
#include "score_columns.h"

enum { PADDING_NOT_GIVEN = -1 };

struct scan_request {
    const char *fasta;
    bool is_genome;
    struct strings regions; /* to cut from a genome, or to pick from other records; may be none */
    int64_t padding;
    bool masks, by_gene;
    size_t widest; /* of the matrices */
};

struct scan_input {
    struct scan_sequence *sequences; /* by falling length */
    size_t count, capacity;
    struct score_columns columns; /* made of those sequences */
};

/* Regions without sequence are left out, with a note. It fails if none has any, or if the regions
 * are of another assembly. */
struct scan_input scan_input_read(struct scan_request request);
void scan_input_free(struct scan_input *input);

#endif
