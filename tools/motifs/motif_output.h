/* Writing motifs. */
#ifndef MOTIFS_MOTIF_OUTPUT_H
#define MOTIFS_MOTIF_OUTPUT_H

#include "motifs/motifs.h"
#include "text/writer.h"

enum motif_format { CLUSTER_BUSTER, JASPAR, MEME };

/* What stands above the first matrix. */
void motif_write_top(struct writer *out, enum motif_format format);
/* One record. Only Cluster-Buster's format holds the weight and the gap. */
void motif_write_matrix(struct writer *out, enum motif_format format, const char *name,
                        const struct motif_matrix *matrix, double gap);

/* Make a folder for a collection. It fails on one that holds files, which would join it. */
void motif_folder_make(const char *folder);
/* The name under which a motif reads back from a folder; the caller frees. */
char *motif_folder_name(const char *name);
/* Write NAME.cb, where the name has been through motif_folder_name. */
void motif_folder_add(const char *folder, const char *name, const struct motif *motif);

#endif
