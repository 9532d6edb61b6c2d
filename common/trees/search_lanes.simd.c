/* The search for the best cut of a node, for 16 targets at once. A cell's entry holds, for each
 * lane, its scaled residual above a count of 1, or 0 if it is not in the node. One addition for
 * each listed cell of a predictor thus tallies it for all lanes. */
#include "trees/boosting_vectors.h"
#include "trees/lanes.h"

/* A cut's tally is 16 counts, then 16 sums. */
enum { TALLY_SIZE = 2 * SIMD_LANES };

/* The state of the search in a part of the lanes. */
struct search {
    ints count, sum;
    ints may_split;
    ints own, draws_left;
    floats score;
    ints predictor, first_cut, last_cut, right_count, right_sum;
};

/* `n_cells` is a multiple of 64. */
OWN_REGISTERS void make_entries(const struct target_group *group, const struct lane_node *node,
                                size_t first_cell, size_t n_cells, int32_t *entries)
{
    const float *residuals = group->residuals + first_cell * SIMD_LANES;
    const uint16_t *members = node->members + first_cell, *bag = node->bag + first_cell;
    floats scales[SIMD_PARTS];

    memcpy(scales, node->scales, sizeof scales);
    for (size_t first = 0; first < n_cells; first += 64) {
        lane_mask fitted[64];
        for (size_t i = 0; i < 64; i++)
            fitted[i] = members[first + i] & bag[first + i];
        UNROLLED
        for (size_t i = 0; i < 64; i++) {
            FOR_EACH_PART (part) {
                size_t at = (first + i) * SIMD_LANES + part * SIMD_WIDTH;
                ints whole =
                    __builtin_convertvector(floats_load(residuals + at) * scales[part], ints);
                ints_store(entries + at, ints_keep(fitted + i, part, entries_of(whole)));
            }
        }
    }
}

/* The last bunch of a bin leaves the tally of all the cells above the cut below it. The list that
 * is `coming` next lies too far away for the processor to fetch it unasked. */
SIMD_INLINE void tally_bunches(const uint16_t *items, const uint16_t *end, size_t bunch,
                               const uint16_t *coming, const int32_t *entries, int32_t *tallies)
{
    ints counts[SIMD_PARTS] = {{0}}, sums[SIMD_PARTS] = {{0}};

    for (; items < end; items += bunch + 1, coming += bunch + 1) {
        __builtin_prefetch(coming);
        int32_t *tally = tallies + (size_t)items[0] * TALLY_SIZE;
        ints packed[SIMD_PARTS] = {{0}};
        UNROLLED
        for (size_t i = 1; i <= bunch; i++) {
            const int32_t *entry = entries + (size_t)items[i] * (SIMD_LANES / ENTRY_STEP);
            FOR_EACH_PART (part)
                packed[part] += ints_load(entry + part * SIMD_WIDTH);
        }
        FOR_EACH_PART (part) {
            counts[part] += packed[part] & COUNT_MASK;
            sums[part] += packed[part] >> COUNT_BITS;
            ints_store(tally + part * SIMD_WIDTH, counts[part]);
            ints_store(tally + SIMD_LANES + part * SIMD_WIDTH, sums[part]);
        }
    }
}

OWN_REGISTERS void tally_block(const struct cell_lists *lists, const struct cell_lists *next,
                               size_t block, const int32_t *entries, int32_t *tallies)
{
    const uint16_t *items = lists->items + lists->block_starts[block];
    const uint16_t *end = lists->items + lists->block_starts[block + 1];
    const uint16_t *coming = next->items + next->block_starts[block];

    if (lists->bunch == LARGE_BUNCH)
        tally_bunches(items, end, LARGE_BUNCH, coming, entries, tallies);
    else
        tally_bunches(items, end, SMALL_BUNCH, coming, entries, tallies);
}

static void add_tallies(int32_t *to, const int32_t *from, size_t n_cuts)
{
    for (size_t i = 0; i < n_cuts * TALLY_SIZE; i += SIMD_WIDTH)
        ints_store(to + i, ints_load(to + i) + ints_load(from + i));
}

