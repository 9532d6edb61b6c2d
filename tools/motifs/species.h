/* Rankings across species: a motif's ranks in each are joined by their order statistic. */
#ifndef MOTIFS_SPECIES_H
#define MOTIFS_SPECIES_H

#include "base/cstring.h"
#include "matrix/matrix.h"

struct species;

/* Rank the scores of the other species, a file each, into a temporary file. Their columns are
 * matched to `columns` by name; one that a species lacks scores 0 in it. */
struct species *species_read(struct strings paths, const struct names *columns, uint64_t seed);
void species_free(struct species *species);

/* All columns from best to worst, given that order in the first species; the caller frees.
 * Any thread may call it. */
uint32_t *species_rank(const struct species *species, const struct matrix_row *motif,
                       const uint32_t *own_order);

#endif
