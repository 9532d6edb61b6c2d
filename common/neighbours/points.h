/* Cells as points in a space of few dimensions: an embedding, principal components, topics. */
#ifndef NEIGHBOURS_POINTS_H
#define NEIGHBOURS_POINTS_H

#include "names/names.h"
#include "text/writer.h"

struct points {
    size_t count, n_dimensions;
    size_t stride; /* from points_new a multiple of 16, with zeros past the last dimension */
    float *values; /* [point * stride + dimension] */
};

/* All at the origin. */
struct points points_new(size_t count, size_t n_dimensions);
void points_free(struct points *points);

static inline float *point_at(const struct points *points, size_t point)
{
    return points->values + point * points->stride;
}

/* For loops over points in random order. Unless it is inlined, gcc drops the call. */
__attribute__((always_inline)) static inline void point_prefetch(const struct points *points,
                                                                 size_t point)
{
    for (size_t at = 0; at < points->stride; at += 16)
        __builtin_prefetch(point_at(points, point) + at);
}

/* Copies of the points numbered in `picks`. */
struct points points_pick(const struct points *points, const uint32_t *picks, size_t count);

/* The rows of a table of coordinates, below a header that the caller has written. */
void points_write(const struct points *points, const struct names *cells, struct writer *out);

#endif
