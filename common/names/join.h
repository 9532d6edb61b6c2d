/* Matching the names of two files. Exact names always win. A join that loses names says how many;
 * one that fails shows a name from each side and the cause that it suspects.
 *
 * Both calls return, for each name of `from`, its number in `to` or NO_NAME; the caller frees. */
#ifndef NAMES_JOIN_H
#define NAMES_JOIN_H

#include "names/names.h"

#define JOIN_LEAST_CELL_SHARE 0.5

/* Genes, regions, motifs ...; `what` is that plural. Ensembl ids match across versions and region
 * names across spellings. It fails if nothing matches, or if far more would with case ignored.
 * An empty side matches nothing and is no error. */
uint32_t *join_features(const struct names *from, const struct names *to, const char *what);
/* The same, naming the cause if `from` matches `columns` instead of the rows: a transposed matrix.
 */
uint32_t *join_rows(const struct names *from, const struct names *rows, const struct names *columns,
                    const char *what);

/* Ignoring case, a join fails on a name that then stands for two. CASE_MAY_BE_IGNORED only makes
 * messages offer the option. */
enum join_case { CASE_MATTERS, CASE_MAY_BE_IGNORED, CASE_IGNORED };
void join_set_case(enum join_case rule);

/* For names that stream by: look-ups in a list under the spellings that join_features accepts.
 * Call join_features at the end for its verdict. */
struct name_finder {
    const struct names *names;
    struct names *spellings;
    uint32_t *owner; /* of each spelling; NO_NAME if several names share it */
};
struct name_finder name_finder_new(const struct names *names);
/* The number in the list, or NO_NAME. Any thread may call it. */
uint32_t name_finder_find(const struct name_finder *finder, const char *name);
void name_finder_free(struct name_finder *finder);

/* Cells. If no name matches exactly and each side has one constant decoration round its barcodes,
 * they match by barcode; several decorations match by the sample that "___sample" names. It fails
 * if too few of the shorter list match. */
uint32_t *join_cells(const struct names *from, const struct names *to);
void join_set_least_cell_share(double share);
/* Whether the decoration of a cell's barcode names the sample, as that of s1_ACGT-1 names s1. */
bool cell_names_sample(const char *cell, const char *sample);

/* The first run of 12 or more of ACGT in a name, or NULL. */
const char *barcode_in(const char *name, size_t *length);

#endif
