/* Imputed accessibility has few distinct values, so the bins of several pages fit in one byte, as
 * the digits of a number. One addition then tallies a cell for all of them, and the histogram of
 * each page follows from the joint one. */
#ifndef TREES_BUNDLES_H
#define TREES_BUNDLES_H

#include "base/memory.h"
#include "trees/search_one.h"
#include "trees/vectors.h"

struct page {
    const uint8_t *bytes;
    size_t n_bins, n_raised;
};

struct bundle {
    size_t count, n_bins, most_raised;
    size_t members[PAGES_AT_ONCE]; /* from the lowest digit up */
};

/* Each page, the one of most bins first, joins the first bundle that stays within `most_bins`.
 * Returns the number of bundles. */
static inline size_t bundles_form(const struct page *pages, size_t count, size_t most_bins,
                                  struct bundle *bundles)
{
    size_t order[PAGES_AT_ONCE], n_bundles = 0;

    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        for (size_t j = 0; j < count; j++)
            place += pages[j].n_bins + (j < i) > pages[i].n_bins;
        order[place] = i;
    }
    for (size_t i = 0; i < count; i++) {
        struct page page = pages[order[i]];
        struct bundle *bundle = bundles;
        while (bundle < bundles + n_bundles && bundle->n_bins * page.n_bins > most_bins)
            bundle++;
        if (bundle == bundles + n_bundles)
            bundles[n_bundles++] = (struct bundle){.n_bins = 1};
        bundle->members[bundle->count++] = order[i];
        bundle->n_bins *= page.n_bins;
        bundle->most_raised += page.n_raised;
    }
    return n_bundles;
}

/* The joint page of `size` bytes, made in `room` unless the bundle has one member. */
static inline const uint8_t *bundle_bytes(const struct bundle *bundle, const struct page *pages,
                                          size_t size, uint8_t *room)
{
    /* No byte overflows, so two can be multiplied as one. */
    typedef uint16_t byte_pairs __attribute__((vector_size(sizeof(bytes))));
    const uint8_t *joint = pages[bundle->members[bundle->count - 1]].bytes;

    for (size_t digit = bundle->count - 1; digit--; joint = room) {
        struct page page = pages[bundle->members[digit]];
        for (size_t at = 0; at < size; at += sizeof(bytes)) {
            byte_pairs sum = (byte_pairs)bytes_load(joint + at) * (uint16_t)page.n_bins +
                             (byte_pairs)bytes_load(page.bytes + at);
            memcpy(room + at, &sum, sizeof sum);
        }
    }
    return joint;
}

/* Take the higher digits out of the joint histogram into bins[member], one by one. What stays is
 * the histogram of the lowest, and bins[that member] is pointed to it. */
static inline void bundle_unfold(const struct bundle *bundle, const struct page *pages,
                                 uint64_t *joint, uint64_t **bins)
{
    size_t width = bundle->n_bins;

    for (size_t digit = bundle->count - 1; digit; digit--) {
        size_t member = bundle->members[digit];
        width /= pages[member].n_bins;
        for (size_t bin = 1; bin < pages[member].n_bins; bin++) {
            uint64_t *row = joint + bin * width, total = 0;
            for (size_t i = 0; i < width; i++) {
                total += row[i];
                joint[i] += row[i];
                row[i] = 0;
            }
            bins[member][bin] = total;
        }
    }
    bins[bundle->members[0]] = joint;
}

#endif
