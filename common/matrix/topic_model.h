/* A topic model as token counts, its file, and the imputed accessibility that it stands for.
 *
 *     theta(cell, topic) = (count + alpha_sum / K) / (the cell's tokens + alpha_sum)
 *     phi(region, topic) = count / the topic's total            (no eta, as in MALLET)
 *     imputed            = floor(1e6 x sum over topics of phi x theta), in float
 *
 * Cell counts may be fractional, so that a mean of several cells' theta can be stored. */
#ifndef MATRIX_TOPIC_MODEL_H
#define MATRIX_TOPIC_MODEL_H

#include "names/names.h"
#include "text/writer.h"

enum { MOST_TOPICS = 1024 };

/* How well the fit predicted tokens that it had not yet seen. */
struct held_out {
    double likelihood; /* mean ln probability of a token */
    uint32_t set;      /* equal in models that were scored on the same tokens; 0 if not scored */
};

struct topic_model {
    size_t n_topics;
    double alpha_sum, eta;
    double *totals; /* tokens of each topic in the whole fit, whatever subset this holds */
    struct held_out held_out;
    struct names *topics, *cells, *regions;
    float *cell_counts;   /* [cell * n_topics + topic] */
    float *region_counts; /* [region * n_topics + topic] */

    float *theta; /* [topic * theta_stride + cell]; only when prepared for imputation */
    size_t theta_stride;
};

/* With copies of the names, topics called Topic1 ..., and all counts and totals 0. */
struct topic_model *topic_model_new(size_t n_topics, double alpha_sum, double eta,
                                    const struct names *cells, const struct names *regions);
void topic_model_free(struct topic_model *model);

/* The file whole, every region included. To read it as a matrix, use matrix_open. */
struct topic_model *topic_model_read(const char *path);
struct lines;
struct preamble;
struct topic_model *topic_model_parse(struct lines *lines, struct preamble *preamble);
void topic_model_write(const struct topic_model *model, struct writer *out);

/* Keep these distinct cells or regions, in this order. Values do not change. */
void topic_model_select_cells(struct topic_model *model, const uint32_t *picks, size_t count);
void topic_model_select_regions(struct topic_model *model, const uint32_t *picks, size_t count);

double topic_model_cell_tokens(const struct topic_model *model, size_t cell);

static inline double topic_model_theta_at(const struct topic_model *model, size_t cell,
                                          size_t topic, double cell_tokens)
{
    double count = model->cell_counts[cell * model->n_topics + topic];

    return (count + model->alpha_sum / (double)model->n_topics) / (cell_tokens + model->alpha_sum);
}

static inline double topic_model_phi_at(const struct topic_model *model, size_t region,
                                        size_t topic)
{
    double count = model->region_counts[region * model->n_topics + topic];

    return count > 0 ? count / model->totals[topic] : 0;
}

/* n_topics probabilities each. */
void topic_model_theta(const struct topic_model *model, size_t cell, double *theta);
void topic_model_phi(const struct topic_model *model, size_t region, double *phi);

/* Fill `theta`, and drop the regions that are imputed as 0 in every cell. */
void topic_model_prepare_imputation(struct topic_model *model);
/* A region's values in a run of cells. `first_cell` is a multiple of 16, and `values` has room up
 * to the next multiple of 16; past the model's last cell they are 0. Any thread may call it. */
void topic_model_impute(const struct topic_model *model, size_t region, size_t first_cell,
                        size_t n_cells, float *values);

#endif
