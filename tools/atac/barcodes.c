#include "barcodes.h"

#include "base/memory.h"
#include "fragments.h"

enum { FEWEST_SLOTS = 1 << 10, MOST_BARCODES = 1 << 29 };

static void grow(struct barcodes *barcodes)
{
    size_t n_slots = MAX(2 * barcodes->n_slots, FEWEST_SLOTS);

    if (barcodes->count >= MOST_BARCODES)
        fail("over %d distinct barcodes; does column 4 hold read names?", MOST_BARCODES);
    struct barcode_key *slots = allocate_aligned(n_slots, sizeof *slots);
    for (size_t old = 0; old < barcodes->n_slots; old++) {
        if (!barcodes->slots[old].where)
            continue;
        size_t slot = barcodes->slots[old].hash & (n_slots - 1);
        while (slots[slot].where)
            slot = (slot + 1) & (n_slots - 1);
        slots[slot] = barcodes->slots[old];
    }
    free(barcodes->slots);
    barcodes->slots = slots;
    barcodes->n_slots = n_slots;
}

static uint32_t add(struct barcodes *barcodes, struct barcode_key *slot,
                    const struct barcode_key *key, const char *text)
{
    barcodes->offsets =
        reserve(barcodes->offsets, &barcodes->capacity, barcodes->count + 1, sizeof(size_t));
    barcodes->offsets[barcodes->count++] = barcodes->text.size;
    writer_bytes(&barcodes->text, text, strlen(text) + 1);
    *slot = *key;
    slot->where = (uint32_t)barcodes->count;
    /* A small table is kept sparser, since probing costs more there than room does. */
    if (barcodes->count * (barcodes->n_slots < 1 << 18 ? 16 : 3) > 2 * barcodes->n_slots)
        grow(barcodes);
    return (uint32_t)barcodes->count - 1;
}

static inline uint32_t number_of(struct barcodes *barcodes, const struct barcode_key *key,
                                 const char *base)
{
    for (size_t probe = key->hash;; probe++) {
        struct barcode_key *slot = &barcodes->slots[probe & (barcodes->n_slots - 1)];
        uint64_t difference = (slot->head[0] ^ key->head[0]) | (slot->head[1] ^ key->head[1]) |
                              (slot->head[2] ^ key->head[2]);
        bool fits_in_head = !(key->head[KEY_WORDS - 1] >> 56);
        if (!difference && (fits_in_head ||
                            same_text(barcodes_text(barcodes, slot->where - 1), base + key->where)))
            return slot->where - 1;
        if (!slot->where)
            return add(barcodes, slot, key, base + key->where);
    }
}

void barcodes_number(struct barcodes *barcodes, const struct barcode_key *keys, const char *base,
                     struct fragment *fragments, size_t count)
{
    if (!barcodes->n_slots)
        grow(barcodes);
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_AHEAD < count) {
            size_t home = keys[i + PREFETCH_AHEAD].hash, mask = barcodes->n_slots - 1;
            /* Probes often run on into the next cache line. */
            __builtin_prefetch(&barcodes->slots[home & mask]);
            __builtin_prefetch(&barcodes->slots[(home + 2) & mask]);
        }
        fragments[i].cell = number_of(barcodes, &keys[i], base);
    }
}

void barcodes_free(struct barcodes *barcodes)
{
    free(barcodes->text.bytes);
    free(barcodes->offsets);
    free(barcodes->slots);
}
