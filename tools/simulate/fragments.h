/* The fragments behind the matrix's peak counts, with the background and the barcodes that are not
 * cells. A cell's fragments that overlap a peak are exactly those that the matrix counts. */
#ifndef SIMULATE_FRAGMENTS_H
#define SIMULATE_FRAGMENTS_H

#include "counts.h"

#define FRAGMENTS_FILE "atac_fragments.tsv.gz"

/* The share of all fragments that are of cells and in peaks. */
double sim_counted_share(const struct plan *plan);
void sim_write_fragments(const struct counter *counter);

#endif
