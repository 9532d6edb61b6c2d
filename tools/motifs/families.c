/* Groups merge by average linkage. Two can only merge if some pair between them is alike enough,
 * so a first pass over all pairs finds the connected parts, and holds no table of them. */
#include "families.h"

#include <math.h>

#include "base/groups.h"
#include "base/memory.h"
#include "base/progress.h"
#include "likeness.h"
#include "stats/sort.h"
#include "threads/parallel.h"

/* A dimer's site often holds that of one partner, which must not inherit the other. So it joins
 * only what is this many times closer: FOS::JUN joins AP-1, and GATA1::TAL1 stays out of GATA. */
static const float dimer_strictness = 3;
static const double duplicate_information_slack = 0.05;

struct search {
    struct family_rules rules;
    size_t n_motifs;
    struct shape *shapes;
    bool *is_dimer;
    const uint32_t *picks;         /* the motifs being compared, by width */
    uint32_t *duplicates, *linked; /* forests over the motifs, one for each thread */
    float *triangle;               /* likeness among the picks */
};

/* In a forest each motif points to one before it in its group, and the first to itself. */
static uint32_t *new_forests(size_t n_forests, size_t count)
{
    uint32_t *forests = allocate(n_forests * count, sizeof *forests);

    for (size_t i = 0; i < n_forests * count; i++)
        forests[i] = (uint32_t)(i % count);
    return forests;
}

static uint32_t first_of(uint32_t *forest, uint32_t motif)
{
    while (forest[motif] != motif) {
        forest[motif] = forest[forest[motif]];
        motif = forest[motif];
    }
    return motif;
}

static void unite(uint32_t *forest, uint32_t a, uint32_t b)
{
    a = first_of(forest, a);
    b = first_of(forest, b);
    forest[MAX(a, b)] = MIN(a, b);
}

/* Leaves each motif of the first forest pointing to the first of its group in any of them. */
static void flatten(uint32_t *forests, size_t n_forests, size_t count)
{
    for (size_t i = count; i < n_forests * count; i++)
        unite(forests, (uint32_t)(i % count), forests[i]);
    for (uint32_t motif = 0; motif < count; motif++)
        forests[motif] = first_of(forests, motif);
}

static float kinship(const struct search *search, uint32_t a, uint32_t b, float likeness)
{
    bool is_mixed = search->is_dimer[a] != search->is_dimer[b];

    return is_mixed ? 1 - dimer_strictness * (1 - likeness) : likeness;
}

static bool are_duplicates(const struct search *search, uint32_t a, uint32_t b, float likeness)
{
    struct shape one = search->shapes[a], other = search->shapes[b];

    /* Rounding keeps even a copy's likeness a little below 1. */
    return likeness + 1e-6 >= search->rules.duplicate_likeness && one.width == other.width &&
           fabs(one.information - other.information) <=
               duplicate_information_slack * one.information;
}

static void link_pairs(void *context, size_t index, size_t thread, const float *likeness)
{
    const struct search *search = context;
    float least = (float)MIN(search->rules.least_likeness, search->rules.duplicate_likeness - 2e-6);
    uint32_t motif = search->picks[index];

    for (size_t i = 0; i < index; i++) {
        if (likeness[i] < least)
            continue;
        uint32_t other = search->picks[i];
        if (are_duplicates(search, motif, other, likeness[i]))
            unite(search->duplicates + thread * search->n_motifs, motif, other);
        if (kinship(search, motif, other, likeness[i]) >= (float)search->rules.least_likeness)
            unite(search->linked + thread * search->n_motifs, motif, other);
    }
}

static float *between(float *triangle, size_t a, size_t b)
{
    return triangle + MAX(a, b) * (MAX(a, b) - 1) / 2 + MIN(a, b);
}

static void fill_triangle(void *context, size_t index, size_t thread, const float *likeness)
{
    const struct search *search = context;

    (void)thread;
    for (size_t i = 0; i < index; i++)
        *between(search->triangle, index, i) =
            kinship(search, search->picks[index], search->picks[i], likeness[i]);
}

/* The group most like `group`; `favoured` wins a tie. `group` itself if none is alike enough. */
static size_t nearest_group(const struct search *search, const float *sizes, size_t count,
                            size_t group, size_t favoured)
{
    size_t nearest = favoured;
    float best = favoured == group ? -INFINITY : *between(search->triangle, group, favoured);

    for (size_t other = 0; other < count; other++) {
        if (sizes[other] > 0 && other != group && *between(search->triangle, group, other) > best) {
            best = *between(search->triangle, group, other);
            nearest = other;
        }
    }
    return best >= (float)search->rules.least_likeness ? nearest : group;
}

