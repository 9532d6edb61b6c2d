#include "scan_input.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/progress.h"
#include "intervals/chromosome.h"
#include "intervals/region_name.h"
#include "stats/sort.h"

struct reading {
    struct scan_request request;
    struct fasta *fasta;
    struct regions *regions; /* NULL if every record is wanted */
    struct scan_input input; /* a sequence for each region; without codes until it is found */
    bool infers_padding, has_warned;
};

/* The regions of a chromosome that start past its end. */
struct overhang {
    uint32_t farthest; /* NO_NAME if there are none */
    int64_t length;
};

static void keep(struct reading *reading, uint32_t region, struct bases padded)
{
    struct scan_request request = reading->request;

    reading->input.sequences[region] =
        scan_sequence_make(padded, (size_t)request.padding, request.widest, request.masks);
    progress_add(1);
}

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
    keep(reading, number, (struct bases){codes, count});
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

    fail("%s: %s starts past the end of %s, which is %" PRId64 " long in %s; the regions are "
         "probably of another assembly, or the genome is cut short",
         regions->names->source, regions->names->text[overhang.farthest],
         regions->chromosomes->text[regions->items[overhang.farthest].chromosome], overhang.length,
         fasta_names(reading->fasta)->source);
}

/* Assemblies differ a little in the length of many chromosomes. A piece of a genome lacks whole
 * chromosomes, and may break off in its last, far from the end. */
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
    if (!is_partial || regions->items[overhang.farthest].start < overhang.length / 4 * 5)
        refuse_assembly(reading, overhang);
    warning("%s is only a piece of a genome: it lacks chromosomes, and %s breaks off at %" PRId64
            ", before %s; if that is not meant, download it again",
            found->source, found->text[found->count - 1], overhang.length,
            regions->names->text[overhang.farthest]);
}

static void read_genome(struct reading *reading)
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

/* A record named chr:start-end tells its own padding: by how much longer than that it is. */
static void check_padding(struct reading *reading, const char *name, size_t length)
{
    int64_t *padding = &reading->request.padding;
    struct region_name region;
    bool is_region = region_name_parse(name, &region);
    int64_t told = is_region ? MAX((int64_t)length - (region.end - region.start), 0) / 2 : 0;

    if (*padding == PADDING_NOT_GIVEN) {
        *padding = told;
        if (told)
            note("took %" PRId64 " bases at each end for padding, since %s has %zu", told, name,
                 length);
    }
    if ((int64_t)length <= 2 * *padding)
        fail_at(fasta_place(reading->fasta),
                "'%s' has %zu bases, which leaves none between paddings of %" PRId64 "; %s", name,
                length, *padding, *padding ? "check --padding" : "is the file cut short?");
    if (!is_region || told == *padding || reading->has_warned)
        return;
    if (reading->infers_padding)
        fail_at(fasta_place(reading->fasta),
                "%s has %zu bases, which means a padding of %" PRId64 ", unlike the %" PRId64
                " of the first; say how much there is with --padding",
                name, length, told, *padding);
    warning("%s has %zu bases, which means a padding of %" PRId64 ", not %" PRId64
            "; check --padding",
            name, length, told, *padding);
    reading->has_warned = true;
}

static uint32_t find_region(const struct regions *regions, const char *name)
{
    uint32_t found = names_find(regions->names, name);
    struct region_name region;

    if (found != NO_NAME || !region_name_parse(name, &region))
        return found;
    char *chromosome = copy_text(name);
    chromosome[region.chromosome_length] = '\0';
    struct spelt_as spelt = chromosome_find_all(regions->chromosomes, chromosome);
    for (size_t i = 0; found == NO_NAME && i < spelt.count; i++) {
        char *respelt = region_name_format(regions->chromosomes->text[spelt.numbers[i]],
                                           region.start, region.end);
        found = names_find(regions->names, respelt);
        free(respelt);
    }
    free(chromosome);
    return found;
}

/* GENE of "region@@GENE" or "GENE#2"; the caller frees. */
static char *gene_of(const char *name)
{
    for (const char *mark; (mark = strstr(name, "@@")) && mark[2];)
        name = mark + 2;
    char *gene = copy_text(name), *number = strrchr(gene, '#');
    if (number && number > gene && number[1] && !number[1 + strspn(number + 1, "0123456789")])
        *number = '\0';
    return gene;
}

