#include "names/join.h"

#include "base/cstring.h"
#include "base/memory.h"

enum { SHORTEST_BARCODE = 12 };

static double least_share = JOIN_LEAST_CELL_SHARE;

void join_set_least_cell_share(double share)
{
    least_share = share;
}

const char *barcode_in(const char *name, size_t *length)
{
    while (*(name += strcspn(name, "ACGT"))) {
        *length = strspn(name, "ACGT");
        if (*length >= SHORTEST_BARCODE)
            return name;
        name += *length;
    }
    return NULL;
}

/* Each cell's name taken apart: the barcode, and the rest with a star in its place. */
struct parts {
    struct names *barcodes, *decorations;
    bool is_whole; /* every name has a barcode */
};

static struct parts take_apart(const struct names *cells)
{
    struct parts parts = {names_new(cells->source), names_new(cells->source), true};

    for (size_t i = 0; i < cells->count && parts.is_whole; i++) {
        size_t length = 0;
        const char *name = cells->text[i], *start = barcode_in(name, &length);
        parts.is_whole = start != NULL;
        if (start) {
            char *barcode = format_text("%.*s", (int)length, start);
            char *decoration = format_text("%.*s*%s", (int)(start - name), name, start + length);
            names_add(parts.barcodes, barcode);
            names_add(parts.decorations, decoration);
            free(barcode);
            free(decoration);
        }
    }
    return parts;
}

static size_t match_exactly(const struct names *from, const struct names *to, uint32_t *match)
{
    size_t n_matched = 0;

    for (size_t i = 0; i < from->count; i++) {
        match[i] = names_find(to, from->text[i]);
        n_matched += match[i] != NO_NAME;
    }
    return n_matched;
}

/* Equal barcodes of different samples are different cells, so tags are never stripped. */
static void refuse_several_tags(const struct names *decorations, const struct names *other)
{
    if (decorations->count > 1)
        fail("%s: the barcodes carry %zu sample tags, such as '%s' and '%s', and no cell is named "
             "as in %s ('%s'); keep one sample, or tag both files alike",
             decorations->source, decorations->count, decorations->text[0], decorations->text[1],
             other->source, other->text[0]);
}

static size_t match_by_barcode(const struct names *from, const struct names *to, uint32_t *match)
{
    struct parts ours = take_apart(from), theirs = take_apart(to);
    size_t n_matched = 0;

    if (ours.is_whole && theirs.is_whole) {
        refuse_several_tags(ours.decorations, to);
        refuse_several_tags(theirs.decorations, from);
        /* Under one decoration, barcodes are as distinct as the names and numbered alike. */
        n_matched = match_exactly(ours.barcodes, theirs.barcodes, match);
    }
    if (n_matched)
        note("matched cells by barcode: '%s' in %s, '%s' in %s", ours.decorations->text[0],
             from->source, theirs.decorations->text[0], to->source);
    names_free(ours.barcodes);
    names_free(ours.decorations);
    names_free(theirs.barcodes);
    names_free(theirs.decorations);
    return n_matched;
}

uint32_t *join_cells(const struct names *from, const struct names *to)
{
    uint32_t *match = allocate(from->count, sizeof *match);
    size_t n_matched = match_exactly(from, to, match), shorter = MIN(from->count, to->count);

    if (!shorter)
        return match;
    if (!n_matched)
        n_matched = match_by_barcode(from, to, match);
    if (!n_matched || (double)n_matched < least_share * (double)shorter)
        fail("%s: only %zu of %zu cells match %s ('%s' against '%s'); probably another sample, "
             "unpaired assays (pair them with metacell), or ATAC barcodes not translated to their "
             "RNA partners%s",
             from->source, n_matched, shorter, to->source, from->text[0], to->text[0],
             n_matched ? "; --min-shared-cells lowers the bar" : "");
    if (n_matched < MAX(from->count, to->count))
        note("matched %zu of %zu cells of %s and %zu of %s", n_matched, from->count, from->source,
             to->count, to->source);
    return match;
}
