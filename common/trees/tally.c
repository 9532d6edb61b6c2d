#include "trees/tally.h"

#include <math.h>

#include "base/memory.h"

/* A mean square at which a fit is perfect. Scaling no further keeps floats from underflowing. */
#define LEAST_VARIANCE 1e-16

struct spread standardize(const float *response, size_t n_cells, float *standard, size_t stride)
{
    double sum = 0, squares = 0;

    for (size_t cell = 0; cell < n_cells; cell++)
        sum += response[cell];
    double mean = sum / (double)n_cells;
    for (size_t cell = 0; cell < n_cells; cell++)
        squares += (response[cell] - mean) * (response[cell] - mean);
    double deviation = sqrt(squares / (double)n_cells), factor = squares > 0 ? 1 / deviation : 0;
    for (size_t cell = 0; cell < n_cells; cell++)
        standard[cell * stride] = (float)((response[cell] - mean) * factor);
    return (struct spread){mean, deviation};
}

float scale_for(double squares, size_t n_cells)
{
    /* The norm bounds each value, and times the root of their number any sum of them. */
    double norm = sqrt(MAX(squares, LEAST_VARIANCE * (double)n_cells));
    int exponent;

    (void)frexp(MIN(0x1p23, 0x1p30 / sqrt((double)n_cells)) / norm, &exponent);
    return (float)ldexp(0.5, exponent);
}

void scale_to_sum(double *values, size_t count, double sum)
{
    double total = 0;

    for (size_t i = 0; i < count; i++)
        total += values[i];
    for (size_t i = 0; total > 0 && i < count; i++)
        values[i] = values[i] / total * sum;
}
