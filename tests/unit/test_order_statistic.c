#include "base/memory.h"
#include "check.h"
#include "stats/order_statistic.h"
#include "stats/random.h"

/* The alternating recursion, which is exact enough for a few sorted ratios. */
static double by_recursion(const double *ratios, size_t count)
{
    double volumes[8] = {1};

    for (size_t k = 1; k <= count; k++) {
        double factor = -1;
        for (size_t i = 1; i <= k; i++) {
            factor *= -ratios[count - k] * (double)(k - i + 1) / (double)i;
            volumes[k] += factor * volumes[k - i];
        }
    }
    return volumes[count];
}

int main(void)
{
    struct random random = {1};
    double ratios[200];

    CHECK(order_statistic(ratios, 0) == 1);
    for (size_t trial = 0; trial < 700; trial++) {
        size_t count = 1 + trial % 7;
        for (size_t i = 0; i < count; i++)
            ratios[i] = (1 + random_below(&random, 20)) / 20.0;
        double found = order_statistic(ratios, count);
        CHECK_CLOSE(found, by_recursion(ratios, count), 1e-12);
    }
    /* By the ballot theorem, the chance for the ratios (s + i) / (s + n), i from 0, is
     * s / (s + n). */
    for (size_t count = 1; count <= COUNT_OF(ratios); count += 11) {
        for (size_t i = 0; i < count; i++)
            ratios[count - 1 - i] = (double)(i + 3) / (double)(count + 3);
        CHECK_CLOSE(order_statistic(ratios, count), 3.0 / (double)(count + 3), 1e-12);
    }
    return 0;
}