static uint32_t add_record(struct reading *reading, const char *name)
{
    struct scan_input *input = &reading->input;
    char *column = reading->request.by_gene ? gene_of(name) : copy_text(name);
    struct region_name region;

    if (reading->request.by_gene && memchr(column, ':', strlen(column)) &&
        region_name_parse(column, &region))
        fail_at(fasta_place(reading->fasta),
                "'%s' names a region and no gene; --by-gene needs GENE, GENE#2 or region@@GENE, or "
                "a BED of genes in --regions",
                name);
    input->sequences =
        reserve(input->sequences, &input->capacity, input->count + 1, sizeof *input->sequences);
    score_columns_add(&input->columns, column, (uint32_t)input->count);
    free(column);
    input->sequences[input->count].codes = NULL;
    return (uint32_t)input->count++;
}

static void read_records(struct reading *reading)
{
    for (const char *name; (name = fasta_next(reading->fasta));) {
        uint32_t region =
            reading->regions ? find_region(reading->regions, name) : add_record(reading, name);
        if (region == NO_NAME)
            continue;
        if (reading->input.sequences[region].codes)
            fail_at(fasta_place(reading->fasta),
                    "'%s' appears twice, under two spellings; remove one", name);
        int64_t longest = SCAN_LONGEST + 2 * MAX(reading->request.padding, 0);
        struct bases bases = fasta_window(reading->fasta, 0, longest + 1);
        if ((int64_t)bases.count > longest)
            fail_at(fasta_place(reading->fasta),
                    "'%s' is longer than the limit of %d bases; a genome goes in --genome", name,
                    SCAN_LONGEST);
        check_padding(reading, name, bases.count);
        keep(reading, region, bases);
    }
}

/* Drop the regions that have no sequence, and put the others in order of length. */
static void arrange(struct scan_input *input)
{
    uint64_t *order = allocate(input->count, sizeof *order);
    uint32_t *new_numbers = allocate(input->count, sizeof *new_numbers);
    size_t n_found = 0;

    for (size_t i = 0; i < input->count; i++) {
        new_numbers[i] = NO_NAME;
        if (input->sequences[i].codes)
            order[n_found++] = (uint64_t)~input->sequences[i].length << 32 | i;
    }
    sort_u64(order, n_found);
    struct scan_sequence *sorted = allocate(n_found, sizeof *sorted);
    for (uint32_t i = 0; i < n_found; i++) {
        sorted[i] = input->sequences[(uint32_t)order[i]];
        new_numbers[(uint32_t)order[i]] = i;
    }
    score_columns_renumber(&input->columns, new_numbers);
    free(input->sequences);
    input->sequences = sorted;
    input->count = input->capacity = n_found;
    free(new_numbers);
    free(order);
}

static bool has_known_base(const struct scan_input *input)
{
    for (size_t i = 0; i < input->count; i++)
        for (size_t j = 0; j < input->sequences[i].length; j++)
            if (input->sequences[i].codes[input->sequences[i].lead + j] != BASE_N)
                return true;
    return false;
}

static void check_found(const struct reading *reading)
{
    const struct names *records = fasta_names(reading->fasta);
    const struct regions *regions = reading->regions;
    size_t n_found = reading->input.count;

    if (regions && !n_found)
        fail("%s: 0 of %zu regions have a sequence in %s ('%s' against '%s'); check that the files "
             "belong together%s",
             regions->names->source, regions->count, records->source, regions->names->text[0],
             records->text[0], reading->request.is_genome ? "" : "; a genome goes in --genome");
    if (regions && n_found < regions->count)
        note("%s: %zu of %zu regions have no sequence in %s and are left out",
             regions->names->source, regions->count - n_found, regions->count, records->source);
    if (!has_known_base(&reading->input))
        fail("%s: the regions hold nothing but N%s", records->source,
             reading->request.masks ? " and lower case; leave out --mask"
                                    : "; check that the sequence is the right one");
}

struct scan_input scan_input_read(struct scan_request request)
{
    struct reading reading = {request, fasta_open(request.fasta),
                              .infers_padding = request.padding == PADDING_NOT_GIVEN};
    struct scan_input *input = &reading.input;

    if (request.regions.count) {
        reading.regions = score_columns_read(&input->columns, request.regions, request.by_gene);
        input->count = reading.regions->count;
        input->sequences = allocate(input->count, sizeof *input->sequences);
    } else {
        input->columns.names = names_new(fasta_names(reading.fasta)->source);
    }
    progress_start("sequences", input->count);
    if (request.is_genome) {
        reading.request.padding = MAX(request.padding, 0);
        read_genome(&reading);
    } else {
        read_records(&reading);
    }
    progress_end();
    arrange(input);
    check_found(&reading);
    regions_free(reading.regions);
    fasta_close(reading.fasta);
    return *input;
}

void scan_input_free(struct scan_input *input)
{
    for (size_t i = 0; i < input->count; i++)
        free(input->sequences[i].codes);
    free(input->sequences);
    score_columns_free(&input->columns);
}
