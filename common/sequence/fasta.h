/* The FASTA reader. It streams, so it needs no index and never holds a whole chromosome. */
#ifndef SEQUENCE_FASTA_H
#define SEQUENCE_FASTA_H

#include "base/message.h"
#include "names/names.h"

/* Bases come as codes: 0 1 2 3 for A C G T, with LOWER_CASE added where it applies, and BASE_N
 * for every other letter of DNA. */
enum { BASE_N = 4, LOWER_CASE = 8 };

struct bases {
    const uint8_t *codes;
    size_t count;
};

struct fasta;

/* `path` must outlive the reader. */
struct fasta *fasta_open(const char *path);
void fasta_close(struct fasta *in);

/* Step to the next sequence and return its name, the first word of its title; NULL at the end. */
const char *fasta_next(struct fasta *in);
/* Where that title stands. */
struct place fasta_place(const struct fasta *in);
/* The names met so far. */
const struct names *fasta_names(const struct fasta *in);

/* As much of [start, end) as the sequence has; it lasts until the next call. Within a sequence,
 * `start` never goes back. */
struct bases fasta_window(struct fasta *in, int64_t start, int64_t end);
/* Read to the end of the sequence and return its length. */
int64_t fasta_finish(struct fasta *in);

#endif
