/* The regions that DEM holds a set against. */
#ifndef MOTIFS_BACKGROUND_H
#define MOTIFS_BACKGROUND_H

#include "queries.h"

struct background_rule {
    size_t most;             /* regions to draw */
    const bool *is_promoter; /* of each member, to draw them in the set's own share; or NULL */
    uint64_t seed;
};

/* For the sets from `first` to before `end`, a draw from the members of the other sets of its
 * family that have scores and are not in the set itself; the caller frees. Of each, only `columns`
 * and `count`, which may be 0, are of use. A draw depends on names, not on their order. */
struct mapped_set *backgrounds_draw(const struct queries *queries, size_t first, size_t end,
                                    struct background_rule rule);

/* The same from `given`: the whole set of the same name or, if it has only one and no name
 * matches, that one for all. */
struct mapped_set *backgrounds_pair(const struct queries *queries, size_t first, size_t end,
                                    const struct queries *given);

#endif
