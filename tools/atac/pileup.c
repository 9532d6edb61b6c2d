#include "pileup.h"

#include "base/memory.h"
#include "base/spool.h"
#include "intervals/chromosome.h"
#include "stats/sort.h"

/* An event is twice an offset in a window, plus 1 if an interval starts there. */
enum {
    DIGIT_BITS = 11,
    DIGITS = 1 << DIGIT_BITS,
    WINDOW_BITS = 2 * DIGIT_BITS,
    WINDOW = 1 << WINDOW_BITS,
    FEW_EVENTS = 128,
    DENSE_EVENTS = WINDOW / 4,
};

struct bucket {
    uint32_t *held;
    size_t n_held, capacity;
    struct piece {
        uint64_t offset;
        size_t count;
    } * pieces; /* in the spool */
    size_t n_pieces, piece_capacity, n_spooled;
};

struct windows {
    struct bucket **buckets; /* [window][track]; NULL for a window without events */
    size_t count, capacity;
};

struct pileup_store {
    struct windows *of_chromosome;
    size_t capacity, n_held, most_held;
    struct bucket **holding; /* a queue, from `oldest` on */
    size_t oldest, n_holding, holding_capacity;
    struct spool *spool;
};

struct pileup *pileup_new(size_t n_tracks, size_t most_held)
{
    struct pileup pileup = {names_new("the fragments"), n_tracks,
                            allocate(n_tracks, sizeof *pileup.totals),
                            allocate(1, sizeof *pileup.store)};

    pileup.store->most_held = most_held;
    return copy_items(&pileup, 1, sizeof pileup);
}

void pileup_free(struct pileup *pileup)
{
    struct pileup_store *store = pileup->store;

    for (size_t chromosome = 0; chromosome < pileup->chromosomes->count; chromosome++) {
        struct windows *windows = &store->of_chromosome[chromosome];
        for (size_t window = 0; window < windows->count; window++) {
            struct bucket *buckets = windows->buckets[window];
            for (size_t track = 0; buckets && track < pileup->n_tracks; track++) {
                free(buckets[track].held);
                free(buckets[track].pieces);
            }
            free(buckets);
        }
        free(windows->buckets);
    }
    if (store->spool)
        spool_close(store->spool);
    free(store->of_chromosome);
    free(store->holding);
    free(store);
    names_free(pileup->chromosomes);
    free(pileup->totals);
    free(pileup);
}

static struct windows *windows_of(struct pileup *pileup, const char *name)
{
    struct pileup_store *store = pileup->store;
    uint32_t number = chromosome_find(pileup->chromosomes, name);

    if (number == NO_NAME) {
        number = names_add(pileup->chromosomes, name);
        store->of_chromosome =
            reserve(store->of_chromosome, &store->capacity, number + 1, sizeof(struct windows));
        store->of_chromosome[number] = (struct windows){0};
    }
    return &store->of_chromosome[number];
}

static void open_window(struct windows *windows, size_t window, size_t n_tracks)
{
    windows->buckets = reserve(windows->buckets, &windows->capacity, window + 1, sizeof(void *));
    while (windows->count <= window)
        windows->buckets[windows->count++] = NULL;
    windows->buckets[window] = allocate(n_tracks, sizeof(struct bucket));
}

static void make_room(struct pileup_store *store, struct bucket *bucket)
{
    if (!bucket->held) {
        store->holding =
            reserve(store->holding, &store->holding_capacity, store->n_holding + 1, sizeof(void *));
        store->holding[store->n_holding++] = bucket;
    }
    bucket->held =
        reserve(bucket->held, &bucket->capacity, 2 * bucket->n_held + 1, sizeof(uint32_t));
}

static inline void add_event(struct pileup *pileup, struct windows *windows, size_t track,
                             int64_t position, uint32_t is_start)
{
    size_t window = (size_t)position >> WINDOW_BITS;

    if (window >= windows->count || !windows->buckets[window])
        open_window(windows, window, pileup->n_tracks);
    struct bucket *bucket = &windows->buckets[window][track];
    if (bucket->n_held == bucket->capacity)
        make_room(pileup->store, bucket);
    bucket->held[bucket->n_held++] = (uint32_t)(position & (WINDOW - 1)) << 1 | is_start;
}

/* Only as much as must go, so that the threads that parse are not kept waiting. */
static void spill(struct pileup_store *store)
{
    if (!store->spool)
        store->spool = spool_open();
    while (store->n_held > store->most_held) {
        struct bucket *bucket = store->holding[store->oldest++];
        bucket->pieces = reserve(bucket->pieces, &bucket->piece_capacity, bucket->n_pieces + 1,
                                 sizeof *bucket->pieces);
        bucket->pieces[bucket->n_pieces++] = (struct piece){
            spool_append(store->spool, bucket->held, bucket->n_held * sizeof *bucket->held),
            bucket->n_held};
        bucket->n_spooled += bucket->n_held;
        store->n_held -= bucket->n_held;
        free(bucket->held);
        bucket->held = NULL;
        bucket->n_held = bucket->capacity = 0;
    }
    if (2 * store->oldest > store->n_holding) {
        store->n_holding -= store->oldest;
        memmove(store->holding, store->holding + store->oldest, store->n_holding * sizeof(void *));
        store->oldest = 0;
    }
}

void pileup_add(struct pileup *pileup, const char *chromosome, const struct fragment *fragments,
                size_t count, const uint32_t *track_of_cell)
{
    struct windows *windows = windows_of(pileup, chromosome);

    for (const struct fragment *fragment = fragments; fragment < fragments + count; fragment++) {
        size_t track = track_of_cell ? track_of_cell[fragment->cell] : 0;
        add_event(pileup, windows, track, fragment->start, 1);
        add_event(pileup, windows, track, fragment->end, 0);
        pileup->totals[track].intervals++;
        pileup->totals[track].bases += (uint64_t)(fragment->end - fragment->start);
    }
    pileup->store->n_held += 2 * count;
    if (pileup->store->n_held > pileup->store->most_held)
        spill(pileup->store);
}

