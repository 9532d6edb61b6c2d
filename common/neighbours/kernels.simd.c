#include "neighbours/kernels.h"

#include "simd/vector.h"

/* BLOCK doubles fill as many native vectors as SIMD_LANES floats do. */
typedef double doubles __attribute__((vector_size(4 * SIMD_WIDTH), aligned(8), may_alias));
typedef float quad __attribute__((vector_size(16)));

enum { POINTS_AT_ONCE = 4, ENTRIES_AT_ONCE = 4 };

/* The first two folds of lanes_sum. */
SIMD_INLINE quad fold_to_quad(const floats parts[SIMD_PARTS])
{
#if SIMD_WIDTH == 4
    return (parts[0] + parts[2]) + (parts[1] + parts[3]);
#else
    typedef float octet __attribute__((vector_size(32)));
#if SIMD_WIDTH == 8
    octet half = parts[0] + parts[1];
#else
    octet half = __builtin_shufflevector(parts[0], parts[0], 0, 1, 2, 3, 4, 5, 6, 7) +
                 __builtin_shufflevector(parts[0], parts[0], 8, 9, 10, 11, 12, 13, 14, 15);
#endif
    return __builtin_shufflevector(half, half, 0, 1, 2, 3) +
           __builtin_shufflevector(half, half, 4, 5, 6, 7);
#endif
}

SIMD_INLINE quad add_neighbouring_lanes(quad a, quad b)
{
    return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
}

SIMD_INLINE quad four_distances(const struct points *points, const float *query,
                                const uint32_t picks[POINTS_AT_ONCE])
{
    floats sums[POINTS_AT_ONCE][SIMD_PARTS] = {{{0}}};

    for (size_t first = 0; first < points->stride; first += SIMD_LANES) {
        UNROLLED
        for (size_t i = 0; i < POINTS_AT_ONCE; i++) {
            FOR_EACH_PART (part) {
                size_t at = first + part * SIMD_WIDTH;
                floats gap = floats_load(query + at) - floats_load(point_at(points, picks[i]) + at);
                sums[i][part] += gap * gap;
            }
        }
    }
    return add_neighbouring_lanes(
        add_neighbouring_lanes(fold_to_quad(sums[0]), fold_to_quad(sums[1])),
        add_neighbouring_lanes(fold_to_quad(sums[2]), fold_to_quad(sums[3])));
}

void SIMD_NAME(squared_distances)(const struct points *points, const float *query,
                                  const uint32_t *picks, size_t count, float *squared)
{
    const struct points local = *points;
    size_t done = 0;

    for (; done + POINTS_AT_ONCE <= count; done += POINTS_AT_ONCE) {
        quad four = four_distances(&local, query, picks + done);
        memcpy(squared + done, &four, sizeof four);
    }
    if (done < count) {
        uint32_t rest[POINTS_AT_ONCE] = {0};
        memcpy(rest, picks + done, (count - done) * sizeof *rest);
        quad four = four_distances(&local, query, rest);
        memcpy(squared + done, &four, (count - done) * sizeof *squared);
    }
}

SIMD_INLINE void add_scaled(doubles *sums, double factor, const double *element)
{
    FOR_EACH_PART (part)
        sums[part] += factor * ((const doubles *)element)[part];
}

void SIMD_NAME(block_cross)(const double *left, const double *right, size_t length,
                            double *products)
{
    doubles sums[BLOCK][SIMD_PARTS] = {{{0}}};

    for (size_t at = 0; at < length * BLOCK; at += BLOCK) {
        UNROLLED
        for (size_t i = 0; i < BLOCK; i++)
            add_scaled(sums[i], left[at + i], right + at);
    }
    memcpy(products, sums, sizeof sums);
}

void SIMD_NAME(block_mix)(const double *from, const double *factors, size_t length, double *to)
{
    for (size_t at = 0; at < length * BLOCK; at += BLOCK) {
        doubles sums[SIMD_PARTS] = {{0}};
        UNROLLED
        for (size_t i = 0; i < BLOCK; i++)
            add_scaled(sums, from[at + i], factors + i * BLOCK);
        FOR_EACH_PART (part)
            ((doubles *)(to + at))[part] += sums[part];
    }
}

void SIMD_NAME(block_gather)(struct sparse_row entries, double base, const double *block,
                             double *sums)
{
    doubles partial[ENTRIES_AT_ONCE][SIMD_PARTS] = {{{0}}};
    size_t entry = 0;

    for (; entry + ENTRIES_AT_ONCE <= entries.count; entry += ENTRIES_AT_ONCE) {
        UNROLLED
        for (size_t i = 0; i < ENTRIES_AT_ONCE; i++)
            add_scaled(partial[i], entries.values[entry + i] - base,
                       block + (size_t)entries.columns[entry + i] * BLOCK);
    }
    for (; entry < entries.count; entry++)
        add_scaled(partial[0], entries.values[entry] - base,
                   block + (size_t)entries.columns[entry] * BLOCK);
    FOR_EACH_PART (part)
        ((doubles *)sums)[part] =
            (partial[0][part] + partial[1][part]) + (partial[2][part] + partial[3][part]);
}

void SIMD_NAME(block_scatter)(struct sparse_row entries, double base, const double *factors,
                              double *block)
{
    doubles held[SIMD_PARTS];

    memcpy(held, factors, sizeof held);
    for (size_t entry = 0; entry < entries.count; entry++) {
        doubles *element = (doubles *)(block + (size_t)entries.columns[entry] * BLOCK);
        double value = entries.values[entry] - base;
        FOR_EACH_PART (part)
            element[part] += value * held[part];
    }
}

void SIMD_NAME(block_recur)(const struct sparse *matrix, size_t first, size_t end, double scale,
                            double shift, const double *from, double *to)
{
    for (size_t row = first; row < end; row++) {
        doubles sums[SIMD_PARTS] = {{0}}, *element = (doubles *)(to + row * BLOCK);
        for (size_t at = matrix->first[row]; at < matrix->first[row + 1]; at++)
            add_scaled(sums, matrix->values[at], from + (size_t)matrix->columns[at] * BLOCK);
        FOR_EACH_PART (part)
            element[part] = scale * sums[part] +
                            shift * ((const doubles *)(from + row * BLOCK))[part] - element[part];
    }
}
