/* Ward's method under the chi-square distance. Two topics are alike if either their cells or their
 * regions are, so the costs of the two sides are multiplied. The product is weighed by the tokens,
 * or among topics that have nothing in common the largest would keep growing. */
#include "merge.h"

#include <math.h>

#include "base/memory.h"

enum { SAMPLED_ROWS = 8192 };

/* products[a, b] is the sum over rows of count a x count b / the row's tokens. */
struct profiles {
    size_t size;
    double *products, *totals;
};

static struct profiles profiles_of(const struct sampler *sampler, const struct weights *weights)
{
    size_t size = sampler->n_topics, present[MOST_TOPICS] = {0};
    struct profiles profiles = {size, allocate(size * size, sizeof(double)),
                                allocate(size, sizeof(double))};
    double counts[MOST_TOPICS] = {0};

    for (size_t row = 0; row < weights->n_rows; row += weights->n_rows / SAMPLED_ROWS + 1) {
        size_t n_present = 0;
        double tokens = 0;
        for (size_t topic = 0; topic < size; topic++) {
            double count =
                count_in_weight(weights->values[row * sampler->stride + topic], weights->prior);
            counts[n_present] = count;
            present[n_present] = topic;
            n_present += count > 0;
            tokens += count;
            profiles.totals[topic] += count;
        }
        for (size_t i = 0; i < n_present; i++) {
            double *products = profiles.products + present[i] * size, share = counts[i] / tokens;
            for (size_t j = 0; j < n_present; j++)
                products[present[j]] += share * counts[j];
        }
    }
    return profiles;
}

static double cost_of_joining(const struct profiles *profiles, size_t a, size_t b)
{
    const double *of_a = profiles->products + a * profiles->size;
    const double *of_b = profiles->products + b * profiles->size;
    double total_a = profiles->totals[a], total_b = profiles->totals[b];

    if (total_a == 0 || total_b == 0)
        return 0;
    return (of_a[a] * total_b / total_a + of_b[b] * total_a / total_b - 2 * of_a[b]) /
           (total_a + total_b);
}

static void add_topic(struct profiles *profiles, size_t to, size_t from, double kept)
{
    size_t size = profiles->size;
    double *products = profiles->products;

    for (size_t i = 0; i < size; i++)
        products[to * size + i] = kept * products[to * size + i] + products[from * size + i];
    for (size_t i = 0; i < size; i++)
        products[i * size + to] = kept * products[i * size + to] + products[i * size + from];
    profiles->totals[to] = kept * profiles->totals[to] + profiles->totals[from];
}

struct pair {
    uint16_t first, second;
};

static struct pair cheapest_pair(const struct profiles sides[2], size_t n_topics)
{
    struct pair cheapest = {0, 1};
    double least = INFINITY;

    for (size_t a = 0; a < n_topics; a++) {
        for (size_t b = a + 1; b < n_topics; b++) {
            double cost = cost_of_joining(&sides[0], a, b) * cost_of_joining(&sides[1], a, b) *
                          (sides[0].totals[a] + sides[0].totals[b]);
            if (cost < least) {
                least = cost;
                cheapest = (struct pair){(uint16_t)a, (uint16_t)b};
            }
        }
    }
    return cheapest;
}

void merge_topics(const struct sampler *sampler, size_t n_wanted, uint16_t *renumbered)
{
    struct profiles sides[2] = {profiles_of(sampler, &sampler->cells),
                                profiles_of(sampler, &sampler->regions)};

    for (size_t topic = 0; topic < sampler->n_topics; topic++)
        renumbered[topic] = (uint16_t)topic;
    /* The second of a pair joins the first, and the last topic takes its number. */
    for (size_t last = sampler->n_topics - 1; last >= n_wanted; last--) {
        struct pair pair = cheapest_pair(sides, last + 1);
        for (int side = 0; side < 2; side++) {
            add_topic(&sides[side], pair.first, pair.second, 1);
            add_topic(&sides[side], pair.second, last, 0);
        }
        for (size_t topic = 0; topic < sampler->n_topics; topic++) {
            if (renumbered[topic] == pair.second)
                renumbered[topic] = pair.first;
            else if (renumbered[topic] == last)
                renumbered[topic] = pair.second;
        }
    }
    for (int side = 0; side < 2; side++) {
        free(sides[side].products);
        free(sides[side].totals);
    }
}
