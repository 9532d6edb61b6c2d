#include "matrix/internal.h"

#include "base/memory.h"
#include "base/progress.h"
#include "text/read_ahead.h"
#include "threads/parallel.h"

/* Rows travel in batches of about this many bytes or values, so that locking costs nothing. */
enum { BATCH_WEIGHT = 1 << 17, MOST_BATCH_ROWS = 256 };

struct batch {
    struct raw_row rows[MOST_BATCH_ROWS];
    size_t text_starts[MOST_BATCH_ROWS], result_ends[MOST_BATCH_ROWS];
    size_t count;
    struct writer text, results;
};

struct mapping {
    struct matrix_reader *in;
    const struct matrix_job *job;
    struct row_content **contents; /* for each thread */
};

static bool read_batch(void *context, void *slot)
{
    struct matrix_reader *in = ((struct mapping *)context)->in;
    struct batch *batch = slot;
    size_t weight = 0;

    batch->count = batch->text.size = 0;
    while (batch->count < MOST_BATCH_ROWS && weight < BATCH_WEIGHT &&
           matrix_fetch(in, &batch->rows[batch->count])) {
        const struct raw_row *raw = &batch->rows[batch->count];
        batch->text_starts[batch->count++] = batch->text.size;
        if (raw->text)
            writer_bytes(&batch->text, raw->text, raw->length + 1);
        weight += raw->text ? raw->length : in->columns->count / 4;
    }
    return batch->count > 0;
}

static void work_on_batch(void *context, void *slot, size_t thread)
{
    struct mapping *mapping = context;
    struct batch *batch = slot;

    if (!mapping->contents[thread])
        mapping->contents[thread] = row_content_new(mapping->in);
    batch->results.size = 0;
    for (size_t i = 0; i < batch->count; i++) {
        struct raw_row raw = batch->rows[i];
        if (raw.text)
            raw.text = batch->text.bytes + batch->text_starts[i];
        mapping->job->work(mapping->job->context, row_decode(mapping->contents[thread], raw),
                           thread, &batch->results);
        batch->result_ends[i] = batch->results.size;
    }
    writer_room(&batch->results, 1); /* so that `collect` never gets a null pointer */
}

static void hand_batch_on(void *context, void *slot)
{
    const struct matrix_job *job = ((struct mapping *)context)->job;
    const struct batch *batch = slot;

    for (size_t i = 0, start = 0; job->collect && i < batch->count; start = batch->result_ends[i++])
        job->collect(job->context, batch->rows[i].row.name, batch->rows[i].row.index,
                     batch->results.bytes + start, batch->result_ends[i] - start);
    if (!job->collect && job->out)
        writer_bytes(job->out, batch->results.bytes, batch->results.size);
    progress_add(batch->count);
}

static void release_batch(void *slot)
{
    struct batch *batch = slot;

    free(batch->text.bytes);
    free(batch->results.bytes);
}

void matrix_map(struct matrix_reader *in, const struct matrix_job *job)
{
    struct mapping mapping = {in, job, allocate(parallel_threads(), sizeof(struct row_content *))};

    parallel_pipeline(&(struct pipeline){sizeof(struct batch), read_batch, work_on_batch,
                                         hand_batch_on, release_batch, &mapping, read_ahead_help});
    survey_report(in, mapping.contents, parallel_threads());
    for (size_t thread = 0; thread < parallel_threads(); thread++)
        row_content_free(mapping.contents[thread]);
    free(mapping.contents);
}
