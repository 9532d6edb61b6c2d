#include "renaming.h"

#include "base/memory.h"
#include "stats/sort.h"
#include "text/header.h"
#include "text/lines.h"
#include "text/table.h"

static void index_pairs(struct renaming *renaming, uint64_t *pairs, size_t n_pairs)
{
    size_t n_distinct = 0;

    sort_u64(pairs, n_pairs);
    renaming->first = allocate(renaming->old->count + 1, sizeof *renaming->first);
    renaming->partners = allocate(n_pairs, sizeof *renaming->partners);
    renaming->n_sources = allocate(renaming->new->count, sizeof *renaming->n_sources);
    for (size_t i = 0; i < n_pairs; i++) {
        if (i && pairs[i] == pairs[i - 1])
            continue;
        renaming->partners[n_distinct++] = (uint32_t)pairs[i];
        renaming->first[(pairs[i] >> 32) + 1] = n_distinct;
        renaming->n_sources[(uint32_t)pairs[i]]++;
    }
    renaming->finder = name_finder_new(renaming->old);
}

struct renaming *renaming_read(const char *path, bool is_reversed)
{
    static const struct table_kind kind = {.name = "pairs of names",
                                           .n_keys = 0,
                                           .columns = "old new",
                                           .also = "links",
                                           .is_ragged = true};
    struct table *table = table_open(ONE_STRING(path), &kind);
    struct renaming *renaming = allocate(1, sizeof *renaming);
    size_t n_pairs = 0, capacity = 0;
    uint64_t *pairs = NULL;

    renaming->old = names_new(lines_display_name(path));
    renaming->new = names_new(lines_display_name(path));
    if (table_width(table) > 2 && table_has_header(table))
        note("%s: of %zu columns, '%s' is taken for the old names and '%s' for the new",
             renaming->old->source, table_width(table), table_column_name(table, is_reversed),
             table_column_name(table, !is_reversed));
    while (table_width(table) >= 2 && table_next(table)) {
        const char *old = table_text(table, is_reversed), *new = table_text(table, !is_reversed);
        if (header_is_blank(old) || header_is_blank(new))
            continue;
        pairs = reserve(pairs, &capacity, n_pairs + 1, sizeof *pairs);
        pairs[n_pairs++] =
            (uint64_t)names_add(renaming->old, old) << 32 | names_add(renaming->new, new);
    }
    if (!n_pairs)
        fail("%s: no row has two names; the table needs the old name and the new",
             renaming->old->source);
    index_pairs(renaming, pairs, n_pairs);
    free(pairs);
    table_close(table);
    return renaming;
}

void renaming_free(struct renaming *renaming)
{
    if (!renaming)
        return;
    name_finder_free(&renaming->finder);
    names_free(renaming->old);
    names_free(renaming->new);
    free(renaming->first);
    free(renaming->partners);
    free(renaming->n_sources);
    free(renaming);
}

size_t renaming_find(const struct renaming *renaming, const char *name, bool is_one_to_one,
                     const uint32_t **partners)
{
    uint32_t old = name_finder_find(&renaming->finder, name);

    if (old == NO_NAME)
        return 0;
    size_t count = renaming->first[old + 1] - renaming->first[old];
    *partners = renaming->partners + renaming->first[old];
    return is_one_to_one && (count > 1 || renaming->n_sources[**partners] > 1) ? 0 : count;
}

void renaming_check(const struct renaming *renaming, const struct names *seen)
{
    size_t n_old = 0, n_new = 0;

    for (size_t i = 0; i < seen->count; i++) {
        n_old += name_finder_find(&renaming->finder, seen->text[i]) != NO_NAME;
        n_new += names_find(renaming->new, seen->text[i]) != NO_NAME;
    }
    if (n_new > 2 * n_old && 2 * n_old < MIN(seen->count, renaming->old->count))
        fail("%s: %zu of %zu names are old names in %s, but %zu are new ones; --reverse reads that "
             "table the other way round",
             seen->source, n_old, seen->count, renaming->old->source, n_new);
    free(join_features(seen, renaming->old, "names"));
}
