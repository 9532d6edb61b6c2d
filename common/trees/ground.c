#include "trees/forest.h"

#include "base/memory.h"

/* A cell enters and leaves the ledger at a cost of its raised bins. That must be less than the cost
 * of the drawn predictors over about this many nodes. */
enum { LEDGER_PAYS_WITHIN = 4, CELLS_AT_ONCE = 64 };

static void list_raised_bins(struct ground *ground, size_t n_raised)
{
    size_t count = 0;

    ground->raised_starts = allocate(ground->n_cells + 1, sizeof *ground->raised_starts);
    ground->raised_bins = allocate(n_raised + 1, sizeof *ground->raised_bins);
    for (size_t cell = 0; cell < ground->n_cells; cell++) {
        for (size_t i = 0; i < ground->n_predictors; i++) {
            size_t bin = ground->rows[cell * ground->n_predictors + i];
            if (bin == PAGE_CUTS)
                bin = predictor_bin(ground->predictors[i], cell);
            ground->raised_bins[count] = (uint32_t)(ground->bin_starts[i] + bin);
            count += bin > 0;
        }
        ground->raised_starts[cell + 1] = count;
    }
}

struct ground ground_new(const struct tree_settings *settings, struct predictor *const *predictors,
                         size_t n_predictors)
{
    size_t n_cells = predictors[0]->n_cells, n_raised = 0;
    struct ground ground = {settings,
                            predictors,
                            n_predictors,
                            n_cells,
                            allocate(n_cells, n_predictors),
                            allocate(n_predictors + 1, sizeof *ground.bin_starts)};

    for (size_t first = 0; first < n_cells; first += CELLS_AT_ONCE)
        for (size_t i = 0; i < n_predictors; i++)
            for (size_t cell = first; cell < MIN(first + CELLS_AT_ONCE, n_cells); cell++)
                ground.rows[cell * n_predictors + i] = predictors[i]->pages[cell];
    for (size_t i = 0; i < n_predictors; i++) {
        ground.bin_starts[i + 1] = ground.bin_starts[i] + predictors[i]->n_bins;
        n_raised += predictors[i]->n_raised;
    }
    if (n_raised < LEDGER_PAYS_WITHIN * n_cells * trees_draws_per_node(settings, n_predictors) &&
        ground.bin_starts[n_predictors] <= UINT32_MAX)
        list_raised_bins(&ground, n_raised);
    return ground;
}

void ground_free(struct ground *ground)
{
    free(ground->rows);
    free(ground->bin_starts);
    free(ground->raised_starts);
    free(ground->raised_bins);
}
