/* Boosting of one target. A node is a set of bits, one for each cell; its cells are listed and
 * tallied into a histogram for each predictor drawn. */
#include "trees/boosting_vectors.h"
#include "trees/draws.h"

/* Pages are tallied several at a time, which shares the loads of a cell and its residual. */
enum { PAGES_AT_ONCE = 5, PAGE_BINS = PAGE_CUTS + 1 };

struct booster {
    const struct tree_settings *settings;
    struct predictor *const *predictors;
    size_t n_cells, n_words, n_draws;
    struct deck deck;
    struct course course;
    struct leaves leaves;
    float *residuals, scale;
    int32_t *scaled;
    uint64_t *fitted;            /* the cells of the node in hand that are in the bag */
    int32_t *cells, *raised;     /* those listed, and those of them above a lowest bin */
    bool is_listed;              /* whether `cells` is up to date */
    struct tree_fork *forks;     /* of the tree in hand, if the model is kept */
    float *leaf_values;          /* likewise */
    uint64_t (*bins)[PAGE_BINS]; /* packed tallies; zero between uses */
};

struct page_of {
    uint32_t predictor, page;
};

struct split {
    float score;
    uint32_t predictor;
    size_t left_bin, right_bin; /* the nearest on each side that hold cells of the node */
    struct tally right;
};

SIMD_INLINE void tally_cells(const uint8_t *const *pages, size_t n_pages, bool takes_all,
                             const int32_t *cells, size_t n_cells, const int32_t *scaled,
                             uint64_t (*bins)[PAGE_BINS])
{
    const uint8_t *held[PAGES_AT_ONCE];

    memcpy(held, pages, n_pages * sizeof *pages);
    _Pragma("GCC unroll 4") for (size_t i = 0; i < n_cells; i++)
    {
        size_t cell = takes_all ? i : (uint32_t)cells[i];
        uint64_t entry = tally_pack((struct tally){1, scaled[cell]});
        UNROLLED
        for (size_t page = 0; page < n_pages; page++)
            bins[page][held[page][cell]] += entry;
    }
}

/* A loop for each number of pages. NULL for `cells` stands for all of them. */
OWN_REGISTERS void tally_pages(const uint8_t *const *pages, size_t n_pages, const int32_t *cells,
                               size_t n_cells, const int32_t *scaled, uint64_t (*bins)[PAGE_BINS])
{
    UNROLLED
    for (size_t width = 1; width <= PAGES_AT_ONCE; width++) {
        if (n_pages == width && cells)
            tally_cells(pages, width, false, cells, n_cells, scaled, bins);
        else if (n_pages == width)
            tally_cells(pages, width, true, NULL, n_cells, scaled, bins);
    }
}

static void tally_node(struct booster *booster, const uint8_t *const *pages, size_t n_pages,
                       size_t count)
{
    bool takes_all = count == booster->n_cells;

    if (!takes_all && !booster->is_listed) {
        const uint64_t *fitted = booster->fitted;
        int32_t *end = booster->cells;
        for (size_t word = 0, n_words = booster->n_words; word < n_words; word++)
            end = list_bits(fitted[word], (int32_t)word * 64, end);
        booster->is_listed = true;
    }
    tally_pages(pages, n_pages, takes_all ? NULL : booster->cells, count, booster->scaled,
                booster->bins);
}

/* For a page that is mostly zeros: the lowest bin is never read, so its cells can be skipped. */
static void tally_raised(const struct booster *booster, const uint8_t *page,
                         uint64_t (*bins)[PAGE_BINS])
{
    const uint64_t *fitted = booster->fitted;
    int32_t *end = booster->raised;

    for (size_t word = 0, n_words = booster->n_words; word < n_words; word++)
        end = list_bits(fitted[word] & bits_above(page + word * 64, 0), (int32_t)word * 64, end);
    tally_pages(&page, 1, booster->raised, (size_t)(end - booster->raised), booster->scaled, bins);
}

/* Score the cuts of a tallied page, and clear its bins. */
static void search_page(const struct booster *booster, struct page_of of, uint64_t *bins,
                        struct tally node, struct split *best)
{
    size_t first_cut = (size_t)of.page * PAGE_CUTS;
    size_t n_cuts = MIN(booster->predictors[of.predictor]->n_bins - 1 - first_cut, PAGE_CUTS);
    _Alignas(64) int32_t counts[PAGE_BINS], sums[PAGE_BINS];
    _Alignas(64) float scores[PAGE_BINS];
    ints count_above = {0}, sum_above = {0};
    floats top = floats_splat(NO_SCORE);

