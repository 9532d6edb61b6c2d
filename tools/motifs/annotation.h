/* The motif-to-TF table: which TFs each motif stands for, and on what evidence. */
#ifndef MOTIFS_ANNOTATION_H
#define MOTIFS_ANNOTATION_H

#include "names/names.h"

/* Bits, so that they make sets. */
enum annotation_class {
    CLASS_DIRECT = 1,
    CLASS_ORTHOLOGY = 2,
    CLASS_SIMILARITY = 4,
    CLASS_SIMILARITY_AND_ORTHOLOGY = 8,
    CLASS_OTHER = 16, /* a description that fits none of these */
    EVERY_CLASS = 31,
};

struct annotation_limits {
    double most_qvalue, least_identity;
};
#define DEFAULT_ANNOTATION_LIMITS                 \
    {                                             \
        .most_qvalue = 0.001, .least_identity = 0 \
    }
/* clang-format off */
#define ANNOTATION_LIMIT_OPTIONS(limits)                         \
    {"max-qvalue", "Q", "largest q-value of motif similarity",   \
     .real = &(limits)->most_qvalue, .max = 1},                  \
    {"min-identity", "X", "least identity of an orthologue",     \
     .real = &(limits)->least_identity, .max = 1}
/* clang-format on */

struct annotation {
    struct names *motifs, *tfs; /* of all lines, within the limits or not */
    size_t *first;              /* motif m has the links first[m] .. first[m + 1] - 1 */
    uint32_t *tf;               /* of each link; a motif has each TF once */
    unsigned *classes;          /* of each link: those of its lines that are within the limits */
};

/* Columns are found by name; a table of just two, motif and TF, is all direct. */
struct annotation *annotation_read(const char *path, struct annotation_limits limits);
void annotation_free(struct annotation *annotation);

/* The classes of a comma-separated list of their names, "extended" and "all"; else bad usage. */
unsigned annotation_classes_named(const char *list);

#endif
