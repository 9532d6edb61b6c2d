/* Peak calling on every track of a pileup: MACS2's, for paired ends and without local rates. */
#ifndef ATAC_PEAKS_H
#define ATAC_PEAKS_H

#include "pileup.h"
#include "text/writer.h"

struct peak_settings {
    double genome_size, qvalue;
    bool has_one_summit;
};

/* Write narrowPeak rows for all tracks, sorted by chromosome and start, and named after `labels`.
 */
void peaks_call(const struct pileup *pileup, const struct names *labels,
                struct peak_settings settings, struct writer *out);

#endif
