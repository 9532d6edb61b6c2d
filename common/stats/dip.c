#include "stats/dip.h"

#include <math.h>

#include "base/memory.h"

/* The lower or upper corners of the steps of the distribution function, and their hull. */
struct corners {
    const double *x, *y;
    double side; /* -1 for the convex hull below, 1 for the concave one above */
    size_t *vertices, n_vertices;
    double *hull; /* its height at each x */
};

static void wrap(struct corners *corners, size_t first, size_t last)
{
    const double *x = corners->x, *y = corners->y;
    size_t *vertices = corners->vertices, count = 0;

    for (size_t j = first; j <= last; j++) {
        for (; count > 1; count--) {
            size_t a = vertices[count - 2], b = vertices[count - 1];
            if (corners->side * ((y[b] - y[a]) * (x[j] - x[a]) - (y[j] - y[a]) * (x[b] - x[a])) > 0)
                break;
        }
        vertices[count++] = j;
    }
    corners->n_vertices = count;
    for (size_t i = 0; i + 1 < count; i++) {
        size_t a = vertices[i], b = vertices[i + 1];
        double slope = (y[b] - y[a]) / (x[b] - x[a]);
        for (size_t j = a; j < b; j++)
            corners->hull[j] = y[a] + slope * (x[j] - x[a]);
    }
    corners->hull[last] = y[last];
}

/* The widest gap between the hulls, and the interval round it in which the mode must lie. */
static double widest_gap(const struct corners *lower, const struct corners *upper, size_t *first,
                         size_t *last)
{
    double widest = -1;

    for (size_t i = 0, next = 0; i < lower->n_vertices; i++) {
        size_t j = lower->vertices[i];
        while (upper->vertices[next] < j)
            next++;
        if (upper->hull[j] - lower->hull[j] > widest) {
            widest = upper->hull[j] - lower->hull[j];
            *first = j;
            *last = upper->vertices[next];
        }
    }
    for (size_t i = 0, before = 0; i < upper->n_vertices; i++) {
        size_t j = upper->vertices[i];
        while (before + 1 < lower->n_vertices && lower->vertices[before + 1] <= j)
            before++;
        if (upper->hull[j] - lower->hull[j] >= widest) {
            widest = upper->hull[j] - lower->hull[j];
            *first = lower->vertices[before];
            *last = j;
        }
    }
    return widest;
}

double dip_statistic(const double *sorted, size_t count)
{
    double *distinct = allocate(count, sizeof *distinct),
           *below = allocate(count + 1, sizeof *below);
    size_t n_distinct = 0;
    double depth = 1;

    for (size_t i = 0; i < count; i++) {
        n_distinct += !i || sorted[i] != sorted[i - 1];
        distinct[n_distinct - 1] = sorted[i];
        below[n_distinct] = (double)i + 1;
    }
    struct corners lower = {
        distinct, below, -1, allocate(count, sizeof(size_t)), 0, allocate(count, sizeof(double))};
    struct corners upper = {distinct, below + 1,
                            1,        allocate(count, sizeof(size_t)),
                            0,        allocate(count, sizeof(double))};
    for (size_t first = 0, last = n_distinct - 1; first < last;) {
        size_t from = first, to = last;
        wrap(&lower, first, last);
        wrap(&upper, first, last);
        if (widest_gap(&lower, &upper, &from, &to) <= depth)
            break;
        for (size_t j = first; j < from; j++)
            depth = MAX(depth, upper.y[j] - lower.hull[j]);
        for (size_t j = to + 1; j <= last; j++)
            depth = MAX(depth, upper.hull[j] - lower.y[j]);
        if (from == first && to == last)
            break;
        first = from;
        last = to;
    }
    free(distinct);
    free(below);
    free(lower.vertices);
    free(lower.hull);
    free(upper.vertices);
    free(upper.hull);
    return depth / (2 * (double)count);
}

bool dip_is_significant(double dip, size_t count)
{
    /* The 95th percentile of sqrt(n) x dip. */
    static const double sizes[] = {4,    10,   20,   50,    100,   200,  500,
                                   1000, 2000, 5000, 10000, 20000, 72000};
    static const double limits[] = {.4145, .4415, .4702, .4969, .5113, .5210, .5306,
                                    .5355, .5384, .5410, .5424, .5435, .5452};
    double size = (double)count;
    size_t i = 1;

    while (i + 1 < COUNT_OF(sizes) && sizes[i] < size)
        i++;
    double along = MIN(1, (size - sizes[i - 1]) / (sizes[i] - sizes[i - 1]));
    return size >= sizes[0] &&
           sqrt(size) * dip >= limits[i - 1] + along * (limits[i] - limits[i - 1]);
}
