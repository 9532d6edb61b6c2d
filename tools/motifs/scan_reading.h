/* Shared by scan_input.c and its two sources: a genome (scan_genome.c) and records that are regions
 * already (scan_records.c). */
#ifndef MOTIFS_SCAN_READING_H
#define MOTIFS_SCAN_READING_H

#include "scan_input.h"

struct reading {
    struct scan_request request;
    struct fasta *fasta;
    struct regions *regions; /* NULL if every record is wanted */
    struct scan_input input; /* a sequence for each region; without codes until it is found */
    bool infers_padding, has_warned;
};

void reading_keep(struct reading *reading, uint32_t region, struct bases padded);

void reading_cut_genome(struct reading *reading);
void reading_take_records(struct reading *reading);

#endif
