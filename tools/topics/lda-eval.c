/* lda-eval - measure topic models and choose one. */
#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "choice.h"
#include "cli/cli.h"
#include "coherence.h"
#include "metrics.h"

struct evaluation {
    struct strings paths;
    const struct binary_matrix *matrix; /* or NULL */
    struct writer *coherence_out;       /* or NULL */
    struct candidate *candidates;
    double n_tokens; /* of the first model */
};

static double sum_of(const float *counts, size_t count)
{
    double sum = 0;

    for (size_t i = 0; i < count; i++)
        sum += counts[i];
    return sum;
}

/* The metrics of part of a model, or of models of different data, would look fine and mislead. */
static void check_tokens(struct evaluation *job, size_t index, const struct topic_model *model)
{
    double in_cells = sum_of(model->cell_counts, model->cells->count * model->n_topics);
    double in_regions = sum_of(model->region_counts, model->regions->count * model->n_topics);
    double total = 0;

    for (size_t topic = 0; topic < model->n_topics; topic++)
        total += model->totals[topic];
    if (fabs(in_cells - total) >= 0.5 || fabs(in_regions - total) >= 0.5)
        fail("%s: of %.0f tokens, the cells hold %.0f and the regions %.0f; the model is a subset "
             "or cut short, so give the whole output of lda-fit",
             model->cells->source, total, in_cells, in_regions);
    if (index == 0)
        job->n_tokens = total;
    if (fabs(total - job->n_tokens) >= 0.5)
        fail("%s: the model has %.0f tokens, but %s has %.0f; only fits to one matrix compare",
             model->cells->source, total, job->paths.items[0], job->n_tokens);
}

static double measure_coherence(const struct evaluation *job, const char *path,
                                const struct topic_model *model)
{
    double coherences[MOST_TOPICS];

    coherence_of_topics(model, job->matrix, coherences);
    for (size_t topic = 0; job->coherence_out && topic < model->n_topics; topic++) {
        writer_text(job->coherence_out, path);
        writer_text(job->coherence_out, model->topics->text[topic]);
        writer_number(job->coherence_out, coherences[topic]);
        writer_end_row(job->coherence_out);
    }
    return coherence_of_model(coherences, model->n_topics);
}

static void measure(struct evaluation *job, size_t index)
{
    const char *path = job->paths.items[index];
    struct topic_model *model = topic_model_read(path);

    check_tokens(job, index, model);
    struct overlap overlap = metrics_overlap(model);
    job->candidates[index] =
        (struct candidate){model->n_topics,
                           {[ARUN] = overlap.arun,
                            [CAO] = overlap.cao,
                            [MIMNO] = job->matrix ? measure_coherence(job, path, model) : NAN,
                            [LOGLIK] = metrics_log_likelihood(model)},
                           model->held_out,
                           metrics_pooled_likelihood(model)};
    topic_model_free(model);
    progress_add(1);
}

static void write_table(const struct evaluation *job, size_t chosen, struct writer *out)
{
    writer_header(out, "model\ttopics\tarun\tcao\tmimno\tloglik\theldout\tchosen");
    for (size_t i = 0; i < job->paths.count; i++) {
        const struct candidate *candidate = &job->candidates[i];
        writer_text(out, job->paths.items[i]);
        writer_integer(out, (int64_t)candidate->n_topics);
        for (enum metric metric = 0; metric < N_METRICS; metric++)
            writer_number(out, candidate->metrics[metric]);
        writer_number(out, candidate->held_out.set ? candidate->held_out.likelihood : NAN);
        writer_integer(out, i == chosen);
        writer_end_row(out);
    }
}

int main(int argc, char **argv)
{
    const char *matrix_path = NULL, *coherence_path = NULL;
    const struct cli_option options[] = {
        {"matrix", "MATRIX", "the counts that the models were fitted to, for mimno",
         .text = &matrix_path},
        {"coherence", "FILE", "also write the coherence of each topic", .text = &coherence_path},
        {0},
    };
    const struct cli_program program = {
        "lda-eval",   "measure topic models and choose one",
        "[MODEL...]", "lda-eval --matrix atac.tsv topics-20.tsv topics-40.tsv > metrics.tsv",
        options,      CLI_JOINS_CELLS};
    struct cli cli = cli_parse(argc, argv, &program);
    size_t count = cli.inputs.count;

    if (coherence_path && !matrix_path)
        fail_usage("--coherence needs --matrix");
    for (size_t i = 0; i < count; i++)
        if (strpbrk(cli.inputs.items[i], "\t\n\r"))
            fail_usage("the name of a model must hold no tab or line break");
    struct writer *out = writer_open(cli.output);
    struct writer *coherence_out = coherence_path ? writer_open(coherence_path) : NULL;
    struct binary_matrix matrix = {0};
    if (matrix_path)
        matrix = binary_read(ONE_STRING(matrix_path));
    struct evaluation job = {cli.inputs, matrix_path ? &matrix : NULL, coherence_out,
                             allocate(count, sizeof(struct candidate))};

    if (coherence_out)
        writer_header(coherence_out, "model\ttopic\tmimno");
    progress_start("models", count);
    for (size_t i = 0; i < count; i++)
        measure(&job, i);
    progress_end();
    if (count > 1 && job.n_tokens > 0 && !choice_has_held_out(job.candidates, count))
        warning("the models were not all scored on the same held-out tokens, so the choice rests "
                "on the other metrics and may be far off; fit them with one --holdout and --seed");
    write_table(&job, choice_make(job.candidates, count), out);
    writer_close(out);
    if (coherence_out)
        writer_close(coherence_out);
    if (matrix_path)
        binary_free(&matrix);
    free(job.candidates);
    return cli_finish();
}
