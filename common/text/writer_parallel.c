#include "text/writer.h"

#include <stdlib.h>

#include "base/progress.h"
#include "threads/parallel.h"

struct parallel_rows {
    struct writer *out;
    size_t count, next;
    void (*work)(void *context, size_t index, size_t thread, struct writer *rows);
    void *context;
};

struct rows_slot {
    size_t index;
    struct writer rows;
};

static bool take_index(void *context, void *slot)
{
    struct parallel_rows *job = context;

    ((struct rows_slot *)slot)->index = job->next;
    return job->next++ < job->count;
}

static void make_rows(void *context, void *slot, size_t thread)
{
    const struct parallel_rows *job = context;
    struct rows_slot *item = slot;

    item->rows.size = 0;
    job->work(job->context, item->index, thread, &item->rows);
}

static void pass_rows_on(void *context, void *slot)
{
    const struct rows_slot *item = slot;

    writer_bytes(((struct parallel_rows *)context)->out, item->rows.bytes, item->rows.size);
    progress_add(1);
}

static void release_rows(void *slot)
{
    free(((struct rows_slot *)slot)->rows.bytes);
}

void writer_parallel(struct writer *out, size_t count,
                     void (*work)(void *context, size_t index, size_t thread, struct writer *rows),
                     void *context)
{
    struct parallel_rows job = {out, count, 0, work, context};

    parallel_pipeline(&(struct pipeline){sizeof(struct rows_slot), take_index, make_rows,
                                         pass_rows_on, release_rows, &job});
}
