/* The scanner: a sequence in each lane, a row of vectors for each position, odds and not their
 * logarithms.
 *
 * The score is the best of the backward passes over the maximal rises of the forward curve. Nearly
 * always the largest rise wins. So the forward pass finds that rise and, beside the curve, a bound
 * on what any rise can score; the others are worked out only where the bound beats the winner. */
#include "scan.h"

#include <math.h>

#include "simd/vector.h"
#include "stats/portable.h"

enum {
    REACH = 60,      /* the widest matrix whose odds floats hold */
    STRETCH = 64,    /* rows between rescalings of the forward curve */
    ROWS_AT_ONCE = 4 /* enough independent products to hide their latency */
};
/* Within these limits nothing overflows, and what underflows would be lost in rounding. */
static const float most_site_odds = 0x1p96F, most_height = 0x1p120F, least_gap_odds = 0.4F;

struct lanes {
    size_t n_rows;
    ints *codes;        /* of the pair of bases that begins here; from row -REACH */
    floats *rarities;   /* from row -REACH; 0 outside the sequence, so that no site lies there */
    floats *background; /* the product of the `background_width` rarities that end here */
    size_t background_width;
    floats background_peak;

    const struct scan_model *model;
    size_t widths[REACH], n_widths;
    floats *odds;    /* n_rows for each width: of the sites that end here */
    floats *heights; /* the forward curve over its lowest point so far; from row -1 */
    floats *bounds;  /* on the score of a rise that ends here; 0 if none does, or it is done */
    float *scratch;  /* for one sequence */
    struct segments *segments;
};

struct largest_rise {
    ints start, end;
    floats height;
};

/* The look-up is one instruction where the hardware has it. Every way gives the same product. */
SIMD_INLINE floats odds_of_pair(const struct pair_odds *odds, const ints *codes)
{
#if defined(__AVX512F__)
    return _mm512_permutexvar_ps((__m512i)codes[0], floats_load(odds->both));
#elif defined(__AVX2__)
    return _mm256_permutevar_ps(_mm256_broadcast_ps((const __m128 *)odds->first),
                                (__m256i)codes[0]) *
           _mm256_permutevar_ps(_mm256_broadcast_ps((const __m128 *)odds->second),
                                (__m256i)codes[1]);
#else
    const int32_t *code = (const int32_t *)codes;
    return (floats){odds->both[code[0]], odds->both[code[1]], odds->both[code[2]],
                    odds->both[code[3]]};
#endif
}

static size_t count_widths(const struct scan_model *model)
{
    size_t count = 1;

    for (size_t i = 1; i < model->n_matrices; i++)
        count += model->matrices[i].width != model->matrices[i - 1].width;
    return MIN(count, REACH);
}

static void lay_out(struct lanes *lanes, struct scan_space *space, size_t n_widths, size_t n_codes)
{
    size_t n_rows = lanes->n_rows, n_input_rows = REACH + n_rows + 2;
    size_t size = (2 * n_input_rows + (3 + n_widths) * n_rows + 1) * sizeof(floats) +
                  (n_codes + 2 * REACH) * sizeof(float);

    if (size > space->size) {
        free(space->rows);
        space->size = size + size / 4;
        space->rows = allocate_aligned(space->size, 1);
    }
    memset(space->rows, 0, 2 * n_input_rows * sizeof(floats));
    lanes->codes = (ints *)space->rows + REACH;
    lanes->rarities = (floats *)space->rows + n_input_rows + REACH;
    lanes->background = (floats *)space->rows + 2 * n_input_rows;
    lanes->heights = lanes->background + n_rows + 1;
    lanes->bounds = lanes->heights + n_rows;
    lanes->odds = lanes->bounds + n_rows;
    lanes->scratch = (float *)(lanes->odds + n_widths * n_rows);
    lanes->segments = &space->segments;
}

