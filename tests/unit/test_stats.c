/* Portable functions against libm; ranks and sorting against their definitions. */
#include "base/memory.h"
#include "check.h"
#include "stats/fdr.h"
#include "stats/portable.h"
#include "stats/random.h"
#include "stats/ranks.h"
#include "stats/sort.h"

enum { MOST_VALUES = 400 };

static void test_functions(struct random *random)
{
    for (int trial = 0; trial < 50000; trial++) {
        double x = (random_uniform(random) - 0.5) * (trial % 2 ? 1400 : 4), size = exp(x);
        double z = (random_uniform(random) - 0.2) * (trial % 2 ? 30 : 5);
        double count = ldexp(random_uniform(random), (int)random_below(random, 30));
        CHECK_CLOSE(portable_exp(x), size, 1e-15 * size);
        CHECK_CLOSE(portable_log(size), log(size), 1e-15 * fabs(log(size)));
        CHECK_CLOSE(portable_log1p(size), log1p(size), 1e-15 * log1p(size));
        CHECK_CLOSE(portable_erfc(z), erfc(z), 2e-13 * erfc(z));
        CHECK_CLOSE(portable_lgamma(count), lgamma(count), 2e-14 * (1 + fabs(lgamma(count))));
    }
    CHECK(portable_log2(8) == 3 && portable_log(1) == 0 && portable_exp(0) == 1);
    CHECK(portable_log(0) == -INFINITY && isnan(portable_log(-1)) && portable_exp(-1e4) == 0);
}

static void test_ranks(struct random *random, struct ranker *ranker)
{
    float values[MOST_VALUES];
    uint32_t doubled[MOST_VALUES], count = 1 + random_below(random, MOST_VALUES);
    uint32_t n_levels = 1 + random_below(random, 2000), is_whole = random_below(random, 2);

    for (size_t i = 0; i < count; i++) {
        float level = (float)random_below(random, n_levels);
        values[i] = is_whole ? level : (level - 20) / 8;
    }
    ranks_doubled(ranker, values, count, doubled);
    for (size_t i = 0; i < count; i++) {
        uint32_t expected = 1;
        for (size_t j = 0; j < count; j++)
            expected += values[j] < values[i] ? 2 : values[j] == values[i];
        CHECK(doubled[i] == expected);
    }
}

static void test_order_and_fdr(void)
{
    const double p[] = {0.04, NAN, 0.01, 0.04, 0.9};
    uint32_t order[COUNT_OF(p)];
    double adjusted[COUNT_OF(p)];

    sort_order(p, COUNT_OF(p), DESCENDING, order);
    CHECK(memcmp(order, (uint32_t[]){4, 0, 3, 2, 1}, sizeof order) == 0);
    fdr_adjust(p, COUNT_OF(p), adjusted);
    CHECK_CLOSE(adjusted[0], 0.04 * 4 / 3, 1e-15);
    CHECK_CLOSE(adjusted[2], 0.04, 1e-15);
    CHECK(isnan(adjusted[1]) && adjusted[3] == adjusted[0] && adjusted[4] == 0.9);
}

static void test_random(void)
{
    enum { DRAWS = 100000 };
    double sum = 0, squares = 0;
    size_t n_first = 0;

    /* Streams of neighbouring keys must be as good as one stream. */
    for (uint64_t draw = 0; draw < DRAWS; draw++) {
        struct random random = {random_key(random_key_named(1, "test"), draw)};
        double normal = random_normal(&random);
        uint32_t items[] = {0, 1, 2, 3};
        random_sample(&random, items, COUNT_OF(items), 2);
        sum += normal;
        squares += normal * normal;
        n_first += items[1] == 0;
    }
    CHECK_CLOSE(sum / DRAWS, 0, 0.015);
    CHECK_CLOSE(squares / DRAWS, 1, 0.02);
    CHECK_CLOSE((double)n_first / DRAWS, 0.25, 0.006);
    CHECK(random_key_named(1, "chr1:100-600") != random_key_named(1, "chr2:100-600"));
}

int main(void)
{
    struct random random = {2};
    struct ranker ranker = {0};

    test_functions(&random);
    for (int trial = 0; trial < 300; trial++)
        test_ranks(&random, &ranker);
    ranker_free(&ranker);
    test_order_and_fdr();
    test_random();
    return 0;
}
