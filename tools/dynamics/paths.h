/* Paths of differentiation: the cells of some labels, in the order of their pseudotime. */
#ifndef DYNAMICS_PATHS_H
#define DYNAMICS_PATHS_H

#include "base/groups.h"
#include "gam.h"
#include "names/names.h"

struct path_request {
    const char *pseudotime, *time_column;
    const char *paths, *labels, *label_column; /* without `paths`, all cells make one path */
    bool uses_ranks;                           /* fit curves over positions, not times */
};

struct path {
    char *name;
    uint32_t *cells; /* ties keep the order of the cells */
    size_t count;
    struct gam *gam;
};

struct paths {
    struct path *items;
    size_t count, n_cells;
    double *times;          /* of each cell; NaN if it has none */
    struct groups off_path; /* the cells of each label that no path names */
};

/* A path that is too short for a curve is left out with a warning; it fails if all are. */
struct paths paths_read(const struct path_request *request, const struct names *cells);
void paths_free(struct paths *paths);

#endif
