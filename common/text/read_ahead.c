#include "text/read_ahead.h"

#include <fcntl.h>
#include <htslib/hts_endian.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "threads/parallel.h"

enum { CHUNKS_PER_THREAD = 2, MOST_CHUNKS = 16, HEADER_SIZE = 18, OFFSET_BITS = 16 };

struct chunk {
    BGZF *file;
    int64_t start; /* a virtual offset */
    size_t size;   /* 0 if it could not be read */
    bool is_busy;
    char *bytes;
};

struct read_ahead {
    struct chunk chunks[MOST_CHUNKS];
    size_t n_chunks, n_planned, n_taken;
    int descriptor;
    int64_t next; /* the virtual offset after the last chunk planned */
    bool is_all_planned;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* of all but a busy chunk's bytes */
static pthread_cond_t chunk_done = PTHREAD_COND_INITIALIZER;
static struct read_ahead *latest;

struct read_ahead *read_ahead_start(const char *path, BGZF *file)
{
    struct stat status;

    if (parallel_threads() == 1 || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    struct read_ahead *ahead = allocate(1, sizeof *ahead);
    ahead->next = bgzf_tell(file);
    while (ahead->n_chunks < MIN(CHUNKS_PER_THREAD * parallel_threads(), MOST_CHUNKS)) {
        int descriptor = open(path, O_RDONLY | O_CLOEXEC);
        BGZF *own = descriptor < 0 ? NULL : bgzf_dopen(descriptor, "r");
        if (!own)
            break;
        ahead->descriptor = descriptor;
        ahead->chunks[ahead->n_chunks++] = (struct chunk){own, .bytes = allocate(READ_SIZE, 1)};
    }
    return ahead;
}

/* A block's header ends with its size less one, and the block with the size of its text. False
 * unless a byte follows it, so that the last block is never planned. */
static bool measure_block(int descriptor, int64_t address, int64_t *size, size_t *text_size)
{
    uint8_t header[HEADER_SIZE], end[sizeof(uint32_t) + 1];

    if (pread(descriptor, header, sizeof header, address) != sizeof header ||
        memcmp(header, "\x1f\x8b\x08\x04", 4) != 0 || memcmp(header + 10, "\6\0BC\2\0", 6) != 0)
        return false;
    *size = le_to_u16(header + HEADER_SIZE - 2) + 1;
    if (pread(descriptor, end, sizeof end, address + *size - 4) != sizeof end)
        return false;
    *text_size = le_to_u32(end);
    return *text_size <= BGZF_MAX_BLOCK_SIZE;
}

/* NULL if there is no chunk to spare, or no block for it. */
static struct chunk *plan_chunk(struct read_ahead *ahead)
{
    if (ahead->is_all_planned || ahead->n_planned - ahead->n_taken == ahead->n_chunks)
        return NULL;
    struct chunk *chunk = &ahead->chunks[ahead->n_planned % ahead->n_chunks];
    int64_t address = ahead->next >> OFFSET_BITS, size = 0;
    size_t done = (size_t)ahead->next % (1 << OFFSET_BITS), total = 0, text_size = 0;

    for (; total + BGZF_MAX_BLOCK_SIZE <= READ_SIZE; address += size, done = 0) {
        if (!measure_block(ahead->descriptor, address, &size, &text_size) || text_size < done) {
            ahead->is_all_planned = true;
            return NULL;
        }
        total += text_size - done;
    }
    *chunk = (struct chunk){chunk->file, ahead->next, total, true, chunk->bytes};
    ahead->next = address << OFFSET_BITS;
    ahead->n_planned++;
    return chunk;
}

/* Called with the lock, which it lets go meanwhile. False if there was nothing to do. */
static bool inflate_chunk(struct read_ahead *ahead)
{
    struct chunk *chunk = plan_chunk(ahead);

    if (!chunk)
        return false;
    int64_t end = ahead->next;
    pthread_mutex_unlock(&lock);
    /* The sizes of the text are not yet checked, so reading must also end at the right place. */
    bool is_sound = bgzf_seek(chunk->file, chunk->start, SEEK_SET) == 0 &&
                    bgzf_read(chunk->file, chunk->bytes, chunk->size) == (ssize_t)chunk->size &&
                    !chunk->file->errcode && bgzf_tell(chunk->file) == end;
    pthread_mutex_lock(&lock);
    chunk->size = is_sound ? chunk->size : 0;
    chunk->is_busy = false;
    pthread_cond_broadcast(&chunk_done);
    return true;
}

/* A chunk waits for each thread; the others are for one that would else sit idle. */
static bool is_behind(const struct read_ahead *ahead)
{
    return ahead && (ahead->n_planned - ahead->n_taken) * CHUNKS_PER_THREAD < ahead->n_chunks;
}

void read_ahead_help(void)
{
    pthread_mutex_lock(&lock);
    while (is_behind(latest))
        if (!inflate_chunk(latest))
            break;
    pthread_mutex_unlock(&lock);
}

static void help_once(void *context, size_t index, size_t thread)
{
    (void)index;
    (void)thread;
    pthread_mutex_lock(&lock);
    inflate_chunk(context);
    pthread_mutex_unlock(&lock);
}

size_t read_ahead_take(struct read_ahead *ahead, char *to, int64_t *rest)
{
    pthread_mutex_lock(&lock);
    latest = ahead;
    if (ahead->n_taken == ahead->n_planned) {
        pthread_mutex_unlock(&lock);
        parallel_for(ahead->n_chunks, help_once, ahead);
        pthread_mutex_lock(&lock);
    }
    const struct chunk last = {.start = ahead->next};
    const struct chunk *chunk = ahead->n_taken == ahead->n_planned
                                    ? &last
                                    : &ahead->chunks[ahead->n_taken % ahead->n_chunks];
    while (chunk->is_busy)
        if (!inflate_chunk(ahead))
            pthread_cond_wait(&chunk_done, &lock);
    pthread_mutex_unlock(&lock);

    size_t size = chunk->size;
    *rest = chunk->start;
    if (size)
        memcpy(to, chunk->bytes, size);
    pthread_mutex_lock(&lock);
    ahead->n_taken += size > 0;
    pthread_mutex_unlock(&lock);
    return size;
}

void read_ahead_stop(struct read_ahead *ahead)
{
    if (!ahead)
        return;
    pthread_mutex_lock(&lock);
    latest = latest == ahead ? NULL : latest;
    for (size_t i = 0; i < ahead->n_chunks; i++)
        while (ahead->chunks[i].is_busy)
            pthread_cond_wait(&chunk_done, &lock);
    pthread_mutex_unlock(&lock);
    for (size_t i = 0; i < ahead->n_chunks; i++) {
        bgzf_close(ahead->chunks[i].file);
        free(ahead->chunks[i].bytes);
    }
    free(ahead);
}
