/* Where cells lie in a plane. Coordinates stay in double, since the direction from a cell to a
 * close neighbour is a small difference of them. */
#ifndef DYNAMICS_EMBEDDING_H
#define DYNAMICS_EMBEDDING_H

#include "names/names.h"
#include "neighbours/tree.h"

/* A place, or a step from one to another. */
struct planar {
    double x, y;
};

static inline struct planar planar_step(struct planar from, struct planar to)
{
    return (struct planar){to.x - from.x, to.y - from.y};
}

static inline double planar_square(struct planar step)
{
    return step.x * step.x + step.y * step.y;
}

/* The place of each of `cells`, matched by join_cells, or NaN for one that the table lacks.
 * Of further coordinates none is used. The caller frees. */
struct planar *embedding_read(const char *path, const struct names *cells);

/* A search tree of the places less `origin`, which should lie among them. */
struct tree *embedding_tree(const struct planar *places, size_t count, struct planar origin);

#endif
