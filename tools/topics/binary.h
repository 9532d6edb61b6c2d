/* Which regions are open in which cells. Each such pair is one token of the topic model. */
#ifndef TOPICS_BINARY_H
#define TOPICS_BINARY_H

#include "base/cstring.h"
#include "names/names.h"

struct binary_matrix {
    struct names *cells, *regions; /* without the regions that are open in no cell */
    size_t n_closed_regions;
    size_t *first;  /* region r has the tokens first[r] .. first[r + 1] */
    uint32_t *cell; /* of each token, rising within a region */
};

/* Refuses values that are not counts. */
struct binary_matrix binary_read(struct strings paths);
void binary_free(struct binary_matrix *matrix);

static inline size_t binary_tokens(const struct binary_matrix *matrix)
{
    return matrix->first[matrix->regions->count];
}

#endif