static void load_sequences(const struct lanes *lanes, const struct scan_sequence *sequences,
                           size_t n_sequences)
{
    for (size_t lane = 0; lane < n_sequences; lane++) {
        struct scan_sequence sequence = sequences[lane];
        const uint8_t *codes = sequence.codes + sequence.lead;
        const float *rarities = lanes->scratch + sequence.lead;
        int32_t *code_rows = (int32_t *)lanes->codes + lane;
        float *rarity_rows = (float *)lanes->rarities + lane;
        scan_sequence_rarities(&sequence, lanes->scratch);
        for (int64_t row = -(int64_t)MIN(sequence.lead, REACH); row < sequence.length; row++) {
            code_rows[row * SIMD_WIDTH] = codes[row] % N_BASES;
            rarity_rows[row * SIMD_WIDTH] = rarities[row];
        }
    }
    for (int64_t row = -REACH; row < (int64_t)lanes->n_rows; row++)
        lanes->codes[row] += lanes->codes[row + 1] * N_BASES;
}

/* Extends the products that are there if it can, which gives the same bits as starting again. */
static void set_background(struct lanes *lanes, size_t width)
{
    size_t done = lanes->background_width <= width ? lanes->background_width : 0;
    floats peak = {0}, *background = lanes->background;

    if (done == width)
        return;
    for (size_t row = 0; row < lanes->n_rows; row += ROWS_AT_ONCE) {
        const floats *rarities = lanes->rarities + row - done;
        floats products[ROWS_AT_ONCE];
        UNROLLED
        for (size_t i = 0; i < ROWS_AT_ONCE; i++)
            products[i] = done ? background[row + i] : floats_splat(1);
        for (size_t step = done; step < width; step++, rarities--) {
            UNROLLED
            for (size_t i = 0; i < ROWS_AT_ONCE; i++)
                products[i] *= rarities[i];
        }
        UNROLLED
        for (size_t i = 0; i < ROWS_AT_ONCE; i++) {
            background[row + i] = products[i];
            /* An overflow that meets an N is NaN, which must count as too large. */
            peak = floats_max(peak, floats_min(products[i], floats_splat(INFINITY)));
        }
    }
    lanes->background_width = width;
    lanes->background_peak = peak;
}

static void add_site_odds(const struct lanes *lanes, const struct scan_matrix *matrix, bool adds,
                          floats *odds)
{
    const size_t n_rows = lanes->n_rows, n_pairs = (matrix->width + 1) / 2;
    const floats *background = lanes->background, entry = floats_splat(matrix->entry);
    const ints *first_codes = lanes->codes + 1 - matrix->width;
    struct pair_odds(*pairs)[N_STRANDS] = matrix->pairs;

    for (size_t row = 0; row < n_rows; row += ROWS_AT_ONCE) {
        const ints *codes = first_codes + row;
        floats plus[ROWS_AT_ONCE], minus[ROWS_AT_ONCE];
        UNROLLED
        for (size_t i = 0; i < ROWS_AT_ONCE; i++) {
            plus[i] = odds_of_pair(&pairs[0][0], codes + i);
            minus[i] = odds_of_pair(&pairs[0][1], codes + i);
        }
        for (size_t pair = 1; pair < n_pairs; pair++) {
            UNROLLED
            for (size_t i = 0; i < ROWS_AT_ONCE; i++) {
                plus[i] *= odds_of_pair(&pairs[pair][0], codes + 2 * pair + i);
                minus[i] *= odds_of_pair(&pairs[pair][1], codes + 2 * pair + i);
            }
        }
        UNROLLED
        for (size_t i = 0; i < ROWS_AT_ONCE; i++) {
            floats site = (plus[i] + minus[i]) * (background[row + i] * entry);
            odds[row + i] = adds ? odds[row + i] + site : site;
        }
    }
}

/* Matrices of one width act as one, with the sum of their odds. Returns the lanes that floats
 * can hold. */
static ints find_site_odds(struct lanes *lanes)
{
    ints is_in_range = ~(ints){0};

    lanes->n_widths = 0;
    for (size_t i = 0; i < lanes->model->n_matrices; i++) {
        const struct scan_matrix *matrix = &lanes->model->matrices[i];
        bool adds = i && matrix->width == lanes->widths[lanes->n_widths - 1];
        if (!adds)
            lanes->widths[lanes->n_widths++] = matrix->width;
        set_background(lanes, matrix->width);
        is_in_range &= lanes->background_peak * matrix->best_odds < most_site_odds;
        add_site_odds(lanes, matrix, adds, lanes->odds + (lanes->n_widths - 1) * lanes->n_rows);
    }
    return is_in_range;
}

/* The bound follows the curve's own recursion, but starts afresh whenever it falls below 1. That
 * makes it no less than the odds of any stretch that ends here, wherever it begins. */
