/* Householder's reduction to three diagonals, then QR steps with Wilkinson's shift. */
#include "neighbours/eigen.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "stats/sort.h"

enum { MOST_STEPS_PER_VALUE = 60 };

/* Two at a time, which compilers turn into vector code. */
static void add_multiple(double *restrict to, double factor, const double *restrict from,
                         size_t count)
{
    size_t i = 0;

    for (; i + 2 <= count; i += 2) {
        to[i] += factor * from[i];
        to[i + 1] += factor * from[i + 1];
    }
    if (i < count)
        to[i] += factor * from[i];
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;

    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* combined = the sum of weights[i] x row i, over `width` columns */
static void combine_rows(const double *rows, size_t stride, const double *weights, size_t count,
                         size_t width, double *combined)
{
    memset(combined, 0, width * sizeof *combined);
    for (size_t i = 0; i < count; i++)
        add_multiple(combined, weights[i], rows + i * stride, width);
}

/* The rows of `basis` become the axes in which the matrix has three diagonals. */
static void tridiagonalise(double *matrix, size_t size, double *diagonal, double *beside,
                           double *basis)
{
    double *work = allocate(size, sizeof *work);

    for (size_t row = 0; row < size; row++) {
        size_t count = size - row - 1;
        double *normal = matrix + row * size + row + 1, length = sqrt(dot(normal, normal, count));
        diagonal[row] = matrix[row * size + row];
        if (length < DBL_EPSILON * DBL_EPSILON)
            continue;
        beside[row] = normal[0] > 0 ? -length : length;
        normal[0] -= beside[row];
        double scale = 1 / (length * fabs(normal[0])), *rest = normal + size;
        combine_rows(rest, size, normal, count, count, work);
        add_multiple(work, -scale / 2 * dot(work, normal, count), normal, count);
        for (size_t i = 0; i < count; i++) {
            add_multiple(rest + i * size, -scale * normal[i], work, count);
            add_multiple(rest + i * size, -scale * work[i], normal, count);
        }
        combine_rows(basis + (row + 1) * size, size, normal, count, size, work);
        for (size_t i = 0; i < count; i++)
            add_multiple(basis + (row + 1 + i) * size, -scale * normal[i], work, size);
    }
    free(work);
}

static void rotate_rows(double *restrict upper, double *restrict lower, size_t size, double cosine,
                        double sine)
{
    for (size_t i = 0; i < size; i++) {
        double a = upper[i], b = lower[i];
        upper[i] = cosine * a + sine * b;
        lower[i] = cosine * b - sine * a;
    }
}

/* One implicit step on the rows first .. last, chasing the bulge downwards. */
static void qr_step(double *diagonal, double *beside, size_t first, size_t last, double *basis,
                    size_t size)
{
    double half = (diagonal[last - 1] - diagonal[last]) / 2;
    double square = beside[last - 1] * beside[last - 1], root = sqrt(half * half + square);
    double shift = diagonal[last] - square / (half < 0 ? half - root : half + root);
    double lead = diagonal[first] - shift, bulge = beside[first];

    for (size_t i = first; i < last; i++) {
        double length = sqrt(lead * lead + bulge * bulge);
        double cosine = length > 0 ? lead / length : 1, sine = length > 0 ? bulge / length : 0;
        double turn = sine * (diagonal[i + 1] - diagonal[i]) + 2 * cosine * beside[i];
        if (i > first)
            beside[i - 1] = length;
        diagonal[i] += sine * turn;
        diagonal[i + 1] -= sine * turn;
        lead = beside[i] = cosine * turn - beside[i];
        if (i + 1 < last) {
            bulge = sine * beside[i + 1];
            beside[i + 1] *= cosine;
        }
        rotate_rows(basis + i * size, basis + (i + 1) * size, size, cosine, sine);
    }
}

void eigen_dense(double *matrix, size_t size, double *values)
{
    double *diagonal = allocate(size, sizeof *diagonal), *beside = allocate(size, sizeof *beside);
    double *basis = allocate(size * size, sizeof *basis), largest = DBL_MIN;
    uint32_t *order = allocate(size, sizeof *order);

    /* With entries of at most 1, what is negligible needs no scale. */
    for (size_t i = 0; i < size * size; i++)
        largest = MAX(largest, fabs(matrix[i]));
    for (size_t i = 0; i < size * size; i++)
        matrix[i] /= largest;
    for (size_t i = 0; i < size; i++)
        basis[i * size + i] = 1;
    tridiagonalise(matrix, size, diagonal, beside, basis);
    for (size_t end = size; end > 1; end--) {
        for (size_t step = 0; step < MOST_STEPS_PER_VALUE; step++) {
            size_t first = end - 1;
            while (first && fabs(beside[first - 1]) > DBL_EPSILON / 16)
                first--;
            if (first == end - 1)
                break;
            qr_step(diagonal, beside, first, end - 1, basis, size);
        }
    }
    sort_order(diagonal, size, DESCENDING, order);
    for (size_t i = 0; i < size; i++) {
        values[i] = diagonal[order[i]] * largest;
        memcpy(matrix + i * size, basis + order[i] * size, size * sizeof *matrix);
    }
    free(diagonal);
    free(beside);
    free(basis);
    free(order);
}
