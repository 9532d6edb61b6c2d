/* The design of a study: the type and sample of each cell, and the condition of each sample. */
#ifndef CELLS_STUDY_H
#define CELLS_STUDY_H

#include "names/labels.h"

/* Without labels all cells are of one type; without a sample column, names give the samples.
 * Conditions and pairs are columns of the sheet of samples if there is one, else of the metadata.
 */
struct study_request {
    const char *labels, *label_column, *metadata, *sample_column;
    const char *sheet, *condition_column, *pair_column, *reference;
};

struct study {
    struct names *types, *samples, *conditions;
    uint32_t reference;
    uint32_t *condition_of; /* each sample; NO_NAME if it has none */
    uint32_t
        *partner_of; /* each sample: its pair's in the reference, or NO_NAME. NULL if unpaired */
    uint32_t *group_of_cell; /* type * samples + sample, or NO_NAME */
    size_t *n_cells;         /* of each group */
};

/* Fails on a design that has no replicates, or takes cells for them. */
struct study *study_read(const struct study_request *request, const struct names *cells);
void study_free(struct study *study);

#endif
