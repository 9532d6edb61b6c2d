#include "contrasts.h"

#include "base/groups.h"
#include "base/memory.h"
#include "text/writer.h"
#include "threads/parallel.h"

enum side { NEITHER, FOREGROUND, BACKGROUND };

struct contrast_scratch {
    struct rank_summer summer;
    struct rank_sum *tests;
    float *values;
};

/* The longest label that the text begins with, up to a separator; labels may hold one too. */
static uint32_t take_label(const char **text, const struct names *labels)
{
    uint32_t found = NO_NAME;
    size_t longest = 0;

    for (uint32_t label = 0; label < labels->count; label++) {
        size_t length = strlen(labels->text[label]);
        if (length > longest && starts_with(*text, labels->text[label]) &&
            strchr(",:", (*text)[length])) {
            found = label;
            longest = length;
        }
    }
    if (found == NO_NAME)
        fail("%s: no cell has the label '%.*s' of --contrast; the labels are spelled like '%s'",
             labels->source, (int)strcspn(*text, ",:"), *text, labels->text[0]);
    *text += longest;
    return found;
}

/* Returns the contrast's name, to be freed. */
static char *parse_contrast(const char *text, const struct names *labels, unsigned char *sides)
{
    struct writer name = {0};
    unsigned char side = FOREGROUND;
    size_t n_named = 0;

    for (const char *at = text;; at++) {
        uint32_t label = take_label(&at, labels);
        if (sides[label] != NEITHER || (*at == ':' && side == BACKGROUND))
            fail_usage("--contrast '%s' has a label or a colon twice; the form is A,B:C,D", text);
        sides[label] = side;
        n_named++;
        writer_raw(&name, labels->text[label]);
        if (!*at)
            break;
        writer_raw(&name, *at == ':' ? "_VS_" : "_");
        side = *at == ':' ? BACKGROUND : side;
    }
    if (side == FOREGROUND && n_named == labels->count)
        fail("%s: --contrast '%s' names every label, which leaves no background", labels->source,
             text);
    for (size_t label = 0; side == FOREGROUND && label < labels->count; label++)
        sides[label] = sides[label] == NEITHER ? BACKGROUND : FOREGROUND;
    writer_bytes(&name, "", 1);
    return name.bytes;
}

static void order_cells(struct contrasts *contrasts, const struct labels *labels)
{
    size_t n_cells = labels->cells->count;
    uint32_t *keys = allocate(n_cells, sizeof *keys);

    for (size_t cell = 0; cell < n_cells; cell++)
        keys[cell] = (uint32_t)MIN(labels->of_cell[cell], contrasts->n_labels);
    struct groups groups = groups_by(keys, contrasts->n_labels + 1, NULL, n_cells);
    contrasts->cells = groups.items;
    contrasts->first = groups.first;
    free(keys);
}

struct contrasts *contrasts_new(const struct labels *labels, struct strings texts)
{
    struct contrasts *contrasts = allocate(1, sizeof *contrasts);
    size_t n_labels = contrasts->n_labels = labels->names->count;

    order_cells(contrasts, labels);
    contrasts->names = names_pick(labels->names, NULL, texts.count || n_labels < 2 ? 0 : n_labels);
    if (texts.count)
        contrasts->sides = allocate(texts.count * n_labels, sizeof *contrasts->sides);
    else if (n_labels < 2)
        warning("%s: all cells have one label, so there is nothing to compare",
                labels->names->source);
    for (size_t i = 0; i < texts.count; i++) {
        char *name = parse_contrast(texts.items[i], labels->names, contrasts->sides + i * n_labels);
        if (!names_add_new(contrasts->names, name))
            fail_usage("two contrasts would be named '%s'", name);
        free(name);
    }
    contrasts->scratch = allocate(parallel_threads(), sizeof *contrasts->scratch);
    for (size_t thread = 0; thread < parallel_threads(); thread++) {
        struct contrast_scratch *scratch = &contrasts->scratch[thread];
        scratch->tests = allocate(contrasts->names->count + 1, sizeof *scratch->tests);
        scratch->values = allocate(texts.count ? labels->n_labelled : 0, sizeof *scratch->values);
    }
    return contrasts;
}

void contrasts_free(struct contrasts *contrasts)
{
    for (size_t thread = 0; thread < parallel_threads(); thread++) {
        rank_summer_free(&contrasts->scratch[thread].summer);
        free(contrasts->scratch[thread].tests);
        free(contrasts->scratch[thread].values);
    }
    names_free(contrasts->names);
    free(contrasts->cells);
    free(contrasts->first);
    free(contrasts->sides);
    free(contrasts->scratch);
    free(contrasts);
}

/* Returns their number. */
static size_t copy_side(const struct contrasts *contrasts, size_t contrast, enum side side,
                        const float *row, float *values)
{
    size_t count = 0;

    for (size_t label = 0; label < contrasts->n_labels; label++) {
        size_t size = contrasts->first[label + 1] - contrasts->first[label];
        if (contrasts->sides[contrast * contrasts->n_labels + label] == side) {
            memcpy(values + count, row + contrasts->first[label], size * sizeof *values);
            count += size;
        }
    }
    return count;
}

const struct rank_sum *contrasts_test(const struct contrasts *contrasts, size_t thread,
                                      const float *row)
{
    struct contrast_scratch *scratch = &contrasts->scratch[thread];

    if (!contrasts->sides && contrasts->names->count)
        rank_sum_of_groups(&scratch->summer, row, contrasts->first, contrasts->n_labels,
                           scratch->tests);
    /* Each test also gives its mirror image, which the next one overwrites. */
    for (size_t i = 0; contrasts->sides && i < contrasts->names->count; i++) {
        size_t first[3] = {0, copy_side(contrasts, i, FOREGROUND, row, scratch->values)};
        first[2] = first[1] + copy_side(contrasts, i, BACKGROUND, row, scratch->values + first[1]);
        rank_sum_of_groups(&scratch->summer, scratch->values, first, 2, scratch->tests + i);
    }
    return scratch->tests;
}