static void merge_groups(float *triangle, float *sizes, size_t count, size_t kept, size_t gone)
{
    float share = sizes[gone] / (sizes[kept] + sizes[gone]);

    for (size_t other = 0; other < count; other++) {
        if (sizes[other] > 0 && other != kept && other != gone) {
            float a = *between(triangle, kept, other), b = *between(triangle, gone, other);
            /* The chain needs a mean that rounding cannot lift above both. */
            *between(triangle, kept, other) = MIN(a + share * (b - a), MAX(a, b));
        }
    }
    sizes[kept] += sizes[gone];
    sizes[gone] = 0;
}

/* Follow a chain of nearest neighbours until two are each other's. A size of 0 marks a group that
 * has merged into another, or never will. */
static void link_by_average(const struct search *search, size_t count, uint32_t *founders)
{
    float *sizes = allocate(count, sizeof *sizes);
    size_t *chain = allocate(count + 1, sizeof *chain), length = 0;

    for (size_t i = 0; i < count; i++)
        sizes[i] = 1;
    for (size_t start = 0; start < count;) {
        if (!length) {
            if (sizes[start] > 0)
                chain[length++] = start;
            else
                start++;
            continue;
        }
        size_t last = chain[length - 1], before = chain[length - 1 - (length > 1)];
        size_t nearest = nearest_group(search, sizes, count, last, before);
        if (nearest == last) {
            sizes[last] = 0;
            length--;
        } else if (nearest == before) {
            merge_groups(search->triangle, sizes, count, MAX(last, before), MIN(last, before));
            unite(founders, search->picks[last], search->picks[before]);
            length -= 2;
        } else {
            chain[length++] = nearest;
        }
    }
    free(chain);
    free(sizes);
}

static void split_part(struct search *search, const uint32_t *members, size_t count,
                       uint32_t *founders)
{
    search->picks = members;
    search->triangle = allocate(count * (count - 1) / 2, sizeof *search->triangle);
    likeness_of_all(search->shapes, members, count, fill_triangle, search);
    link_by_average(search, count, founders);
    free(search->triangle);
}

static uint32_t *find_founders(struct search *search, const uint32_t *by_width, size_t count)
{
    uint32_t *founders = copy_items(search->duplicates, search->n_motifs, sizeof *founders);

    for (size_t i = 0; i < count; i++) {
        uint32_t motif = by_width[i];
        if (search->duplicates[motif] != motif ||
            search->shapes[motif].information <= search->rules.least_information)
            search->linked[motif] = NO_NAME;
    }
    struct groups parts = groups_by(search->linked, search->n_motifs, by_width, count);
    progress_start("motifs grouped", 0);
    for (size_t part = 0; part < parts.count; part++)
        if (groups_size(&parts, part) > 1)
            split_part(search, groups_items(&parts, part), groups_size(&parts, part), founders);
    progress_end();
    groups_free(&parts);
    flatten(founders, 1, search->n_motifs);
    return founders;
}

struct families families_find(const struct motifs *motifs, struct family_rules rules)
{
    size_t n_motifs = motifs->count, n_threads = parallel_threads(), count = 0;
    uint64_t *keys = allocate(n_motifs, sizeof *keys);
    uint32_t *by_width = allocate(n_motifs, sizeof *by_width);
    struct search search = {rules,
                            n_motifs,
                            allocate(n_motifs, sizeof *search.shapes),
                            allocate(n_motifs, sizeof *search.is_dimer),
                            by_width,
                            new_forests(n_threads, n_motifs),
                            new_forests(n_threads, n_motifs)};

    for (size_t i = 0; i < n_motifs; i++) {
        const struct motif_matrix *matrix = motifs->items[i].matrices;
        if (motifs->items[i].n_matrices > 1)
            continue;
        search.shapes[i] = shape_make(matrix);
        search.is_dimer[i] = strstr(matrix->label, "::") || strstr(matrix->name, "::");
        keys[count++] = (uint64_t)matrix->width << 32 | i;
    }
    sort_u64(keys, count);
    for (size_t i = 0; i < count; i++)
        by_width[i] = (uint32_t)keys[i];

    progress_start("motifs compared", count);
    likeness_of_all(search.shapes, by_width, count, link_pairs, &search);
    progress_end();
    flatten(search.duplicates, n_threads, n_motifs);
    flatten(search.linked, n_threads, n_motifs);
    struct families families = {search.duplicates, find_founders(&search, by_width, count)};

    for (size_t i = 0; i < n_motifs; i++)
        free(search.shapes[i].axes);
    free(search.shapes);
    free(search.is_dimer);
    free(search.linked);
    free(by_width);
    free(keys);
    return families;
}
