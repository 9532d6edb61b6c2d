/* The writer: rows of tab-separated fields, to a file or into memory.
 * A failed write ends the program; a closed pipe ends it silently. */
#ifndef TEXT_WRITER_H
#define TEXT_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sink;

/* {0} is a writer into memory, whose `bytes` the owner frees. */
struct writer {
    char *bytes;
    size_t size, capacity;
    bool is_in_row;
    struct sink *sink;
};

/* "-" is standard output; a name ending in .gz gets BGZF. The file appears at cli_finish(). */
struct writer *writer_open(const char *path);
void writer_close(struct writer *out);
/* End the file with this lasting text if nothing more is written to it. */
void writer_unless_more(struct writer *out, const char *text);

/* Begin a header with "#" and these tab-separated names; add more, then end the row. */
void writer_begin_header(struct writer *out, const char *names);
/* A whole header line. */
void writer_header(struct writer *out, const char *names);

/* Each of these adds a field. Text that would read back as a comment or a quote is quoted. */
void writer_text(struct writer *out, const char *text);
void writer_integer(struct writer *out, int64_t value);
void writer_number(struct writer *out, double value); /* a statistic: nine digits */
void writer_float(struct writer *out, float value);   /* a bulk value: no longer than needed */
void writer_floats(struct writer *out, const float *values, size_t count);
void writer_end_row(struct writer *out);

/* These add bytes as they are, with no tab. */
void writer_bytes(struct writer *out, const void *bytes, size_t size);
void writer_raw(struct writer *out, const char *text);
void writer_format(struct writer *out, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Room for `size` more bytes: fill some of it, then tell writer_advance where they end. */
char *writer_room(struct writer *out, size_t size);
static inline void writer_advance(struct writer *out, const char *end)
{
    out->size = (size_t)(end - out->bytes);
}

/* Call `work` for each index below count on all threads; what it writes to `rows`, a writer into
 * memory, reaches `out` in the order of the indices. Progress is counted, one for each index. */
void writer_parallel(struct writer *out, size_t count,
                     void (*work)(void *context, size_t index, size_t thread, struct writer *rows),
                     void *context);

#endif
