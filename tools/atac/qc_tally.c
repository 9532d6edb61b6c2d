#include "qc_tally.h"

#include "base/memory.h"

enum { NUCLEOSOME = 147 };

void qc_tally_add(struct qc_tally *tally, const struct fragment_run *run)
{
    struct span_cursor peaks = spans_on(&tally->peaks, run->in_guide[0]);
    struct span_cursor sites = spans_on(&tally->tss->windows, run->in_guide[1]);
    struct barcode_tally *barcodes = tally->barcodes =
        reserve(tally->barcodes, &tally->capacity, run->n_cells, sizeof *barcodes);
    const struct tss tss = *tally->tss;

    while (tally->n_barcodes < run->n_cells)
        barcodes[tally->n_barcodes++] = (struct barcode_tally){0};
    for (size_t i = 0; i < run->count; i++) {
        if (i + PREFETCH_AHEAD < run->count) {
            __builtin_prefetch(&barcodes[run->items[i + PREFETCH_AHEAD].cell].total);
            __builtin_prefetch(&barcodes[run->items[i + PREFETCH_AHEAD].cell].tss.background);
        }
        struct fragment fragment = run->items[i];
        struct barcode_tally *barcode = &barcodes[fragment.cell];
        uint64_t size = (uint64_t)(fragment.end - fragment.start);
        uint32_t is_in_peak = span_seek(&peaks, fragment.start)->start < fragment.end;
        struct tss_sums sums = barcode->tss;

        tally->sizes[MIN(size, LONGEST_SIZE)]++;
        barcode->total += fragment.reads;
        barcode->total_in_peaks += fragment.reads * is_in_peak;
        barcode->unique++;
        barcode->unique_in_peaks += is_in_peak;
        barcode->n_nucleosome_free += size < NUCLEOSOME;
        barcode->n_one_nucleosome += size - NUCLEOSOME <= NUCLEOSOME;
        tss_count(&tss, &sites, fragment, &sums);
        barcode->tss = sums;
    }
}
