#include "intervals/genes.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/templates.h"
#include "intervals/annotation.h"
#include "names/join.h"
#include "stats/sort.h"
#include "text/number.h"
#include "text/preamble.h"

/* Features that tie are alike in all that decides their locus. */
static inline bool feature_before(struct feature a, struct feature b)
{
    if (a.name != b.name)
        return a.name < b.name;
    if (a.chromosome != b.chromosome)
        return a.chromosome < b.chromosome;
    return a.is_reverse != b.is_reverse ? b.is_reverse : a.start < b.start;
}

static inline bool gene_before(struct gene a, struct gene b)
{
    if (a.chromosome != b.chromosome)
        return a.chromosome < b.chromosome;
    if (a.start != b.start)
        return a.start < b.start;
    if (a.end != b.end)
        return a.end < b.end;
    return a.name != b.name ? a.name < b.name : a.is_reverse < b.is_reverse;
}

TEMPLATES_BEGIN /* NOLINTBEGIN */
KSORT_INIT_STATIC(feature, struct feature, feature_before)
KSORT_INIT_STATIC(gene, struct gene, gene_before)
TEMPLATES_END /* NOLINTEND */

void annotation_add(struct annotation *annotation, struct feature feature)
{
    annotation->features =
        reserve(annotation->features, &annotation->capacity, annotation->count + 1, sizeof feature);
    annotation->features[annotation->count++] = feature;
}

/* BED has a number in field 2 where GTF has its source. A header decides if there is no row. */
static bool is_bed(struct lines *in)
{
    bool found = false, is_known = false;
    char *line;

    for (size_t ahead = 0; !is_known && (line = lines_peek(in, ahead)); ahead++) {
        const char *second = line + strcspn(line, "\t ,;");
        found = starts_with(line + (*line == '#'), "chrom\t") || starts_with(line, "Chromosome\t");
        is_known = found || (*line != '#' && !preamble_is_filler(line));
        if (is_known && !found) {
            second += strspn(second, "\t ,;\"");
            const char *third = second + strcspn(second, "\t ,;");
            found = is_digit(*second) && is_digit(third[strspn(third, "\t ,;\"")]);
        }
        free(line);
    }
    return found;
}

static void read_bed(struct annotation *annotation, struct lines *in)
{
    struct table_kind kind = bed_kind;

    kind.name = "genes";
    kind.n_keys = 6;
    kind.columns = "chrom start end name score strand tss";
    struct table *table = table_adopt(in, &kind);
    /* SCENIC+'s own table is "chrom start end strand gene tss", and its TSS on the minus strand is
     * the transcript's end. Without a header, a seventh of 12 columns is not a TSS. */
    bool is_scenicplus = is_one_of(table_column_name(table, 3), "strand Strand");
    size_t name = is_scenicplus ? 4 : 3, strand = is_scenicplus ? 3 : 5;
    size_t tss = is_scenicplus ? 5 : TABLE_ABSENT;

    if (!is_scenicplus && (table_has_header(table) || table_width(table) == 7))
        tss = table_find(table, "tss");
    while (table_next(table)) {
        struct interval span = bed_interval(table);
        if (!is_one_of(table_text(table, strand), "+ -")) {
            annotation->n_unstranded++;
            continue;
        }
        bool is_reverse = *table_text(table, strand) == '-';
        int64_t site = is_reverse ? span.end - 1 : span.start;
        if (tss != TABLE_ABSENT)
            site = table_integer(table, tss) - (is_scenicplus && is_reverse);
        if (site < span.start || site >= span.end)
            fail_at(table_place(table), "the TSS %" PRId64 " is outside the gene; it counts from 0",
                    site);
        annotation_add(annotation,
                       (struct feature){names_add(annotation->names, table_text(table, name)),
                                        names_add(annotation->chromosomes, table_text(table, 0)),
                                        span.start, span.end, site, TRANSCRIPT, is_reverse});
    }
    table_close(table);
}

/* Replace a list of names by the `spellings` given for them, in bytewise order. Returns each old
 * name's new number; NO_NAME where its spelling is NULL. */
