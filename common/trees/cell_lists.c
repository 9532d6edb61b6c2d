#include "trees/cell_lists.h"

#include "base/memory.h"
#include "threads/parallel.h"

static size_t count_parts(size_t whole, size_t part)
{
    return (whole + part - 1) / part;
}

size_t cells_per_block(size_t n_cells)
{
    return round_up(count_parts(n_cells, count_parts(n_cells, MOST_BLOCK_CELLS)), 64);
}

static size_t count_bunches(const uint32_t *counts, size_t n_blocks, size_t n_bins, size_t bunch)
{
    size_t n_bunches = 0;

    for (size_t block = 0; block < n_blocks; block++)
        for (size_t bin = 1; bin < n_bins; bin++)
            n_bunches += MAX(1, count_parts(counts[block * n_bins + bin], bunch));
    return n_bunches;
}

/* Returns the number of items. `counts` is used up. */
static size_t list_block(const struct predictor *predictor, size_t first_cell, size_t end_cell,
                         size_t bunch, uint32_t *counts, uint16_t *items)
{
    size_t n_bunches = 0;

    for (size_t bin = predictor->n_bins - 1; bin; bin--) {
        size_t end = n_bunches + MAX(1, count_parts(counts[bin], bunch));
        counts[bin] = (uint32_t)(n_bunches * bunch);
        for (; n_bunches < end; n_bunches++)
            items[n_bunches * (bunch + 1)] = (uint16_t)(bin - 1);
    }
    for (size_t cell = first_cell; cell < end_cell; cell++) {
        size_t bin = predictor_bin(predictor, cell);
        if (bin) {
            size_t entry = counts[bin]++;
            items[entry + entry / bunch + 1] = (uint16_t)((1 + cell - first_cell) * ENTRY_STEP);
        }
    }
    return n_bunches * (bunch + 1);
}

static struct cell_lists list_predictor(const struct predictor *predictor)
{
    size_t n_cells = predictor->n_cells, n_bins = predictor->n_bins;
    size_t block_cells = cells_per_block(n_cells), n_blocks = count_parts(n_cells, block_cells);
    uint32_t *counts = allocate(n_blocks * n_bins, sizeof *counts);

    for (size_t block = 0, cell = 0; block < n_blocks; block++)
        for (; cell < MIN(n_cells, (block + 1) * block_cells); cell++)
            counts[block * n_bins + predictor_bin(predictor, cell)]++;
    size_t n_small = count_bunches(counts, n_blocks, n_bins, SMALL_BUNCH);
    size_t n_large = count_bunches(counts, n_blocks, n_bins, LARGE_BUNCH);
    bool is_small = n_small < 2 * n_large; /* a large bunch takes about twice as long */
    struct cell_lists lists = {n_bins - 1, is_small ? SMALL_BUNCH : LARGE_BUNCH,
                               .block_starts = allocate(n_blocks + 1, sizeof(size_t))};

    lists.items = allocate((is_small ? n_small : n_large) * (lists.bunch + 1), sizeof(uint16_t));
    for (size_t block = 0; block < n_blocks; block++)
        lists.block_starts[block + 1] =
            lists.block_starts[block] + list_block(predictor, block * block_cells,
                                                   MIN(n_cells, (block + 1) * block_cells),
                                                   lists.bunch, counts + block * n_bins,
                                                   lists.items + lists.block_starts[block]);
    free(counts);
    return lists;
}

struct listing {
    struct predictor *const *predictors;
    struct cell_lists *lists;
};

static void list_one(void *context, size_t index, size_t thread)
{
    struct listing *listing = context;

    (void)thread;
    listing->lists[index] = list_predictor(listing->predictors[index]);
}

struct cell_lists *cell_lists_new(struct predictor *const *predictors, size_t count)
{
    struct listing listing = {predictors, allocate(count, sizeof *listing.lists)};

    parallel_for(count, list_one, &listing);
    return listing.lists;
}

void cell_lists_free(struct cell_lists *lists, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(lists[i].block_starts);
        free(lists[i].items);
    }
    free(lists);
}
