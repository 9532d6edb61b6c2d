#include "link_rules.h"

#include <math.h>

#include "basc.h"
#include "base/groups.h"
#include "base/memory.h"
#include "base/progress.h"
#include "stats/sort.h"
#include "text/number.h"
#include "threads/parallel.h"

enum scope { OF_ALL, PER_SOURCE, PER_TARGET };

static const struct {
    const char *prefix, *suffix;
    double scale; /* of the value in the name; 0 if it has none */
    enum scope scope;
} kinds[N_RULE_KINDS] = {
    [RULE_ALL] = {"all", "", 0, OF_ALL},
    [RULE_THRESHOLD] = {"w", "", 1, OF_ALL},
    [RULE_QUANTILE] = {"q", "", 100, OF_ALL},
    [RULE_TOP] = {"top", "", 1, PER_SOURCE},
    [RULE_TOP_PER_TARGET] = {"top", "perTarget", 1, PER_TARGET},
    [RULE_QUANTILE_PER_TARGET] = {"q", "perTarget", 100, PER_TARGET},
    [RULE_BASC] = {"basc", "", 0, PER_TARGET},
};

struct job {
    const struct link_table *links;
    const struct link_selection *selection;
    enum scope scope;
    struct groups groups;
    uint32_t *kept;
};

/* Links above `value` pass, and the first `n_ties` of those at it. */
struct cut {
    double value;
    size_t n_ties;
};

char *link_rule_name(struct link_rule rule)
{
    char value[NUMBER_TEXT_SIZE + 1] = "";

    if (kinds[rule.kind].scale != 0)
        *number_print_double(value, rule.value * kinds[rule.kind].scale) = '\0';
    return format_text("%s%s%s", kinds[rule.kind].prefix, value, kinds[rule.kind].suffix);
}

static double score_of(const struct job *job, size_t link)
{
    double importance = job->links->importance[link];

    if (job->selection->order == BY_IMPORTANCE)
        return importance;
    double rho = job->links->rho[link];
    return importance * (job->selection->order == BY_PRODUCT ? rho : fabs(rho));
}

/* Interpolated from the nearer neighbour, as NumPy does, so that the last bit agrees. */
static double quantile_of(double *scores, size_t count, double share, bool are_sorted)
{
    double position = (double)(count - 1) * share, beyond = position - floor(position);
    size_t below = (size_t)position, above = MIN(below + 1, count - 1);

    if (!are_sorted) {
        sort_select(scores, count, above);
        sort_select(scores, above + 1, below);
    }
    double gap = scores[above] - scores[below];
    return beyond < 0.5 ? scores[below] + gap * beyond : scores[above] - gap * (1 - beyond);
}

static struct cut top_of(double *scores, size_t count, double wanted, int ties, bool are_sorted)
{
    if (wanted >= (double)count)
        return (struct cut){-INFINITY};
    size_t weakest = count - (size_t)wanted, n_ties = 0;

    if (!are_sorted)
        sort_select(scores, count, weakest);
    for (size_t i = weakest; i < count; i++)
        n_ties += scores[i] == scores[weakest];
    return (struct cut){scores[weakest], ties == ALL_TIES ? count : n_ties};
}

/* It may reorder scores that are not sorted. */
static struct cut cut_of(struct link_rule rule, double *scores, size_t count, int ties,
                         bool are_sorted)
{
    switch (rule.kind) {
    case RULE_ALL:
        return (struct cut){-INFINITY};
    case RULE_THRESHOLD:
        return (struct cut){rule.value};
    case RULE_TOP:
    case RULE_TOP_PER_TARGET:
        return top_of(scores, count, rule.value, ties, are_sorted);
    case RULE_BASC:
        return (struct cut){basc_threshold(scores, count)};
    default:
        return (struct cut){quantile_of(scores, count, rule.value, are_sorted)};
    }
}

static bool has_rule(const struct link_selection *selection, enum rule_kind kind)
{
    for (size_t i = 0; i < selection->n_rules; i++)
        if (selection->rules[i].kind == kind)
            return true;
    return false;
}

