#include "choice.h"

#include <math.h>

#include "base/memory.h"

/* With fewer, the coherence of the best five topics does not compare. */
enum { LEAST_TOPICS = 5 };

bool choice_has_held_out(const struct candidate *candidates, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!candidates[i].held_out.set || candidates[i].held_out.set != candidates[0].held_out.set)
            return false;
    return true;
}

/* From 0 for the worst to 1 for the best of the models with at least so many topics. */
static double rescaled(const struct candidate *candidates, size_t count, size_t least_topics,
                       enum metric metric, double value)
{
    double low = INFINITY, high = -INFINITY;

    for (size_t i = 0; i < count; i++) {
        if (candidates[i].n_topics >= least_topics && !isnan(candidates[i].metrics[metric])) {
            low = MIN(low, candidates[i].metrics[metric]);
            high = MAX(high, candidates[i].metrics[metric]);
        }
    }
    if (isnan(value) || low >= high)
        return 0;
    return (metric == ARUN || metric == CAO ? high - value : value - low) / (high - low);
}

static double sum_of_metrics(const struct candidate *candidates, size_t count, size_t index)
{
    size_t least_topics = 0;
    double sum = 0;

    for (size_t i = 0; i < count; i++)
        if (candidates[i].n_topics >= LEAST_TOPICS)
            least_topics = LEAST_TOPICS;
    if (candidates[index].n_topics < least_topics)
        return -INFINITY;
    for (enum metric metric = 0; metric < N_METRICS; metric++)
        sum += rescaled(candidates, count, metric == MIMNO ? least_topics : 0, metric,
                        candidates[index].metrics[metric]);
    return sum;
}

/* Past the true number, more topics still gain a little, by fitting such things as the saturation
 * of deep cells. So all models that come close to the best count as equal. */
static double held_out_enough(const struct candidate *candidates, size_t count)
{
    const double tolerated_share = 0.02, scatter_between_fits = 0.001;
    double best = -INFINITY;

    for (size_t i = 0; i < count; i++)
        best = MAX(best, candidates[i].held_out.likelihood);
    double gain = best - candidates[0].pooled_likelihood;
    return best - MAX(tolerated_share * gain, scatter_between_fits);
}

size_t choice_make(const struct candidate *candidates, size_t count)
{
    bool has_held_out = choice_has_held_out(candidates, count);
    double enough = held_out_enough(candidates, count), best = -INFINITY;
    size_t chosen = 0;

    for (size_t i = 0; i < count; i++) {
        double merit = has_held_out ? MIN(candidates[i].held_out.likelihood, enough)
                                    : sum_of_metrics(candidates, count, i);
        if (merit > best ||
            (merit == best && candidates[i].n_topics < candidates[chosen].n_topics)) {
            best = merit;
            chosen = i;
        }
    }
    return chosen;
}
