#include "centre.h"

#include "simd/vector.h"

enum { WIDTH = SIMD_WIDTH / 2, PARTS = SIMD_LANES / WIDTH };

typedef double doubles __attribute__((vector_size(8 * WIDTH)));

SIMD_INLINE doubles widen(const float *from)
{
    doubles vector;

    UNROLLED
    for (size_t lane = 0; lane < WIDTH; lane++)
        vector[lane] = from[lane];
    return vector;
}

SIMD_INLINE double total_of(const doubles parts[PARTS])
{
    double total = 0;

    for (size_t lane = 0; lane < SIMD_LANES; lane++)
        total += parts[lane / WIDTH][lane % WIDTH];
    return total;
}

double SIMD_NAME(centre_values)(const float *values, size_t count, double *centred)
{
    size_t whole = count - count % SIMD_LANES;
    doubles sums[PARTS] = {{0}}, squares[PARTS] = {{0}};

    /* Up to 2^29 equal floats add up without rounding, so their mean is exact. */
    for (size_t i = 0; i < whole; i += SIMD_LANES) {
        UNROLLED
        for (size_t part = 0; part < PARTS; part++)
            sums[part] += widen(values + i + part * WIDTH);
    }
    double sum = total_of(sums);
    for (size_t i = whole; i < count; i++)
        sum += values[i];
    double mean = sum / (double)count;

    for (size_t i = 0; i < whole; i += SIMD_LANES) {
        UNROLLED
        for (size_t part = 0; part < PARTS; part++) {
            doubles deviations = widen(values + i + part * WIDTH) - mean;
            memcpy(centred + i + part * WIDTH, &deviations, sizeof deviations);
            squares[part] += deviations * deviations;
        }
    }
    double square = total_of(squares);
    for (size_t i = whole; i < count; i++) {
        centred[i] = values[i] - mean;
        square += centred[i] * centred[i];
    }
    return square;
}
