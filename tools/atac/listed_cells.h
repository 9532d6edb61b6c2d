/* Finding listed cells among the barcodes of a sample while it is being read, under the rules of
 * join_cells. */
#ifndef ATAC_LISTED_CELLS_H
#define ATAC_LISTED_CELLS_H

#include "fragments.h"

struct listed_cells;

/* The cells of `listed` that have the sample's number in `sample_of_cell`, or all if that is NULL.
 * Returns NULL if there is none. */
struct listed_cells *listed_cells_new(const struct names *listed, const uint32_t *sample_of_cell,
                                      const struct sample *sample);
/* Turn each fragment's barcode number into its number in `listed`, or NO_NAME. */
void listed_cells_apply(struct listed_cells *cells, struct fragment *fragments, size_t count);
/* After a million fragments or so: fail if they show that the list is not theirs. */
void listed_cells_check_early(const struct listed_cells *cells);
/* Free them. If it `saw_all` fragments, first report how many matched, and fail if too few did. */
void listed_cells_end(struct listed_cells *cells, bool saw_all);

#endif