SIMD_INLINE struct largest_rise pass_forward(const struct lanes *lanes, size_t n_widths)
{
    const floats one = floats_splat(1), gap_odds = floats_splat(lanes->model->gap_odds);
    const size_t n_rows = lanes->n_rows, reach = lanes->widths[n_widths - 1];
    const floats *odds = lanes->odds;
    floats *heights = lanes->heights, *bounds = lanes->bounds;
    struct {
        floats curve, bound;
    } recent[REACH + STRETCH];
    floats curve = one, bound = one, low = one;
    ints position = {0}, low_position = position - 1;
    struct largest_rise largest = {low_position, low_position, one};

    heights[-1] = one;
    for (size_t i = STRETCH; i < STRETCH + reach; i++)
        recent[i].curve = recent[i].bound = one;
    for (size_t first = 0; first < n_rows; first += STRETCH) {
        floats scale = one / low;
        for (size_t i = 0; i < reach; i++) {
            recent[i].curve = recent[STRETCH + i].curve * scale;
            recent[i].bound = recent[STRETCH + i].bound;
        }
        curve *= scale;
        low *= scale;
        for (size_t row = first, at = reach; row < MIN(n_rows, first + STRETCH); row++, at++) {
            floats before = curve, to_curve = odds[row] * recent[at - lanes->widths[0]].curve;
            floats to_bound = odds[row] * recent[at - lanes->widths[0]].bound;
            for (size_t i = 1; i < n_widths; i++) {
                to_curve += odds[i * n_rows + row] * recent[at - lanes->widths[i]].curve;
                to_bound += odds[i * n_rows + row] * recent[at - lanes->widths[i]].bound;
            }
            recent[at].curve = curve = curve * gap_odds + to_curve;
            recent[at].bound = bound = floats_max(bound * gap_odds + to_bound, one);
            bounds[row] = floats_if_above(curve, before, bound, (floats){0});
            low_position = ints_if_above(curve, low, low_position, position);
            low = floats_min(curve, low);
            floats height = heights[row] = curve / low;
            largest.start = ints_if_above(height, largest.height, low_position, largest.start);
            largest.end = ints_if_above(height, largest.height, position, largest.end);
            largest.height = floats_max(height, largest.height);
            position += 1;
        }
    }
    return largest;
}

/* The best odds of a stretch that ends with this rise. */
SIMD_INLINE float pass_backward(const struct lanes *lanes, size_t n_widths, size_t lane,
                                int32_t start, int32_t end)
{
    const size_t span = (size_t)(end + 1 - segment_first_base(start, lanes->model->widest));
    const float gap_odds = lanes->model->gap_odds;
    const float *odds = (const float *)(lanes->odds + end) + lane;
    float *curve = lanes->scratch, last = curve[lanes->widths[0] - 1], best = 1;

    for (size_t passed = lanes->widths[0]; passed <= span; passed++) {
        float sum = 0;
        for (size_t i = 0; i < n_widths && lanes->widths[i] <= passed; i++) {
            size_t after = passed - lanes->widths[i];
            sum += (odds + i * lanes->n_rows * SIMD_WIDTH - after * SIMD_WIDTH)[0] * curve[after];
        }
        curve[passed] = last = last * gap_odds + sum;
        best = MAX(last, best);
    }
    for (int32_t row = start + 1; row <= end; row++)
        ((float *)(lanes->bounds + row))[lane] = 0;
    return best;
}

/* No rise spans a new low of the curve, so the hill between two of them can be taken alone. */
static float try_hill(const struct lanes *lanes, size_t lane, int32_t row, float best)
{
    const floats *heights = lanes->heights;
    struct segments *segments = lanes->segments;
    int32_t first = row, end = row;

    while (heights[first - 1][lane] > 1)
        first--;
    segments->count = 0;
    for (end = first; end < (int32_t)lanes->n_rows && heights[end][lane] > 1; end++)
        if (heights[end][lane] > heights[end - 1][lane])
            segments_add_rise(segments, end, heights[end - 1][lane], heights[end][lane]);
    for (size_t i = 0; i < segments->count; i++) {
        struct segment rise = segments->items[i];
        if (lanes->bounds[rise.end][lane] > best) {
            float odds = pass_backward(lanes, lanes->n_widths, lane, rise.start, rise.end);
            best = MAX(best, odds);
        }
    }
    for (; first < end; first++)
        ((float *)(lanes->bounds + first))[lane] = 0;
    return best;
}

