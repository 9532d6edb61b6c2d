/* The tokens, laid out for sampling. Cells and regions are each dealt into `side` blocks, and a
 * tile holds the tokens of one block of each. The tiles of a diagonal share no cell and no region,
 * so threads can sample them at once. The layout depends on the data alone. */
#ifndef TOPICS_GRID_H
#define TOPICS_GRID_H

#include "binary.h"

enum { BATCH_TOKENS = 32 };

/* Tokens that are drawn together. Cells and regions are numbered within their blocks. */
struct token_batch {
    uint16_t cell[BATCH_TOKENS], region[BATCH_TOKENS], topic[BATCH_TOKENS];
};

/* Its last batch is filled up with zeros. */
struct tile {
    struct token_batch *batches;
    size_t n_tokens;
    size_t first_token; /* among all those of its part */
};

/* Cells or regions in dealing order: item[number in block * side + block]. */
struct grid_axis {
    uint32_t *item;
    size_t block_size;
};

enum token_part { TRAINING, HELD_OUT, TOKEN_PARTS };

struct grid {
    size_t side;
    struct grid_axis cells, regions;
    struct tile *tiles; /* see grid_tile */
    size_t n_tokens[TOKEN_PARTS];
    uint64_t held_out_digest; /* equal for equal sets of held-out tokens */
};

/* Whether a token is held out follows from the seed and the names of its cell and region. */
struct grid grid_build(const struct binary_matrix *matrix, double held_out_share, uint64_t seed);
void grid_free(struct grid *grid);

static inline struct tile *grid_tile(const struct grid *grid, size_t cell_block,
                                     size_t region_block, enum token_part part)
{
    return &grid->tiles[(region_block * grid->side + cell_block) * TOKEN_PARTS + part];
}

static inline size_t tile_batches(const struct tile *tile)
{
    return (tile->n_tokens + BATCH_TOKENS - 1) / BATCH_TOKENS;
}

struct token {
    size_t cell, region, topic;
};

static inline struct token tile_token(const struct tile *tile, size_t index)
{
    const struct token_batch *batch = &tile->batches[index / BATCH_TOKENS];
    size_t lane = index % BATCH_TOKENS;

    return (struct token){batch->cell[lane], batch->region[lane], batch->topic[lane]};
}

#endif
