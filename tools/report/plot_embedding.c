/* Cells in a plane, coloured by label or by activity, under the arrows of arrow-grid. */
#include <math.h>

#include "base/memory.h"
#include "names/join.h"
#include "names/labels.h"
#include "plot_arrows.h"
#include "plot_choice.h"
#include "stats/sort.h"

enum {
    USUAL_TOP = 6,
    LARGE_SIDE = 420,
    SMALL_SIDE = 230,
    N_SHADES = 32,
    MOST_NAMED = 20,
    CROWD = 100
};

struct scene {
    const struct names *cells;
    float *coordinates[2];
    struct axis axes[2];
    struct frame arrows;
    struct point *points; /* in the latest panel */
    uint32_t *shades;
};

/* Both axes get one scale, so that distances and directions are true. */
static void read_places(struct scene *scene, struct matrix_reader *in)
{
    const struct matrix_row *row;
    size_t n_axes = 0;

    scene->cells = matrix_columns(in);
    for (; n_axes < 2 && (row = matrix_next(in)); n_axes++) {
        float *values = copy_items(matrix_row_dense(row), scene->cells->count, sizeof *values);
        scene->coordinates[n_axes] = values;
        scene->axes[n_axes] = (struct axis){EMPTY_RANGE, row->name, .is_bare = true};
        for (size_t cell = 0; cell < scene->cells->count; cell++)
            range_include(&scene->axes[n_axes].range, values[cell]);
    }
    while (matrix_next(in))
        continue;
    if (n_axes < 2 && scene->cells->count)
        fail("%s: cells need two coordinates; give a table of cell, x and y, as from cell-embed",
             scene->cells->source);
    struct range x = scene->axes[0].range, y = scene->axes[1].range;
    double half = 0.54 * MAX(x.high - x.low, y.high - y.low);
    for (size_t i = 0; i < 2; i++) {
        double middle = (scene->axes[i].range.low + scene->axes[i].range.high) / 2;
        scene->axes[i].range = (struct range){middle - half, middle + half};
    }
}

static void draw_cells(struct svg *svg, const struct scene *scene, struct box box,
                       const char *heading, struct cloud cloud)
{
    struct panel panel = {box, scene->axes[0], scene->axes[1]};

    svg_panel(svg, &panel, heading);
    for (size_t cell = 0; cell < scene->cells->count; cell++)
        scene->points[cell] =
            svg_at(&panel, scene->coordinates[0][cell], scene->coordinates[1][cell]);
    cloud.points = scene->points;
    cloud.shades = scene->shades;
    cloud.count = scene->cells->count;
    svg_cloud(svg, box, cloud);
    arrows_draw(svg, &panel, &scene->arrows);
}

/* The cell nearest to the median, which unlike the median itself cannot lie between two islands. */
static struct point heart_of(const struct point *points, const uint32_t *cells, size_t count)
{
    double *values = allocate(count, sizeof *values), median[2], least = INFINITY;
    struct point heart = {0};

    for (size_t axis = 0; axis < 2; axis++) {
        for (size_t i = 0; i < count; i++)
            values[i] = axis ? points[cells[i]].y : points[cells[i]].x;
        sort_select(values, count, count / 2);
        median[axis] = values[count / 2];
    }
    for (size_t i = 0; i < count; i++) {
        double distance =
            fabs(points[cells[i]].x - median[0]) + fabs(points[cells[i]].y - median[1]);
        heart = distance < least ? points[cells[i]] : heart;
        least = MIN(least, distance);
    }
    free(values);
    return heart;
}

/* A name would hide a label whose cells nearly all lie under it, so it goes beside them. */
static void spare_if_small(struct placer *placer, const struct point *points, const uint32_t *cells,
                           size_t count, struct point heart, double half_width)
{
    size_t n_near = 0;

    for (size_t i = 0; i < count; i++)
        n_near += fabs(points[cells[i]].x - heart.x) < half_width &&
                  fabs(points[cells[i]].y - heart.y) < 6;
    if (4 * n_near >= 3 * count)
        svg_keep_clear(placer, (struct box){heart.x - 5, heart.y - 5, 10, 10});
}

/* Colour alone cannot tell many labels apart, so each is also written on its cells: by name, or
 * by a number of the legend if the names would crowd the panel. */
static void name_labels(struct svg *svg, const struct scene *scene, struct box box,
                        const struct labels *labels, struct picks order)
{
    struct groups cells = groups_by(labels->of_cell, order.count, NULL, scene->cells->count);
    struct legend legend = svg_legend(svg, box.y, box.height);
    struct font font = {"label", .size = order.count > CROWD ? 8 : 0, .is_bold = true};
    struct placer placer = {box, order.count > CROWD ? 6 : 45};
    struct point *hearts = allocate(order.count, sizeof *hearts);
    bool uses_numbers = false;

    for (size_t label = 0; label < order.count; label++)
        uses_numbers |= svg_text_width(labels->names->text[label], font) >
                        (order.count > MOST_NAMED ? 28 : 140);
    for (size_t label = 0; label < order.count; label++) {
        const uint32_t *own = groups_items(&cells, label);
        hearts[label] = heart_of(scene->points, own, labels->sizes[label]);
        if (order.count <= CROWD)
            spare_if_small(&placer, scene->points, own, labels->sizes[label], hearts[label],
                           uses_numbers ? 6 : svg_text_width(labels->names->text[label], font) / 2);
    }
    for (size_t i = 0; i < order.count; i++) {
        uint32_t label = order.items[i];
        const char *name = labels->names->text[label];
        char *number = format_text("%zu", i + 1), *entry = format_text("%s: %s", number, name);
        svg_label(svg, &placer, hearts[label], uses_numbers ? number : name, font);
        svg_legend_key(svg, &legend, uses_numbers ? entry : name,
                       (struct pen){.fill = svg_category_colour(i)});
        free(number);
        free(entry);
    }
    if (labels->n_labelled < scene->cells->count)
        svg_legend_key(svg, &legend, "No label", (struct pen){.fill = PALE});
    free(hearts);
    free(placer.taken);
    groups_free(&cells);
}

