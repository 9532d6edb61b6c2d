/* lda-binarize - turn each topic into a set of regions or of cells. */
#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "cli/cli.h"
#include "matrix/topic_model.h"
#include "stats/cutoff.h"
#include "stats/dip.h"
#include "stats/portable.h"
#include "stats/sort.h"
#include "stats/threshold.h"

enum { N_BINS = 100, METHOD_NTOP = THRESHOLD_LI + 1, METHOD_AUCELL, DEFAULT_TOP = 2000 };

struct rule {
    int method; /* enum threshold_method, METHOD_NTOP or METHOD_AUCELL */
    int64_t top;
    double threshold; /* NaN unless given */
    bool takes_cells, skips_smoothing;
    const char *prefix;
};

struct cut {
    double threshold;
    size_t n_members;
};

struct binarization {
    struct rule rule;
    const struct topic_model *model;
    const struct names *items;
    double *cell_tokens;
    double *mean_logs;          /* of each item, over the topics */
    struct cut *cuts;           /* of each set */
    size_t first_topic, n_sets; /* of this shard */
};

static double probability(const struct binarization *job, size_t item, size_t topic)
{
    return job->rule.takes_cells
               ? topic_model_theta_at(job->model, item, topic, job->cell_tokens[item])
               : topic_model_phi_at(job->model, item, topic);
}

static double floored_log(double value)
{
    return value > 0 ? portable_log(value + 1e-100) : -100 * LN_10;
}

static void summarise_items(struct binarization *job)
{
    size_t n_topics = job->model->n_topics;

    for (size_t item = 0; item < job->items->count; item++) {
        if (job->rule.takes_cells)
            job->cell_tokens[item] = topic_model_cell_tokens(job->model, item);
        for (size_t topic = 0; topic < n_topics && !job->rule.skips_smoothing; topic++)
            job->mean_logs[item] += floored_log(probability(job, item, topic));
        job->mean_logs[item] /= (double)n_topics;
    }
}

/* Smoothing favours the items that are particular to the topic. */
static double weight_of(const struct binarization *job, size_t item, size_t topic)
{
    double value = probability(job, item, topic);

    return job->rule.skips_smoothing || value == 0
               ? value
               : value * (floored_log(value) - job->mean_logs[item]);
}

/* To 0 .. 1; false if the weights are all the same. */
static bool rescale(const double *weights, size_t count, double *scaled)
{
    double low = INFINITY, high = -INFINITY;

    for (size_t i = 0; i < count; i++) {
        low = MIN(low, weights[i]);
        high = MAX(high, weights[i]);
    }
    for (size_t i = 0; i < count && low < high; i++)
        scaled[i] = (weights[i] - low) / (high - low);
    return low < high;
}

/* pySCENIC's rule for regulons, which pycisTopic calls aucell. */
static double threshold_by_modes(const double *scaled, size_t count)
{
    struct distribution sample = distribution_of(scaled, count);
    bool has_two_modes = dip_is_significant(dip_statistic(sample.sorted, count), count);
    double threshold = cutoff_by_modes(&sample, has_two_modes).value;

    free(sample.sorted);
    return threshold;
}

static double find_threshold(const struct rule *rule, const double *scaled, size_t count)
{
    if (!isnan(rule->threshold))
        return rule->threshold;
    if (rule->method == METHOD_AUCELL)
        return threshold_by_modes(scaled, count);
    if (rule->method != METHOD_NTOP)
        return threshold_find(scaled, count, N_BINS, (enum threshold_method)rule->method);
    if ((size_t)rule->top >= count)
        return -INFINITY;

    double *sorted = copy_items(scaled, count, sizeof *sorted);
    sort_doubles(sorted, count);
    double threshold = sorted[count - 1 - (size_t)rule->top];
    free(sorted);
    return threshold;
}

static char *set_name(const struct binarization *job, size_t set)
{
    return format_text("%s%s", job->rule.prefix, job->model->topics->text[job->first_topic + set]);
}

static void write_set(void *context, size_t set, size_t thread, struct writer *out)
{
    const struct binarization *job = context;
    size_t count = job->items->count, n_members = 0;
    double *weights = allocate(count, sizeof *weights), *scaled = allocate(count, sizeof *scaled);
    uint32_t *members = allocate(count, sizeof *members), *order = allocate(count, sizeof *order);
    char *name = set_name(job, set);

    (void)thread;
    for (size_t item = 0; item < count; item++)
        weights[item] = weight_of(job, item, job->first_topic + set);
    double threshold =
        rescale(weights, count, scaled) ? find_threshold(&job->rule, scaled, count) : NAN;
    for (uint32_t item = 0; item < count; item++) {
        if (scaled[item] > threshold) {
            members[n_members] = item;
            weights[n_members++] = weights[item];
        }
    }
    sort_order(weights, n_members, DESCENDING, order);
    for (size_t i = 0; i < n_members; i++) {
        writer_text(out, name);
        writer_text(out, job->items->text[members[order[i]]]);
        writer_number(out, weights[order[i]]);
        writer_end_row(out);
    }
    job->cuts[set] = (struct cut){threshold, n_members};
    free(name);
    free(weights);
    free(scaled);
    free(members);
    free(order);
}

