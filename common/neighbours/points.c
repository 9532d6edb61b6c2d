#include "neighbours/points.h"

#include <string.h>

#include "base/memory.h"

struct points points_new(size_t count, size_t n_dimensions)
{
    size_t stride = round_up(MAX(n_dimensions, 1), 16);

    return (struct points){count, n_dimensions, stride,
                           allocate_aligned(count * stride, sizeof(float))};
}

void points_free(struct points *points)
{
    free(points->values);
    *points = (struct points){0};
}

struct points points_pick(const struct points *points, const uint32_t *picks, size_t count)
{
    struct points picked = points_new(count, points->n_dimensions);

    for (size_t i = 0; i < count; i++)
        memcpy(point_at(&picked, i), point_at(points, picks[i]),
               points->n_dimensions * sizeof(float));
    return picked;
}

void points_write(const struct points *points, const struct names *cells, struct writer *out)
{
    for (size_t cell = 0; cell < points->count; cell++) {
        writer_text(out, cells->text[cell]);
        writer_floats(out, point_at(points, cell), points->n_dimensions);
        writer_end_row(out);
    }
}
