/* A list of names, one a line, such as TFs or cells: the first column of any table. */
#ifndef NAMES_LIST_H
#define NAMES_LIST_H

#include "names/names.h"

/* Repeats count once. Region names with thousands commas stay whole. */
struct names *list_read(const char *path);
/* The rows of such a file that is open and has only been peeked at. */
struct lines;
struct table *list_table(struct lines *lines);

/* The names, one a line, under the header "#kind". */
struct writer;
void list_write(struct writer *out, const char *kind, const struct names *names);

#endif
