#include "t_test.h"

#include <math.h>

#include "base/memory.h"
#include "stats/pearson.h"

#define OUTSIDE_INTERVAL 0.05

struct moments {
    double mean, variance;
};

/* Of x, less y if there is one. */
static struct moments moments_of(const double *x, const double *y, size_t count)
{
    double mean = 0, squares = 0;

    for (size_t i = 0; i < count; i++) {
        double value = y ? x[i] - y[i] : x[i], step = value - mean;
        mean += step / (double)(i + 1);
        squares += step * (value - mean);
    }
    return (struct moments){mean, count > 1 ? squares / (double)(count - 1) : NAN};
}

/* By bisection; from one degree of freedom on, it lies between these bounds. */
static double critical_t(double freedom)
{
    double low = 1.9, high = 13;

    while (high - low > 1e-10) {
        double middle = (low + high) / 2;
        *(student_p(middle, freedom) > OUTSIDE_INTERVAL ? &low : &high) = middle;
    }
    return high;
}

/* Widen the test's p and margin to those of this estimate of the difference's variance. */
static void allow_for(struct t_test *test, double variance, double freedom)
{
    double error = sqrt(variance);

    test->p = fmax(test->p, student_p((test->means[0] - test->means[1]) / error, freedom));
    test->margin = fmax(test->margin, critical_t(freedom) * error);
}

struct t_test t_test_unpaired(const double *x, size_t n_x, const double *y, size_t n_y)
{
    struct moments a = moments_of(x, NULL, n_x), b = moments_of(y, NULL, n_y);
    struct t_test test = {{n_x, n_y}, {a.mean, b.mean}, NAN, NAN, NAN};
    double n = (double)n_x, m = (double)n_y;

    if (!(a.variance + b.variance > 0))
        return test;
    double pooled = ((n - 1) * a.variance + (m - 1) * b.variance) / (n + m - 2);
    double apart = a.variance / n + b.variance / m, share = a.variance / n / apart;
    allow_for(&test, pooled / n + pooled / m, n + m - 2);
    allow_for(&test, apart, 1 / (share * share / (n - 1) + (1 - share) * (1 - share) / (m - 1)));
    test.effect = (a.mean - b.mean) / sqrt(pooled);
    return test;
}

struct t_test t_test_paired(const double *x, const double *y, size_t count)
{
    struct moments change = moments_of(x, y, count);
    struct t_test test = {{count, count},
                          {moments_of(x, NULL, count).mean, moments_of(y, NULL, count).mean},
                          NAN,
                          NAN,
                          NAN};

    if (!(change.variance > 0))
        return test;
    allow_for(&test, change.variance / (double)count, (double)count - 1);
    test.effect = change.mean / sqrt(change.variance);
    return test;
}