static uint32_t *respell(struct names **names, const char *const *spellings)
{
    struct names *respelled = names_new((*names)->source);
    uint32_t *numbers = allocate((*names)->count, sizeof *numbers);

    for (size_t i = 0; i < (*names)->count; i++)
        if (spellings[i])
            names_add(respelled, spellings[i]);
    free(names_sort(respelled));
    for (size_t i = 0; i < (*names)->count; i++)
        numbers[i] = spellings[i] ? names_find(respelled, spellings[i]) : NO_NAME;
    names_free(*names);
    *names = respelled;
    return numbers;
}

static uint32_t *choose_names(struct annotation *annotation, const struct names *keep)
{
    if (!keep)
        return names_sort(annotation->names);
    const char **spellings = allocate(annotation->names->count, sizeof *spellings);
    uint32_t *match = join_features(keep, annotation->names, "genes");
    const char *example = NULL;
    size_t n_lost = 0;

    for (size_t i = 0; i < keep->count; i++) {
        if (match[i] != NO_NAME)
            spellings[match[i]] = keep->text[i];
        else if (!n_lost++)
            example = keep->text[i];
    }
    if (n_lost)
        note("%s: %zu of %zu genes, such as %s, have no annotation (or are not protein-coding: see "
             "--all-types) and are left out",
             keep->source, n_lost, keep->count, example);
    uint32_t *numbers = respell(&annotation->names, spellings);
    free(spellings);
    free(match);
    return numbers;
}

/* For a piece of a genome. `match` has each chromosome's number in the sizes. */
static void drop_past_break(struct annotation *annotation, const uint32_t *match,
                            const struct chromosome_sizes *sizes)
{
    size_t last = sizes->names->count - 1, n_kept = 0;
    bool breaks_off = false;

    for (size_t i = 0; i < annotation->count; i++)
        breaks_off |= match[annotation->features[i].chromosome] == last &&
                      chromosome_breaks_off(sizes->lengths[last], annotation->features[i].start);
    if (!breaks_off)
        return;
    for (size_t i = 0; i < annotation->count; i++) {
        struct feature feature = annotation->features[i];
        if (match[feature.chromosome] != last || feature.start < sizes->lengths[last])
            annotation->features[n_kept++] = feature;
    }
    annotation->count = n_kept;
    warning("%s breaks off in %s, and the genes past its end are left out", sizes->names->source,
            sizes->names->text[last]);
}

static uint32_t *choose_chromosomes(struct annotation *annotation,
                                    const struct chromosome_sizes *sizes)
{
    if (!sizes)
        return names_sort(annotation->chromosomes);
    size_t count = annotation->chromosomes->count, n_lost = 0;
    const char **spellings = allocate(count, sizeof *spellings);
    uint32_t *match = chromosomes_join(annotation->chromosomes, sizes->names);

    for (size_t i = 0; i < count; i++) {
        spellings[i] = match[i] == NO_NAME ? NULL : sizes->names->text[match[i]];
        n_lost += match[i] == NO_NAME;
    }
    if (n_lost) {
        note("%s: %zu of %zu chromosomes are not in %s, and their genes are left out",
             annotation->names->source, n_lost, count, sizes->names->source);
        drop_past_break(annotation, match, sizes);
    }
    for (size_t i = 0; i < annotation->count; i++) {
        const struct feature *feature = &annotation->features[i];
        if (match[feature->chromosome] != NO_NAME)
            chromosome_check_start(sizes, match[feature->chromosome], feature->start,
                                   (struct place){annotation->names->source, 0},
                                   annotation->names->text[feature->name]);
    }
    uint32_t *numbers = respell(&annotation->chromosomes, spellings);
    free(spellings);
    free(match);
    return numbers;
}

