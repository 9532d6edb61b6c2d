#include "hits.h"

#include "base/memory.h"
#include "text/table.h"

void hits_write(struct writer *out, const struct names *members, const struct mapped_set *set,
                const struct enriched_motif *found)
{
    struct writer before = {0}, after = {.is_in_row = true};
    bool *is_written = allocate(set->list_size, sizeof *is_written);

    /* All but the member is the same in every row, and is printed once. */
    writer_text(&before, found->set);
    writer_text(&before, found->motif);
    for (size_t i = 0; i < found->n_statistics; i++)
        writer_number(&after, found->statistics[i]);
    for (size_t i = 0; i < found->n_positions; i++) {
        size_t position = found->positions[i];
        for (size_t pair = set->first[position]; pair < set->first[position + 1]; pair++) {
            if (is_written[set->members[pair]])
                continue;
            is_written[set->members[pair]] = true;
            writer_bytes(out, before.bytes, before.size);
            out->is_in_row = true;
            writer_text(out, members->text[set->list[set->members[pair]]]);
            writer_bytes(out, after.bytes, after.size);
            writer_end_row(out);
        }
    }
    free(before.bytes);
    free(after.bytes);
    free(is_written);
}

struct hits *hits_read(struct strings paths)
{
    static const struct table_kind kind = {
        .name = "hits", .n_keys = 3, .columns = "set motif member"};
    struct table *table = table_open(paths, &kind);
    const char *source = table_place(table).path;
    struct hits *hits = allocate(1, sizeof *hits);
    struct hit_run *run = NULL;
    size_t count = 0, capacity = 0, run_capacity = 0;

    *hits = (struct hits){names_new(source), names_new(source), names_new(source)};
    while (table_next(table)) {
        const char *set = table_text(table, 0), *motif = table_text(table, 1);
        if (!run || !same_text(motif, hits->motifs->text[run->motif]) ||
            !same_text(set, hits->sets->text[run->set])) {
            hits->runs = reserve(hits->runs, &run_capacity, hits->n_runs + 1, sizeof *run);
            run = &hits->runs[hits->n_runs++];
            *run =
                (struct hit_run){names_add(hits->sets, set), names_add(hits->motifs, motif), count};
        }
        hits->member = reserve(hits->member, &capacity, count + 1, sizeof *hits->member);
        hits->member[count++] = names_add(hits->members, table_text(table, 2));
        run->end = count;
    }
    uint32_t *renumbered = names_sort(hits->members);
    for (size_t i = 0; i < count; i++)
        hits->member[i] = renumbered[hits->member[i]];
    free(renumbered);
    table_close(table);
    return hits;
}

void hits_free(struct hits *hits)
{
    names_free(hits->sets);
    names_free(hits->motifs);
    names_free(hits->members);
    free(hits->runs);
    free(hits->member);
    free(hits);
}
