/* Which sample of a sheet each listed cell belongs to. */
#ifndef ATAC_SHEET_H
#define ATAC_SHEET_H

#include "names/sample_sheet.h"

/* The sample that each listed cell names, or NO_NAME; the caller frees. Fails if none names one. */
uint32_t *sheet_assign_cells(const struct sample_sheet *sheet, const struct names *listed);

#endif
