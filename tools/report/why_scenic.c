/* The steps of scenic-run: gene filter, motifs, links, modules, enrichment and leading edge. */
#include <math.h>

#include "base/memory.h"
#include "why.h"

static const struct record_kind sets_by_tf = {MAIN_FILE, BY_TF_OF_FIRST};

static bool has_regulon(struct question *question)
{
    struct strings tf = ONE_STRING(question->tf);
    struct cursor row = why_rows(question, run_step(question->run, "pruned"), &sets_by_tf, tf);

    return cursor_next(&row);
}

static bool passes_filter(struct question *question, const char *gene)
{
    /* Release 0.1.0 kept the filtered matrix, and no list. */
    return run_has(question->run, "filtered-genes")
               ? why_is_listed(question, "filtered-genes", gene)
               : why_detection(question->inquiry, "expression", gene).is_there;
}

static bool stop_at_filter(struct question *question, const char *gene)
{
    return why_stopped(question, "expression is too low for the gene filter",
                       "%s is too rare for SCENIC's gene filter, which mat-select(1) describes. "
                       "GENE_FILTER=0 turns it off.",
                       gene);
}

bool why_is_target(struct question *question)
{
    if (why_is_listed(question, "targets", question->gene))
        return true;
    if (!passes_filter(question, question->gene))
        return stop_at_filter(question, question->gene);
    return why_stopped(question, "the gene is in no motif database",
                       "%s has no promoter in PROMOTERS, GENES or RANKINGS.", question->gene);
}

bool why_is_candidate(struct question *question)
{
    question->is_tf = why_is_listed(question, "tfs", question->tf);
    if (question->is_tf)
        return true;
    if (!why_evidence_role(question->run) && !passes_filter(question, question->tf))
        return stop_at_filter(question, question->tf);
    return why_stopped(
        question, "it is not in the list of TFs",
        "%s is not in TFS or, without that list, among the TFs of MOTIF2TF. So it was not tried.",
        question->tf);
}

struct links {
    size_t count, n_positive, n_stronger;
    double importance, rho; /* of the link to the gene; NaN if there is none */
};

static struct links read_links(struct question *question, double min_rho)
{
    enum { IMPORTANCE, RHO };
    static const struct record_kind kind = {MAIN_FILE, BY_FIRST, .numbers = {"importance", "rho"}};
    struct strings tf = ONE_STRING(question->tf);
    const struct cursor all = why_rows(question, run_step(question->run, "tf-links"), &kind, tf);
    struct links links = {.importance = NAN, .rho = NAN};

    for (struct cursor link = all; cursor_next(&link); links.count++) {
        links.n_positive += link.numbers[RHO] > min_rho;
        if (question->gene && same_text(link.second, question->gene)) {
            links.importance = link.numbers[IMPORTANCE];
            links.rho = link.numbers[RHO];
        }
    }
    for (struct cursor link = all; cursor_next(&link);)
        links.n_stronger += link.numbers[IMPORTANCE] > links.importance;
    return links;
}

static void read_modules(struct question *question, struct names *own, struct names *wanted)
{
    struct strings tf = ONE_STRING(question->tf);

    for (struct cursor row =
             why_rows(question, run_step(question->run, "modules"), &sets_by_tf, tf);
         cursor_next(&row);) {
        names_add(own, row.first);
        if (!question->gene || same_text(row.second, question->gene))
            names_add(wanted, row.first);
    }
}

static void explain_lost_gene(struct question *question, struct links links, double min_rho)
{
    const char *repressors = run_setting(question->run, "REPRESSORS");

    if (isnan(links.importance))
        why_stopped(question, "the TF does not help to predict the gene",
                    "No tree of the model of %s uses %s. METHOD and TF2G_OPTIONS set the model.",
                    question->gene, question->tf);
    else if (!(fabs(links.rho) > min_rho))
        why_stopped(question, "the two are not correlated",
                    "Their correlation is %.3g, and must be further than %g from 0: "
                    "LINK_OPTIONS='--min-rho R'.",
                    links.rho, min_rho);
    else if (links.rho < 0 && !(repressors && same_text(repressors, "1")))
        why_stopped(question, "the two are negatively correlated",
                    "Their correlation is %.3g. REPRESSORS=1 keeps such links.", links.rho);
    else
        why_stopped(question, "the link is too weak for any module",
                    "Its importance, %.3g, ranks %zu of the TF's %zu links, and no module holds "
                    "it. RULES and LINK_OPTIONS set the modules.",
                    links.importance, links.n_stronger + 1, links.count);
}

static bool has_modules(struct question *question, struct names *wanted)
{
    double min_rho = why_option(question->run, "modules", "link-select", "min-rho");
    struct names *own = names_new("");

    min_rho = isnan(min_rho) ? 0 : min_rho;
    struct links links = read_links(question, min_rho);
    read_modules(question, own, wanted);
    if (!own->count)
        why_stopped(question, "it has too few targets for a module",
                    "%s helps to predict %zu genes, %zu of them with a correlation above %g, but "
                    "no rule keeps the %g that a module needs: LINK_OPTIONS='--min-size N'.",
                    question->tf, links.count, links.n_positive, min_rho,
                    why_option(question->run, "modules", "link-select", "min-size"));
    else if (!wanted->count)
        explain_lost_gene(question, links, min_rho);
    else if (question->gene)
        why_passed(question, "%s is in %zu of the %zu co-expression modules of %s.", question->gene,
                   wanted->count, own->count, question->tf);
    else
        why_passed(question,
                   "%s helps to predict %zu genes, which give %zu co-expression module%s.",
                   question->tf, links.count, own->count, plural(own->count));
    names_free(own);
    return wanted->count;
}

void why_scenic(struct question *question)
{
    struct names *motifs = names_new(""), *modules = names_new("");

    if (why_is_candidate(question) && (!question->gene || why_is_target(question)) &&
        why_annotation(question, motifs) && has_modules(question, modules) &&
        why_enrichment(question, motifs, modules)) {
        if (question->gene && has_regulon(question))
            why_stopped(question, "the gene is not in the leading edge",
                        "The motif is too weak near %s: the gene lies beyond the leading edge, the "
                        "part of the motif's ranking where the module's genes gather. RANK_DEPTH "
                        "(%s) bounds that edge.",
                        question->gene, run_setting(question->run, "RANK_DEPTH"));
        else
            why_stopped(question, "its enriched motifs gave no targets",
                        "Their leading edges are empty, or CISTROME_OPTIONS did not accept their "
                        "annotation.");
    }
    names_free(motifs);
    names_free(modules);
}
