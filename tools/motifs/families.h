/* Duplicates and families among motifs, by the likeness of their matrices. */
#ifndef MOTIFS_FAMILIES_H
#define MOTIFS_FAMILIES_H

#include "motifs/motifs.h"

struct family_rules {
    double least_likeness;     /* on average, between two groups that merge */
    double duplicate_likeness; /* for matrices of one width and like information */
    double least_information;  /* a motif needs more to join a family */
};

/* For each motif, the first of its duplicates and the first of its family; both may be itself.
 * Motifs of several matrices stay alone. The caller frees both. */
struct families {
    uint32_t *original, *founder;
};

struct families families_find(const struct motifs *motifs, struct family_rules rules);

#endif