    for (size_t cut = round_up(n_cuts + 1, SIMD_WIDTH); cut;) {
        ints count, sum;
        cut -= SIMD_WIDTH;
        unpack_tallies(bins + cut, &count, &sum);
        memset(bins + cut, 0, SIMD_WIDTH * sizeof *bins);
        count = sums_above(count, &count_above);
        sum = sums_above(sum, &sum_above);
        floats some = cut_scores(count, sum, ints_splat(node.count), ints_splat(node.sum));
        ints_store(counts + cut, count);
        ints_store(sums + cut, sum);
        floats_store(scores + cut, some);
        top = floats_max(some, top);
    }
    if (bits_of(top > best->score)) {
        float score = NO_SCORE;
        UNROLLED
        for (size_t lane = 0; lane < SIMD_WIDTH; lane++)
            score = MAX(top[lane], score);
        size_t cut = 0;
        while (!bits_of(floats_load(scores + cut) == score))
            cut += SIMD_WIDTH;
        cut += (size_t)__builtin_ctz(bits_of(floats_load(scores + cut) == score));
        *best = (struct split){
            score, of.predictor, first_cut + cut, first_cut + cut, {counts[cut], sums[cut]}};
    }
    /* Pass over the empty bins to the right of the cut, which may run on from an earlier page. */
    if (best->predictor == of.predictor && best->right_bin >= first_cut)
        while (counts[best->right_bin - first_cut] == best->right.count)
            best->right_bin++;
}

static void search_pages(struct booster *booster, const struct page_of *batch, size_t count,
                         struct tally node, struct split *best)
{
    const uint8_t *dense[PAGES_AT_ONCE];
    size_t n_dense = 0, n_sparse = 0, slots[PAGES_AT_ONCE];

    for (size_t i = 0; i < count; i++) {
        const struct predictor *predictor = booster->predictors[batch[i].predictor];
        const uint8_t *page = predictor_page(predictor, batch[i].page);
        /* Skipping zeros takes a pass over all cells, which a small node does not repay. */
        if (2 * predictor->n_raised > booster->n_cells ||
            16 * (size_t)node.count < booster->n_cells) {
            slots[i] = n_dense;
            dense[n_dense++] = page;
        } else {
            slots[i] = PAGES_AT_ONCE - ++n_sparse;
            tally_raised(booster, page, booster->bins + slots[i]);
        }
    }
    if (n_dense)
        tally_node(booster, dense, n_dense, (size_t)node.count);
    for (size_t i = 0; i < count; i++)
        search_page(booster, batch[i], booster->bins[slots[i]], node, best);
}

static struct split find_split(struct booster *booster, uint64_t key, struct tally node)
{
    struct split best = {NO_SCORE, NO_PREDICTOR};
    struct deck *deck = &booster->deck;
    struct page_of batch[PAGES_AT_ONCE];
    size_t count = 0;

    deck_restart(deck, key);
    while (deck->n_drawn < deck->size &&
           (deck->n_drawn < booster->n_draws || best.predictor == NO_PREDICTOR)) {
        uint32_t predictor = deck_draw(deck);
        size_t n_pages = booster->predictors[predictor]->n_pages;
        for (uint32_t page = 0; page < n_pages; page++) {
            batch[count++] = (struct page_of){predictor, page};
            if (count == PAGES_AT_ONCE ||
                (page + 1 == n_pages && deck->n_drawn >= booster->n_draws)) {
                search_pages(booster, batch, count, node, &best);
                count = 0;
            }
        }
    }
    return best;
}

/* Make a leaf the node in hand; false if its residuals are all the same. */
static bool enter_node(struct booster *booster, size_t leaf, struct tally node)
{
    const uint64_t *members = (void *)leaf_members(&booster->leaves, leaf);
    const uint64_t *bag = (void *)booster->leaves.bag;
    uint64_t *fitted = booster->fitted;
    size_t n_words = booster->n_words;
    int32_t mean = node.sum / node.count;

    booster->is_listed = false;
    for (size_t word = 0; word < n_words; word++)
        fitted[word] = members[word] & bag[word];
    for (size_t word = 0; word < n_words; word++)
        for (uint64_t bits = fitted[word]; bits; bits &= bits - 1)
            if (booster->scaled[word * 64 + (size_t)__builtin_ctzll(bits)] != mean)
                return true;
    return false;
}

/* Returns the new leaf, the right child. */
static size_t divide_leaf(struct booster *booster, size_t leaf, struct cut cut)
{
    uint64_t *left = (void *)leaf_members(&booster->leaves, leaf);
    uint64_t *right = (void *)leaf_members(&booster->leaves, booster->leaves.count);

    for (size_t word = 0, n_words = booster->n_words; word < n_words; word++) {
        uint64_t above = left[word] & bits_above(cut.page + word * 64, cut.byte);
        right[word] = above;
        left[word] ^= above;
    }
    return booster->leaves.count++;
}

static void close_leaf(struct booster *booster, size_t leaf, size_t fork, size_t levels_left,
                       struct tally node)
{
    float step = step_of_leaf(booster->settings, node, booster->scale);

    FOR_EACH_PART (part)
        floats_store(booster->leaves.steps + leaf * SIMD_LANES + part * SIMD_WIDTH,
                     floats_splat(step));
    /* In the complete tree of a model, all the leaves below this place get its value. */
    size_t first = (fork << levels_left) - ((size_t)1 << booster->settings->depth);
    for (size_t i = 0; booster->leaf_values && i < (size_t)1 << levels_left; i++)
        booster->leaf_values[first + i] = step;
}

