#include "stats/fdr.h"

#include <math.h>

#include "base/memory.h"
#include "stats/sort.h"

void fdr_adjust(const double *p, size_t count, double *adjusted)
{
    uint32_t *order = allocate(count, sizeof *order);
    size_t n_tests = count;
    double least = 1;

    sort_order(p, count, ASCENDING, order);
    for (; n_tests && isnan(p[order[n_tests - 1]]); n_tests--)
        adjusted[order[n_tests - 1]] = NAN;
    for (size_t rank = n_tests; rank > 0; rank--) {
        least = fmin(least, p[order[rank - 1]] * (double)n_tests / (double)rank);
        adjusted[order[rank - 1]] = least;
    }
    free(order);
}
