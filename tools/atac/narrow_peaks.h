/* The narrowPeak reader: each line becomes a window round its summit. */
#ifndef ATAC_NARROW_PEAKS_H
#define ATAC_NARROW_PEAKS_H

#include "consensus.h"
#include "intervals/chromosome.h"

struct peaks {
    struct windows windows;
    struct names *chromosomes, *names;
    uint32_t n_labels;
};

/* Add a file's peaks; `sizes` may be NULL. Labels of different files are different, since MACS2
 * calls every run NA unless told. */
void narrow_peaks_read(struct peaks *peaks, const char *path, int64_t half_width,
                       const struct chromosome_sizes *sizes);

#endif
