/* The largest eigenvalues of a symmetric matrix, and their vectors. */
#ifndef NEIGHBOURS_EIGEN_H
#define NEIGHBOURS_EIGEN_H

#include "neighbours/kernels.h"

/* A matrix known only by what it does to a block of vectors (kernels.h). */
struct eigen_problem {
    size_t size, n_wanted; /* n_wanted <= size */
    double tolerance;      /* of each residual, relative to its eigenvalue */
    void (*multiply)(void *context, const double *block, double *product);
    void *context;
};

/* Block Lanczos with thick restarts. Fills n_wanted `values`, largest first, and returns their
 * unit vectors as consecutive blocks; the caller frees. Progress counts one for each product. */
double *eigen_largest(const struct eigen_problem *problem, double *values);

/* Where an element of a vector lies among consecutive blocks. */
static inline size_t block_index(size_t size, size_t vector, size_t element)
{
    return (vector / BLOCK * size + element) * BLOCK + vector % BLOCK;
}

/* All of a small matrix, which is replaced by its vectors, one a row, largest value first. */
void eigen_dense(double *matrix, size_t size, double *values);

#endif
