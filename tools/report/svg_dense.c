/* Marks for data with more points than the figure has pixels. */
#include <math.h>

#include "base/groups.h"
#include "base/memory.h"
#include "names/names.h"
#include "stats/random.h"
#include "svg.h"

enum { N_LAYERS = 4, UNITS = 10 /* to a pixel */, DOTS_IN_PATH = 4000 };

/* Of each run of points within half a pixel of x, the ends and the extremes are drawn. */
void svg_curve(struct svg *svg, const struct point *points, size_t count, struct pen pen)
{
    char command = 'M';

    svg_begin_path(svg, pen);
    for (size_t first = 0, end; first < count; first = end) {
        size_t low = first, high = first;
        end = first + 1;
        if (isnan(points[first].x + points[first].y)) {
            command = 'M';
            continue;
        }
        for (; end < count && fabs(points[end].x - points[first].x) < 0.5 && !isnan(points[end].y);
             end++) {
            low = points[end].y < points[low].y ? end : low;
            high = points[end].y > points[high].y ? end : high;
        }
        size_t kept[] = {first, MIN(low, high), MAX(low, high), end - 1};
        for (size_t i = 0; i < COUNT_OF(kept); i++, command = 'L')
            if (!i || kept[i] != kept[i - 1])
                svg_step(svg, command, points[kept[i]]);
    }
    svg_end_path(svg);
}

/* One dot for each square of a grid that has any, row by row. */
static size_t thin(struct box box, struct cloud cloud, double side, uint32_t **kept)
{
    size_t across = (size_t)(box.width / side) + 1, down = (size_t)(box.height / side) + 1;
    uint32_t *owner = allocate(across * down, sizeof *owner);
    size_t count = 0;

    for (uint32_t dot = 0; dot < cloud.count; dot++) {
        double column = (cloud.points[dot].x - box.x) / side;
        double row = (cloud.points[dot].y - box.y) / side;
        if (!(column > -1 && column < (double)across && row > -1 && row < (double)down))
            continue;
        uint32_t *square = &owner[(size_t)row * across + (size_t)column];
        if (!*square || random_key(0, dot) < random_key(0, *square - 1))
            *square = dot + 1;
    }
    for (size_t square = 0; square < across * down; square++)
        if (owner[square])
            owner[count++] = owner[square] - 1;
    *kept = owner;
    return count;
}

/* A dot is a stroke one unit long with round ends, which takes some 9 bytes. */
static void write_dots(struct svg *svg, const struct point *points, const uint32_t *dots,
                       size_t count, uint32_t colour)
{
    long last_x = 0, last_y = 0;

    writer_format(&svg->body, "<path stroke=\"#%06x\" d=\"", colour);
    for (size_t i = 0; i < count; i++) {
        long x = lrint(points[dots[i]].x * UNITS), y = lrint(points[dots[i]].y * UNITS);
        writer_format(&svg->body, "m%ld %ldh1", x - last_x, y - last_y);
        last_x = x + 1;
        last_y = y;
    }
    svg_end_path(svg);
}

void svg_cloud(struct svg *svg, struct box box, struct cloud cloud)
{
    double radius = 0.22 * sqrt(box.width * box.height / (double)(cloud.count + 1));
    uint32_t *kept, *keys = allocate(cloud.count, sizeof *keys);
    size_t n_layers = cloud.is_ordered ? 1 : N_LAYERS;

    radius = MIN(MAX(radius, MAX(box.width / 323, 1.3)),
                 cloud.largest_radius > 0 ? cloud.largest_radius : 3);
    size_t n_kept = thin(box, cloud, cloud.count > 10000 ? 1.3 * radius : 0.5, &kept);
    /* Several passes through the colours, so that none hides the others where they mix. */
    for (size_t i = 0; i < n_kept; i++)
        keys[kept[i]] =
            (uint32_t)(random_key(1, kept[i]) % n_layers * cloud.n_colours + cloud.shades[kept[i]]);
    struct groups paths = groups_by(keys, n_layers * cloud.n_colours, kept, n_kept);

    svg_number(svg,
               "<g class=\"dots\" transform=\"scale(.1)\" fill=\"none\" stroke-linecap=\"round\" "
               "stroke-width=\"",
               rint(2 * radius * UNITS));
    writer_raw(&svg->body, "\">\n");
    for (size_t path = 0; path < paths.count; path++)
        for (size_t done = 0; done < groups_size(&paths, path); done += DOTS_IN_PATH)
            write_dots(svg, cloud.points, groups_items(&paths, path) + done,
                       MIN(groups_size(&paths, path) - done, DOTS_IN_PATH),
                       cloud.colours[path % cloud.n_colours]);
    writer_raw(&svg->body, "</g>\n");
    svg_include(svg, box);
    groups_free(&paths);
    free(keys);
    free(kept);
}