static void draw_labels(struct svg *svg, const struct scene *scene,
                        const struct plot_request *request)
{
    struct labels *labels = labels_read(request->labels, request->label_column, scene->cells);
    struct picks order = picks_in_natural_order(labels->names);
    uint32_t *colours = allocate(order.count + 1, sizeof *colours);
    double side = MAX(LARGE_SIDE, floor(70 * sqrt((double)MIN(order.count, 300))));
    struct box box = {0, 0, side, side};

    colours[order.count] = PALE;
    for (size_t i = 0; i < order.count; i++)
        colours[order.items[i]] = svg_category_colour(i);
    for (size_t cell = 0; cell < scene->cells->count; cell++)
        scene->shades[cell] = MIN(labels->of_cell[cell], (uint32_t)order.count);
    draw_cells(svg, scene, box, NULL,
               (struct cloud){.colours = colours, .n_colours = order.count + 1});
    name_labels(svg, scene, box, labels, order);
    free(colours);
    free(order.items);
    labels_free(labels);
}

/* From the least value to the 99th percentile, so that one cell cannot use up the colours. */
static struct range shade_range(const float *values, const uint32_t *column_of, size_t n_cells)
{
    double *shown = allocate(n_cells, sizeof *shown);
    struct range range = EMPTY_RANGE;
    size_t count = 0;

    for (size_t cell = 0; cell < n_cells; cell++)
        if (column_of[cell] != NO_NAME)
            range_include(&range, shown[count++] = values[column_of[cell]]);
    if (count) {
        sort_select(shown, count, count * 99 / 100);
        range.high = shown[count * 99 / 100] > range.low ? shown[count * 99 / 100] : range.high;
    }
    free(shown);
    return range.high > range.low ? range : (struct range){range.low, range.low + 1};
}

static void draw_activities(struct svg *svg, const struct scene *scene,
                            const struct plot_request *request)
{
    const char *paths[] = {request->activity};
    struct matrix_reader *in = plot_open_cells((struct strings){paths, 1});
    uint32_t *column_of = join_cells(scene->cells, matrix_columns(in));
    struct chosen_rows rows = plot_choose_rows(request, in, USUAL_TOP, row_variance, NULL);
    double top = svg->has_marks ? svg->most.y + 40 : 0;
    double side = rows.count > 1 ? SMALL_SIDE : LARGE_SIDE;
    uint32_t colours[N_SHADES + 1] = {PALE};

    for (size_t shade = 0; shade < N_SHADES; shade++)
        colours[shade + 1] = svg_ramp_colour(RAMP_VIRIDIS, ((double)shade + 0.5) / N_SHADES);
    for (size_t row = 0; row < rows.count; row++) {
        struct range range = shade_range(rows.values[row], column_of, scene->cells->count);
        struct box box = svg_grid_box(row, svg_grid_across(rows.count), side + 10, side - 15);
        for (size_t cell = 0; cell < scene->cells->count; cell++) {
            double value = column_of[cell] == NO_NAME ? NAN : rows.values[row][column_of[cell]];
            double shade = N_SHADES * (value - range.low) / (range.high - range.low);
            scene->shades[cell] = isnan(shade) ? 0 : 1 + (uint32_t)MIN(shade, N_SHADES - 1);
        }
        box = (struct box){box.x, box.y + top, side, side};
        draw_cells(
            svg, scene, box, rows.names[row],
            (struct cloud){.colours = colours, .n_colours = N_SHADES + 1, .is_ordered = true});
        svg_legend_ramp(svg, &(struct legend){{box.x + side + 6, box.y}}, RAMP_VIRIDIS, range);
    }
    chosen_rows_free(&rows);
    free(column_of);
    matrix_close(in);
}

static void draw_scene(struct svg *svg, const struct scene *scene,
                       const struct plot_request *request)
{
    const struct frame *arrows = &scene->arrows;

    if (request->labels)
        draw_labels(svg, scene, request);
    if (request->activity)
        draw_activities(svg, scene, request);
    if (!request->labels && !request->activity)
        draw_cells(svg, scene, (struct box){0, 0, LARGE_SIDE, LARGE_SIDE}, NULL,
                   (struct cloud){.colours = (const uint32_t[]){arrows->count ? PALE : BLUE},
                                  .n_colours = 1});
    if (svg->has_marks)
        arrows_explain(svg, arrows);
}

bool plot_embedding(struct writer *out, const struct plot_request *request)
{
    struct matrix_reader *in = plot_open_cells(request->inputs);
    struct scene scene = {0};
    struct svg svg = {0};

    read_places(&scene, in);
    if (request->arrows)
        scene.arrows = arrows_read(request->arrows);
    scene.points = allocate(scene.cells->count, sizeof *scene.points);
    scene.shades = allocate(scene.cells->count, sizeof *scene.shades);
    if (scene.cells->count)
        draw_scene(&svg, &scene, request);
    free(scene.points);
    free(scene.shades);
    free(scene.coordinates[0]);
    free(scene.coordinates[1]);
    frame_free(&scene.arrows);
    matrix_close(in);
    return svg_finish(&svg, "Embedding of cells", request->title, out);
}
