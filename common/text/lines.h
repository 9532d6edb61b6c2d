/* The line reader: every byte of input comes through here.
 *
 * It takes a local file, a pipe or "-"; plain, gzip or BGZF; lines ended by LF, CRLF or CR; with
 * or without a byte order mark and a final newline. It refuses a file that is empty, cut short,
 * or not text. Blank lines are counted but never returned. */
#ifndef TEXT_LINES_H
#define TEXT_LINES_H

#include <stddef.h>

#include "base/message.h"

struct lines;

/* `path` must outlive the reader and every place taken from it. */
struct lines *lines_open(const char *path);
void lines_close(struct lines *in);
/* How messages name a path: "-" is "stdin". */
const char *lines_display_name(const char *path);

/* The next line without its end, or NULL. The caller may change it; it lasts until the next
 * call on this reader. `length` may be NULL. */
char *lines_next(struct lines *in, size_t *length);
/* Where the line last returned stands. */
struct place lines_place(const struct lines *in);
/* Whether the line last returned ended the file without a line end. */
bool lines_ended_abruptly(const struct lines *in);
/* A copy, to be freed, of the line that lies `ahead` lines after the next one; or NULL. */
char *lines_peek(struct lines *in, size_t ahead);

/* Many whole lines at once, for parsing in another thread. Start from {0}; free `text`. */
struct line_block {
    char *text;  /* every line ends in LF, blank ones included; 64 NULs follow the last */
    size_t size; /* without the NULs */
    size_t capacity;
    struct place place; /* of the line before the first, then of the line last taken */
    size_t taken;
};
/* Replace the block's content by the next few hundred kB of lines; false at the end. */
bool lines_next_block(struct lines *in, struct line_block *block);
/* As lines_next, within a block. */
char *line_block_next(struct line_block *block, size_t *length);

#endif
