#include "metrics.h"

#include <math.h>

#include "base/memory.h"
#include "neighbours/eigen.h"
#include "stats/portable.h"
#include "stats/sort.h"

/* The inner products of the topics' phi, K x K. */
static double *topic_products(const struct topic_model *model)
{
    size_t n_topics = model->n_topics;
    double *products = allocate(n_topics * n_topics, sizeof *products);
    double phi[MOST_TOPICS] = {0};
    size_t present[MOST_TOPICS] = {0};

    for (size_t region = 0; region < model->regions->count; region++) {
        size_t count = 0;
        for (size_t topic = 0; topic < n_topics; topic++) {
            phi[count] = topic_model_phi_at(model, region, topic);
            present[count] = topic;
            count += phi[count] > 0;
        }
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < count; j++)
                products[present[i] * n_topics + present[j]] += phi[i] * phi[j];
    }
    return products;
}

/* A topic with no tokens has no direction, and its pairs are left out. */
static double mean_cosine(const double *products, size_t size)
{
    double sum = 0, n_pairs = 0;

    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < i; j++) {
            double lengths = sqrt(products[i * size + i] * products[j * size + j]);
            sum += lengths > 0 ? products[i * size + j] / lengths : 0;
            n_pairs += lengths > 0;
        }
    }
    return n_pairs > 0 ? sum / n_pairs : NAN;
}

static void sort_into_shares(double *values, size_t count)
{
    double sum = 0;

    sort_doubles(values, count);
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    for (size_t i = 0; i < count; i++)
        values[i] /= sum;
}

static double arun_divergence(const struct topic_model *model, double *products)
{
    size_t n_topics = model->n_topics;
    double singular[MOST_TOPICS], usage[MOST_TOPICS] = {0}, divergence = 0;

    eigen_dense(products, n_topics, singular);
    for (size_t topic = 0; topic < n_topics; topic++)
        singular[topic] = sqrt(MAX(singular[topic], 0));
    for (size_t cell = 0; cell < model->cells->count; cell++) {
        double tokens = topic_model_cell_tokens(model, cell);
        for (size_t topic = 0; topic < n_topics; topic++)
            usage[topic] += tokens * topic_model_theta_at(model, cell, topic, tokens);
    }
    sort_into_shares(singular, n_topics);
    sort_into_shares(usage, n_topics);
    for (size_t i = 0; i < n_topics; i++)
        divergence += (singular[i] - usage[i]) * portable_log(singular[i] / usage[i]);
    return isfinite(divergence) ? divergence : NAN;
}

struct overlap metrics_overlap(const struct topic_model *model)
{
    double *products = topic_products(model);
    struct overlap overlap = {.cao = mean_cosine(products, model->n_topics)};

    overlap.arun = arun_divergence(model, products);
    free(products);
    return overlap;
}

/* The sum of ln (Gamma(count + prior) / Gamma(prior)). */
static double sum_log_rising(const float *counts, size_t n_counts, double prior)
{
    enum { N_TABULATED = 256 };
    double at_prior = portable_lgamma(prior), table[N_TABULATED], sum = 0;

    for (int count = 0; count < N_TABULATED; count++)
        table[count] = portable_lgamma(count + prior) - at_prior;
    for (size_t i = 0; i < n_counts; i++)
        sum += counts[i] < N_TABULATED && counts[i] == (float)(int)counts[i]
                   ? table[(int)counts[i]]
                   : portable_lgamma(counts[i] + prior) - at_prior;
    return sum;
}

double metrics_log_likelihood(const struct topic_model *model)
{
    size_t n_topics = model->n_topics;
    double eta_sum = (double)model->regions->count * model->eta, alpha_sum = model->alpha_sum;

    if (eta_sum == 0)
        return NAN;
    double sum =
        sum_log_rising(model->region_counts, model->regions->count * n_topics, model->eta) +
        sum_log_rising(model->cell_counts, model->cells->count * n_topics,
                       alpha_sum / (double)n_topics);
    for (size_t topic = 0; topic < n_topics; topic++)
        sum += portable_lgamma(eta_sum) - portable_lgamma(model->totals[topic] + eta_sum);
    for (size_t cell = 0; cell < model->cells->count; cell++)
        sum += portable_lgamma(alpha_sum) -
               portable_lgamma(topic_model_cell_tokens(model, cell) + alpha_sum);
    return sum;
}

double metrics_pooled_likelihood(const struct topic_model *model)
{
    double sum = 0, all_tokens = 0;

    for (size_t region = 0; region < model->regions->count; region++) {
        double tokens = 0;
        for (size_t topic = 0; topic < model->n_topics; topic++)
            tokens += model->region_counts[region * model->n_topics + topic];
        sum += tokens > 0 ? tokens * portable_log(tokens) : 0;
        all_tokens += tokens;
    }
    return sum / all_tokens - portable_log(all_tokens);
}
