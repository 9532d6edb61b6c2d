#include "annotation.h"

#include <strings.h>

#include "base/memory.h"
#include "stats/sort.h"
#include "text/header.h"
#include "text/table.h"

enum { CLASS_BITS = 5, MOST_TFS = 1 << (32 - CLASS_BITS) };

static const struct table_kind annotation_kind = {
    .name = "motif annotations",
    .n_keys = 1,
    .columns = "motif_id motif_name motif_description source_name source_version gene_name "
               "motif_similarity_qvalue similar_motif_id similar_motif_description "
               "orthologous_identity orthologous_gene_name orthologous_species description"};

struct layout {
    size_t motif, tf, qvalue, identity, description;
};

static size_t column_named(struct table *table, const char *name)
{
    if (strcasecmp(table_column_name(table, 0), name) == 0)
        return 0;
    return table_require(table, name,
                         "a motif-to-TF table has motif_id, gene_name, motif_similarity_qvalue, "
                         "orthologous_identity and description, or just two columns: motif and TF");
}

static struct layout layout_of(struct table *table)
{
    if (table_width(table) == 2) {
        size_t motif = is_one_of(table_column_name(table, 1), "motif motif_id");
        return (struct layout){motif, 1 - motif, .description = TABLE_ABSENT};
    }
    struct layout layout = {column_named(table, "motif_id")};
    layout.tf = column_named(table, "gene_name");
    layout.qvalue = column_named(table, "motif_similarity_qvalue");
    layout.identity = column_named(table, "orthologous_identity");
    layout.description = column_named(table, "description");
    return layout;
}

static bool is_empty(const struct table *table, size_t column)
{
    return header_is_blank(table_text(table, column)) ||
           same_text(table_text(table, column), "None");
}

/* 0 for a line outside the limits. A missing q-value or identity is no objection. */
static unsigned class_of_line(const struct table *table, struct layout layout,
                              struct annotation_limits limits)
{
    if (layout.description == TABLE_ABSENT)
        return CLASS_DIRECT;
    double qvalue = is_empty(table, layout.qvalue) ? 0 : table_number(table, layout.qvalue);
    double identity = is_empty(table, layout.identity) ? 1 : table_number(table, layout.identity);
    const char *description = table_text(table, layout.description);

    if (qvalue > limits.most_qvalue || identity < limits.least_identity)
        return 0;
    if (same_text(description, "gene is directly annotated"))
        return CLASS_DIRECT;
    if (strstr(description, "similar"))
        return strstr(description, "orthologous") ? CLASS_SIMILARITY_AND_ORTHOLOGY
                                                  : CLASS_SIMILARITY;
    return strstr(description, "orthologous") ? CLASS_ORTHOLOGY : CLASS_OTHER;
}

/* A line is packed as motif, TF and class, so that sorting brings those of a link together. */
static void gather_links(struct annotation *annotation, uint64_t *lines, size_t n_lines)
{
    size_t count = 0;

    annotation->first = allocate(annotation->motifs->count + 1, sizeof *annotation->first);
    annotation->tf = allocate(n_lines, sizeof *annotation->tf);
    annotation->classes = allocate(n_lines, sizeof *annotation->classes);
    sort_u64(lines, n_lines);
    for (size_t i = 0; i < n_lines; i++) {
        count += !i || lines[i] >> CLASS_BITS != lines[i - 1] >> CLASS_BITS;
        annotation->tf[count - 1] = (uint32_t)lines[i] >> CLASS_BITS;
        annotation->classes[count - 1] |= (unsigned)lines[i] & EVERY_CLASS;
        annotation->first[(lines[i] >> 32) + 1] = count;
    }
}

struct annotation *annotation_read(const char *path, struct annotation_limits limits)
{
    struct table *table = table_open(ONE_STRING(path), &annotation_kind);
    struct layout layout = layout_of(table);
    struct annotation *annotation = allocate(1, sizeof *annotation);
    uint64_t *lines = allocate(0, sizeof *lines);
    size_t count = 0, capacity = 0;

    annotation->motifs = names_new(table_place(table).path);
    annotation->tfs = names_new(table_place(table).path);
    while (table_next(table)) {
        if (is_empty(table, layout.motif) || is_empty(table, layout.tf))
            continue;
        uint64_t motif = names_add(annotation->motifs, table_text(table, layout.motif));
        uint64_t tf = names_add(annotation->tfs, table_text(table, layout.tf));
        if (tf >= MOST_TFS)
            fail_at(table_place(table), "more than %d TFs; is this a motif-to-TF table?", MOST_TFS);
        lines = reserve(lines, &capacity, count + 1, sizeof *lines);
        lines[count++] = motif << 32 | tf << CLASS_BITS | class_of_line(table, layout, limits);
    }
    if (!count)
        fail("%s: no line names a motif and a TF; give the collection's motif-to-TF table",
             annotation->motifs->source);
    gather_links(annotation, lines, count);
    free(lines);
    table_close(table);
    return annotation;
}

void annotation_free(struct annotation *annotation)
{
    names_free(annotation->motifs);
    names_free(annotation->tfs);
    free(annotation->first);
    free(annotation->tf);
    free(annotation->classes);
    free(annotation);
}

unsigned annotation_classes_named(const char *list)
{
    static const struct {
        const char *name;
        unsigned classes;
    } known[] = {
        {"direct", CLASS_DIRECT},
        {"orthology", CLASS_ORTHOLOGY},
        {"similarity", CLASS_SIMILARITY},
        {"similarity_and_orthology", CLASS_SIMILARITY_AND_ORTHOLOGY},
        {"other", CLASS_OTHER},
        {"extended", CLASS_DIRECT | CLASS_ORTHOLOGY},
        {"all", EVERY_CLASS - CLASS_OTHER},
    };
    unsigned classes = 0;

    do {
        size_t length = strcspn(list, ","), i = 0;
        while (i < COUNT_OF(known) &&
               (strlen(known[i].name) != length || !starts_with(list, known[i].name)))
            i++;
        if (i == COUNT_OF(known))
            fail_usage("'%.*s' is no class of annotation; the classes are direct, orthology, "
                       "similarity, similarity_and_orthology, other, extended and all",
                       (int)length, list);
        classes |= known[i].classes;
        list += length;
    } while (*list++);
    return classes;
}
