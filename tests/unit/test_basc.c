#include "base/memory.h"
#include "check.h"
#include "network/basc.h"
#include "stats/portable.h"
#include "stats/random.h"
#include "stats/sort.h"

enum { MOST = 140 };

static double mean_of(const double *x, size_t first, size_t last)
{
    double sum = 0;

    for (size_t i = first; i <= last; i++)
        sum += x[i];
    return sum / (double)(last + 1 - first);
}

static double error_of(const double *x, size_t first, size_t last, double level)
{
    double sum = 0;

    for (size_t i = first; i <= last; i++)
        sum += (x[i] - level) * (x[i] - level);
    return sum;
}

/* The cubic recurrence, which tries every first break. */
static void fit_plainly(const double *x, size_t n, size_t ends[][MOST])
{
    static double costs[MOST][MOST], best[MOST][MOST];

    for (size_t first = 0; first < n; first++) {
        for (size_t last = first; last < n; last++)
            costs[first][last] = error_of(x, first, last, mean_of(x, first, last));
        best[0][first] = costs[first][n - 1];
        ends[0][first] = n - 1;
    }
    for (size_t j = 1; j + 2 <= n; j++) {
        for (size_t i = 0; i < n - j; i++) {
            best[j][i] = INFINITY;
            for (size_t end = i; end < n - j; end++) {
                if (costs[i][end] + best[j - 1][end + 1] < best[j][i]) {
                    best[j][i] = costs[i][end] + best[j - 1][end + 1];
                    ends[j][i] = end;
                }
            }
        }
    }
}

static double plain_threshold(const double *x, size_t n)
{
    static size_t ends[MOST][MOST];
    double chosen[MOST] = {0};

    fit_plainly(x, n, ends);
    for (size_t j = 1; j + 2 <= n; j++) {
        double highest = -1;
        for (size_t left = j, start = 0; left; start = ends[left--][start] + 1) {
            size_t end = ends[left][start];
            double height = mean_of(x, end + 1, ends[left - 1][end + 1]) - mean_of(x, start, end);
            double score = height / error_of(x, 0, n - 1, (x[end] + x[end + 1]) / 2);
            chosen[j - 1] = score > highest ? (double)end : chosen[j - 1];
            highest = MAX(highest, score);
        }
    }
    sort_doubles(chosen, n - 2);
    size_t median = (size_t)((chosen[(n - 3) / 2] + chosen[(n - 2) / 2]) / 2);
    return (x[median] + x[median + 1]) / 2;
}

int main(void)
{
    struct random random = {1};
    double x[MOST];

    for (size_t trial = 0; trial < 1500; trial++) {
        size_t n = 3 + random_below(&random, trial % 50 ? 30 : MOST - 2);
        for (size_t i = 0; i < n; i++) {
            double value = portable_exp(1.5 * random_normal(&random));
            bool is_odd = i >= 2 && !random_below(&random, 3);
            /* Without ties, with zeros, and with repeats of any value. */
            x[i] = !is_odd || trial % 3 == 0 ? value : trial % 3 == 1 ? 0 : x[i - 1];
        }
        sort_doubles(x, n);
        CHECK_CLOSE(basc_threshold(x, n), plain_threshold(x, n), 0);
    }
    CHECK(basc_threshold((double[]){1, 2}, 2) == 0 && basc_threshold((double[]){2, 2, 2}, 3) == 0);
    return 0;
}
