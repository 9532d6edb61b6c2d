#include "centre.h"

#include "simd/doubles.h"

SIMD_INLINE double total_of(const doubles parts[DOUBLE_PARTS])
{
    double total = 0;

    for (size_t lane = 0; lane < SIMD_LANES; lane++)
        total += parts[lane / DOUBLE_WIDTH][lane % DOUBLE_WIDTH];
    return total;
}

double SIMD_NAME(centre_values)(const float *values, size_t count, double *centred)
{
    size_t whole = count - count % SIMD_LANES;
    doubles sums[DOUBLE_PARTS] = {{0}}, squares[DOUBLE_PARTS] = {{0}};

    /* Up to 2^29 equal floats add up without rounding, so their mean is exact. */
    for (size_t i = 0; i < whole; i += SIMD_LANES) {
        UNROLLED
        for (size_t part = 0; part < DOUBLE_PARTS; part++)
            sums[part] += doubles_widen(values + i + part * DOUBLE_WIDTH);
    }
    double sum = total_of(sums);
    for (size_t i = whole; i < count; i++)
        sum += values[i];
    double mean = sum / (double)count;

    for (size_t i = 0; i < whole; i += SIMD_LANES) {
        UNROLLED
        for (size_t part = 0; part < DOUBLE_PARTS; part++) {
            doubles deviations = doubles_widen(values + i + part * DOUBLE_WIDTH) - mean;
            memcpy(centred + i + part * DOUBLE_WIDTH, &deviations, sizeof deviations);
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
