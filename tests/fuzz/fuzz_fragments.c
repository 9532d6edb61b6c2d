/* Fragments and narrowPeak. */
#include "atac/fragments.h"
#include "atac/narrow_peaks.h"
#include "harness.h"

static void check_run(void *context, const struct fragment_run *run)
{
    (void)context;
    for (const struct fragment *item = run->items; item < run->items + run->count; item++)
        insist(*run->chromosome && item->start >= 0 && item->start < item->end &&
               item->end <= LAST_COORDINATE && item->reads && item->cell < run->n_cells);
}

static void read_listed(const struct names *cells)
{
    fragments_read(ONE_STRING(INPUT), (struct fragment_request){0},
                   &(struct fragment_job){.listed = cells, .take = check_run});
}

static void read_all_cells(void)
{
    read_listed(NULL);
}

static void read_two_cells(void)
{
    struct names *cells = names_of("s1_AAACAGCCAAGGAATC s1_AAACAGCCAATCCCTT");

    read_listed(cells);
    names_free(cells);
}

static void read_peaks(void)
{
    struct peaks peaks = {.chromosomes = names_new(INPUT), .names = names_new(INPUT)};

    narrow_peaks_read(&peaks, INPUT, 250, NULL);
    free(peaks.windows.items);
    names_free(peaks.chromosomes);
    names_free(peaks.names);
}

void fuzz(const char *bytes, size_t size)
{
    put_file(INPUT, bytes, size);
    if (attempt(read_all_cells))
        attempt(read_two_cells);
    attempt(read_peaks);
}
