/* Sets read line by line, so that a filter can pass some of the lines on whole. */
#ifndef NETWORK_SET_LINES_H
#define NETWORK_SET_LINES_H

#include "kept_rows.h"
#include "rankings.h"

struct set_lines {
    struct names *sets;
    uint32_t *set;                  /* of each line */
    struct ranking_queries queries; /* the key and member of each line */
    struct kept_rows *text;         /* NULL for GMT and BED, which have no other columns */
    size_t capacity;
};

/* A set's lines may lie anywhere, but must agree in `key_column`; without one, every key is "".
 * The columns in `left_out` will not be written. */
struct set_lines *set_lines_read(const char *path, const char *key_column, const char *left_out);
void set_lines_free(struct set_lines *lines);

/* As those of kept_rows.h. */
void set_lines_write_header(const struct set_lines *lines, struct writer *out);
void set_lines_write(const struct set_lines *lines, size_t line, struct writer *out);

#endif
