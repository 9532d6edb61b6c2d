/* Chromosome names, where chr1 is 1 and chrM is MT, and chromosome sizes. */
#ifndef INTERVALS_CHROMOSOME_H
#define INTERVALS_CHROMOSOME_H

#include "base/message.h"
#include "names/names.h"

enum { MOST_ALIASES = 8 };

/* From now on the names on each line of this file, as in UCSC's chromAlias.txt, are one. */
void chromosome_aliases_read(const char *path);

/* The name, or its first alias, without "chr"; "MT" for the mitochondrion. Not a copy. */
const char *chromosome_bare_name(const char *name);
/* The number of the chromosome under its own name or else another spelling, or NO_NAME. */
uint32_t chromosome_find(const struct names *chromosomes, const char *name);
/* That number for each of `from`, with a note if spellings differ; the caller frees. It fails if
 * both sides have chromosomes and none is shared. */
uint32_t *chromosomes_join(const struct names *from, const struct names *to);

/* The numbers of a chromosome under every spelling, for a list that may mix them. */
struct spelt_as {
    uint32_t numbers[2 * MOST_ALIASES + 2];
    size_t count;
};
struct spelt_as chromosome_find_all(const struct names *chromosomes, const char *name);

struct chromosome_sizes {
    struct names *names;
    int64_t *lengths;
};

/* From "name length", a .fai, or "name start end". */
struct chromosome_sizes *chromosome_sizes_read(const char *path);
void chromosome_sizes_free(struct chromosome_sizes *sizes);
/* Fail if `what` starts past its chromosome's end: another assembly. */
void chromosome_check_start(const struct chromosome_sizes *sizes, uint32_t chromosome,
                            int64_t start, struct place place, const char *what);

/* Assemblies differ a little in the length of many chromosomes. A piece of a genome lacks whole
 * chromosomes, and may break off in its last, so far from the end that this holds. */
static inline bool chromosome_breaks_off(int64_t length, int64_t farthest_start)
{
    return farthest_start >= length / 4 * 5;
}

#endif
