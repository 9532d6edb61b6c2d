/* link-select - keep links by sign and strength, under named rules. */
#include <math.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "link_sets.h"
#include "text/kinds.h"

enum { UNSET = -1 };
enum { TO_SETS, TO_LINKS };
enum { SCENICPLUS, PYSCENIC, PAPER, NO_PRESET };

struct settings {
    struct link_selection selection;
    int to, self;
    int64_t min_size;
};

static const struct settings presets[] = {
    [SCENICPLUS] = {{.rules = {{RULE_TOP_PER_TARGET, 5},
                               {RULE_TOP_PER_TARGET, 10},
                               {RULE_TOP_PER_TARGET, 15},
                               {RULE_QUANTILE_PER_TARGET, 0.85},
                               {RULE_QUANTILE_PER_TARGET, 0.9},
                               {RULE_QUANTILE_PER_TARGET, 0.95},
                               {RULE_BASC}},
                     .n_rules = 7,
                     .sign = KEEP_BOTH,
                     .ties = ALL_TIES,
                     .min_rho = EGRN_MIN_RHO,
                     .min_importance = -INFINITY},
                    .to = TO_LINKS},
    [PYSCENIC] = {{.rules = {{RULE_QUANTILE, 0.75},
                             {RULE_QUANTILE, 0.9},
                             {RULE_TOP, 50},
                             {RULE_TOP_PER_TARGET, 5},
                             {RULE_TOP_PER_TARGET, 10},
                             {RULE_TOP_PER_TARGET, 50}},
                   .n_rules = 6,
                   .sign = KEEP_POSITIVE,
                   .min_rho = 0.03,
                   .min_importance = -INFINITY},
                  .self = true,
                  .min_size = 20},
    [PAPER] = {{.rules = {{RULE_THRESHOLD, 0.001},
                          {RULE_THRESHOLD, 0.005},
                          {RULE_TOP, 50},
                          {RULE_TOP_PER_TARGET, 5},
                          {RULE_TOP_PER_TARGET, 10},
                          {RULE_TOP_PER_TARGET, 50}},
                .n_rules = 6,
                .sign = KEEP_POSITIVE,
                .split = SPLIT_AFTER,
                .min_importance = 0.001},
               .self = true,
               .min_size = 20},
    [NO_PRESET] =
        {{.rules = {{RULE_ALL}}, .n_rules = 1, .sign = UNSET, .min_importance = -INFINITY}},
};

static void add_rule(struct link_selection *selection, struct link_rule rule)
{
    if ((rule.kind == RULE_TOP || rule.kind == RULE_TOP_PER_TARGET) &&
        rule.value != floor(rule.value))
        fail_usage("--top and --top-per-target need whole numbers");
    for (size_t i = 0; i < selection->n_rules; i++)
        if (selection->rules[i].kind == rule.kind && selection->rules[i].value == rule.value)
            return;
    if (selection->n_rules == MOST_RULES)
        fail_usage("at most %d rules go in one run", MOST_RULES);
    selection->rules[selection->n_rules++] = rule;
}

static void fill_from_preset(struct settings *settings, const struct settings *preset)
{
    struct link_selection *own = &settings->selection;
    const struct link_selection *theirs = &preset->selection;

    if (!own->n_rules) {
        memcpy(own->rules, theirs->rules, sizeof own->rules);
        own->n_rules = theirs->n_rules;
    }
    own->sign = own->sign == UNSET ? theirs->sign : own->sign;
    if (own->sign == UNSET && !isnan(own->min_rho))
        own->sign = KEEP_BOTH;
    own->ties = own->ties == UNSET ? theirs->ties : own->ties;
    own->split = own->split == UNSET ? theirs->split : own->split;
    own->min_rho = isnan(own->min_rho) ? theirs->min_rho : own->min_rho;
    own->min_importance = isnan(own->min_importance) ? theirs->min_importance : own->min_importance;
    settings->to = settings->to == UNSET ? preset->to : settings->to;
    if (settings->to == TO_LINKS && (settings->self != UNSET || settings->min_size != UNSET))
        fail_usage("--self and --min-size concern sets, and do not go with --to links");
    settings->self = settings->self == UNSET ? preset->self : settings->self;
    settings->min_size = settings->min_size == UNSET ? preset->min_size : settings->min_size;
}

static void write_links(struct kept_rows *rows, size_t count, const uint32_t *kept,
                        const struct link_selection *selection, struct writer *out)
{
    char *names[MOST_RULES];

    for (size_t rule = 0; rule < selection->n_rules; rule++)
        names[rule] = link_rule_name(selection->rules[rule]);
    kept_rows_write_header(rows, out);
    writer_text(out, "rules");
    writer_end_row(out);
    for (size_t link = 0; link < count; link++) {
        if (!kept[link])
            continue;
        kept_rows_write(rows, link, out);
        for (size_t rule = 0, n_named = 0; rule < selection->n_rules; rule++) {
            if (kept[link] >> rule & 1) {
                writer_raw(out, n_named++ ? "," : "\t");
                writer_raw(out, names[rule]);
            }
        }
        writer_end_row(out);
    }
    for (size_t rule = 0; rule < selection->n_rules; rule++)
        free(names[rule]);
}

