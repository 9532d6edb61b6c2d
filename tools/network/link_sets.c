#include "link_sets.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "base/groups.h"
#include "base/memory.h"
#include "base/progress.h"

struct job {
    const struct link_table *links;
    const struct link_selection *selection;
    const uint32_t *kept;
    struct link_sets_form form;
    uint32_t *source_order;
    struct groups groups; /* the kept links, by source and sign */
    char *rule_names[MOST_RULES];
    _Atomic size_t n_sets, n_written;
};

static void write_member(struct writer *out, const char *set, const char *member, double weight)
{
    writer_text(out, set);
    writer_text(out, member);
    writer_number(out, weight);
    writer_end_row(out);
}

static void write_set(struct job *job, size_t group, size_t rule, struct writer *out)
{
    const struct link_table *links = job->links;
    const uint32_t *items = groups_items(&job->groups, group);
    const char *source = links->sources->text[group / N_SIGNS];
    uint32_t source_as_target = names_find(links->targets, source);
    size_t count = groups_size(&job->groups, group);
    bool adds_source = job->form.adds_source;
    int64_t size = 0;

    for (size_t i = 0; i < count; i++) {
        uint32_t is_member = job->kept[items[i]] >> rule & 1;
        size += is_member;
        adds_source &= !(is_member && links->target[items[i]] == source_as_target);
    }
    job->n_sets += size > 0;
    if (!size || size + adds_source < job->form.min_size)
        return;
    job->n_written++;
    char *set = format_text("%s|%c|%s", source,
                            link_sign_letter(selection_sign(job->selection, links, items[0])),
                            job->rule_names[rule]);
    if (adds_source)
        write_member(out, set, source, 1);
    for (size_t i = 0; i < count; i++)
        if (job->kept[items[i]] >> rule & 1)
            write_member(out, set, links->targets->text[links->target[items[i]]],
                         links->importance[items[i]]);
    free(set);
}

static void write_sets_of_source(void *context, size_t index, size_t thread, struct writer *out)
{
    struct job *job = context;

    (void)thread;
    for (size_t sign = 0; sign < N_SIGNS; sign++)
        for (size_t rule = 0; rule < job->selection->n_rules; rule++)
            write_set(job, (size_t)N_SIGNS * job->source_order[index] + sign, rule, out);
}

void link_sets_write(const struct link_table *links, const struct link_selection *selection,
                     const uint32_t *kept, struct link_sets_form form, struct writer *out)
{
    struct job job = {links, selection, kept, form, names_order(links->sources)};
    uint32_t *keys = allocate(links->count, sizeof *keys);

    for (size_t link = 0; link < links->count; link++)
        keys[link] = !kept[link] ? NO_NAME
                                 : N_SIGNS * links->source[link] +
                                       (selection_sign(selection, links, link) == NEGATIVE);
    job.groups = groups_by(keys, N_SIGNS * links->sources->count, NULL, links->count);
    for (size_t rule = 0; rule < selection->n_rules; rule++)
        job.rule_names[rule] = link_rule_name(selection->rules[rule]);

    writer_header(out, "set\tmember\tweight");
    progress_start("sources", links->sources->count);
    writer_parallel(out, links->sources->count, write_sets_of_source, &job);
    progress_end();
    if (job.n_sets && !job.n_written)
        warning(
            "no set is left: the rules keep %zu of %zu links, in %zu sets, and none has %" PRId64
            " members (--min-size)",
            job.groups.first[job.groups.count], links->count, (size_t)job.n_sets, form.min_size);

    for (size_t rule = 0; rule < selection->n_rules; rule++)
        free(job.rule_names[rule]);
    groups_free(&job.groups);
    free(job.source_order);
    free(keys);
}
