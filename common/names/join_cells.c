#include "names/join.h"

#include <ctype.h>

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

/* The name with a star in place of its barcode, to be freed; NULL if it has none. */
static char *decoration_of(const char *name)
{
    size_t length = 0;
    const char *start = barcode_in(name, &length);

    return start ? format_text("%.*s*%s", (int)(start - name), name, start + length) : NULL;
}

/* The distinct decorations; NULL unless every name has a barcode. */
static struct names *list_decorations(const struct names *cells)
{
    struct names *decorations = names_new(cells->source);

    for (size_t i = 0; i < cells->count; i++) {
        char *decoration = decoration_of(cells->text[i]);
        if (!decoration) {
            names_free(decorations);
            return NULL;
        }
        names_add(decorations, decoration);
        free(decoration);
    }
    return decorations;
}

/* Whether `tagged` ends in "___sample" and `other` holds that sample's name as a word. The "-1"
 * that Cell Ranger puts after every barcode names no sample. */
static bool names_same_sample(const char *tagged, const char *other)
{
    const char *mark = strstr(tagged, "___");
    size_t length = mark ? strlen(mark + 3) : 0;

    for (const char *at = other; length && (at = strstr(at, mark + 3)); at++) {
        bool is_word =
            (at == other || !isalnum((unsigned char)at[-1])) && !isalnum((unsigned char)at[length]);
        if (is_word && !(is_digit(*at) && at - other >= 2 && at[-2] == '*'))
            return true;
    }
    return false;
}

bool cell_names_sample(const char *cell, const char *sample)
{
    char *decoration = decoration_of(cell), *tagged = format_text("___%s", sample);
    bool is_named = decoration && names_same_sample(tagged, decoration);

    free(decoration);
    free(tagged);
    return is_named;
}

/* For each of our decorations, theirs for the same sample or NO_NAME. Equal barcodes of different
 * samples are different cells, so anything but a clear pairing is refused. */
static uint32_t *pair_decorations(const struct names *ours, const struct names *theirs)
{
    enum { MOST_SAMPLES = 5000 };
    uint32_t *partner = allocate(ours->count, sizeof *partner);
    size_t *n_claims = allocate(theirs->count, sizeof *n_claims), n_pairs = 0;
    bool is_lone = ours->count == 1 && theirs->count == 1;
    bool is_clear = ours->count <= MOST_SAMPLES && theirs->count <= MOST_SAMPLES;

    for (size_t i = 0; is_clear && i < ours->count; i++) {
        partner[i] = NO_NAME;
        for (uint32_t j = 0; j < theirs->count; j++) {
            if (!is_lone && !names_same_sample(ours->text[i], theirs->text[j]) &&
                !names_same_sample(theirs->text[j], ours->text[i]))
                continue;
            is_clear &= partner[i] == NO_NAME && !n_claims[j]++;
            partner[i] = j;
            n_pairs++;
        }
    }
    const struct names *several = ours->count > 1 ? ours : theirs,
                       *other = several == ours ? theirs : ours;
    if (!is_lone && (!is_clear || !n_pairs))
        fail("%s: the barcodes carry %zu sample tags, such as '%s' and '%s', and no cell is named "
             "as in %s ('%s'); keep one sample, or name the cells barcode___sample in both",
             several->source, several->count, several->text[0], several->text[1], other->source,
             other->text[0]);
    free(n_claims);
    return partner;
}

static uint32_t find_redecorated(const char *name, const char *decoration,
                                 const struct names *cells)
{
    size_t length = 0;
    const char *barcode = barcode_in(name, &length), *star = strchr(decoration, '*');
    char *renamed = format_text("%.*s%.*s%s", (int)(star - decoration), decoration, (int)length,
                                barcode, star + 1);
    uint32_t found = names_find(cells, renamed);

    free(renamed);
    return found;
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

static size_t match_by_barcode(const struct names *from, const struct names *to, uint32_t *match)
{
    struct names *ours = list_decorations(from), *theirs = list_decorations(to);
    uint32_t *partners = ours && theirs ? pair_decorations(ours, theirs) : NULL;
    size_t n_matched = 0;

    for (size_t i = 0; partners && i < from->count; i++) {
        char *decoration = decoration_of(from->text[i]);
        uint32_t partner = partners[names_find(ours, decoration)];
        if (partner != NO_NAME)
            match[i] = find_redecorated(from->text[i], theirs->text[partner], to);
        if (match[i] != NO_NAME && !n_matched++)
            note("matched cells by barcode, such as '%s' of %s with '%s' of %s", from->text[i],
                 from->source, to->text[match[i]], to->source);
        free(decoration);
    }
    names_free(ours);
    names_free(theirs);
    free(partners);
    return n_matched;
}

/* Barcodes against names that are none: genes or regions, as likely as not. */
static void refuse_other_kind(const struct names *from, const struct names *to)
{
    size_t length;
    bool has_barcodes = barcode_in(from->text[0], &length);

    if (has_barcodes != (barcode_in(to->text[0], &length) != NULL))
        fail("%s: 0 of %zu cells match %s ('%s' against '%s'), and %s has no barcodes; name the "
             "cells alike or, if it comes from a transposed matrix, turn that with mat-cat "
             "--transpose",
             from->source, from->count, to->source, from->text[0], to->text[0],
             has_barcodes ? to->source : from->source);
}

uint32_t *join_cells(const struct names *from, const struct names *to)
{
    uint32_t *match = allocate(from->count, sizeof *match);
    size_t n_matched = match_exactly(from, to, match), shorter = MIN(from->count, to->count);

    if (!shorter)
        return match;
    if (!n_matched)
        n_matched = match_by_barcode(from, to, match);
    if (!n_matched)
        refuse_other_kind(from, to);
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
