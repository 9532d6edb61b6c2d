/* GTF and GFF3 records to genes and transcripts. Records may come in any order, so until the end
 * of the file a feature's `name` is the number of its gene's id. */
#include "base/memory.h"
#include "intervals/annotation.h"
#include "intervals/gff_line.h"

enum gene_type { UNTYPED, NONCODING, CODING };

struct gene_facts {
    char *symbol;
    int symbol_merit;
    enum gene_type type;
    bool is_declared; /* by a gene or transcript record, not only as some record's parent */
};

struct gff_reader {
    struct annotation *annotation;
    struct genes_request request;
    struct names *ids, *sequences;
    struct gene_facts *facts; /* of each id */
    char **aliases;           /* of each sequence: RefSeq's chromosome=, or NULL */
    struct names *transcripts;
    uint32_t *feature_of; /* each transcript */
    size_t facts_capacity, alias_capacity, transcript_capacity;
    struct writer key;
};

static bool is_gene_record(const char *type)
{
    return same_text(type, "gene") || ends_with(type, "_gene") || same_text(type, "pseudogene");
}

static bool is_transcript_record(const char *type)
{
    return ends_with(type, "transcript") || ends_with(type, "RNA");
}

static bool is_coding(const char *type)
{
    return is_one_of(type, "protein_coding protein-coding mRNA");
}

static uint32_t add_sequence(struct gff_reader *reader, const char *name)
{
    size_t before = reader->sequences->count;
    uint32_t sequence = names_add(reader->sequences, name);

    reader->aliases = reserve(reader->aliases, &reader->alias_capacity, before + 1, sizeof(char *));
    reader->aliases[before] = NULL;
    return sequence;
}

static void offer_symbol(struct gene_facts *facts, const char *symbol, int merit)
{
    if (!symbol || merit <= facts->symbol_merit)
        return;
    free(facts->symbol);
    facts->symbol = copy_text(symbol);
    facts->symbol_merit = merit;
}

static uint32_t learn_gene(struct gff_reader *reader, const char *id, struct gff_line *line,
                           bool is_gene)
{
    size_t before = reader->ids->count;
    uint32_t gene = names_add(reader->ids, starts_with(id, "gene:") ? id + strlen("gene:") : id);

    reader->facts =
        reserve(reader->facts, &reader->facts_capacity, before + 1, sizeof *reader->facts);
    reader->facts[before] = (struct gene_facts){0};
    struct gene_facts *facts = &reader->facts[gene];
    if (reader->request.uses_ids) {
        offer_symbol(facts, gff_value(line, GFF_GENE_ID), 1);
    } else {
        offer_symbol(facts, gff_value(line, GFF_GENE_NAME), 3);
        offer_symbol(facts, is_gene ? gff_value(line, GFF_NAME) : NULL, 2);
        offer_symbol(facts, gff_value(line, GFF_GENE), 1);
    }
    const char *type = gff_value(line, GFF_GENE_TYPE);
    if (!type && is_gene)
        type = gff_value(line, GFF_BIOTYPE);
    if (type)
        facts->type = is_coding(type) ? CODING : NONCODING;
    return gene;
}

static struct gene_facts *add_feature(struct gff_reader *reader, const char *gene_id,
                                      struct gff_line *line, bool is_gene)
{
    uint32_t gene = learn_gene(reader, gene_id, line, is_gene);
    const char *type = gff_value(line, GFF_TRANSCRIPT_TYPE);

    if (!type)
        type = gff_value(line, GFF_BIOTYPE);
    bool is_noncoding = type ? !is_coding(type) : line->is_gff3 && !is_coding(line->type);
    is_noncoding &= !reader->request.all_types;
    annotation_add(reader->annotation,
                   (struct feature){.name = gene,
                                    .chromosome = add_sequence(reader, line->sequence),
                                    .start = line->start,
                                    .end = line->end,
                                    .is_reverse = line->strand == '-',
                                    .kind = is_gene        ? GENE_FEATURE
                                            : is_noncoding ? NONCODING_TRANSCRIPT
                                                           : TRANSCRIPT});
    return &reader->facts[gene];
}

/* A GTF transcript spans its own record, if it has one, and its exons. */
static void read_gtf_record(struct gff_reader *reader, struct gff_line *line, struct place place)
{
    const char *gene = gff_value(line, GFF_GENE_ID);

    if (!gene)
        gene = gff_value(line, GFF_GENE_NAME);
    if (!gene)
        fail_at(place, "this %s has no gene_id, nor an ID; is the last field cut short?",
                line->type);
    if (is_gene_record(line->type)) {
        add_feature(reader, gene, line, true)->is_declared = true;
        return;
    }
    const char *parts[] = {line->sequence, line->strand == '-' ? "-" : "+", gene,
                           gff_value(line, GFF_TRANSCRIPT_ID)};
    reader->key.size = 0;
    for (size_t i = 0; i < COUNT_OF(parts) && parts[i]; i++) {
        writer_raw(&reader->key, parts[i]);
        writer_bytes(&reader->key, "\t", 1);
    }
    writer_bytes(&reader->key, "", 1);

    size_t before = reader->transcripts->count;
    uint32_t transcript = names_add(reader->transcripts, reader->key.bytes);
    if (transcript == before) {
        reader->feature_of = reserve(reader->feature_of, &reader->transcript_capacity, before + 1,
                                     sizeof *reader->feature_of);
        reader->feature_of[transcript] = (uint32_t)reader->annotation->count;
        add_feature(reader, gene, line, false)->is_declared = true;
    }
    struct feature *feature = &reader->annotation->features[reader->feature_of[transcript]];
    feature->start = MIN(feature->start, line->start);
    feature->end = MAX(feature->end, line->end);
}

