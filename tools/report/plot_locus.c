/* A locus as in a genome browser: coverage per label, region-to-gene arcs, and genes. */
#include <math.h>

#include "base/memory.h"
#include "locus.h"
#include "plot_choice.h"
#include "svg.h"

enum {
    WIDTH = LOCUS_BINS,
    ARC_HEIGHT = 70,
    GENE_HEIGHT = 26,
    MOST_GENE_ROWS = 12,
    MOST_COLOURED = 20
};

static double x_of(const struct locus *locus, int64_t position)
{
    struct interval window = locus->window;

    position = MIN(MAX(position, window.start), window.end);
    return WIDTH * (double)(position - window.start) / (double)(window.end - window.start);
}

static void name_track(struct svg *svg, double y, const char *name)
{
    svg_text(svg, (struct point){-12, y}, name, (struct font){"track", END});
}

static void draw_track(struct svg *svg, const double *bins, double base, double scale,
                       uint32_t colour)
{
    double level = 0;

    svg_begin_path(svg, (struct pen){"coverage", colour, colour, 0.5});
    svg_step(svg, 'M', (struct point){0, base});
    for (size_t bin = 0; bin <= LOCUS_BINS; bin++) {
        double next = bin < LOCUS_BINS ? rint(2 * MAX(bins[bin], 0) * scale) / 2 : 0;
        if (next != level) {
            svg_number(svg, "H", (double)bin);
            svg_number(svg, "V", base - next);
        }
        level = next;
    }
    svg_step(svg, 'L', (struct point){WIDTH, base});
    svg_end_path(svg);
}

/* All tracks have one scale. This and the next two return the y below what they drew. */
static double draw_coverage(struct svg *svg, const struct locus *locus)
{
    struct picks order = picks_in_natural_order(locus->labels);
    double height = order.count > 30 ? 16 : order.count > 4 ? 30 : 56, highest = 0, y = 0;

    for (size_t i = 0; i < order.count * LOCUS_BINS; i++)
        highest = MAX(highest, locus->coverage[i]);
    for (size_t i = 0; i < order.count; i++) {
        y += height;
        draw_track(svg, locus->coverage + (size_t)order.items[i] * LOCUS_BINS, y,
                   highest > 0 ? (height - 3) / highest : 0,
                   order.count > MOST_COLOURED ? BLUE : svg_category_colour(i));
        name_track(svg, y - 6, locus->labels->text[order.items[i]]);
    }
    char *scale =
        format_text("Coverage, 0 to %s in each track",
                    svg_numeral(highest < 100 ? rint(highest * 100) / 100 : rint(highest)).text);
    if (order.count)
        svg_text(svg, (struct point){0, -8}, scale, (struct font){"scale", .widest = WIDTH});
    free(scale);
    free(order.items);
    return y;
}

static struct pen arc_pen(bool is_negative, double width)
{
    return (struct pen){"arc", is_negative ? VERMILION : BLUE, .width = width,
                        .is_dashed = is_negative};
}

