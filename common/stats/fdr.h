/* Correction for multiple tests. */
#ifndef STATS_FDR_H
#define STATS_FDR_H

#include <stddef.h>

/* Benjamini-Hochberg. A NaN is no test and stays NaN. `adjusted` may be `p` itself. */
void fdr_adjust(const double *p, size_t count, double *adjusted);

#endif