/* A lane draws on beyond its share until it has a cut. */
SIMD_INLINE ints wants_more(const struct search *search)
{
    return search->may_split & ((search->draws_left > 0) | (search->score < 0));
}

SIMD_INLINE void search_cuts(struct search *search, int32_t predictor, const int32_t *tallies,
                             size_t n_cuts)
{
    ints takes = wants_more(search) & (search->own != predictor);
    floats top = floats_splat(NO_SCORE);

    search->draws_left += takes;
    for (size_t cut = 0; cut < n_cuts; cut++) {
        const int32_t *tally = tallies + cut * TALLY_SIZE;
        top = floats_max(
            cut_scores(ints_load(tally), ints_load(tally + SIMD_LANES), search->count, search->sum),
            top);
    }
    ints is_better = takes & (top > search->score);
    if (!bits_of(is_better))
        return;

    floats score = floats_splat(NO_SCORE);
    ints first = {0}, last = {0}, right_count = {0}, right_sum = {0}, cuts = {0};
    for (size_t cut = 0; cut < n_cuts; cut++, cuts += 1) {
        const int32_t *tally = tallies + cut * TALLY_SIZE;
        ints count = ints_load(tally), sum = ints_load(tally + SIMD_LANES);
        floats scores = cut_scores(count, sum, search->count, search->sum);
        first = ints_if_above(scores, score, cuts, first);
        right_count = ints_if_above(scores, score, count, right_count);
        right_sum = ints_if_above(scores, score, sum, right_sum);
        last = ints_select(count == right_count, cuts, last);
        score = floats_max(scores, score);
    }
    search->score = floats_select(is_better, score, search->score);
    search->predictor = ints_select(is_better, ints_splat(predictor), search->predictor);
    search->first_cut = ints_select(is_better, first, search->first_cut);
    search->last_cut = ints_select(is_better, last, search->last_cut);
    search->right_count = ints_select(is_better, right_count, search->right_count);
    search->right_sum = ints_select(is_better, right_sum, search->right_sum);
}

/* Room for one predictor's tallies and, if blocks must be added up, then for those of each. */
static int32_t *reserve_tallies(const struct training_data *training, const uint32_t *drawn,
                                size_t n_drawn, struct lane_scratch *scratch)
{
    size_t most = 0, total = 0;

    for (size_t i = 0; i < n_drawn; i++) {
        most = MAX(most, training->lists[drawn[i]].n_cuts);
        total += training->lists[drawn[i]].n_cuts;
    }
    size_t needed = most + (training->n_cells > training->block_cells ? total : 0);
    if (needed >= scratch->tally_capacity) {
        free(scratch->tallies);
        scratch->tally_capacity = 2 * needed + 1;
        scratch->tallies = allocate_aligned(scratch->tally_capacity, TALLY_SIZE * sizeof(int32_t));
    }
    return scratch->tallies + most * TALLY_SIZE;
}

/* Search the predictors drawn from the place `first` of the draws on. */
static void search_drawn(const struct training_data *training, const struct target_group *group,
                         const struct lane_node *node, struct lane_scratch *scratch, size_t first,
                         struct search *searches)
{
    const uint32_t *drawn = scratch->draws.order + first;
    size_t n_drawn = scratch->draws.n_drawn - first;
    int32_t *all_totals = reserve_tallies(training, drawn, n_drawn, scratch);
    bool is_one_block = training->n_cells <= training->block_cells;

    for (size_t block = 0, cell = 0; cell < training->n_cells;
         block++, cell += training->block_cells) {
        size_t n_cells = MIN(training->block_cells, training->n_cells - cell);
        int32_t *totals = is_one_block ? scratch->tallies : all_totals;
        if (!first || !is_one_block)
            make_entries(group, node, cell, round_up(n_cells, 64), scratch->entries + SIMD_LANES);
        for (size_t i = 0; i < n_drawn; i++) {
            const struct cell_lists *lists = &training->lists[drawn[i]];
            const struct cell_lists *next = &training->lists[drawn[MIN(i + 1, n_drawn - 1)]];
            tally_block(lists, next, block, scratch->entries, block ? scratch->tallies : totals);
            if (block)
                add_tallies(totals, scratch->tallies, lists->n_cuts);
            for (size_t part = 0; cell + n_cells == training->n_cells && part < SIMD_PARTS; part++)
                search_cuts(searches + part, (int32_t)drawn[i], totals + part * SIMD_WIDTH,
                            lists->n_cuts);
            totals += is_one_block ? 0 : lists->n_cuts * TALLY_SIZE;
        }
    }
}

