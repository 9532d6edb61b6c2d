/* Telling the cells of a sample from its empty droplets and debris. */
#ifndef ATAC_CELL_CALLING_H
#define ATAC_CELL_CALLING_H

#include <stdbool.h>
#include <stddef.h>

/* A barcode's values, or the thresholds that a cell's values must all exceed. */
struct quality {
    double in_peaks, tss_enrichment, frip;
};

enum calling_rule { RULE_AUTO, RULE_OTSU, RULE_OTSU_DEPTH, RULE_TENTH };

/* Otsu's method always splits, even a crowd of good cells. So it is chosen only for a sample that
 * has empty droplets, and a class of poor barcodes among those that it would split; and for the
 * depth alone if its TSS threshold clearly falls among the cells.
 * `n_all` counts the barcodes that are too small to be among `barcodes` as well. */
enum calling_rule calling_rule_choose(const struct quality *barcodes, size_t count, size_t n_all);

/* By RULE_OTSU, as pycisTopic; by RULE_TENTH, a tenth of the typical cell; RULE_OTSU_DEPTH
 * takes the depth from the one and the enrichment from the other. A threshold that cannot be found
 * is -inf. */
struct quality calling_thresholds(const struct quality *barcodes, size_t count,
                                  enum calling_rule rule);

#endif
