/* The space in which the cell tools measure distances. */
#ifndef CELLS_SPACE_H
#define CELLS_SPACE_H

#include "neighbours/profiles.h"

enum { DEFAULT_COMPONENTS = 50, MOST_COMPONENTS = 500, MOST_NEIGHBOURS = 500 };

/* Rows for a tool's option table. */
#define COMPONENTS_OPTION(count)                                                       \
    {                                                                                  \
        "components", "N", "principal components kept of an input with more features", \
            .integer = (count), .min = 1, .max = MOST_COMPONENTS                       \
    }
#define NEIGHBOURS_OPTION(count)                                              \
    {                                                                         \
        "neighbours", "N", "size of a cell's neighbourhood, itself included", \
            .integer = (count), .min = 2, .max = MOST_NEIGHBOURS              \
    }

/* True, after a warning, if there are no cells or no features. */
bool space_is_empty(const struct profiles *profiles);
/* The features themselves if there are at most `n_components`, else that many principal ones. */
struct points space_reduce(const struct profiles *profiles, size_t n_components);
/* Cells x features is refused above this, where every value has to be held. */
enum { MOST_HELD_VALUES = 200000000 };
struct points space_whole(const struct profiles *profiles);
/* Replace each point by its centred ranks, of length 1, so that a squared distance is twice
 * 1 - Spearman's rho. Constant points have rho 1 with each other and 0 with the rest. */
void space_rank(struct points *points);
/* For each point the first that is identical to it, perhaps itself; the caller frees. */
uint32_t *space_first_copies(const struct points *points);

/* Add "PC1" ... to a header. */
void write_component_names(struct writer *out, size_t count);

#endif