static floats try_other_rises(const struct lanes *lanes, floats best)
{
    for (size_t first = 0; first < lanes->n_rows; first += ROWS_AT_ONCE) {
        const floats *bounds = lanes->bounds + first;
        floats peak =
            floats_max(floats_max(bounds[0], bounds[1]), floats_max(bounds[2], bounds[3]));
        for (unsigned hits = bits_of(peak > best); hits; hits &= hits - 1) {
            size_t lane = (size_t)__builtin_ctz(hits);
            for (size_t i = 0; i < ROWS_AT_ONCE; i++)
                if (bounds[i][lane] > best[lane])
                    best[lane] = try_hill(lanes, lane, (int32_t)(first + i), best[lane]);
        }
    }
    return best;
}

/* The odds of each lane's best cluster; infinite where floats cannot tell. */
SIMD_INLINE floats find_clusters(const struct lanes *lanes, size_t n_widths, ints is_in_range)
{
    struct largest_rise largest = pass_forward(lanes, n_widths);
    floats best = floats_splat(INFINITY);

    is_in_range &= largest.height < most_height;
    /* Every backward pass begins with the same run of gaps, too short for a site. */
    lanes->scratch[0] = 1;
    for (size_t passed = 1; passed < lanes->widths[0]; passed++)
        lanes->scratch[passed] = lanes->scratch[passed - 1] * lanes->model->gap_odds;
    for (size_t lane = 0; lane < SIMD_WIDTH; lane++)
        if (is_in_range[lane])
            best[lane] =
                largest.end[lane] < 0
                    ? 1
                    : pass_backward(lanes, n_widths, lane, largest.start[lane], largest.end[lane]);
    return try_other_rises(lanes, best);
}

static void score_model(struct lanes *lanes, const struct scan_model *model,
                        const struct scan_sequence *sequences, size_t n_sequences, float *scores)
{
    floats odds = floats_splat(INFINITY);
    ints has_site_odds = {0};

    lanes->model = model;
    if (model->widest <= REACH) {
        has_site_odds = find_site_odds(lanes);
        if (model->gap_odds >= least_gap_odds)
            odds = lanes->n_widths == 1 ? find_clusters(lanes, 1, has_site_odds)
                                        : find_clusters(lanes, lanes->n_widths, has_site_odds);
    }
    for (size_t lane = 0; lane < n_sequences; lane++) {
        struct site_table sites = {(const float *)lanes->odds + lane, lanes->widths,
                                   lanes->n_widths, lanes->n_rows, SIMD_WIDTH};
        scores[lane] =
            odds[lane] < INFINITY
                ? (float)portable_log(odds[lane])
                : scan_in_logarithms(&sequences[lane], model, has_site_odds[lane] ? &sites : NULL);
    }
}

void SIMD_NAME(scan_block)(const struct scan_sequence *sequences, size_t n_sequences,
                           const struct scan_model *models, size_t n_models,
                           struct scan_space *space, float *scores, size_t stride)
{
    size_t n_widths = 0;

#ifdef __x86_64__
    /* Poor sites underflow all the time, which many CPUs take a hundred cycles over. */
    unsigned float_mode = _mm_getcsr();
    _mm_setcsr(float_mode | _MM_FLUSH_ZERO_ON);
#endif
    for (size_t i = 0; i < n_models; i++)
        n_widths = MAX(n_widths, count_widths(&models[i]));
    for (size_t first = 0; first < n_sequences; first += SIMD_WIDTH) {
        size_t n_lanes = MIN(SIMD_WIDTH, n_sequences - first), n_codes = 0;
        struct lanes lanes = {0};
        for (size_t i = first; i < first + n_lanes; i++) {
            lanes.n_rows = MAX(lanes.n_rows, round_up(sequences[i].length, ROWS_AT_ONCE));
            n_codes = MAX(n_codes, sequences[i].n_codes);
        }
        lay_out(&lanes, space, n_widths, n_codes);
        load_sequences(&lanes, sequences + first, n_lanes);
        for (size_t i = 0; i < n_models; i++)
            score_model(&lanes, &models[i], sequences + first, n_lanes,
                        scores + i * stride + first);
    }
#ifdef __x86_64__
    _mm_setcsr(float_mode);
#endif
}
