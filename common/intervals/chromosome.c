#include "intervals/chromosome.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "text/lines.h"
#include "text/table.h"

const char *chromosome_bare_name(const char *name)
{
    const char *bare = starts_with(name, "chr") ? name + 3 : name;

    return same_text(bare, "M") ? "MT" : bare;
}

struct spelt_as chromosome_find_all(const struct names *chromosomes, const char *name)
{
    const char *bare = chromosome_bare_name(name);
    char prefixed[256];
    bool fits = snprintf(prefixed, sizeof prefixed, "chr%s", bare) < (int)sizeof prefixed;
    const char *spellings[] = {bare, fits ? prefixed : name, "chrM", "M"};
    size_t n_spellings = same_text(bare, "MT") ? 4 : fits || bare != name ? 2 : 1;
    struct spelt_as found = {0};

    for (size_t i = 0; i < n_spellings; i++) {
        found.numbers[found.count] = names_find(chromosomes, spellings[i]);
        found.count += found.numbers[found.count] != NO_NAME;
    }
    return found;
}

uint32_t chromosome_find(const struct names *chromosomes, const char *name)
{
    uint32_t found = names_find(chromosomes, name);

    if (found != NO_NAME)
        return found;
    struct spelt_as others = chromosome_find_all(chromosomes, name);
    return others.count ? others.numbers[0] : NO_NAME;
}

uint32_t *chromosomes_join(const struct names *from, const struct names *to)
{
    uint32_t *match = allocate(from->count, sizeof *match);
    bool has_match = false, has_noted = false;

    for (size_t i = 0; i < from->count; i++) {
        match[i] = chromosome_find(to, from->text[i]);
        has_match |= match[i] != NO_NAME;
        if (match[i] != NO_NAME && !has_noted && !same_text(from->text[i], to->text[match[i]])) {
            note("took chromosome '%s' of %s for '%s' of %s, and so on", from->text[i],
                 from->source, to->text[match[i]], to->source);
            has_noted = true;
        }
    }
    if (!has_match && from->count && to->count)
        fail("%s: no chromosome in common with %s ('%s' against '%s'); check the species, or "
             "rename the chromosomes of one file by an alias table",
             from->source, to->source, from->text[0], to->text[0]);
    return match;
}

struct chromosome_sizes *chromosome_sizes_read(const char *path)
{
    static const struct table_kind kind = {
        .name = "chromosome sizes", .n_keys = 2, .columns = "chromosome length"};
    struct table *table = table_open(ONE_STRING(path), &kind);
    struct chromosome_sizes *sizes = allocate(1, sizeof *sizes);
    size_t capacity = 0;

    sizes->names = names_new(lines_display_name(path));
    while (table_next(table)) {
        int64_t length = table_integer(table, 1);
        if (length <= 1 && table_width(table) == 3)
            length = table_integer(table, 2);
        if (length < 1)
            fail_at(table_place(table), "the length %" PRId64 " is not positive", length);
        size_t n_before = sizes->names->count;
        uint32_t chromosome = names_add(sizes->names, table_text(table, 0));
        sizes->lengths = reserve(sizes->lengths, &capacity, n_before + 1, sizeof length);
        if (chromosome < n_before && sizes->lengths[chromosome] != length)
            fail_at(table_place(table),
                    "%s has two lengths, %" PRId64 " and %" PRId64 "; are two assemblies mixed?",
                    table_text(table, 0), sizes->lengths[chromosome], length);
        sizes->lengths[chromosome] = length;
    }
    table_close(table);
    return sizes;
}

void chromosome_sizes_free(struct chromosome_sizes *sizes)
{
    if (!sizes)
        return;
    names_free(sizes->names);
    free(sizes->lengths);
    free(sizes);
}

void chromosome_check_start(const struct chromosome_sizes *sizes, uint32_t chromosome,
                            int64_t start, const char *source, const char *what)
{
    if (start >= sizes->lengths[chromosome])
        fail("%s: %s starts at %" PRId64 ", but %s is %" PRId64
             " long in %s; is one of them from another assembly?",
             source, what, start, sizes->names->text[chromosome], sizes->lengths[chromosome],
             sizes->names->source);
}
