#include "dense.h"

#include "stats/portable.h"
#include "vector_math.h"

enum { VECTORS_AT_ONCE = 4 };

float SIMD_NAME(exponentials)(const float *from, float factor, size_t count, float *to)
{
    floats sums[SIMD_PARTS] = {{0}};
    float rate = factor / (float)LN_2;

    for (size_t first = 0; first < count; first += SIMD_LANES) {
        FOR_EACH_PART (part) {
            size_t at = first + part * SIMD_WIDTH;
            floats power = floats_select(lane_numbers(part) < (int32_t)(count - first),
                                         floats_exp2(rate * floats_load(from + at)), (floats){0});
            floats_store(to + at, power);
            sums[part] += power;
        }
    }
    return lanes_sum(sums);
}

float SIMD_NAME(lower_to_zero)(float *values, size_t count)
{
    floats top = floats_splat(values[0]);
    float largest = values[0];

    for (size_t at = 0; at < count; at += SIMD_WIDTH)
        top = floats_max(
            floats_select(lane_numbers(0) < (int32_t)(count - at), floats_load(values + at), top),
            top);
    UNROLLED
    for (size_t lane = 0; lane < SIMD_WIDTH; lane++)
        largest = top[lane] > largest ? top[lane] : largest;
    for (size_t first = 0; first < count; first += SIMD_LANES) {
        FOR_EACH_PART (part) {
            float *at = values + first + part * SIMD_WIDTH;
            floats_store(at, floats_select(lane_numbers(part) < (int32_t)(count - first),
                                           floats_load(at) - largest, (floats){0}));
        }
    }
    return largest;
}

float SIMD_NAME(dot_product)(const float *a, const float *b, size_t count)
{
    floats sums[SIMD_PARTS] = {{0}};

    for (size_t first = 0; first < count; first += SIMD_LANES) {
        FOR_EACH_PART (part) {
            size_t at = first + part * SIMD_WIDTH;
            sums[part] += floats_load(a + at) * floats_load(b + at);
        }
    }
    return lanes_sum(sums);
}

SIMD_INLINE void combine_vectors(const struct points *points, const float *weights, size_t step,
                                 size_t first, size_t n_vectors, float *sum)
{
    floats sums[VECTORS_AT_ONCE] = {{0}};

    for (size_t point = 0; point < points->count; point++) {
        UNROLLED
        for (size_t i = 0; i < n_vectors; i++)
            sums[i] += weights[point * step] *
                       floats_load(point_at(points, point) + first + i * SIMD_WIDTH);
    }
    memcpy(sum + first, sums, n_vectors * sizeof *sums);
}

void SIMD_NAME(combine_points)(const struct points *points, const float *weights, size_t step,
                               float *sum)
{
    size_t first = 0;

    UNROLLED
    for (size_t n_vectors = VECTORS_AT_ONCE; n_vectors; n_vectors--)
        for (; first + n_vectors * SIMD_WIDTH <= points->stride; first += n_vectors * SIMD_WIDTH)
            combine_vectors(points, weights, step, first, n_vectors, sum);
}

float SIMD_NAME(weigh_shares)(float *values, const float *factors, size_t count)
{
    floats sums[SIMD_PARTS] = {{0}}, entropies[SIMD_PARTS] = {{0}};

    for (size_t first = 0; first < count; first += SIMD_LANES) {
        FOR_EACH_PART (part) {
            size_t at = first + part * SIMD_WIDTH;
            sums[part] += floats_load(values + at) * floats_load(factors + at);
        }
    }
    float scale = 1 / lanes_sum(sums);
    for (size_t first = 0; first < count; first += SIMD_LANES) {
        FOR_EACH_PART (part) {
            size_t at = first + part * SIMD_WIDTH;
            floats share = floats_load(values + at) * floats_load(factors + at) * scale;
            floats_store(values + at, share);
            entropies[part] += share * floats_log2(share + 1e-30F);
        }
    }
    return lanes_sum(entropies) * (float)LN_2;
}
