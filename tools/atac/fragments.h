/* The fragment reader. Lines are parsed on all threads and handed on one run at a time, in the
 * order of the input, which may be any. Samples are read one after the other. */
#ifndef ATAC_FRAGMENTS_H
#define ATAC_FRAGMENTS_H

#include "base/cstring.h"
#include "base/limits.h"
#include "intervals/regions.h"

/* Rows for a tool's option table; `request` is a struct fragment_request. */
#define SAMPLES_OPTION(request)                                                        \
    {                                                                                  \
        "samples", "SHEET", "table of sample and fragments, in place of the operands", \
            .text = &(request).sheet                                                   \
    }
#define SIZES_OPTION(request)                                                                 \
    {                                                                                         \
        "sizes", "FILE", "chromosome sizes: skip other chromosomes, refuse another assembly", \
            .text = &(request).sizes                                                          \
    }

struct fragment {
    int64_t start, end;
    uint32_t reads;
    uint32_t cell; /* its number among the listed cells, or else among the sample's barcodes */
};

/* How many fragments ahead a loop asks for what it keeps of their barcodes. */
enum { PREFETCH_AHEAD = 32 };
enum { MOST_GUIDES = 2 };

struct fragment_run {
    const char *chromosome;
    uint32_t in_guide[MOST_GUIDES]; /* the chromosome's number in each guide, or NO_NAME */
    const struct fragment *items;
    size_t count;
    size_t n_cells; /* above every cell so far in this sample */
};

struct sample {
    const char *name; /* NULL without a sheet */
    const char *path; /* of its first file, for messages */
    const struct barcodes *barcodes;
    size_t number;
    bool has_read_counts;
};

struct fragment_request {
    const char *sheet, *sizes; /* or NULL */
};

struct fragment_job {
    /* Deliver only these cells' fragments. Under a sheet they are named barcode___sample. */
    const struct names *listed;
    bool ignores_cells;
    /* The chromosomes of other inputs. A sample that shares none with one of them is refused. */
    const struct names *guides[MOST_GUIDES];
    void (*take)(void *context, const struct fragment_run *run);
    void (*end_sample)(void *context, const struct sample *sample); /* optional */
    void *context;
    const struct regions *regions; /* to check against the sizes; or NULL */
    bool only_checks;              /* stop reading a file once it has shown that its names fit */
};

/* `operands` are pieces of one sample; under a sheet there must be none. */
void fragments_read(struct strings operands, struct fragment_request request,
                    const struct fragment_job *job);

/* barcode___sample, or the barcode alone without a sheet; the caller frees. */
char *sample_cell_name(const struct sample *sample, size_t barcode);

#endif
