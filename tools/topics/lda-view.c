/* lda-view - write the probabilities of a topic model as a matrix. */
#include "base/memory.h"
#include "base/progress.h"
#include "cli/cli.h"
#include "matrix/topic_model.h"
#include "matrix/write.h"

enum { REGIONS_AT_ONCE = 256 };

struct view {
    const struct topic_model *model;
    size_t first, end; /* the rows of this shard */
    double *cell_tokens;
};

static void write_topic(void *context, size_t index, size_t thread, struct writer *out)
{
    const struct view *view = context;
    const struct topic_model *model = view->model;
    size_t topic = view->first + index;

    (void)thread;
    writer_text(out, model->topics->text[topic]);
    for (size_t cell = 0; cell < model->cells->count; cell++)
        writer_float(out, (float)topic_model_theta_at(model, cell, topic, view->cell_tokens[cell]));
    writer_end_row(out);
}

static void write_regions(void *context, size_t index, size_t thread, struct writer *out)
{
    const struct view *view = context;
    const struct topic_model *model = view->model;
    size_t first = view->first + index * REGIONS_AT_ONCE;
    float phi[MOST_TOPICS];

    (void)thread;
    for (size_t region = first; region < MIN(first + REGIONS_AT_ONCE, view->end); region++) {
        for (size_t topic = 0; topic < model->n_topics; topic++)
            phi[topic] = (float)topic_model_phi_at(model, region, topic);
        matrix_write_dense_row(out, model->regions->text[region], phi, model->n_topics);
    }
}

static void view_cells(struct view *view, struct writer *out)
{
    const struct topic_model *model = view->model;

    view->cell_tokens = allocate(model->cells->count, sizeof(double));
    for (size_t cell = 0; cell < model->cells->count; cell++)
        view->cell_tokens[cell] = topic_model_cell_tokens(model, cell);
    matrix_write_header(out, NULL, "topic", model->cells);
    progress_start("topics", view->end - view->first);
    writer_parallel(out, view->end - view->first, write_topic, view);
    free(view->cell_tokens);
}

static void view_regions(struct view *view, struct writer *out)
{
    size_t n_blocks = (view->end - view->first + REGIONS_AT_ONCE - 1) / REGIONS_AT_ONCE;

    matrix_write_header(out, NULL, "region", view->model->topics);
    progress_start("blocks of regions", n_blocks);
    writer_parallel(out, n_blocks, write_regions, view);
}

int main(int argc, char **argv)
{
    bool shows_cells = false, shows_regions = false;
    const struct cli_option options[] = {
        {"cells", NULL, "topics x cells: the share of each topic in a cell (the default)",
         .flag = &shows_cells},
        {"regions", NULL, "regions x topics: the share of each region in a topic",
         .flag = &shows_regions},
        {0},
    };
    const struct cli_program program = {
        "lda-view", "write the probabilities of a topic model as a matrix",
        "[MODEL]",  "lda-view topics.tsv | rss --labels types.tsv",
        options,    CLI_ONE_INPUT | CLI_SHARD};
    struct cli cli = cli_parse(argc, argv, &program);

    if (shows_cells && shows_regions)
        fail_usage("--cells does not go with --regions");
    struct writer *out = writer_open(cli.output);
    struct topic_model *model = topic_model_read(cli.inputs.items[0]);
    size_t n_rows = shows_regions ? model->regions->count : model->n_topics;

    if (!model->regions->count)
        n_rows = 0;
    struct view view = {model, shard_first(cli.shard, n_rows), shard_end(cli.shard, n_rows)};
    (shows_regions ? view_regions : view_cells)(&view, out);
    progress_end();
    writer_close(out);
    topic_model_free(model);
    return cli_finish();
}
