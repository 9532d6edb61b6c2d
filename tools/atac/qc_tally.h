/* What qc-frag counts in the fragments of one sample. */
#ifndef ATAC_QC_TALLY_H
#define ATAC_QC_TALLY_H

#include "tss.h"

/* Longer fragments are artefacts of mapping; they are tallied under this size. */
enum { LONGEST_SIZE = 100000 };

struct barcode_tally {
    uint64_t total, total_in_peaks;
    uint32_t unique, unique_in_peaks, n_nucleosome_free, n_one_nucleosome;
    struct tss_sums tss;
};

struct qc_tally {
    struct spans peaks; /* the first guide; the TSSs are the second */
    struct tss *tss;
    struct barcode_tally *barcodes;
    size_t n_barcodes, capacity;
    uint64_t *sizes; /* fragments of each size up to LONGEST_SIZE */
};

void qc_tally_add(struct qc_tally *tally, const struct fragment_run *run);

#endif
