#include "motif_output.h"

#include <dirent.h>
#include <math.h>

#include "base/memory.h"
#include "base/staging.h"

/* A name ends at the first space when it is read back. */
static void write_title(struct writer *out, const char *mark, const char *name, const char *label)
{
    writer_raw(out, mark);
    for (; *name; name++)
        writer_bytes(out, *name == ' ' ? "_" : name, 1);
    writer_format(out, "%s%s\n", *label ? " " : "", label);
}

static void write_positions(struct writer *out, const struct motif_matrix *matrix, bool as_shares)
{
    for (size_t position = 0; position < matrix->width; position++) {
        double shares[N_BASES];
        motif_shares(matrix, position, 0, shares);
        for (size_t base = 0; base < N_BASES; base++)
            writer_number(out, as_shares ? shares[base] : matrix->counts[position][base]);
        writer_end_row(out);
    }
}

static void write_bases(struct writer *out, const struct motif_matrix *matrix)
{
    for (size_t base = 0; base < N_BASES; base++) {
        writer_format(out, "%c [", "ACGT"[base]);
        for (size_t position = 0; position < matrix->width; position++)
            writer_format(out, " %.9g", matrix->counts[position][base]);
        writer_raw(out, " ]\n");
    }
}

static double count_sites(const struct motif_matrix *matrix)
{
    double sum = 0;

    for (size_t position = 0; position < matrix->width; position++)
        for (size_t base = 0; base < N_BASES; base++)
            sum += matrix->counts[position][base];
    return MAX(rint(sum / (double)matrix->width), 1);
}

void motif_write_top(struct writer *out, enum motif_format format)
{
    if (format == MEME)
        writer_raw(out, "MEME version 4\n\nALPHABET= ACGT\n\nstrands: + -\n\n"
                        "Background letter frequencies\nA 0.25 C 0.25 G 0.25 T 0.25\n");
}

void motif_write_matrix(struct writer *out, enum motif_format format, const char *name,
                        const struct motif_matrix *matrix, double gap)
{
    write_title(out, format == MEME ? "\nMOTIF " : ">", name, matrix->label);
    if (format == MEME)
        writer_format(out, "letter-probability matrix: alength= 4 w= %zu nsites= %.0f\n",
                      matrix->width, count_sites(matrix));
    if (format == CLUSTER_BUSTER && matrix->weight != 1)
        writer_format(out, "# WEIGHT %.9g\n", matrix->weight);
    if (format == CLUSTER_BUSTER && gap != MOTIF_DEFAULT_GAP)
        writer_format(out, "# GAP %.9g\n", gap);
    if (format == JASPAR)
        write_bases(out, matrix);
    else
        write_positions(out, matrix, format == MEME);
}

void motif_folder_make(const char *folder)
{
    staging_make_folder(folder);
    DIR *listing = opendir(folder);

    if (!listing)
        fail("%s: a folder is needed, and this is none; name a new one", folder);
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (*entry->d_name != '.')
            fail("%s: the folder holds %s, which would become part of the collection; empty it, "
                 "or name a new one",
                 folder, entry->d_name);
    closedir(listing);
}

char *motif_folder_name(const char *name)
{
    char *safe = copy_text(name);

    for (char *at = safe; *at; at++)
        if (*at == '/' || (*at == '.' && at == safe))
            *at = '_';
    return safe;
}

void motif_folder_add(const char *folder, const char *name, const struct motif *motif)
{
    char *path = format_text("%s/%s.cb", folder, name);
    struct writer *out = writer_open(path);

    for (size_t i = 0; i < motif->n_matrices; i++)
        motif_write_matrix(out, CLUSTER_BUSTER, motif->matrices[i].name, &motif->matrices[i],
                           motif->gap);
    writer_close(out);
    free(path);
}
