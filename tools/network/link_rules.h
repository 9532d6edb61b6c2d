/* The rules by which SCENIC and SCENIC+ choose among links. */
#ifndef NETWORK_LINK_RULES_H
#define NETWORK_LINK_RULES_H

#include "link_table.h"

enum rule_kind {
    RULE_ALL,
    RULE_THRESHOLD, /* above a value */
    RULE_QUANTILE,  /* above a quantile of all links, whatever their sign */
    RULE_TOP,       /* among a source's strongest */
    RULE_TOP_PER_TARGET,
    RULE_QUANTILE_PER_TARGET,
    RULE_BASC, /* per target */
    N_RULE_KINDS
};

struct link_rule {
    enum rule_kind kind;
    double value;
};

enum { MOST_RULES = 32 };

enum sign_choice { KEEP_POSITIVE, KEEP_NEGATIVE, KEEP_BOTH, IGNORE_SIGN };
enum tie_choice { FIRST_TIES, ALL_TIES };
enum split_choice { SPLIT_BEFORE, SPLIT_AFTER };
enum order_choice { BY_IMPORTANCE, BY_PRODUCT, BY_ABSOLUTE_PRODUCT };

struct link_selection {
    struct link_rule rules[MOST_RULES];
    size_t n_rules;
    int sign, ties, split, order; /* of the enums above */
    double min_rho, min_importance;
    int64_t min_per_target;
};

/* For each link a bit for each rule that keeps it; the caller frees. Warns if none is kept. */
uint32_t *links_select(const struct link_table *links, const struct link_selection *selection);

/* NO_SIGN both for a link that has none and where signs are ignored. */
static inline enum link_sign selection_sign(const struct link_selection *selection,
                                            const struct link_table *links, size_t link)
{
    return selection->sign == IGNORE_SIGN ? NO_SIGN
                                          : link_sign(links->rho[link], selection->min_rho);
}

/* Such as "q75" or "top5perTarget"; the caller frees. */
char *link_rule_name(struct link_rule rule);

#endif
