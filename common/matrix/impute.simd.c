#include "matrix/impute.h"

#include "simd/vector.h"

/* Enough independent sums to hide the latency of an addition. */
enum { VECTORS_AT_ONCE = 8 };

SIMD_INLINE void impute_vectors(const struct impute_term *terms, size_t n_terms, size_t first_cell,
                                size_t n_vectors, float *values)
{
    floats sums[VECTORS_AT_ONCE] = {{0}};

    for (size_t term = 0; term < n_terms; term++) {
        UNROLLED
        for (size_t i = 0; i < n_vectors; i++)
            sums[i] +=
                terms[term].phi * floats_load(terms[term].theta + first_cell + i * SIMD_WIDTH);
    }
    UNROLLED
    for (size_t i = 0; i < n_vectors; i++) {
        ints whole = __builtin_convertvector(sums[i] * IMPUTE_SCALE, ints);
        floats_store(values + first_cell + i * SIMD_WIDTH, __builtin_convertvector(whole, floats));
    }
}

void SIMD_NAME(impute_cells)(const struct impute_term *terms, size_t n_terms, size_t n_cells,
                             float *values)
{
    const size_t step = (size_t)VECTORS_AT_ONCE * SIMD_WIDTH;
    size_t cell = 0;

    for (; cell + step <= n_cells; cell += step)
        impute_vectors(terms, n_terms, cell, VECTORS_AT_ONCE, values);
    for (; cell < n_cells; cell += SIMD_LANES)
        impute_vectors(terms, n_terms, cell, SIMD_PARTS, values);
}
