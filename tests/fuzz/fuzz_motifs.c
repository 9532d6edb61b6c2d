/* Motifs, their annotation, and FASTA. */
#include <math.h>

#include "harness.h"
#include "motifs/annotation.h"
#include "motifs/motifs.h"
#include "sequence/fasta.h"

static void check_matrix(const struct motif_matrix *matrix)
{
    insist(matrix->width && matrix->width <= MOTIF_WIDEST && isfinite(matrix->weight));
    for (size_t position = 0; position < matrix->width; position++) {
        double shares[N_BASES];
        motif_shares(matrix, position, 0, shares);
        insist(fabs(shares[0] + shares[1] + shares[2] + shares[3] - 1) < 1e-6);
    }
}

static void read_motifs(void)
{
    struct motifs *motifs = motifs_read(ONE_STRING(INPUT));

    for (size_t i = 0; i < motifs->count; i++)
        for (size_t j = 0; j < motifs->items[i].n_matrices; j++)
            check_matrix(&motifs->items[i].matrices[j]);
    motifs_free(motifs);
}

static void read_annotation(void)
{
    annotation_free(annotation_read(INPUT, (struct annotation_limits)DEFAULT_ANNOTATION_LIMITS));
}

static void read_fasta(void)
{
    struct fasta *in = fasta_open(INPUT);

    while (fasta_next(in)) {
        for (int64_t start = 1; start < 100; start += 23) {
            struct bases bases = fasta_window(in, start, start + 30);
            for (size_t i = 0; i < bases.count; i++)
                insist((bases.codes[i] & ~LOWER_CASE) <= BASE_N);
        }
        fasta_finish(in);
    }
    fasta_close(in);
}

void fuzz(const char *bytes, size_t size)
{
    put_file(INPUT, bytes, size);
    attempt(read_motifs);
    attempt(read_annotation);
    attempt(read_fasta);
}
