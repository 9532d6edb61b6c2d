#include "space.h"

#include <math.h>

#include "base/memory.h"
#include "neighbours/pca.h"
#include "stats/random.h"
#include "stats/ranks.h"
#include "stats/sort.h"
#include "threads/parallel.h"

bool space_is_empty(const struct profiles *profiles)
{
    if (profiles->cells->count && profiles->names->count)
        return false;
    warning("%s: the input has no %s, so the result is empty", profiles->names->source,
            profiles->cells->count ? "rows" : "cells");
    return true;
}

struct points space_reduce(const struct profiles *profiles, size_t n_components)
{
    if (profiles->names->count <= n_components)
        return profiles_points(profiles);
    struct pca pca = pca_compute(profiles, n_components);
    struct points scores = pca.scores;

    pca.scores = (struct points){0};
    pca_free(&pca);
    return scores;
}

struct points space_whole(const struct profiles *profiles)
{
    if (profiles->cells->count * profiles->names->count > MOST_HELD_VALUES)
        fail("%s: %zu cells x %zu features are more than the %d values that can be held; keep "
             "fewer rows with mat-norm --variable, or use --distance euclidean",
             profiles->names->source, profiles->cells->count, profiles->names->count,
             MOST_HELD_VALUES);
    return profiles_points(profiles);
}

struct ranking {
    const struct points *points;
    struct ranker *rankers;
    uint32_t *doubled; /* a stride for each thread */
};

static void rank_point(void *context, size_t point, size_t thread)
{
    const struct ranking *job = context;
    size_t count = job->points->n_dimensions;
    uint32_t *doubled = job->doubled + thread * job->points->stride;
    float *ranked = point_at(job->points, point);
    double middle = (double)count + 1, squares = 0;

    ranks_doubled(&job->rankers[thread], ranked, count, doubled);
    for (size_t i = 0; i < count; i++)
        squares += (doubled[i] - middle) * (doubled[i] - middle);
    double scale = squares > 0 ? 1 / sqrt(squares) : 0;
    for (size_t i = 0; i < count; i++)
        ranked[i] = (float)((doubled[i] - middle) * scale);
    /* This direction is at right angles to all centred ranks. */
    for (size_t i = 0; squares == 0 && i < count; i++)
        ranked[i] = (float)(1 / sqrt((double)count));
}

void space_rank(struct points *points)
{
    struct ranking job = {points, allocate(parallel_threads(), sizeof(struct ranker)),
                          allocate(parallel_threads() * points->stride, sizeof(uint32_t))};

    parallel_for(points->count, rank_point, &job);
    for (size_t thread = 0; thread < parallel_threads(); thread++)
        ranker_free(&job.rankers[thread]);
    free(job.rankers);
    free(job.doubled);
}

static bool are_identical(const struct points *points, size_t a, size_t b)
{
    for (size_t i = 0; i < points->n_dimensions; i++)
        if (point_at(points, a)[i] != point_at(points, b)[i])
            return false;
    return true;
}

uint32_t *space_first_copies(const struct points *points)
{
    uint32_t *first = allocate(points->count, sizeof *first);
    uint64_t *keys = allocate(points->count, sizeof *keys);

    for (size_t point = 0; point < points->count; point++) {
        uint64_t hash = 0;
        for (size_t i = 0; i < points->n_dimensions; i++)
            hash = random_key(hash, sort_key_of_float(point_at(points, point)[i]));
        keys[point] = hash << 32 | point;
    }
    sort_u64(keys, points->count);
    for (size_t i = 0, run = 0; i < points->count; i++) {
        run = keys[i] >> 32 == keys[run] >> 32 ? run : i;
        size_t same = run;
        while (!are_identical(points, (uint32_t)keys[same], (uint32_t)keys[i]))
            same++;
        first[(uint32_t)keys[i]] = (uint32_t)keys[same];
    }
    free(keys);
    return first;
}

void write_component_names(struct writer *out, size_t count)
{
    for (size_t component = 1; component <= count; component++)
        writer_format(out, "\tPC%zu", component);
}
