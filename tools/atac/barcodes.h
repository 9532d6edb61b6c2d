/* Numbering the barcodes of a sample. A file has up to a million of them in no order, so that a
 * look-up is a cache miss: unlike in names.h, the text is in the slot, and slots are prefetched. */
#ifndef ATAC_BARCODES_H
#define ATAC_BARCODES_H

#include <stdint.h>
#include <string.h>

#include "text/writer.h"

enum { KEY_WORDS = 3, KEY_BYTES = 8 * KEY_WORDS };

struct barcode_key {
    uint64_t head[KEY_WORDS]; /* the first bytes, filled up with zeros */
    uint32_t hash;
    uint32_t where; /* the offset of the whole text; in a slot, the barcode's number plus 1 */
};

/* Start from {0}. */
struct barcodes {
    size_t count;
    struct writer text;
    size_t *offsets, capacity;
    struct barcode_key *slots;
    size_t n_slots;
};

struct fragment;

/* Set each fragment's cell to the number of its barcode; new ones are numbered as they come. The
 * texts of the keys end in NUL. */
void barcodes_number(struct barcodes *barcodes, const struct barcode_key *keys, const char *base,
                     struct fragment *fragments, size_t count);
void barcodes_free(struct barcodes *barcodes);

static inline const char *barcodes_text(const struct barcodes *barcodes, size_t number)
{
    return barcodes->text.bytes + barcodes->offsets[number];
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "text is read as little-endian words");

static inline uint64_t word_at(const char *text)
{
    uint64_t word;

    memcpy(&word, text, sizeof word);
    return word;
}

/* The mask that keeps the first `count` bytes of a word. */
static inline uint64_t first_bytes(size_t count)
{
    return count >= 8 ? UINT64_MAX : ((uint64_t)1 << 8 * count) - 1;
}

/* It reads up to KEY_BYTES past the end of the barcode. */
static inline void barcode_key_set(struct barcode_key *key, const char *base, const char *barcode,
                                   size_t length)
{
    uint64_t first = word_at(barcode) & first_bytes(length);
    uint64_t second = length > 8 ? word_at(barcode + 8) & first_bytes(length - 8) : 0;
    uint64_t third = length > 16 ? word_at(barcode + 16) & first_bytes(length - 16) : 0;
    uint64_t hash = first * 0x9e3779b97f4a7c15U + (second ^ second >> 29) * 0xbf58476d1ce4e5b9U +
                    (third ^ third >> 31) * 0xd6e8feb86659fd93U;

    for (size_t at = KEY_BYTES; at < length; at += 8)
        hash = ((hash ^ hash >> 32) + (word_at(barcode + at) & first_bytes(length - at))) *
               0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0x94d049bb133111ebU;
    *key = (struct barcode_key){
        {first, second, third}, (uint32_t)(hash >> 32), (uint32_t)(barcode - base)};
}

#endif
