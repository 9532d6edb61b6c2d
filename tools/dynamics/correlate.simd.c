/* In double, since correlations go into a steep exponential. */
#include "correlate.h"

#include "simd/doubles.h"

SIMD_INLINE doubles doubles_load(const double *from)
{
    doubles vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

/* The 16 logical lanes, folded in halves. */
SIMD_INLINE double fold(doubles parts[DOUBLE_PARTS])
{
    double lanes[DOUBLE_WIDTH];

    UNROLLED
    for (size_t half = DOUBLE_PARTS / 2; half; half /= 2) {
        UNROLLED
        for (size_t part = 0; part < half; part++)
            parts[part] += parts[part + half];
    }
    memcpy(lanes, parts, sizeof lanes);
    UNROLLED
    for (size_t half = DOUBLE_WIDTH / 2; half; half /= 2) {
        for (size_t lane = 0; lane < half; lane++)
            lanes[lane] += lanes[lane + half];
    }
    return lanes[0];
}

void SIMD_NAME(sum_ways)(const struct points *points, const double *start, const double *change,
                         const uint32_t *picks, size_t count, struct way_sums *sums)
{
    for (size_t i = 0; i < count; i++) {
        const float *end = point_at(points, picks[i]);
        doubles products[DOUBLE_PARTS] = {{0}}, squares[DOUBLE_PARTS] = {{0}};
        for (size_t first = 0; first < points->stride; first += SIMD_LANES) {
            UNROLLED
            for (size_t part = 0; part < DOUBLE_PARTS; part++) {
                size_t at = first + part * DOUBLE_WIDTH;
                doubles way = doubles_widen(end + at) - doubles_load(start + at);
                products[part] += way * doubles_load(change + at);
                squares[part] += way * way;
            }
        }
        sums[i] = (struct way_sums){fold(products), fold(squares)};
    }
}
