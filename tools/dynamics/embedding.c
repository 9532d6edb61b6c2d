#include "embedding.h"

#include <math.h>

#include "base/memory.h"
#include "names/join.h"
#include "text/table.h"

/* Squared distances must stay within a float. */
static const double largest_coordinate = 1e15;

struct planar *embedding_read(const char *path, const struct names *cells)
{
    const struct table_kind kind = {"coordinates", 3, "cell x y"};
    struct table *table = table_open(ONE_STRING(path), &kind);
    struct names *placed = names_new(table_place(table).path);
    struct planar *listed = NULL, *places = allocate(cells->count, sizeof *places);
    size_t capacity = 0;

    while (table_next(table)) {
        struct planar place = {table_finite(table, 1), table_finite(table, 2)};
        if (MAX(fabs(place.x), fabs(place.y)) > largest_coordinate)
            fail_at(table_place(table), "a coordinate is past the limit of %g; scale them",
                    largest_coordinate);
        if (!names_add_new(placed, table_text(table, 0)))
            fail_at(table_place(table), "the cell '%s' is there twice; give each one place",
                    table_text(table, 0));
        listed = reserve(listed, &capacity, placed->count, sizeof *listed);
        listed[placed->count - 1] = place;
    }
    if (cells->count && !placed->count)
        warning("%s: the embedding has no cells, so none has a place", placed->source);
    uint32_t *line_of = join_cells(cells, placed);
    for (size_t cell = 0; cell < cells->count; cell++)
        places[cell] =
            listed && line_of[cell] != NO_NAME ? listed[line_of[cell]] : (struct planar){NAN, NAN};
    free(line_of);
    free(listed);
    names_free(placed);
    table_close(table);
    return places;
}

struct tree *embedding_tree(const struct planar *places, size_t count, struct planar origin)
{
    struct points points = {count, 2, 2, allocate(2 * count, sizeof(float))};

    for (size_t i = 0; i < count; i++) {
        point_at(&points, i)[0] = (float)(places[i].x - origin.x);
        point_at(&points, i)[1] = (float)(places[i].y - origin.y);
    }
    struct tree *tree = tree_build(&points);
    points_free(&points);
    return tree;
}
