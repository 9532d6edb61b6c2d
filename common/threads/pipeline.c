#include "threads/parallel.h"

#include <pthread.h>

#include "base/memory.h"

/* Spare slots let threads run ahead of an item that takes long. */
enum { SLOTS_PER_THREAD = 4 };

struct ring {
    const struct pipeline *pipeline;
    char *slots;
    bool *is_worked;
    size_t n_slots, stride;

    pthread_mutex_t reading; /* guards n_read and has_ended */
    size_t n_read;
    bool has_ended;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t slot_freed;
    size_t n_written;
    bool is_writing;
};

static void *slot_of(const struct ring *ring, size_t item)
{
    return ring->slots + item % ring->n_slots * ring->stride;
}

static bool read_item(struct ring *ring, size_t *item)
{
    if (ring->pipeline->before_read)
        ring->pipeline->before_read();
    pthread_mutex_lock(&ring->reading);
    if (!ring->has_ended) {
        *item = ring->n_read++;
        pthread_mutex_lock(&ring->lock);
        while (*item - ring->n_written >= ring->n_slots)
            pthread_cond_wait(&ring->slot_freed, &ring->lock);
        pthread_mutex_unlock(&ring->lock);
        ring->has_ended = !ring->pipeline->read(ring->pipeline->context, slot_of(ring, *item));
    }
    bool has_item = !ring->has_ended;
    pthread_mutex_unlock(&ring->reading);
    return has_item;
}

/* Whichever thread finds the oldest item ready writes it, and those ready after it. */
static void finish_item(struct ring *ring, size_t item)
{
    pthread_mutex_lock(&ring->lock);
    ring->is_worked[item % ring->n_slots] = true;
    while (!ring->is_writing && ring->is_worked[ring->n_written % ring->n_slots]) {
        size_t oldest = ring->n_written;
        ring->is_writing = true;
        pthread_mutex_unlock(&ring->lock);
        if (ring->pipeline->write)
            ring->pipeline->write(ring->pipeline->context, slot_of(ring, oldest));
        pthread_mutex_lock(&ring->lock);
        ring->is_worked[oldest % ring->n_slots] = false;
        ring->is_writing = false;
        ring->n_written++;
        pthread_cond_signal(&ring->slot_freed);
    }
    pthread_mutex_unlock(&ring->lock);
}

static void carry_items(void *context, size_t index, size_t thread)
{
    struct ring *ring = context;
    size_t item = 0;

    (void)index;
    while (read_item(ring, &item)) {
        ring->pipeline->work(ring->pipeline->context, slot_of(ring, item), thread);
        finish_item(ring, item);
    }
}

void parallel_pipeline(const struct pipeline *pipeline)
{
    size_t n_threads = parallel_threads();
    struct ring ring = {.pipeline = pipeline,
                        .n_slots = n_threads == 1 ? 1 : SLOTS_PER_THREAD * n_threads,
                        .stride = round_up(pipeline->slot_size, 64), /* no shared cache lines */
                        .reading = PTHREAD_MUTEX_INITIALIZER,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .slot_freed = PTHREAD_COND_INITIALIZER};

    ring.slots = allocate_aligned(ring.n_slots, ring.stride);
    ring.is_worked = allocate(ring.n_slots, sizeof *ring.is_worked);
    parallel_for(n_threads, carry_items, &ring);
    for (size_t slot = 0; pipeline->release && slot < ring.n_slots; slot++)
        pipeline->release(slot_of(&ring, slot));
    free(ring.slots);
    free(ring.is_worked);
}
