/* The 16 logical lanes of simd/vector.h in double precision, for *.simd.c files. */
#ifndef SIMD_DOUBLES_H
#define SIMD_DOUBLES_H

#include "simd/vector.h"

enum { DOUBLE_WIDTH = SIMD_WIDTH / 2, DOUBLE_PARTS = SIMD_LANES / DOUBLE_WIDTH };

typedef double doubles __attribute__((vector_size(8 * DOUBLE_WIDTH)));

SIMD_INLINE doubles doubles_widen(const float *from)
{
    doubles vector;

    UNROLLED
    for (size_t lane = 0; lane < DOUBLE_WIDTH; lane++)
        vector[lane] = from[lane];
    return vector;
}

#endif
