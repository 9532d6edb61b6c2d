/* Cut sites round transcription start sites: a sample's profile, and each barcode's enrichment.
 * Smoothing and averaging are linear, so a barcode needs only two sums of weights. They are
 * integers, which makes them the same in any order of the fragments. */
#ifndef ATAC_TSS_H
#define ATAC_TSS_H

#include "fragments.h"
#include "spans.h"

struct tss_settings {
    int64_t flank, smooth, background_width, centre;
    double floor;
};

struct tss_sums {
    uint64_t centre, background;
};

struct tss {
    struct tss_settings settings;
    struct names *chromosomes;
    struct spans windows;     /* numbered 1 on the minus strand */
    struct tss_sums *weights; /* of each position, from -flank on */
    uint64_t *cuts;           /* at each position, of all barcodes */
};

/* From BED with strands; the site is the start. Repeated rows count again. */
struct tss *tss_read(const char *path, struct tss_settings settings);
void tss_free(struct tss *tss);

/* Count the fragment's two cut sites, for the sample and in `sums`. */
static inline void tss_count(const struct tss *tss, struct span_cursor *cursor,
                             struct fragment fragment, struct tss_sums *sums)
{
    uint64_t last = 2 * (uint64_t)tss->settings.flank;

    for (const struct span *window = span_seek(cursor, fragment.start);
         window->start < fragment.end; window++) {
        uint64_t offsets[] = {(uint64_t)(fragment.start - window->start),
                              (uint64_t)(fragment.end - 1 - window->start)};
        for (size_t cut = 0; cut < 2; cut++) {
            if (offsets[cut] > last)
                continue;
            uint64_t position = window->number ? last - offsets[cut] : offsets[cut];
            tss->cuts[position]++;
            sums->centre += tss->weights[position].centre;
            sums->background += tss->weights[position].background;
        }
    }
}

double tss_enrichment(const struct tss *tss, struct tss_sums sums);
/* Fill `profile` with the smoothed cuts over their background at the 2 x flank + 1 positions,
 * return the sample's enrichment, and forget the cuts. */
double tss_end_sample(struct tss *tss, double *profile);

#endif