static void choose_features(struct annotation *annotation, struct genes_request request)
{
    uint32_t *chromosomes = choose_chromosomes(annotation, request.sizes);
    uint32_t *names = choose_names(annotation, request.keep);
    size_t n_kept = 0;

    for (size_t i = 0; i < annotation->count; i++) {
        struct feature feature = annotation->features[i];
        feature.name = names[feature.name];
        feature.chromosome = chromosomes[feature.chromosome];
        if (feature.name != NO_NAME && feature.chromosome != NO_NAME)
            annotation->features[n_kept++] = feature;
    }
    annotation->count = n_kept;
    free(chromosomes);
    free(names);
}

/* The locus made of the overlapping features that begin the list; returns their number. */
static size_t gather_locus(const struct feature *features, size_t count, struct gene *gene,
                           int64_t *tss)
{
    struct feature first = features[0];
    enum feature_kind best = first.kind;
    size_t size = 1, n_sites = 0;

    *gene = (struct gene){first.name,  first.chromosome, NO_NAME, first.is_reverse,
                          first.start, first.end,        tss};
    for (; size < count; size++) {
        struct feature next = features[size];
        if (next.name != first.name || next.chromosome != first.chromosome ||
            next.is_reverse != first.is_reverse || next.start >= gene->end)
            break;
        gene->end = MAX(gene->end, next.end);
        best = MAX(best, next.kind);
    }
    for (size_t i = 0; i < size; i++)
        if (features[i].kind == best)
            tss[n_sites++] = features[i].tss;
    sort_u64((uint64_t *)tss, n_sites);
    for (size_t i = 0; i < n_sites; i++)
        if (!i || tss[i] != tss[i - 1])
            tss[gene->n_tss++] = tss[i];
    return size;
}

static struct genes *gather_genes(struct annotation *annotation)
{
    struct genes *genes = allocate(1, sizeof *genes);

    genes->chromosomes = annotation->chromosomes;
    genes->names = names_new(annotation->names->source);
    genes->items = allocate(annotation->count, sizeof *genes->items);
    genes->all_tss = allocate(annotation->count, sizeof *genes->all_tss);
    ks_introsort(feature, annotation->count, annotation->features);
    for (size_t at = 0; at < annotation->count;)
        at += gather_locus(annotation->features + at, annotation->count - at,
                           &genes->items[genes->count++], genes->all_tss + at);
    ks_introsort(gene, genes->count, genes->items);

    genes->first_locus = allocate(genes->count, sizeof *genes->first_locus);
    for (size_t i = 0; i < genes->count; i++) {
        struct gene *gene = &genes->items[i];
        gene->name = names_add(genes->names, annotation->names->text[gene->name]);
        genes->first_locus[gene->name] = NO_NAME;
    }
    for (uint32_t i = (uint32_t)genes->count; i--;) {
        genes->items[i].next_locus = genes->first_locus[genes->items[i].name];
        genes->first_locus[genes->items[i].name] = i;
    }
    return genes;
}

struct genes *genes_read(const char *path, struct genes_request request)
{
    const char *source = lines_display_name(path);
    struct annotation annotation = {names_new(source), names_new(source)};
    struct lines *in = lines_open(path);

    if (is_bed(in)) {
        read_bed(&annotation, in);
    } else {
        gff_read(&annotation, in, request);
        lines_close(in);
    }
    if (annotation.n_unstranded && !annotation.count)
        fail("%s: no gene has a strand, so none has a TSS; use an annotation with + and -", source);
    if (annotation.n_unstranded)
        warning("%s: %zu records have no strand and are left out", source, annotation.n_unstranded);
    bool had_genes = annotation.count;
    choose_features(&annotation, request);
    if (had_genes && !annotation.count && request.sizes && request.keep && request.keep->count)
        fail("%s: no gene of %s lies on a chromosome of %s; check that the files belong together",
             source, request.keep->source, request.sizes->names->source);

    struct genes *genes = gather_genes(&annotation);
    names_free(annotation.names);
    free(annotation.features);
    return genes;
}

void genes_free(struct genes *genes)
{
    if (!genes)
        return;
    names_free(genes->names);
    names_free(genes->chromosomes);
    free(genes->items);
    free(genes->first_locus);
    free(genes->all_tss);
    free(genes);
}
