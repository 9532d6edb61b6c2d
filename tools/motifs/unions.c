#include "unions.h"

#include "base/memory.h"

struct parts {
    size_t *runs;
    size_t count, capacity;
    char *lesser;
};

struct unions {
    const struct hits *hits;
    struct modules *modules;
    struct names *names;
    struct parts *parts; /* of each union */
    size_t capacity;

    /* The union last gathered. */
    uint64_t *is_member; /* a bit for each member */
    double *weights;
};

static size_t words_for(const struct names *members)
{
    return members->count / 64 + 1;
}

struct unions *unions_new(const struct hits *hits, struct modules *modules)
{
    struct unions *unions = allocate(1, sizeof *unions);

    *unions = (struct unions){hits, modules, names_new(hits->sets->source),
                              .is_member = allocate(words_for(hits->members), sizeof(uint64_t)),
                              .weights = allocate(hits->members->count, sizeof(double))};
    return unions;
}

void unions_free(struct unions *unions)
{
    for (size_t i = 0; i < unions->names->count; i++) {
        free(unions->parts[i].runs);
        free(unions->parts[i].lesser);
    }
    names_free(unions->names);
    free(unions->parts);
    free(unions->is_member);
    free(unions->weights);
    free(unions);
}

void unions_add(struct unions *unions, const char *name, const char *lesser, size_t run)
{
    size_t before = unions->names->count, number = names_add(unions->names, name);

    unions->parts = reserve(unions->parts, &unions->capacity, before + 1, sizeof *unions->parts);
    struct parts *parts = &unions->parts[number];
    if (number == before)
        *parts = (struct parts){.lesser = lesser ? copy_text(lesser) : NULL};
    parts->runs = reserve(parts->runs, &parts->capacity, parts->count + 1, sizeof run);
    parts->runs[parts->count++] = run;
}

/* Returns the number of members. */
static size_t gather(struct unions *unions, const struct parts *parts)
{
    const struct hits *hits = unions->hits;
    size_t size = 0;

    memset(unions->is_member, 0, words_for(hits->members) * sizeof *unions->is_member);
    for (size_t part = 0; part < parts->count; part++) {
        struct hit_run run = hits->runs[parts->runs[part]];
        for (size_t i = run.first; i < run.end; i++) {
            uint32_t member = hits->member[i];
            bool is_new = !(unions->is_member[member / 64] >> member % 64 & 1);
            unions->is_member[member / 64] |= (uint64_t)1 << member % 64;
            size += is_new;
            if (unions->modules) {
                double weight = modules_weight(unions->modules, hits, run.set, member);
                unions->weights[member] = is_new ? weight : MAX(weight, unions->weights[member]);
            }
        }
    }
    return size;
}

static void write_members(const struct unions *unions, const char *name, struct writer *out)
{
    const struct names *members = unions->hits->members;

    for (size_t word = 0; word < words_for(members); word++) {
        for (uint64_t bits = unions->is_member[word]; bits; bits &= bits - 1) {
            size_t member = word * 64 + (size_t)__builtin_ctzll(bits);
            writer_text(out, name);
            writer_text(out, members->text[member]);
            if (unions->modules)
                writer_number(out, unions->weights[member]);
            writer_end_row(out);
        }
    }
}

static void write_motifs(const struct hits *hits, const char *name, const struct parts *parts,
                         struct writer *out)
{
    struct names *motifs = names_new("");

    for (size_t part = 0; part < parts->count; part++)
        names_add(motifs, hits->motifs->text[hits->runs[parts->runs[part]].motif]);
    free(names_sort(motifs));
    for (size_t motif = 0; motif < motifs->count; motif++) {
        writer_text(out, name);
        writer_text(out, motifs->text[motif]);
        writer_end_row(out);
    }
    names_free(motifs);
}

size_t unions_write(struct unions *unions, struct writer *members, struct writer *motifs)
{
    uint32_t *order = names_order(unions->names);

    for (size_t i = 0; i < unions->names->count; i++) {
        const struct parts *parts = &unions->parts[order[i]];
        uint32_t lesser = parts->lesser ? names_find(unions->names, parts->lesser) : NO_NAME;
        size_t least = lesser == NO_NAME ? 0 : gather(unions, &unions->parts[lesser]);
        if (gather(unions, parts) == least)
            continue;
        write_members(unions, unions->names->text[order[i]], members);
        if (motifs)
            write_motifs(unions->hits, unions->names->text[order[i]], parts, motifs);
    }
    free(order);
    return unions->names->count;
}
