/* The sheet of samples and their fragment files. */
#ifndef ATAC_SHEET_H
#define ATAC_SHEET_H

#include "names/names.h"

/* What stands between the barcode and the sample in a cell's name. */
#define SAMPLE_MARK "___"

struct sheet {
    struct names *samples;
    char **files;
};

/* Fails if a file is not there, so that no sample is read in vain. */
struct sheet sheet_read(const char *path);
/* The sample that each listed cell names, or NO_NAME; the caller frees. Fails if none names one. */
uint32_t *sheet_assign_cells(const struct sheet *sheet, const struct names *listed);
void sheet_free(struct sheet *sheet);

#endif
