#include "base/memory.h"
#include "check.h"
#include "network/link_rules.h"
#include "stats/random.h"
#include "stats/sort.h"

enum { N_LINKS = 300, N_SOURCES = 5, N_TARGETS = 30 };

static bool competes(const struct link_table *links, const struct link_selection *selection,
                     enum rule_kind kind, size_t link, size_t other)
{
    const uint32_t *owner = kind == RULE_TOP ? links->source : links->target;

    return kind == RULE_QUANTILE ||
           (owner[link] == owner[other] &&
            (selection->split == SPLIT_AFTER ||
             selection_sign(selection, links, link) == selection_sign(selection, links, other)));
}

static bool passes_plainly(const struct link_table *links, const struct link_selection *selection,
                           struct link_rule rule, size_t link)
{
    double rivals[N_LINKS], own = links->importance[link], n_ahead = 0;
    size_t count = 0;

    if (selection_sign(selection, links, link) == NO_SIGN)
        return false;
    for (size_t other = 0; other < links->count; other++) {
        if (!competes(links, selection, rule.kind, link, other))
            continue;
        double theirs = rivals[count++] = links->importance[other];
        n_ahead += theirs > own || (theirs == own && other < link && selection->ties == FIRST_TIES);
    }
    if (rule.kind == RULE_TOP || rule.kind == RULE_TOP_PER_TARGET)
        return n_ahead < rule.value;
    /* No value lies between two neighbours, so the lower one decides as their mix would. */
    sort_doubles(rivals, count);
    return own > rivals[(size_t)((double)(count - 1) * rule.value)];
}

int main(void)
{
    struct random random = {1};
    uint32_t sources[N_LINKS], targets[N_LINKS];
    double importances[N_LINKS], rho[N_LINKS];
    struct names source_names = {.count = N_SOURCES}, target_names = {.count = N_TARGETS};
    struct link_table links = {&source_names, &target_names, NULL,        N_LINKS,
                               sources,       targets,       importances, rho};

    for (int trial = 0; trial < 16; trial++) {
        struct link_selection selection = {{{RULE_QUANTILE, 0.75},
                                            {RULE_TOP, 7},
                                            {RULE_TOP_PER_TARGET, 1},
                                            {RULE_QUANTILE_PER_TARGET, 0.5},
                                            {RULE_TOP_PER_TARGET, 3},
                                            {RULE_BASC}},
                                           .n_rules = 5 + (size_t)trial / 8, /* BASC sorts */
                                           .sign = KEEP_BOTH,
                                           .ties = trial % 2,
                                           .split = trial / 2 % 2,
                                           .min_rho = 0.5,
                                           .min_importance = -INFINITY};
        for (size_t i = 0; i < N_LINKS; i++) {
            sources[i] = random_below(&random, N_SOURCES);
            targets[i] = random_below(&random, N_TARGETS);
            importances[i] = random_below(&random, trial / 4 % 2 ? 8 : 100000);
            rho[i] = random_normal(&random);
        }
        uint32_t *kept = links_select(&links, &selection);
        for (size_t i = 0; i < N_LINKS; i++)
            for (size_t rule = 0; rule < 5; rule++)
                CHECK((kept[i] >> rule & 1) ==
                      passes_plainly(&links, &selection, selection.rules[rule], i));
        free(kept);
    }
    return 0;
}