static void grow(struct booster *booster, size_t leaf, size_t fork, size_t levels_left,
                 uint64_t key, struct tally node)
{
    struct split split = {NO_SCORE, NO_PREDICTOR};

    if (levels_left && node.count > 1 && enter_node(booster, leaf, node))
        split = find_split(booster, key, node);
    if (split.predictor == NO_PREDICTOR) {
        close_leaf(booster, leaf, fork, levels_left, node);
        return;
    }
    struct cut cut = predictor_cut_between(booster->predictors[split.predictor], split.left_bin,
                                           split.right_bin);
    booster->course.gains[split.predictor] += gain_of_score(split.score, node, booster->scale);
    if (booster->forks)
        booster->forks[fork] = (struct tree_fork){split.predictor, cut.threshold};
    size_t right = divide_leaf(booster, leaf, cut);
    grow(booster, leaf, 2 * fork, levels_left - 1, key_of_child(key, false),
         tally_without(node, split.right));
    grow(booster, right, 2 * fork + 1, levels_left - 1, key_of_child(key, true), split.right);
}

/* Draw the bag and scale the residuals. */
static struct tally plant_root(struct booster *booster)
{
    const struct leaves leaves = booster->leaves;
    const float *residuals = booster->residuals;
    int32_t *scaled = booster->scaled;
    float scale = booster->scale = scale_for(booster->course.squares, booster->n_cells);
    struct tally root = {(int32_t)bag_size(booster->settings, booster->n_cells), 0};
    ints sums = {0};

    draw_bag(booster->settings, booster->course.n_trees, booster->n_cells, (void *)leaves.bag);
    set_first_bits((void *)leaves.members, booster->n_cells);
    booster->leaves.count = 1;
    for (size_t vector = 0; vector < leaves.n_vectors; vector++) {
        FOR_EACH_PART (part) {
            size_t cell = vector * SIMD_LANES + part * SIMD_WIDTH;
            ints whole = __builtin_convertvector(floats_load(residuals + cell) * scale, ints);
            ints_store(scaled + cell, whole);
            sums += ints_pick(leaves.bag[vector], part, whole, (ints){0});
        }
    }
    for (size_t lane = 0; lane < SIMD_WIDTH; lane++)
        root.sum += sums[lane];
    return root;
}

static void add_trees(struct booster *booster, struct tree_model *model)
{
    const struct tree_settings *settings = booster->settings;

    for (size_t tree = 0; !booster->course.is_over; tree++) {
        if (model) {
            booster->forks = model->forks + (tree << settings->depth);
            booster->leaf_values = model->leaves + (tree << settings->depth);
        }
        grow(booster, 0, 1, settings->depth, key_of_root(settings, tree), plant_root(booster));
        struct losses losses = leaves_apply(&booster->leaves, booster->residuals);
        course_advance(&booster->course, settings, lanes_sum(losses.squares),
                       lanes_sum(losses.improvement));
    }
}

void SIMD_NAME(boost_one)(const struct tree_settings *settings, struct predictor *const *predictors,
                          size_t n_predictors, const float *response, double *gains,
                          struct tree_model *model)
{
    size_t n_cells = predictors[0]->n_cells, stride = predictors[0]->stride;
    struct booster booster = {settings,
                              predictors,
                              n_cells,
                              stride / 64,
                              trees_draws_per_node(settings, n_predictors),
                              deck_new(n_predictors),
                              .leaves = leaves_new(settings->depth, stride / SIMD_LANES),
                              .residuals = allocate_aligned(stride, sizeof(float)),
                              .scaled = allocate_aligned(stride, sizeof(int32_t)),
                              .fitted = allocate_aligned(stride / 64, sizeof(uint64_t)),
                              .cells = allocate(stride + SIMD_LANES, sizeof(int32_t)),
                              .raised = allocate(stride + SIMD_LANES, sizeof(int32_t)),
                              .bins = allocate_aligned(PAGES_AT_ONCE, sizeof *booster.bins)};

    booster.course = course_start(response, n_cells, booster.residuals, 1, gains);
    if (model) {
        model->depth = settings->depth;
        model->forks = allocate(settings->n_trees << settings->depth, sizeof *model->forks);
        model->leaves = allocate(settings->n_trees << settings->depth, sizeof *model->leaves);
    }
    add_trees(&booster, model);
    course_finish(&booster.course, settings, n_predictors);
    if (model) {
        model->base = booster.course.spread.mean;
        model->unit = booster.course.spread.deviation;
        model->n_trees = booster.course.n_trees;
    }
    free(booster.deck.order);
    leaves_free(&booster.leaves);
    free(booster.residuals);
    free(booster.scaled);
    free(booster.fitted);
    free(booster.cells);
    free(booster.raised);
    free(booster.bins);
}
