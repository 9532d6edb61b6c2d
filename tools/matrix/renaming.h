/* A table of old and new names: ids and symbols, or the genes of two species. */
#ifndef MATRIX_RENAMING_H
#define MATRIX_RENAMING_H

#include "names/join.h"

struct renaming {
    struct names *old, *new;
    struct name_finder finder; /* of the old names */
    size_t *first;             /* old name i has the partners first[i] .. first[i + 1] */
    uint32_t *partners;
    uint32_t *n_sources; /* old names of each new one */
};

/* From the first two columns, or from the second to the first. Rows that lack either are skipped.
 */
struct renaming *renaming_read(const char *path, bool is_reversed);
void renaming_free(struct renaming *renaming);

/* The new names of `name`, as numbers in `new`; none if it is unknown, or if `is_one_to_one` is
 * asked for and it or its partner has another partner. */
size_t renaming_find(const struct renaming *renaming, const char *name, bool is_one_to_one,
                     const uint32_t **partners);

/* After all look-ups: fail if the names `seen` do not belong to the old side. */
void renaming_check(const struct renaming *renaming, const struct names *seen);

#endif
