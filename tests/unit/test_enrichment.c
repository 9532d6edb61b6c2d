#include "base/memory.h"
#include "check.h"
#include "network/enrichment.h"
#include "stats/random.h"

enum { MOST = 200 };

/* The walk over every name of the ranking. */
static void compare_with_walk(struct ranking ranking, const bool *is_hit, struct enrichment found)
{
    double total = 0, sum = 0, extremes[2] = {-INFINITY, INFINITY};
    size_t where[2] = {0}, n_hits = 0, edge_size = 0;

    for (size_t i = 0; i < ranking.count; i++) {
        n_hits += is_hit[i];
        total += is_hit[i] * fabs(ranking.weights[i]);
    }
    CHECK(found.n_hits == n_hits);
    if (!n_hits || n_hits == ranking.count) {
        CHECK(isnan(found.es) && found.edge_first == found.edge_end);
        return;
    }
    for (size_t i = 0; i < ranking.count; i++) {
        sum += is_hit[i] ? fabs(ranking.weights[i]) / total : -1 / (double)(ranking.count - n_hits);
        for (size_t side = 0; side < 2; side++) {
            if (side ? sum < extremes[side] : sum > extremes[side]) {
                extremes[side] = sum;
                where[side] = i;
            }
        }
    }
    if (fabs(extremes[0] + extremes[1]) < 1e-12)
        return; /* rounding decides the side */
    bool is_negative = fabs(extremes[0]) < fabs(extremes[1]);
    CHECK_CLOSE(found.es, extremes[is_negative], 1e-12);
    for (size_t i = 0; i < ranking.count; i++) {
        bool is_in_edge = is_negative ? i >= where[1] : i <= where[0];
        CHECK(!is_hit[i] || is_in_edge == (i >= found.edge_first && i < found.edge_end));
        edge_size += is_hit[i] && is_in_edge;
    }
    CHECK(found.edge_size == edge_size);
}

/* One hit among five equal weights scores 1, 0.75, -0.5, -0.75 or -1, by its position. */
static void test_null(void)
{
    struct ranking ranking = {(double[]){1, 1, 1, 1, 1}, 5};
    struct significance first =
        enrichment_test(ranking, enrichment_of(ranking, (uint32_t[]){0}, 1), 50000, 1);
    struct significance fourth =
        enrichment_test(ranking, enrichment_of(ranking, (uint32_t[]){3}, 1), 50000, 1);

    CHECK_CLOSE(first.p, 0.5, 0.02);
    CHECK_CLOSE(first.nes, 1 / 0.875, 0.02);
    CHECK_CLOSE(fourth.p, 1 / 3.0, 0.02);
    CHECK_CLOSE(fourth.nes, -1, 0.02);
}

int main(void)
{
    struct random random = {1};

    for (size_t trial = 0; trial < 3000; trial++) {
        double weights[MOST], weight = trial % 2 ? 10 : MOST;
        uint32_t positions[MOST], count = 1 + random_below(&random, MOST);
        size_t n_drawn = random_below(&random, MOST) / (1 + trial % 7);
        bool is_hit[MOST] = {false};

        for (size_t i = 0; i < count; i++)
            weights[i] = weight -= random_uniform(&random);
        for (size_t i = 0; i < n_drawn; i++)
            is_hit[positions[i] = random_below(&random, count)] = true;
        struct ranking ranking = {weights, count};
        compare_with_walk(ranking, is_hit, enrichment_of(ranking, positions, n_drawn));
    }
    test_null();
    return 0;
}