static double draw_links(struct svg *svg, const struct locus *locus, double top)
{
    double base = top + ARC_HEIGHT + 10, strongest = 0;

    if (!locus->n_links)
        return top;
    for (size_t i = 0; i < locus->n_links; i++)
        strongest = locus->links[i].importance > strongest ? locus->links[i].importance : strongest;
    for (const struct locus_link *link = locus->links; link < locus->links + locus->n_links;
         link++) {
        double left = x_of(locus, link->region.start), right = x_of(locus, link->region.end);
        double from = (left + right) / 2, to = x_of(locus, link->tss), width = MAX(right - left, 2);
        double rise = 6 + (ARC_HEIGHT * 4.0 / 3 - 6) * sqrt(fabs(to - from) / WIDTH);
        double share = link->importance / strongest;
        svg_begin_path(svg, arc_pen(link->is_negative, share >= 0 ? 0.5 + 1.7 * share : 1));
        svg_step(svg, 'M', (struct point){from, base});
        svg_step(svg, 'C', (struct point){from, base - rise});
        svg_step(svg, ' ', (struct point){to, base - rise});
        svg_step(svg, ' ', (struct point){to, base});
        svg_end_path(svg);
        svg_rectangle(svg, (struct box){from - width / 2, base, width, 7},
                      (struct pen){"region", .fill = INK});
    }
    name_track(svg, base - 24, "Links");
    name_track(svg, base + 4, "Regions");
    struct legend legend = svg_legend(svg, top + 8, 0);
    svg_legend_heading(svg, &legend, "Correlation");
    svg_legend_key(svg, &legend, "Positive", arc_pen(false, 1.5));
    svg_legend_key(svg, &legend, "Negative", arc_pen(true, 1.5));
    if (strongest > 0) {
        svg_legend_heading(svg, &legend, "Importance");
        svg_legend_key(svg, &legend, "High", arc_pen(false, 2.2));
        svg_legend_key(svg, &legend, "Low", arc_pen(false, 0.5));
    }
    return base + 7;
}

/* Each goes to the first row in which it and its name have room. */
static double draw_genes(struct svg *svg, const struct locus *locus, double top)
{
    double ends[MOST_GENE_ROWS];
    size_t n_rows = 0, n_left_out = 0;

    for (size_t i = 0; locus->genes && i < locus->genes->count; i++) {
        const struct gene *gene = &locus->genes->items[i];
        if (gene->chromosome != locus->gene_chromosome || gene->end <= locus->window.start ||
            gene->start >= locus->window.end)
            continue;
        const char *name = locus->genes->names->text[gene->name];
        struct font font = {"gene", MIDDLE, 10, .is_bold = gene == locus->focus};
        double left = x_of(locus, gene->start), right = MAX(x_of(locus, gene->end), left + 1);
        double middle = (left + right) / 2, half = svg_text_width(name, font) / 2;
        double centre = MAX(middle, half - 6); /* of the name, clear of the tracks' names */
        size_t row = 0;
        while (row < n_rows && ends[row] + 4 > MIN(left - 9, centre - half))
            row++;
        if (row == MOST_GENE_ROWS) {
            n_left_out++;
            continue;
        }
        n_rows = MAX(n_rows, row + 1);
        ends[row] = MAX(right + 9, centre + half);
        double y = top + 14 + (double)row * GENE_HEIGHT;
        uint32_t colour = font.is_bold ? INK : GREY;
        svg_rectangle(svg, (struct box){left, y - 2, right - left, 4},
                      (struct pen){"body", .fill = colour});
        svg_arrow(svg, (struct point){middle, y},
                  (struct point){gene->is_reverse ? left - 7 : right + 7, y},
                  (struct pen){"strand", colour, .width = 1.5});
        svg_text(svg, (struct point){centre, y + 11}, name, font);
    }
    if (n_left_out)
        warning("%zu genes have no room and are left out; narrow --region", n_left_out);
    if (n_rows)
        name_track(svg, top + 14, "Genes");
    return top + (double)n_rows * GENE_HEIGHT + 10;
}

bool plot_locus(struct writer *out, const struct plot_request *request)
{
    struct locus locus = locus_read(request);
    struct svg svg = {0};
    double bottom = draw_genes(&svg, &locus, draw_links(&svg, &locus, draw_coverage(&svg, &locus)));
    bool is_long = locus.window.end - locus.window.start >= 10000;
    double unit = is_long ? 1000 : 1;
    char *title = format_text("%s (%s)", locus.chromosome, is_long ? "kb" : "bp");
    struct range range = {(double)locus.window.start / unit, (double)locus.window.end / unit};

    if (svg.has_marks)
        svg_x_axis(&svg, &(struct panel){
                             {0, 0, WIDTH, bottom}, {range, title, .is_whole = true}, {{0, 1}}});
    free(title);
    locus_free(&locus);
    return svg_finish(&svg, "Locus", request->title, out);
}
