#include "neighbours/eigen.h"

#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "stats/random.h"

enum { MOST_RESTARTS = 300, SQUARE = BLOCK * BLOCK };

/* Relative to the largest eigenvalue: what rounding leaves of a vector that should be 0. */
#define NOISE 1e-13

struct lanczos {
    const struct eigen_problem *problem;
    size_t n_blocks, width; /* of the full basis; width = n_blocks x BLOCK */
    double *basis;          /* one block more: the next direction */
    double *projected;      /* the matrix within the basis, width x width */
    double *ritz_values;
    double leftover[SQUARE]; /* inner products of what the last product has outside the basis */
    struct random random;
};

static double *block_at(const struct lanczos *state, size_t block)
{
    return state->basis + block * state->problem->size * BLOCK;
}

/* Take from a block what it shares with those before it; `records` if it is a fresh product. */
static void remove_basis(struct lanczos *state, size_t block, bool records)
{
    size_t size = state->problem->size;

    for (size_t earlier = block; earlier--;) {
        double shared[SQUARE];
        SIMD_PICK(block_cross)(block_at(state, earlier), block_at(state, block), size, shared);
        for (size_t i = 0; i < SQUARE; i++) {
            size_t row = earlier * BLOCK + i / BLOCK, column = (block - 1) * BLOCK + i % BLOCK;
            if (records)
                state->projected[row * state->width + column] =
                    state->projected[column * state->width + row] = shared[i];
            shared[i] = -shared[i];
        }
        SIMD_PICK(block_mix)(block_at(state, earlier), shared, size, block_at(state, block));
    }
}

/* Gram-Schmidt within a block. A vector no longer than `least` gives way to a random one; returns
 * whether none had to. */
static bool orthonormalise(struct lanczos *state, double *block, double least)
{
    size_t end = state->problem->size * BLOCK;
    bool kept_all = true;

    for (size_t vector = 0; vector < BLOCK; vector++) {
        double products[BLOCK] = {0};
        for (size_t at = 0; at < end; at += BLOCK)
            for (size_t i = 0; i < BLOCK; i++)
                products[i] += block[at + vector] * block[at + i];
        double length = sqrt(products[vector]), inverse = length > least ? 1 / length : 0;
        kept_all &= length > least;
        for (size_t at = 0; at < end; at += BLOCK) {
            double unit = block[at + vector] * inverse;
            for (size_t later = vector + 1; later < BLOCK; later++)
                block[at + later] -= unit * (products[later] * inverse);
            block[at + vector] = length > least ? unit : random_uniform(&state->random) - 0.5;
        }
    }
    return kept_all;
}

/* Make a block, already rid of the basis once, a part of it. Twice is enough for each vector. */
static void join_basis(struct lanczos *state, size_t block, double least)
{
    size_t n_passes = orthonormalise(state, block_at(state, block), least) ? 1 : 2;

    while (n_passes--) {
        remove_basis(state, block, false);
        if (!orthonormalise(state, block_at(state, block), 1e-6))
            n_passes = 2;
    }
}

static void extend(struct lanczos *state, size_t block)
{
    const struct eigen_problem *problem = state->problem;
    double *next = block_at(state, block + 1), largest = 0;

    problem->multiply(problem->context, block_at(state, block), next);
    progress_add(1);
    remove_basis(state, block + 1, true);
    SIMD_PICK(block_cross)(next, next, problem->size, state->leftover);
    for (size_t i = 0; i < (block + 1) * BLOCK; i++)
        largest = MAX(largest, fabs(state->projected[i * state->width + i]));
    join_basis(state, block + 1, NOISE * largest);
}

/* The rows of `projected` are now the Ritz vectors, in terms of the basis. */
static bool has_converged(const struct lanczos *state)
{
    for (size_t vector = 0; vector < state->problem->n_wanted; vector++) {
        const double *tail = state->projected + (vector + 1) * state->width - BLOCK;
        double squared = 0, allowed = state->problem->tolerance * fabs(state->ritz_values[vector]) +
                                      10 * NOISE * fabs(state->ritz_values[0]);
        for (size_t i = 0; i < SQUARE; i++)
            squared += tail[i / BLOCK] * state->leftover[i] * tail[i % BLOCK];
        if (squared > allowed * allowed)
            return false;
    }
    return true;
}

