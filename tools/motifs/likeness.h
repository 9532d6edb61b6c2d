/* How alike two matrices are: the cosine of the angle between their departures from even shares,
 * at the best offset and strand. Positions without a partner count in the lengths alone, so flanks
 * that say nothing cost nothing, and half of a composite site is not taken for the whole. */
#ifndef MOTIFS_LIKENESS_H
#define MOTIFS_LIKENESS_H

#include "motifs/motifs.h"
#include "simd/dispatch.h"

/* Shares that sum to 1 have three degrees of freedom. On these axes, A + T, A + G and A + C against
 * the rest, the complement keeps the first and negates the others. */
enum { N_AXES = 3, SHAPE_BLOCK = 16 };

struct shape {
    size_t width;
    float (*axes)[N_AXES]; /* of length 1 over all positions, or all 0; the owner frees them */
    double information;    /* in bits */
};

struct shape shape_make(const struct motif_matrix *matrix);

/* Call `visit` for each shape of `picks`, on all threads, with its likeness to each before it in
 * `picks`. Those should be in order of width. Progress is counted, one for each shape. */
void likeness_of_all(const struct shape *shapes, const uint32_t *picks, size_t count,
                     void (*visit)(void *context, size_t index, size_t thread,
                                   const float *likeness),
                     void *context);

/* Shapes side by side. Each has SHAPE_MARGIN positions of 0 before it, and as many after `width`.
 */
enum { SHAPE_MARGIN = 3 };
struct shape_block {
    size_t width;
    float (*axes)[N_AXES][SHAPE_BLOCK];
};

typedef void likeness_kernel(const struct shape *shape, const struct shape_block *block,
                             float likeness[SHAPE_BLOCK]);
SIMD_DECLARE(likeness_kernel, likeness_to_block);

#endif
