#include "forces.h"

#include "simd/doubles.h"
#include "vector_math.h"

#define LONGEST_MOVE 4.0F

enum { EDGES_AHEAD = 1024 }; /* rows are read one after the other */

SIMD_INLINE floats clipped(floats move)
{
    return floats_min(floats_max(move, floats_splat(-LONGEST_MOVE)), floats_splat(LONGEST_MOVE));
}

/* a x squared^b */
SIMD_INLINE floats curve_term(const struct umap_epoch *epoch, floats squared)
{
    return epoch->a * floats_exp2(epoch->b * floats_log2(squared));
}

SIMD_INLINE void attract(const struct umap_epoch *epoch, const struct group_places *partners,
                         size_t lane, floats rate, floats *x, floats *y)
{
    floats dx = floats_load(partners->x + lane) - *x, dy = floats_load(partners->y + lane) - *y;
    floats squared = dx * dx + dy * dy + 1e-12F, term = curve_term(epoch, squared);
    floats pull = 2 * epoch->b * term / (squared * (1 + term));

    *x += rate * clipped(pull * dx);
    *y += rate * clipped(pull * dy);
}

SIMD_INLINE void repel(const struct umap_epoch *epoch, const uint32_t *strangers, uint32_t first,
                       size_t lane, floats rate, floats *x, floats *y)
{
    floats sum_x = {0}, sum_y = {0};

    UNROLLED
    for (size_t i = 0; i < NEGATIVE_SAMPLES; i++) {
        floats dx = *x - floats_load(epoch->x + strangers[i] + lane);
        floats dy = *y - floats_load(epoch->y + strangers[i] + lane);
        floats squared = dx * dx + dy * dy + 1e-12F;
        float strength = strangers[i] == first ? 0 : 2 * epoch->b; /* no cell repels itself */
        floats push = strength / ((0.001F + squared) * (1 + curve_term(epoch, squared)));
        sum_x += clipped(push * dx);
        sum_y += clipped(push * dy);
    }
    *x += rate * sum_x;
    *y += rate * sum_y;
}

void SIMD_NAME(umap_move)(const struct umap_epoch *epoch, uint32_t first,
                          const struct umap_step *steps, size_t n_steps, const int32_t *counts,
                          struct group_places *moved)
{
    floats x[SIMD_PARTS], y[SIMD_PARTS], rates[SIMD_PARTS];

    memcpy(x, epoch->x + first, sizeof x);
    memcpy(y, epoch->y + first, sizeof y);
    /* An edge is drawn once from each end, and each time it pulls both. */
    for (size_t step = 0; step < n_steps; step++) {
        FOR_EACH_PART (part) {
            rates[part] = floats_select(ints_load(counts + part * SIMD_WIDTH) > (int32_t)step,
                                        floats_splat(epoch->rate), (floats){0});
            attract(epoch, &steps[step].partners, part * SIMD_WIDTH, rates[part], x + part,
                    y + part);
        }
        for (size_t part = 0; part < SIMD_PARTS; part++)
            repel(epoch, steps[step].strangers, first, part * SIMD_WIDTH, rates[part], x + part,
                  y + part);
        FOR_EACH_PART (part)
            attract(epoch, &steps[step].partners, part * SIMD_WIDTH, rates[part], x + part,
                    y + part);
    }
    memcpy(moved->x, x, sizeof x);
    memcpy(moved->y, y, sizeof y);
}

void SIMD_NAME(tsne_repel)(const struct group_places *places, const struct body *bodies,
                           const uint32_t *seen, size_t count, struct group_places *forces,
                           float *sums)
{
    for (size_t lane = 0; lane < GROUP; lane += SIMD_WIDTH) {
        floats x = floats_load(places->x + lane), y = floats_load(places->y + lane);
        floats force_x = {0}, force_y = {0}, sum = {0};
        for (size_t i = 0; i < count; i++) {
            const struct body *body = &bodies[seen[i]];
            floats dx = x - body->x, dy = y - body->y;
            floats q = 1 / (1 + dx * dx + dy * dy), weight = body->mass * q;
            sum += weight;
            force_x += weight * q * dx;
            force_y += weight * q * dy;
        }
        floats_store(forces->x + lane, force_x);
        floats_store(forces->y + lane, force_y);
        floats_store(sums + lane, sum);
    }
}

/* A place as one item of 64 bits. */
SIMD_INLINE double pair_at(const float *places, size_t cell)
{
    double pair;

    memcpy(&pair, places + 2 * cell, sizeof pair);
    return pair;
}

/* Lists of SIMD_WIDTH / 2 items; filling a vector in a loop would go through memory. */
#define TWO(item, from) item(from), item((from) + 1)
#define FOUR(item, from) TWO(item, from), TWO(item, (from) + 2)
#if SIMD_WIDTH == 4
#define HALF TWO
#elif SIMD_WIDTH == 8
#define HALF FOUR
#else
#define HALF(item, from) FOUR(item, from), FOUR(item, (from) + 4)
#endif
#define PLACE(i) pair_at(places, cells[i])
#define EVEN(i) (2 * (i))
#define ODD(i) (2 * (i) + 1)

SIMD_INLINE void gather_places(const float *places, const uint32_t *cells, floats *x, floats *y)
{
    floats low = (floats)(doubles){HALF(PLACE, 0)},
           high = (floats)(doubles){HALF(PLACE, SIMD_WIDTH / 2)};

    *x = __builtin_shufflevector(low, high, HALF(EVEN, 0), HALF(EVEN, SIMD_WIDTH / 2));
    *y = __builtin_shufflevector(low, high, HALF(ODD, 0), HALF(ODD, SIMD_WIDTH / 2));
}

void SIMD_NAME(tsne_attract)(const float *places, size_t cell, struct sparse_row edges,
                             float *force)
{
    floats sum_x[SIMD_PARTS] = {{0}}, sum_y[SIMD_PARTS] = {{0}};

    for (size_t first = 0; first < edges.count; first += SIMD_LANES) {
        __builtin_prefetch(edges.columns + first + EDGES_AHEAD);
        __builtin_prefetch(edges.values + first + EDGES_AHEAD);
        FOR_EACH_PART (part) {
            floats x, y;
            gather_places(places, edges.columns + first + part * SIMD_WIDTH, &x, &y);
            floats dx = places[2 * cell] - x, dy = places[2 * cell + 1] - y;
            floats pull =
                floats_load(edges.values + first + part * SIMD_WIDTH) / (1 + dx * dx + dy * dy);
            sum_x[part] += pull * dx;
            sum_y[part] += pull * dy;
        }
    }
    force[0] = lanes_sum(sum_x);
    force[1] = lanes_sum(sum_y);
}
