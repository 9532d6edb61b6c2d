#include "background.h"

#include "base/memory.h"
#include "names/join.h"
#include "stats/random.h"

/* The members of a family that have scores, in the order of their names. */
struct pool {
    uint32_t *members;
    size_t count;
};

static struct pool pool_of(const struct queries *queries, size_t family, const uint32_t *by_name)
{
    const struct sets *sets = queries->sets;
    struct pool pool = {allocate(sets->members->count, sizeof *pool.members)};
    bool *is_in_family = allocate(sets->members->count, sizeof *is_in_family);

    for (size_t i = sets->first[queries->family_first[family]];
         i < sets->first[queries->family_first[family + 1]]; i++)
        is_in_family[sets->member[i]] = true;
    for (size_t i = 0; i < sets->members->count; i++)
        if (is_in_family[by_name[i]] && queries_has_column(queries, by_name[i]))
            pool.members[pool.count++] = by_name[i];
    free(is_in_family);
    return pool;
}

static struct mapped_set draw(const struct queries *queries, size_t set, struct pool pool,
                              struct background_rule rule)
{
    const struct sets *sets = queries->sets;
    bool *is_own = allocate(sets->members->count, sizeof *is_own);
    uint32_t *others = allocate(2 * pool.count, sizeof *others), *promoters = others + pool.count;
    size_t n_others = 0, n_promoters = 0, n_own = 0, n_own_promoters = 0;
    struct random random = {random_key_named(rule.seed, sets->names->text[set])};

    for (size_t i = sets->first[set]; i < sets->first[set + 1]; i++)
        is_own[sets->member[i]] = true;
    for (size_t i = 0; i < pool.count; i++) {
        uint32_t member = pool.members[i];
        bool is_promoter = rule.is_promoter && rule.is_promoter[member];
        n_own += is_own[member];
        if (is_own[member])
            n_own_promoters += is_promoter;
        else if (is_promoter)
            promoters[n_promoters++] = member;
        else
            others[n_others++] = member;
    }
    size_t wanted = MIN(rule.most, n_others + n_promoters);
    size_t promoters_drawn = MIN(wanted * n_own_promoters / MAX(n_own, 1), n_promoters);
    size_t others_drawn = MIN(wanted - promoters_drawn, n_others);
    random_sample(&random, promoters, n_promoters, promoters_drawn);
    random_sample(&random, others, n_others, others_drawn);
    memcpy(others + others_drawn, promoters, promoters_drawn * sizeof *others);
    struct mapped_set drawn =
        mapped_set_of_list(queries, others, NULL, others_drawn + promoters_drawn);
    drawn.list = NULL;
    free(others);
    free(is_own);
    return drawn;
}

struct mapped_set *backgrounds_draw(const struct queries *queries, size_t first, size_t end,
                                    struct background_rule rule)
{
    struct mapped_set *backgrounds = allocate(end - first, sizeof *backgrounds);
    uint32_t *by_name = names_order(queries->sets->members);

    for (size_t family = 0; family < queries->n_families; family++) {
        struct pool pool = pool_of(queries, family, by_name);
        for (size_t set = MAX(first, queries->family_first[family]);
             set < MIN(end, queries->family_first[family + 1]); set++)
            backgrounds[set - first] = draw(queries, set, pool, rule);
        free(pool.members);
    }
    free(by_name);
    return backgrounds;
}

struct mapped_set *backgrounds_pair(const struct queries *queries, size_t first, size_t end,
                                    const struct queries *given)
{
    const struct names *names = queries->sets->names, *given_names = given->sets->names;
    struct mapped_set *backgrounds = allocate(end - first, sizeof *backgrounds);
    bool serves_all = given_names->count == 1 && names_find(names, given_names->text[0]) == NO_NAME;
    uint32_t *partners = serves_all ? allocate(names->count, sizeof *partners)
                                    : join_features(names, given_names, "sets");

    if (serves_all)
        note("%s: its one set, '%s', is the background of every set", given_names->source,
             given_names->text[0]);
    for (size_t set = first; set < end; set++)
        if (partners[set] != NO_NAME)
            backgrounds[set - first] = mapped_set_of(given, partners[set]);
    free(partners);
    return backgrounds;
}