static void select_in_group(void *context, size_t group, size_t thread)
{
    const struct job *job = context;
    const struct link_selection *selection = job->selection;
    const uint32_t *links = groups_items(&job->groups, group);
    size_t count = groups_size(&job->groups, group);
    bool sorts = job->scope == PER_TARGET && has_rule(selection, RULE_BASC);

    (void)thread;
    if (!count)
        return;
    if (sorts && count > BASC_MOST_VALUES)
        fail("%s: '%s' has %zu links, and BASC takes at most %d; narrow the search space",
             job->links->targets->source, job->links->targets->text[job->links->target[links[0]]],
             count, BASC_MOST_VALUES);
    double *scores = reallocate(NULL, 2 * count, sizeof *scores), *ordered = scores + count;
    uint32_t *bits = allocate(count, sizeof *bits), wanted = UINT32_MAX;
    for (size_t i = 0; i < count; i++)
        scores[i] = ordered[i] = score_of(job, links[i]);
    if (sorts)
        sort_doubles(ordered, count);
    for (size_t rule = 0; rule < selection->n_rules; rule++) {
        if (kinds[selection->rules[rule].kind].scope != job->scope)
            continue;
        struct cut cut = cut_of(selection->rules[rule], ordered, count, selection->ties, sorts);
        int64_t n_passed = 0;
        for (size_t i = 0; i < count; i++) {
            bool is_tie = scores[i] == cut.value && cut.n_ties;
            uint32_t passes = is_tie | (scores[i] > cut.value);
            cut.n_ties -= is_tie;
            bits[i] |= passes << rule;
            n_passed += passes;
        }
        if (job->scope == PER_TARGET && n_passed < selection->min_per_target)
            wanted &= ~(1U << rule);
    }
    for (size_t i = 0; i < count; i++)
        job->kept[links[i]] |= bits[i] & wanted;
    free(scores);
    free(bits);
    progress_add(count);
}

static bool has_wanted_sign(const struct job *job, size_t link)
{
    enum link_sign sign = selection_sign(job->selection, job->links, link);

    return job->selection->sign == IGNORE_SIGN ||
           (sign == POSITIVE && job->selection->sign != KEEP_NEGATIVE) ||
           (sign == NEGATIVE && job->selection->sign != KEEP_POSITIVE);
}

static bool counts(const struct job *job, size_t link)
{
    return job->links->importance[link] > job->selection->min_importance &&
           !isnan(score_of(job, link));
}

static void select_in_scope(struct job *job)
{
    const struct link_table *links = job->links;
    const uint32_t *owners = job->scope == PER_SOURCE ? links->source : links->target;
    size_t n_owners = (job->scope == PER_SOURCE ? links->sources : links->targets)->count;
    bool splits = job->selection->split == SPLIT_BEFORE && job->scope != OF_ALL;
    uint32_t *keys = allocate(links->count, sizeof *keys);

    for (size_t link = 0; link < links->count; link++) {
        if (!counts(job, link) || (splits && !has_wanted_sign(job, link)))
            keys[link] = NO_NAME;
        else if (job->scope != OF_ALL)
            keys[link] = N_SIGNS * owners[link] +
                         (splits && selection_sign(job->selection, links, link) == NEGATIVE);
    }
    job->groups = groups_by(keys, N_SIGNS * n_owners, NULL, links->count);
    free(keys);
    progress_start("links compared", job->groups.first[job->groups.count]);
    parallel_for(job->groups.count, select_in_group, job);
    progress_end();
    groups_free(&job->groups);
}

uint32_t *links_select(const struct link_table *links, const struct link_selection *selection)
{
    struct job job = {links, selection, .kept = allocate(links->count, sizeof *job.kept)};
    size_t n_counted = 0, n_signed = 0, n_kept = 0;
    bool is_used[PER_TARGET + 1] = {false};

    for (size_t rule = 0; rule < selection->n_rules; rule++)
        is_used[kinds[selection->rules[rule].kind].scope] = true;
    for (job.scope = OF_ALL; job.scope <= PER_TARGET; job.scope++)
        if (is_used[job.scope])
            select_in_scope(&job);
    for (size_t link = 0; link < links->count; link++) {
        bool is_counted = counts(&job, link), is_signed = has_wanted_sign(&job, link);
        job.kept[link] = is_signed ? job.kept[link] : 0;
        n_counted += is_counted;
        n_signed += is_counted & is_signed;
        n_kept += job.kept[link] != 0;
    }
    if (links->count && !n_kept)
        warning("no link is left: of %zu, %zu pass --min-importance, %zu of these --sign and "
                "--min-rho, and none a rule",
                links->count, n_counted, n_signed);
    return job.kept;
}