static void form_ritz_vectors(const struct lanczos *state, size_t n_blocks, double *vectors)
{
    size_t size = state->problem->size;

    memset(vectors, 0, n_blocks * size * BLOCK * sizeof *vectors);
    for (size_t to = 0; to < n_blocks; to++) {
        for (size_t from = 0; from < state->n_blocks; from++) {
            double factors[SQUARE];
            for (size_t i = 0; i < SQUARE; i++)
                factors[i] = state->projected[(to * BLOCK + i % BLOCK) * state->width +
                                              from * BLOCK + i / BLOCK];
            SIMD_PICK(block_mix)(block_at(state, from), factors, size, vectors + to * size * BLOCK);
        }
    }
}

/* A matrix no larger than the basis is written out and solved whole. */
static void solve_whole(const struct eigen_problem *problem, double *values, double *vectors)
{
    size_t size = problem->size;
    double *matrix = allocate(size * size, sizeof *matrix), *all = allocate(size, sizeof *all);
    double *axes = allocate_aligned(2 * size * BLOCK, sizeof *axes), *product = axes + size * BLOCK;

    for (size_t row = 0; row < size; row++) {
        if (row % BLOCK == 0) {
            for (size_t at = 0; at < size * BLOCK; at++)
                axes[at] = at / BLOCK == row + at % BLOCK;
            problem->multiply(problem->context, axes, product);
            progress_add(1);
        }
        for (size_t column = 0; column <= row; column++)
            matrix[row * size + column] = matrix[column * size + row] =
                product[column * BLOCK + row % BLOCK];
    }
    eigen_dense(matrix, size, all);
    for (size_t vector = 0; vector < problem->n_wanted; vector++) {
        values[vector] = all[vector];
        for (size_t element = 0; element < size; element++)
            vectors[block_index(size, vector, element)] = matrix[vector * size + element];
    }
    free(matrix);
    free(all);
    free(axes);
}

double *eigen_largest(const struct eigen_problem *problem, double *values)
{
    size_t n_kept = (problem->n_wanted * 5 / 4 + BLOCK + 3) / BLOCK, n_blocks = 2 * n_kept + 4;
    size_t block_bytes = problem->size * BLOCK * sizeof(double), width = n_blocks * BLOCK;
    double *vectors = allocate_aligned(n_kept, block_bytes);

    if (problem->size <= width + 4 * (size_t)BLOCK) {
        solve_whole(problem, values, vectors);
        return vectors;
    }
    struct lanczos state = {.problem = problem,
                            .n_blocks = n_blocks,
                            .width = width,
                            .basis = allocate_aligned(n_blocks + 1, block_bytes),
                            .projected = allocate(width * width, sizeof(double)),
                            .ritz_values = allocate(width, sizeof(double))};
    join_basis(&state, 0, 0);
    for (size_t restart = 0;; restart++) {
        for (size_t block = restart ? n_kept : 0; block < n_blocks; block++)
            extend(&state, block);
        eigen_dense(state.projected, width, state.ritz_values);
        form_ritz_vectors(&state, n_kept, vectors);
        if (has_converged(&state))
            break;
        if (restart == MOST_RESTARTS) {
            warning("the components are too alike to be told apart, and are approximate");
            break;
        }
        memcpy(state.basis, vectors, n_kept * block_bytes);
        memcpy(block_at(&state, n_kept), block_at(&state, n_blocks), block_bytes);
        memset(state.projected, 0, width * width * sizeof(double));
        for (size_t i = 0; i < n_kept * BLOCK; i++)
            state.projected[i * width + i] = state.ritz_values[i];
    }
    memcpy(values, state.ritz_values, problem->n_wanted * sizeof *values);
    free(state.basis);
    free(state.projected);
    free(state.ritz_values);
    return vectors;
}