static void select_links(struct settings *settings, const struct cli *cli)
{
    struct link_selection *selection = &settings->selection;
    struct writer *out = writer_open(cli->output);
    struct table *table = table_open(cli->inputs, &links_kind);

    if (selection->sign == UNSET)
        selection->sign = table_find(table, "rho") == TABLE_ABSENT ? IGNORE_SIGN : KEEP_BOTH;
    bool needs_rho = selection->sign != IGNORE_SIGN || selection->order != BY_IMPORTANCE;
    struct link_columns columns = {link_importance_column(table),
                                   needs_rho ? link_rho_column(table) : TABLE_ABSENT, TABLE_ABSENT};
    struct kept_rows *rows = settings->to == TO_LINKS ? kept_rows_new(table, "rules") : NULL;
    struct link_table *links = link_table_read(table, 2, columns, rows);

    link_table_refuse_repeats(links);
    uint32_t *kept = links_select(links, selection);
    if (rows) {
        write_links(rows, links->count, kept, selection, out);
        kept_rows_free(rows);
    } else {
        link_sets_write(links, selection, kept,
                        (struct link_sets_form){settings->self, settings->min_size}, out);
    }
    writer_close(out);
    link_table_free(links);
    free(kept);
}

int main(int argc, char **argv)
{
    struct settings settings = {
        {.sign = UNSET, .ties = UNSET, .split = UNSET, .min_rho = NAN, .min_importance = NAN},
        UNSET,
        UNSET,
        UNSET};
    struct link_selection *selection = &settings.selection;
    struct numbers values[N_RULE_KINDS] = {0};
    int preset = UNSET;
    bool uses_basc = false;
    const struct cli_option options[] = {
        {"rules", NULL, "the rules and settings of a published method; other options override them",
         .choice = &preset, .choices = "scenicplus|pyscenic|paper"},
        {"threshold", "W,...", "rule: importance above W", .numbers = &values[RULE_THRESHOLD]},
        {"quantile", "Q,...", "rule: above this quantile of all links",
         .numbers = &values[RULE_QUANTILE], .max = 1},
        {"top", "N,...", "rule: a source's N strongest links", .numbers = &values[RULE_TOP],
         .min = 1, .max = 1e9},
        {"top-per-target", "N,...", "rule: a target's N strongest links",
         .numbers = &values[RULE_TOP_PER_TARGET], .min = 1, .max = 1e9},
        {"quantile-per-target", "Q,...", "rule: above this quantile of the target's links",
         .numbers = &values[RULE_QUANTILE_PER_TARGET], .max = 1},
        {"basc", NULL, "rule: above the BASC threshold of the target's links", .flag = &uses_basc},
        {"sign", NULL, "the links to keep, by the sign of rho [both, or ignore without rho]",
         .choice = &selection->sign, .choices = "positive|negative|both|ignore"},
        {"min-rho", "R", "a link has a sign if rho is further than this from 0 [0]",
         .real = &selection->min_rho, .max = 1},
        {"split", NULL, "part the signs before or after links are compared [before]",
         .choice = &selection->split, .choices = "before|after"},
        {"min-importance", "W", "first drop the links that are not above W",
         .real = &selection->min_importance},
        {"order-by", NULL, "compare importance, or its product with rho or with |rho|",
         .choice = &selection->order, .choices = "importance|product|absolute-product"},
        {"ties", NULL, "of links tied at the end of a top, keep the first or all [first]",
         .choice = &selection->ties, .choices = "first|all"},
        {"min-per-target", "N", "a rule per target that keeps fewer of its links keeps none",
         .integer = &selection->min_per_target, .max = 1e9},
        {"to", NULL, "write sets of targets, or the links with their rules [sets]",
         .choice = &settings.to, .choices = "sets|links"},
        {"self", NULL, "add the source to its sets, with weight 1 [no]", .choice = &settings.self,
         .choices = "no|yes"},
        {"min-size", "N", "drop the sets that have fewer members", .integer = &settings.min_size,
         .max = 1e9},
        {0},
    };
    const struct cli_program program = {
        "link-select", "keep links by sign and strength", "[LINKS...]",
        "link-select --rules pyscenic links.tsv > modules.tsv", options};
    struct cli cli = cli_parse(argc, argv, &program);

    for (enum rule_kind kind = RULE_ALL; kind < N_RULE_KINDS; kind++)
        for (size_t i = 0; i < values[kind].count; i++)
            add_rule(selection, (struct link_rule){kind, values[kind].items[i]});
    if (uses_basc)
        add_rule(selection, (struct link_rule){RULE_BASC});
    fill_from_preset(&settings, &presets[preset == UNSET ? NO_PRESET : preset]);
    cli_record(&program);
    select_links(&settings, &cli);
    return cli_finish();
}
