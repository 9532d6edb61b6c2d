/* Cutting regions from a genome in one reading of it. */
#include "scan_reading.h"

#include <inttypes.h>

#include "base/memory.h"
#include "intervals/chromosome.h"
#include "stats/sort.h"

/* The regions of a chromosome that start past its end. */
struct overhang {
    uint32_t farthest; /* NO_NAME if there are none */
    int64_t length;
};

/* False if the region starts past the chromosome's end. */
static bool cut_region(struct reading *reading, uint32_t number)
{
    struct region region = reading->regions->items[number];
    int64_t padding = reading->request.padding, start = MAX(region.start - padding, 0);
    struct bases found = fasta_window(reading->fasta, start, region.end + padding);
    size_t count = (size_t)(region.end - region.start + 2 * padding);

    if (start + (int64_t)found.count <= region.start)
        return false;
    uint8_t *codes = memset(reallocate(NULL, count, 1), BASE_N, count);
    memcpy(codes + (start - (region.start - padding)), found.codes, found.count);
    reading_keep(reading, number, (struct bases){codes, count});
    free(codes);
    return true;
}

/* By rising start. */
static uint32_t *regions_on(const struct regions *regions, const char *chromosome, size_t *count)
{
    struct spelt_as spelt = chromosome_find_all(regions->chromosomes, chromosome);
    uint32_t *found = NULL;
    size_t capacity = 0;

    *count = 0;
    for (size_t i = 0; i < spelt.count; i++) {
        struct overlaps search = regions_overlapping(regions, spelt.numbers[i], 0, INT64_MAX);
        for (uint32_t region; (region = overlaps_next(&search)) != NO_NAME;) {
            found = reserve(found, &capacity, *count + 1, sizeof *found);
            found[(*count)++] = region;
        }
    }
    double *starts = allocate(*count, sizeof *starts);
    uint32_t *order = allocate(*count, sizeof *order);
    for (size_t i = 0; i < *count; i++)
        starts[i] = (double)regions->items[found[i]].start;
    sort_order(starts, *count, ASCENDING, order);
    for (size_t i = 0; i < *count; i++)
        order[i] = found[order[i]];
    free(starts);
    free(found);
    return order;
}

static struct overhang cut_chromosome(struct reading *reading, const char *chromosome)
{
    struct overhang overhang = {NO_NAME, 0};
    size_t count;
    uint32_t *wanted = regions_on(reading->regions, chromosome, &count);

    if (count && reading->input.sequences[wanted[0]].codes)
        fail_at(fasta_place(reading->fasta),
                "'%s' appears twice, under two spellings; are two genomes joined?", chromosome);
    for (size_t i = 0; i < count; i++)
        if (!cut_region(reading, wanted[i]))
            overhang.farthest = wanted[i];
    overhang.length = fasta_finish(reading->fasta);
    free(wanted);
    return overhang;
}

static _Noreturn void refuse_assembly(const struct reading *reading, struct overhang overhang)
{
    const struct regions *regions = reading->regions;

    fail_at(regions_place(regions, overhang.farthest),
            "%s starts past the end of %s, which is %" PRId64 " long in %s; the regions are "
            "probably of another assembly, or the genome is cut short",
            regions->names->text[overhang.farthest],
            regions->chromosomes->text[regions->items[overhang.farthest].chromosome],
            overhang.length, fasta_names(reading->fasta)->source);
}

static void check_last_chromosome(const struct reading *reading, struct overhang overhang)
{
    const struct regions *regions = reading->regions;
    const struct names *found = fasta_names(reading->fasta);
    uint32_t *match = chromosomes_join(regions->chromosomes, found);
    bool is_partial = false;

    for (size_t i = 0; i < regions->chromosomes->count; i++)
        is_partial |= match[i] == NO_NAME;
    free(match);
    if (overhang.farthest == NO_NAME)
        return;
    if (!is_partial ||
        !chromosome_breaks_off(overhang.length, regions->items[overhang.farthest].start))
        refuse_assembly(reading, overhang);
    warning("%s is only a piece of a genome: it lacks chromosomes, and %s breaks off at %" PRId64
            ", before %s; if that is not meant, download it again",
            found->source, found->text[found->count - 1], overhang.length,
            regions->names->text[overhang.farthest]);
}

void reading_cut_genome(struct reading *reading)
{
    const struct regions *regions = reading->regions;
    struct overhang overhang = {NO_NAME, 0};

    for (size_t i = 0; i < regions->count; i++)
        if (regions->items[i].end - regions->items[i].start > SCAN_LONGEST)
            fail("%s: %s is longer than the limit of %d bases; split it", regions->names->source,
                 regions->names->text[i], SCAN_LONGEST);
    for (const char *chromosome; (chromosome = fasta_next(reading->fasta));) {
        if (overhang.farthest != NO_NAME)
            refuse_assembly(reading, overhang);
        overhang = cut_chromosome(reading, chromosome);
    }
    check_last_chromosome(reading, overhang);
}
