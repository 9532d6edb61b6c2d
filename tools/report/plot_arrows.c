#include "plot_arrows.h"

#include <math.h>

#include "base/memory.h"

enum { ARROW_X, ARROW_Y, ARROW_DX, ARROW_DY, ARROW_KEEP };

struct frame arrows_read(const char *path)
{
    return frame_read(ONE_STRING(path), &(struct frame_request){"arrows",
                                                                "x y dx dy",
                                                                "give the grid of arrow-grid",
                                                                {"?tf"},
                                                                {"x", "y", "dx", "dy", "?keep"}});
}

static bool is_drawn(const struct frame *arrows, size_t i)
{
    double *const *of = arrows->numbers;

    return of[ARROW_KEEP][i] != 0 &&
           isfinite(of[ARROW_X][i] + of[ARROW_Y][i] + of[ARROW_DX][i] + of[ARROW_DY][i]);
}

static double arrow_length(const struct frame *arrows, size_t i)
{
    double dx = arrows->numbers[ARROW_DX][i], dy = arrows->numbers[ARROW_DY][i];

    return is_drawn(arrows, i) ? sqrt(dx * dx + dy * dy) : 0;
}

static struct pen arrow_pen(const struct frame *arrows, size_t tf)
{
    return (struct pen){"arrow", arrows->groups.count > 1 ? svg_category_colour(tf) : INK,
                        .width = 0.9};
}

/* In pixels: the least distance between the columns of the grid, or infinity. */
static double grid_step(const struct panel *panel, const struct frame *arrows)
{
    double step = INFINITY, first = svg_at(panel, arrows->numbers[ARROW_X][0], 0).x;

    for (size_t i = 1; i < arrows->count; i++) {
        double gap = fabs(svg_at(panel, arrows->numbers[ARROW_X][i], 0).x - first);
        step = gap > 0.01 ? MIN(step, gap) : step;
    }
    return step;
}

/* All are scaled alike, so that the longest spans a little more than a step of the grid. */
void arrows_draw(struct svg *svg, const struct panel *panel, const struct frame *arrows)
{
    double longest = 0;

    for (size_t i = 0; i < arrows->count; i++)
        longest = MAX(longest, arrow_length(arrows, i));
    if (longest == 0)
        return;
    double reach = 1.4 * grid_step(panel, arrows);
    double scale = MIN(MAX(reach, 7), panel->box.width / 18) / longest;
    for (size_t i = 0; i < arrows->count; i++) {
        double *const *of = arrows->numbers;
        struct point from = svg_at(panel, of[ARROW_X][i], of[ARROW_Y][i]);
        struct point to = {from.x + scale * of[ARROW_DX][i], from.y - scale * of[ARROW_DY][i]};
        if (!(scale * arrow_length(arrows, i) >= 2))
            continue;
        svg_arrow(svg, from, to, (struct pen){"halo", WHITE, .width = 2.4, .opacity = 0.8});
        svg_arrow(svg, from, to, arrow_pen(arrows, arrows->texts[0][i]));
    }
}

void arrows_explain(struct svg *svg, const struct frame *arrows)
{
    if (!arrows->count || !*arrows->names[0]->text[0])
        return;
    struct legend legend = svg_legend(svg, 0, svg->most.y);

    svg_legend_heading(svg, &legend, "Arrows");
    for (size_t tf = 0; tf < arrows->groups.count; tf++)
        svg_legend_arrow(svg, &legend, arrows->names[0]->text[tf], arrow_pen(arrows, tf));
}
