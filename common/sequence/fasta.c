#include "sequence/fasta.h"

#include <limits.h>

#include "base/cstring.h"
#include "base/memory.h"
#include "text/lines.h"

enum { BLANK = 16, NOT_DNA = 32 };

struct fasta {
    struct lines *lines;
    struct names *names;
    struct place place;
    char *next_title; /* in the line reader's buffer, once the sequence has ended */
    bool has_ended;   /* the current sequence */
    uint8_t code_of[UCHAR_MAX + 1];

    uint8_t *held; /* the last `n_held` of the `length` bases read so far */
    size_t n_held, capacity;
    int64_t length;
};

static void fill_codes(uint8_t *code_of)
{
    memset(code_of, NOT_DNA, UCHAR_MAX + 1);
    for (const char *letter = "NRYSWKMBDHVXUnryswkmbdhvxu-."; *letter; letter++)
        code_of[(uint8_t)*letter] = BASE_N;
    for (size_t base = 0; base < 4; base++) {
        code_of[(uint8_t) "ACGT"[base]] = (uint8_t)base;
        code_of[(uint8_t) "acgt"[base]] = (uint8_t)(base | LOWER_CASE);
    }
    code_of[' '] = code_of['\t'] = BLANK;
}

struct fasta *fasta_open(const char *path)
{
    struct fasta *in = allocate(1, sizeof *in);
    char *line;

    in->lines = lines_open(path);
    in->names = names_new(lines_display_name(path));
    fill_codes(in->code_of);
    while ((line = lines_next(in->lines, NULL)) && *line == ';')
        continue;
    if (line && *line == '@')
        fail_at(lines_place(in->lines), "this is FASTQ, not FASTA; give a genome or its regions");
    if (!line || *line != '>')
        fail_at(lines_place(in->lines), "no '>' line: FASTA is needed, not '%.40s'",
                line ? line : "");
    in->next_title = line;
    in->has_ended = true;
    return in;
}

void fasta_close(struct fasta *in)
{
    lines_close(in->lines);
    names_free(in->names);
    free(in->held);
    free(in);
}

/* For the rare line that holds anything but DNA. Returns the number of codes left. */
static size_t drop_blanks(const struct fasta *in, const char *line, uint8_t *codes, size_t count)
{
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        if (codes[i] == NOT_DNA)
            fail_at(lines_place(in->lines), "'%c' is not a DNA letter; is this protein?",
                    line[i] > ' ' && line[i] <= '~' ? line[i] : '?');
        if (codes[i] != BLANK)
            codes[kept++] = codes[i];
    }
    return kept;
}

static void read_line(struct fasta *in)
{
    size_t count;
    char *line = lines_next(in->lines, &count);
    unsigned seen = 0;

    if (!line || *line == '>') {
        in->next_title = line;
        in->has_ended = true;
        return;
    }
    in->held = reserve(in->held, &in->capacity, in->n_held + count, 1);
    uint8_t *codes = in->held + in->n_held;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint8_t code = in->code_of[(uint8_t)line[i]];
        codes[i] = code;
        seen |= code;
    }
    if (seen & (BLANK | NOT_DNA))
        count = drop_blanks(in, line, codes, count);
    in->n_held += count;
    in->length += (int64_t)count;
}

struct bases fasta_window(struct fasta *in, int64_t start, int64_t end)
{
    while (in->length < end && !in->has_ended) {
        size_t n_wanted = (size_t)MAX(in->length - start, 0);
        /* Moving only when half is stale keeps the cost linear. */
        if (2 * n_wanted < in->n_held) {
            memmove(in->held, in->held + in->n_held - n_wanted, n_wanted);
            in->n_held = n_wanted;
        }
        read_line(in);
    }
    if (start >= in->length)
        return (struct bases){(const uint8_t *)"", 0};
    return (struct bases){in->held + in->n_held - (size_t)(in->length - start),
                          (size_t)(MIN(end, in->length) - start)};
}

int64_t fasta_finish(struct fasta *in)
{
    fasta_window(in, INT64_MAX, INT64_MAX);
    return in->length;
}

const char *fasta_next(struct fasta *in)
{
    fasta_finish(in);
    if (!in->next_title)
        return NULL;
    char *name = in->next_title + 1 + strspn(in->next_title + 1, " \t");
    name[strcspn(name, " \t")] = '\0';
    in->place = lines_place(in->lines);
    if (!*name)
        fail_at(in->place, "the sequence has no name; put one after the '>'");
    if (!names_add_new(in->names, name))
        fail_at(in->place, "'%s' appears twice; give each sequence its own name", name);
    in->has_ended = false;
    in->n_held = 0;
    in->length = 0;
    return in->names->text[in->names->count - 1];
}

struct place fasta_place(const struct fasta *in)
{
    return in->place;
}

const struct names *fasta_names(const struct fasta *in)
{
    return in->names;
}