/* Copy a bucket's piece to `to`; the one after the last is what it holds. Returns its size. */
static size_t load_piece(const struct pileup_walk *walk, const struct bucket *bucket, size_t piece,
                         uint32_t *to)
{
    if (piece == bucket->n_pieces) {
        if (bucket->n_held)
            memcpy(to, bucket->held, bucket->n_held * sizeof *to);
        return bucket->n_held;
    }
    spool_read(walk->pileup->store->spool, bucket->pieces[piece].offset, to,
               bucket->pieces[piece].count * sizeof *to);
    return bucket->pieces[piece].count;
}

/* By offset: two passes of a radix sort. */
static void sort_events(uint32_t *events, uint32_t *scratch, size_t count)
{
    if (count <= FEW_EVENTS) {
        sort_u32(events, count);
        return;
    }
    uint32_t low[DIGITS] = {0}, high[DIGITS] = {0};

    for (size_t i = 0; i < count; i++) {
        low[events[i] >> 1 & (DIGITS - 1)]++;
        high[events[i] >> (1 + DIGIT_BITS)]++;
    }
    for (uint32_t digit = 0, below_low = 0, below_high = 0; digit < DIGITS; digit++) {
        uint32_t n_low = low[digit], n_high = high[digit];
        low[digit] = below_low;
        high[digit] = below_high;
        below_low += n_low;
        below_high += n_high;
    }
    for (size_t i = 0; i < count; i++)
        scratch[low[events[i] >> 1 & (DIGITS - 1)]++] = events[i];
    for (size_t i = 0; i < count; i++)
        events[high[scratch[i] >> (1 + DIGIT_BITS)]++] = scratch[i];
}

static void sweep_sparse(struct pileup_walk *walk, const struct bucket *bucket, int64_t origin)
{
    size_t count = bucket->n_spooled + bucket->n_held, n_levels = 0;
    uint32_t *events = walk->events =
        reserve(walk->events, &walk->event_capacity, count + 1, sizeof *events);
    struct level *levels = walk->levels =
        reserve(walk->levels, &walk->level_capacity, count, sizeof *levels);
    uint64_t height = walk->height, before = height;

    walk->scratch = reserve(walk->scratch, &walk->scratch_capacity, count, sizeof *events);
    for (size_t piece = 0, n_loaded = 0; piece <= bucket->n_pieces; piece++)
        n_loaded += load_piece(walk, bucket, piece, events + n_loaded);
    sort_events(events, walk->scratch, count);
    events[count] = UINT32_MAX;
    /* Without branches: a level is always written, and kept if the last event at an offset has
     * left the height changed. */
    for (size_t i = 0; i < count; i++) {
        uint64_t is_last = (events[i] ^ events[i + 1]) > 1;
        height += 2 * (uint64_t)(events[i] & 1) - 1;
        levels[n_levels] = (struct level){origin + (events[i] >> 1), before};
        n_levels += is_last & (height != before);
        before ^= (before ^ height) & -is_last;
    }
    walk->n_levels = n_levels;
    walk->height = height;
}

/* For a pile as deep as the mitochondrion's: add the events up by offset, a piece at a time. */
static void sweep_dense(struct pileup_walk *walk, const struct bucket *bucket, int64_t origin)
{
    int32_t *changes = allocate(WINDOW, sizeof *changes);

    for (size_t piece = 0; piece <= bucket->n_pieces; piece++) {
        size_t count = piece < bucket->n_pieces ? bucket->pieces[piece].count : bucket->n_held;
        walk->events = reserve(walk->events, &walk->event_capacity, count, sizeof *walk->events);
        load_piece(walk, bucket, piece, walk->events);
        for (size_t i = 0; i < count; i++)
            changes[walk->events[i] >> 1] += 2 * (int32_t)(walk->events[i] & 1) - 1;
    }
    walk->levels = reserve(walk->levels, &walk->level_capacity, WINDOW, sizeof *walk->levels);
    for (int64_t offset = 0; offset < WINDOW; offset++) {
        walk->levels[walk->n_levels] = (struct level){origin + offset, walk->height};
        walk->n_levels += changes[offset] != 0;
        walk->height += (uint64_t)changes[offset];
    }
    free(changes);
}

void pileup_walk_start(struct pileup_walk *walk, const struct pileup *pileup, size_t track,
                       size_t chromosome)
{
    walk->pileup = pileup;
    walk->track = track;
    walk->chromosome = chromosome;
    walk->window = walk->n_levels = walk->height = 0;
    walk->start = 0;
}

bool pileup_walk_next(struct pileup_walk *walk)
{
    const struct windows *windows = &walk->pileup->store->of_chromosome[walk->chromosome];

    if (walk->n_levels)
        walk->start = walk->levels[walk->n_levels - 1].end;
    walk->n_levels = 0;
    while (walk->window < windows->count && !windows->buckets[walk->window])
        walk->window++;
    if (walk->window == windows->count)
        return false;
    const struct bucket *bucket = &windows->buckets[walk->window][walk->track];
    int64_t origin = (int64_t)(walk->window++ << WINDOW_BITS);
    if (bucket->n_spooled + bucket->n_held >= DENSE_EVENTS)
        sweep_dense(walk, bucket, origin);
    else
        sweep_sparse(walk, bucket, origin);
    return true;
}

void pileup_walk_free(struct pileup_walk *walk)
{
    free(walk->levels);
    free(walk->events);
    free(walk->scratch);
}
