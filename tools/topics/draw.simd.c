#include "draw.h"

#include "base/memory.h"
#include "simd/vector.h"

#if SIMD_WIDTH == 16
#include <immintrin.h>
#define EVERY_OTHER(i) FOUR_FROM(i), FOUR_FROM((i) + 8), FOUR_FROM((i) + 16), FOUR_FROM((i) + 24)
#elif SIMD_WIDTH == 8
#define EVERY_OTHER(i) FOUR_FROM(i), FOUR_FROM((i) + 8)
#else
#define EVERY_OTHER(i) FOUR_FROM(i)
#endif
#define FOUR_FROM(i) (i), (i) + 2, (i) + 4, (i) + 6

/* Lane i of the result is the greatest lane of vector i. */
SIMD_INLINE floats greatest_lanes(floats vectors[SIMD_WIDTH])
{
    UNROLLED
    for (size_t count = SIMD_WIDTH / 2; count; count /= 2) {
        UNROLLED
        for (size_t i = 0; i < count; i++) {
            floats left = vectors[2 * i], right = vectors[2 * i + 1];
            vectors[i] = floats_max(__builtin_shufflevector(left, right, EVERY_OTHER(0)),
                                    __builtin_shufflevector(left, right, EVERY_OTHER(1)));
        }
    }
    return vectors[0];
}

/* Left to itself, gcc spends four instructions on this and the maximum after it, not two. */
SIMD_INLINE floats with_topics(floats scores, ints topics)
{
#if SIMD_WIDTH == 16
    return (floats)_mm512_ternarylogic_epi32((__m512i)scores, _mm512_set1_epi32(~TOPIC_MASK),
                                             (__m512i)topics, 0xea);
#else
    return (floats)(((ints)scores & ~TOPIC_MASK) | topics);
#endif
}

/* The best score in each lane. Padding scores below 0 and never wins. */
SIMD_INLINE floats race(const float *cell, const float *region, const float *topic_weights,
                        const float *speeds, size_t n_vectors)
{
    floats best = {0};

    UNROLLED
    for (size_t i = 0; i < n_vectors; i++) {
        size_t at = i * SIMD_WIDTH;
        floats scores = (floats_load(cell + at) * floats_load(region + at)) *
                        (floats_load(topic_weights + at) * floats_load(speeds + at));
        scores = with_topics(scores, lane_numbers(0) + (int32_t)at);
        best = i ? floats_max(best, scores) : scores;
    }
    return best;
}

SIMD_INLINE void prefetch_row(const float *row, size_t stride)
{
    UNROLLED
    for (size_t at = 0; at < stride; at += SIMD_LANES)
        __builtin_prefetch(row + at);
}

SIMD_INLINE void draw_batches(struct draw_job job, size_t n_vectors)
{
    const size_t stride = weights_stride(n_vectors * SIMD_WIDTH), step = speed_step(stride);
    const float taken = job.is_counted;
    const int64_t n_taken = job.is_counted;
    struct token_batch *batch = job.tile->batches;
    struct batch_regions coming = {0};

    if (job.tile->n_tokens)
        tile_next_regions(job.tile, &coming);
    for (size_t left = job.tile->n_tokens, count; left; left -= count, batch++) {
        const float *speeds = job.speeds + job.first_speed;
        const struct token_batch *next = batch + (left > BATCH_TOKENS);
        _Alignas(64) uint16_t regions[BATCH_TOKENS];
        floats best[BATCH_TOKENS];
        int32_t winners[BATCH_TOKENS];

        memcpy(regions, coming.of_lane, sizeof regions);
        if (next != batch)
            tile_next_regions(job.tile, &coming);
        count = MIN(left, BATCH_TOKENS);
        for (size_t i = 0; i < count; i++) {
            size_t topic = batch->mark[i] & TOPIC_MASK;
            job.cell_weights[batch->cell[i] * stride + topic] -= taken;
            job.region_weights[regions[i] * stride + topic] -= taken;
            job.changes[topic] -= n_taken;
        }
        for (size_t i = 0; i < BATCH_TOKENS; i++) {
            prefetch_row(job.region_weights + coming.of_lane[i] * stride, stride);
            prefetch_row(job.cell_weights + next->cell[i] * stride, stride);
            best[i] = race(job.cell_weights + batch->cell[i] * stride,
                           job.region_weights + regions[i] * stride, job.topic_weights,
                           speeds + i * step, n_vectors);
        }
        for (size_t i = 0; i < BATCH_TOKENS; i += SIMD_WIDTH)
            ints_store(winners + i, (ints)greatest_lanes(best + i) & TOPIC_MASK);
        for (size_t i = 0; i < count; i++) {
            size_t topic = (uint32_t)winners[i];
            job.cell_weights[batch->cell[i] * stride + topic] += 1;
            job.region_weights[regions[i] * stride + topic] += 1;
            job.changes[topic]++;
        }
        for (size_t i = 0; i < BATCH_TOKENS; i++)
            batch_set_topic(batch, i, (uint16_t)winners[i]);
        job.first_speed = (job.first_speed + BATCH_TOKENS * step + stride) % SPEED_POOL;
    }
}

void SIMD_NAME(draw_tile)(const struct draw_job *job)
{
    size_t n_vectors = (job->n_topics + SIMD_WIDTH - 1) / SIMD_WIDTH;

    /* A constant length unrolls the race. */
    UNROLLED
    for (size_t length = 1; length <= 8; length++) {
        if (n_vectors == length)
            draw_batches(*job, length);
    }
    if (n_vectors > 8)
        draw_batches(*job, n_vectors);
}
