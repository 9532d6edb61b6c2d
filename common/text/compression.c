#include "text/compression.h"

#include <pthread.h>

#include "base/memory.h"
#include "threads/parallel.h"

/* The room is well above what htslib's queues take. */
enum { MOST_THREADS = 8, WORKING_ROOM = 48 << 20 };

void compression_use_threads(BGZF *file)
{
    size_t n_threads = MIN(parallel_threads(), MOST_THREADS), stack_bytes = 0;
    pthread_attr_t defaults;

    if (n_threads == 1)
        return;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &stack_bytes);
    pthread_attr_destroy(&defaults);
    /* One more thread moves the bytes. */
    free(reallocate(NULL, (n_threads + 1) * stack_bytes + WORKING_ROOM, 1));
    if (bgzf_mt(file, (int)n_threads, 64) != 0)
        fail("cannot start the threads for compression; lower --threads");
}

void compression_rule_out_memory(void)
{
    free(reallocate(NULL, WORKING_ROOM, 1));
}