static void read_gff3_record(struct gff_reader *reader, struct gff_line *line)
{
    const char *parent = gff_value(line, GFF_PARENT), *id = gff_value(line, GFF_ID);

    if (!parent && !id)
        id = gff_value(line, GFF_NAME);
    if (parent) {
        /* A mature miRNA's parent is a transcript, and must not become a gene. */
        struct gene_facts *facts = add_feature(reader, parent, line, false);
        facts->is_declared |= is_one_of(line->type, "mRNA transcript");
    } else if (id) {
        bool is_gene = is_gene_record(line->type);
        const char *gene = is_gene ? NULL : gff_value(line, GFF_GENE_ID);
        add_feature(reader, gene ? gene : id, line, is_gene)->is_declared = true;
    }
}

/* Unplaced scaffolds carry chromosome= too, but must keep their own names. */
static void read_region_record(struct gff_reader *reader, struct gff_line *line)
{
    bool is_chromosome = strstr(line->unread, "genome=chromosome");
    bool is_mitochondrion = strstr(line->unread, "genome=mitochondrion");
    const char *alias = is_mitochondrion ? "MT" : gff_value(line, GFF_CHROMOSOME);

    if (alias && (is_chromosome || is_mitochondrion || starts_with(line->sequence, "NC_"))) {
        uint32_t sequence = add_sequence(reader, line->sequence);
        free(reader->aliases[sequence]);
        reader->aliases[sequence] = copy_text(alias);
    }
}

static void read_record(struct gff_reader *reader, char *text, struct place place)
{
    struct gff_line line;

    gff_line_split(&line, text, place);
    if (line.is_gff3 && same_text(line.type, "region"))
        read_region_record(reader, &line);
    bool is_exon = same_text(line.type, "exon");
    if (is_exon ? line.is_gff3 : !is_gene_record(line.type) && !is_transcript_record(line.type))
        return;
    if (line.strand != '+' && line.strand != '-')
        reader->annotation->n_unstranded++;
    else if (line.is_gff3)
        read_gff3_record(reader, &line);
    else
        read_gtf_record(reader, &line, place);
}

static void name_features(struct gff_reader *reader, const char *path)
{
    struct annotation *annotation = reader->annotation;
    bool has_types = false;
    size_t n_kept = 0;

    for (size_t gene = 0; gene < reader->ids->count; gene++)
        has_types |= reader->facts[gene].type != UNTYPED;
    if (!has_types && !reader->request.all_types && annotation->count)
        note("%s: no gene has a type, so all are kept", path);
    for (size_t i = 0; i < annotation->count; i++) {
        struct feature feature = annotation->features[i];
        const struct gene_facts *facts = &reader->facts[feature.name];
        const char *alias = reader->aliases[feature.chromosome];
        if (!facts->is_declared ||
            (has_types && !reader->request.all_types && facts->type != CODING))
            continue;
        feature.name = names_add(annotation->names,
                                 facts->symbol ? facts->symbol : reader->ids->text[feature.name]);
        feature.chromosome = names_add(annotation->chromosomes,
                                       alias ? alias : reader->sequences->text[feature.chromosome]);
        feature.tss = feature.is_reverse ? feature.end - 1 : feature.start;
        annotation->features[n_kept++] = feature;
    }
    if (!n_kept && has_types)
        fail("%s: none of %zu genes is protein-coding; --all-types takes the others", path,
             reader->ids->count);
    if (!n_kept && !annotation->n_unstranded)
        fail("%s: no gene, transcript or exon records; is this a gene annotation?", path);
    annotation->count = n_kept;
}

void gff_read(struct annotation *annotation, struct lines *in, struct genes_request request)
{
    const char *path = lines_place(in).path;
    struct gff_reader reader = {annotation,
                                request,
                                names_new(path),
                                names_new(path),
                                .facts = allocate(0, sizeof *reader.facts),
                                .aliases = allocate(0, sizeof(char *)),
                                .transcripts = names_new(path)};

    for (char *text; (text = lines_next(in, NULL)) && !starts_with(text, "##FASTA");)
        if (*text != '#' && !starts_with(text, "track ") && !starts_with(text, "browser "))
            read_record(&reader, text, lines_place(in));
    name_features(&reader, path);

    for (size_t gene = 0; gene < reader.ids->count; gene++)
        free(reader.facts[gene].symbol);
    for (size_t sequence = 0; sequence < reader.sequences->count; sequence++)
        free(reader.aliases[sequence]);
    names_free(reader.ids);
    names_free(reader.sequences);
    names_free(reader.transcripts);
    free(reader.facts);
    free(reader.aliases);
    free(reader.feature_of);
    free(reader.key.bytes);
}