static void write_thresholds(const struct binarization *job, struct writer *out)
{
    writer_header(out, "set\tthreshold\tmembers");
    for (size_t set = 0; set < job->n_sets; set++) {
        char *name = set_name(job, set);
        writer_text(out, name);
        writer_number(out, job->cuts[set].threshold);
        writer_integer(out, (int64_t)job->cuts[set].n_members);
        writer_end_row(out);
        free(name);
    }
    writer_close(out);
}

static void warn_of_empty_sets(const struct binarization *job)
{
    size_t n_empty = 0, n_constant = 0;

    for (size_t set = 0; set < job->n_sets; set++) {
        n_empty += !job->cuts[set].n_members;
        n_constant += isnan(job->cuts[set].threshold) != 0;
    }
    if (n_empty)
        warning("of %zu topics, %zu vary over the %zu %s, and %zu have members above the threshold",
                job->n_sets, job->n_sets - n_constant, job->items->count,
                job->rule.takes_cells ? "cells" : "regions", job->n_sets - n_empty);
}

static void settle_rule(struct rule *rule)
{
    if (!isnan(rule->threshold) && (rule->method >= 0 || rule->top))
        fail_usage("--threshold does not go with --method or --top");
    if (rule->top && rule->method >= 0 && rule->method != METHOD_NTOP)
        fail_usage("--top goes only with --method ntop");
    if (strpbrk(rule->prefix, "\t\n\r"))
        fail_usage("--prefix must hold no tab or line break");
    if (rule->method < 0)
        rule->method = rule->top ? METHOD_NTOP : THRESHOLD_OTSU;
    if (!rule->top)
        rule->top = DEFAULT_TOP;
}

int main(int argc, char **argv)
{
    struct rule rule = {.method = -1, .threshold = NAN, .prefix = ""};
    const char *thresholds_path = NULL;
    const struct cli_option options[] = {
        {"method", NULL, "how to find each topic's threshold [otsu]", .choice = &rule.method,
         .choices = "otsu|yen|li|ntop|aucell"},
        {"top", "N", "members that ntop takes; implies that method [2000]", .integer = &rule.top,
         .min = 1, .max = UINT32_MAX},
        {"threshold", "X", "use this threshold, on weights scaled to 0 .. 1",
         .real = &rule.threshold, .min = 0, .max = 1},
        {"cells", NULL, "make sets of cells, not of regions", .flag = &rule.takes_cells},
        {"no-smoothing", NULL, "weigh by plain probability", .flag = &rule.skips_smoothing},
        {"prefix", "TEXT", "put this before each topic's name", .text = &rule.prefix},
        {"thresholds", "FILE", "also write each set's threshold and size",
         .text = &thresholds_path},
        {0},
    };
    const struct cli_program program = {
        "lda-binarize", "turn each topic into a set of regions or of cells",
        "[MODEL]",      "lda-binarize --method ntop --top 3000 topics.tsv > sets.tsv",
        options,        CLI_ONE_INPUT | CLI_SHARD};
    struct cli cli = cli_parse(argc, argv, &program);

    settle_rule(&rule);
    struct writer *out = writer_open(cli.output);
    struct writer *thresholds = thresholds_path ? writer_open(thresholds_path) : NULL;
    struct topic_model *model = topic_model_read(cli.inputs.items[0]);
    const struct names *items = rule.takes_cells ? model->cells : model->regions;
    struct binarization job = {rule,
                               model,
                               items,
                               allocate(model->cells->count, sizeof(double)),
                               allocate(items->count, sizeof(double)),
                               allocate(model->n_topics, sizeof(struct cut)),
                               shard_first(cli.shard, model->n_topics)};

    job.n_sets = shard_end(cli.shard, model->n_topics) - job.first_topic;
    summarise_items(&job);
    writer_header(out, "set\tmember\tweight");
    progress_start("topics", job.n_sets);
    writer_parallel(out, job.n_sets, write_set, &job);
    progress_end();
    writer_close(out);
    warn_of_empty_sets(&job);
    if (thresholds)
        write_thresholds(&job, thresholds);
    free(job.cell_tokens);
    free(job.mean_logs);
    free(job.cuts);
    topic_model_free(model);
    return cli_finish();
}
