#include "matrix/topic_model.h"

#include <string.h>

#include "base/memory.h"
#include "matrix/impute.h"

struct topic_model *topic_model_new(size_t n_topics, double alpha_sum, double eta,
                                    const struct names *cells, const struct names *regions)
{
    struct topic_model *model = allocate(1, sizeof *model);

    *model =
        (struct topic_model){.n_topics = n_topics,
                             .alpha_sum = alpha_sum,
                             .eta = eta,
                             .totals = allocate(n_topics, sizeof(double)),
                             .topics = names_new(cells->source),
                             .cells = names_pick(cells, NULL, cells->count),
                             .regions = names_pick(regions, NULL, regions->count),
                             .cell_counts = allocate(cells->count * n_topics, sizeof(float)),
                             .region_counts = allocate(regions->count * n_topics, sizeof(float))};
    for (size_t topic = 0; topic < n_topics; topic++) {
        char *name = format_text("Topic%zu", topic + 1);
        names_add(model->topics, name);
        free(name);
    }
    return model;
}

void topic_model_free(struct topic_model *model)
{
    if (!model)
        return;
    names_free(model->topics);
    names_free(model->cells);
    names_free(model->regions);
    free(model->totals);
    free(model->cell_counts);
    free(model->region_counts);
    free(model->theta);
    free(model);
}

double topic_model_cell_tokens(const struct topic_model *model, size_t cell)
{
    double tokens = 0;

    for (size_t topic = 0; topic < model->n_topics; topic++)
        tokens += model->cell_counts[cell * model->n_topics + topic];
    return tokens;
}

void topic_model_theta(const struct topic_model *model, size_t cell, double *theta)
{
    double tokens = topic_model_cell_tokens(model, cell);

    for (size_t topic = 0; topic < model->n_topics; topic++)
        theta[topic] = topic_model_theta_at(model, cell, topic, tokens);
}

void topic_model_phi(const struct topic_model *model, size_t region, double *phi)
{
    for (size_t topic = 0; topic < model->n_topics; topic++)
        phi[topic] = topic_model_phi_at(model, region, topic);
}

static void fill_theta(struct topic_model *model)
{
    double theta[MOST_TOPICS];

    free(model->theta);
    /* An odd number of cache lines, so that the topics' rows do not evict each other. */
    model->theta_stride = round_up(model->cells->count, 32) + 16;
    model->theta = allocate_aligned(model->n_topics * model->theta_stride, sizeof *model->theta);
    for (size_t cell = 0; cell < model->cells->count; cell++) {
        topic_model_theta(model, cell, theta);
        for (size_t topic = 0; topic < model->n_topics; topic++)
            model->theta[topic * model->theta_stride + cell] = (float)theta[topic];
    }
}

static void select_items(struct names **names, float **counts, size_t n_topics,
                         const uint32_t *picks, size_t count)
{
    struct names *picked = names_pick(*names, picks, count);
    float *picked_counts = allocate(count * n_topics, sizeof *picked_counts);

    for (size_t i = 0; i < count; i++)
        memcpy(picked_counts + i * n_topics, *counts + picks[i] * n_topics,
               n_topics * sizeof(float));
    names_free(*names);
    free(*counts);
    *names = picked;
    *counts = picked_counts;
}

void topic_model_select_cells(struct topic_model *model, const uint32_t *picks, size_t count)
{
    select_items(&model->cells, &model->cell_counts, model->n_topics, picks, count);
    if (model->theta)
        fill_theta(model);
}

void topic_model_select_regions(struct topic_model *model, const uint32_t *picks, size_t count)
{
    select_items(&model->regions, &model->region_counts, model->n_topics, picks, count);
}

void topic_model_impute(const struct topic_model *model, size_t region, size_t first_cell,
                        size_t n_cells, float *values)
{
    struct impute_term terms[MOST_TOPICS];
    size_t n_terms = 0;

    /* Most of a region's counts are 0, and adding 0 changes no bit. */
    for (size_t topic = 0; topic < model->n_topics; topic++)
        if (model->region_counts[region * model->n_topics + topic] > 0)
            terms[n_terms++] =
                (struct impute_term){(float)topic_model_phi_at(model, region, topic),
                                     model->theta + topic * model->theta_stride + first_cell};
    SIMD_PICK(impute_cells)(terms, n_terms, n_cells, values);
}

static bool is_ever_open(const struct topic_model *model, size_t region, const float *largest_theta,
                         float *scratch)
{
    /* One term that reaches 1 settles it, as it does for nearly every region. */
    for (size_t topic = 0; topic < model->n_topics; topic++)
        if ((float)topic_model_phi_at(model, region, topic) * largest_theta[topic] * IMPUTE_SCALE >=
            1)
            return true;
    topic_model_impute(model, region, 0, model->cells->count, scratch);
    for (size_t cell = 0; cell < model->cells->count; cell++)
        if (scratch[cell] > 0)
            return true;
    return false;
}

void topic_model_prepare_imputation(struct topic_model *model)
{
    float largest_theta[MOST_TOPICS] = {0};
    uint32_t *kept = allocate(model->regions->count, sizeof *kept);
    float *scratch = allocate_aligned(model->cells->count, sizeof *scratch);
    size_t n_kept = 0;

    fill_theta(model);
    for (size_t topic = 0; topic < model->n_topics; topic++)
        for (size_t cell = 0; cell < model->cells->count; cell++)
            largest_theta[topic] =
                MAX(largest_theta[topic], model->theta[topic * model->theta_stride + cell]);
    for (uint32_t region = 0; region < model->regions->count; region++)
        if (is_ever_open(model, region, largest_theta, scratch))
            kept[n_kept++] = region;
    if (n_kept < model->regions->count) {
        note("%s: %zu of %zu regions are imputed as 0 in every cell and are left out",
             model->regions->source, model->regions->count - n_kept, model->regions->count);
        topic_model_select_regions(model, kept, n_kept);
    }
    free(kept);
    free(scratch);
}
