#include "stats/order_statistic.h"

#include "base/memory.h"
#include "stats/sort.h"

enum { FEW_RATIOS = 32 };

/* The usual recursion alternates in sign and loses its digits as ratios are added. This one has
 * positive terms only: after k ratios, chance[n] is the chance that n given values all lie below
 * the last of these, at least one of them below the first, two below the second, and so on. */
static double climb(const double *ratios, size_t count, double *chance)
{
    chance[0] = 1;
    for (size_t k = 0; k < count; k++) {
        double gap = ratios[k] - (k ? ratios[k - 1] : 0);
        for (size_t n = count; n > k; n--) {
            double ways = 1; /* binomial(n, in_gap) x gap^in_gap */
            for (size_t in_gap = 1; in_gap <= n - k; in_gap++) {
                ways *= gap * ((double)(n - in_gap + 1) / (double)in_gap);
                chance[n] += ways * chance[n - in_gap];
            }
        }
    }
    return chance[count];
}

double order_statistic(double *ratios, size_t count)
{
    if (count >= FEW_RATIOS) {
        double *chance = allocate(count + 1, sizeof *chance);
        sort_doubles(ratios, count);
        double result = climb(ratios, count, chance);
        free(chance);
        return result;
    }
    /* The usual case, run for every row of a table: no allocation, which the general sort has. */
    for (size_t i = 1; i < count; i++) {
        double ratio = ratios[i];
        size_t at = i;
        for (; at && ratios[at - 1] > ratio; at--)
            ratios[at] = ratios[at - 1];
        ratios[at] = ratio;
    }
    return climb(ratios, count, (double[FEW_RATIOS]){0});
}
