/* For each label, the regulons by falling specificity, with the first few named. */
#include <math.h>

#include "base/memory.h"
#include "plot_choice.h"
#include "plot_tables.h"

enum { USUAL_TOP = 5, WIDTH = 110, LEAST_HEIGHT = 140, NAME_STEP = 13, GAP = 8 };

static const struct font name_font = {"regulon", .size = 10};

/* The regulons that have a score, best first. */
static struct picks rank_regulons(const double *scores, struct picks allowed, size_t n_regulons)
{
    struct picks ranked = {allocate(allowed.count, sizeof *ranked.items)};
    double *lacks = allocate(n_regulons, sizeof *lacks);

    for (size_t i = 0; i < allowed.count; i++) {
        lacks[allowed.items[i]] = -scores[allowed.items[i]];
        if (!isnan(scores[allowed.items[i]]))
            ranked.items[ranked.count++] = allowed.items[i];
    }
    picks_sort(ranked, lacks);
    free(lacks);
    return ranked;
}

static void draw_label(struct svg *svg, struct box box, const struct specificities *rss,
                       size_t label, struct picks ranked, size_t top)
{
    const double *scores = rss->of_label[label];
    struct point *points = allocate(ranked.count, sizeof *points);
    double last = (double)MAX(ranked.count, 1), y = -INFINITY;
    struct range range = EMPTY_RANGE;

    for (size_t i = 0; i < ranked.count; i++)
        range_include(&range, scores[ranked.items[i]]);
    struct panel panel = {{box.x, box.y, WIDTH, box.height},
                          {{1 - last * 0.06, last * 1.04}, "Regulon rank", .is_whole = true},
                          {range_padded(range, 0.06), "Specificity (RSS)"}};
    svg_panel(svg, &panel, NULL);
    svg_heading(svg, box, rss->labels->text[label]);
    for (size_t i = 0; i < ranked.count; i++)
        points[i] = svg_at(&panel, (double)i + 1, scores[ranked.items[i]]);
    svg_curve(svg, points, ranked.count, (struct pen){"ranks", BLUE, .width = 1.8});
    top = MIN(top, ranked.count);
    for (size_t i = 0; i < top; i++) {
        double lowest = box.y + box.height - (double)(top - i) * NAME_STEP;
        y = MAX(y + NAME_STEP, MIN(points[i].y, lowest));
        svg_line(svg, points[i], (struct point){box.x + WIDTH + GAP - 2, y},
                 (struct pen){"leader", PALE, .width = 0.6});
        svg_text(svg, (struct point){box.x + WIDTH + GAP, y}, rss->regulons->text[ranked.items[i]],
                 name_font);
    }
    while (top--)
        svg_circle(svg, points[top], 2.6, (struct pen){"top", WHITE, VERMILION, .width = 0.5});
    free(points);
}

bool plot_rss(struct writer *out, const struct plot_request *request)
{
    struct specificities rss = specificities_read(request->inputs);
    struct picks labels = picks_in_natural_order(rss.labels);
    struct picks allowed = plot_choose(&(struct plot_request){.only = request->only},
                                       (struct choice){rss.regulons, "regulons", SIZE_MAX});
    size_t top = MIN(request->top ? (size_t)request->top : USUAL_TOP, allowed.count);
    double widest = 0, height = MAX(LEAST_HEIGHT, (double)(top + 1) * NAME_STEP);
    struct svg svg = {0};

    for (size_t i = 0; i < allowed.count; i++)
        widest = MAX(widest, svg_text_width(rss.regulons->text[allowed.items[i]], name_font));
    for (size_t i = 0; allowed.count && i < labels.count; i++) {
        struct picks ranked =
            rank_regulons(rss.of_label[labels.items[i]], allowed, rss.regulons->count);
        draw_label(&svg, svg_grid_box(i, svg_grid_across(labels.count), WIDTH + widest, height),
                   &rss, labels.items[i], ranked, top);
        free(ranked.items);
    }
    free(labels.items);
    free(allowed.items);
    specificities_free(&rss);
    return svg_finish(&svg, "Regulons ranked by specificity", request->title, out);
}