/* Whether a lane's node has two cells with different residuals. */
static bool is_varied(const struct training_data *training, const struct target_group *group,
                      const struct lane_node *node, size_t lane)
{
    struct tally tally = node->tallies[lane];

    if (tally.count < 2 || tally.sum % tally.count)
        return tally.count >= 2;
    for (size_t first = 0; first < training->n_cells; first += 16) {
        unsigned lanes = 0;
        for (size_t i = 0; i < 16; i++)
            lanes |= node->members[first + i];
        for (size_t cell = first; lanes >> lane & 1 && cell < first + 16; cell++)
            if ((node->members[cell] & node->bag[cell]) >> lane & 1 &&
                (int32_t)(group->residuals[cell * GROUP_SIZE + lane] * node->scales[lane]) !=
                    tally.sum / tally.count)
                return true;
    }
    return false;
}

static void report(const struct search *searches, struct lane_splits *splits)
{
    splits->found = 0;
    FOR_EACH_PART (part) {
        const struct search *search = searches + part;
        size_t lane = part * SIMD_WIDTH;
        splits->found |= bits_of(search->score >= 0) << lane;
        floats_store(splits->scores + lane, search->score);
        ints_store(splits->predictors + lane, search->predictor);
        ints_store(splits->first_cuts + lane, search->first_cut);
        ints_store(splits->last_cuts + lane, search->last_cut);
        ints_store(splits->right_counts + lane, search->right_count);
        ints_store(splits->right_sums + lane, search->right_sum);
    }
}

void SIMD_NAME(search_lanes)(const struct training_data *training, const struct target_group *group,
                             const struct lane_node *node, struct lane_scratch *scratch,
                             struct lane_splits *splits)
{
    struct search searches[SIMD_PARTS];
    struct predictor_draws *draws = &scratch->draws;
    size_t n_draws = trees_draws_per_node(training->settings, training->n_predictors);
    size_t n_draws_of_others = trees_draws_per_node(training->settings, training->n_predictors - 1);

    FOR_EACH_PART (part) {
        ints own = ints_load((const int32_t *)group->own_predictors + part * SIMD_WIDTH);
        searches[part] =
            (struct search){.own = own,
                            .draws_left = ints_select(own < 0, ints_splat((int32_t)n_draws),
                                                      ints_splat((int32_t)n_draws_of_others)),
                            .score = floats_splat(NO_SCORE)};
    }
    for (size_t lane = 0; lane < GROUP_SIZE; lane++) {
        struct search *search = searches + lane / SIMD_WIDTH;
        search->count[lane % SIMD_WIDTH] = node->tallies[lane].count;
        search->sum[lane % SIMD_WIDTH] = node->tallies[lane].sum;
        search->may_split[lane % SIMD_WIDTH] =
            -(node->open >> lane & 1 && is_varied(training, group, node, lane));
    }
    draws_restart(draws, node->key);
    for (size_t batch = n_draws, next_batch = 1; batch && draws->n_drawn < draws->size;) {
        size_t first = draws->n_drawn;
        ints has_drawn_own = {0};
        while (draws->n_drawn < MIN(draws->size, first + batch + !!bits_of(has_drawn_own))) {
            int32_t drawn = (int32_t)draws_next(draws);
            FOR_EACH_PART (part)
                has_drawn_own |= searches[part].own == drawn;
        }
        search_drawn(training, group, node, scratch, first, searches);
        batch = 0;
        FOR_EACH_PART (part)
            batch = bits_of(wants_more(searches + part)) ? next_batch : batch;
        next_batch *= 2;
    }
    report(searches, splits);
}
