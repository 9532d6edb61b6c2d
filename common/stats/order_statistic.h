/* Joining several ranks of one item into one score (Stuart et al. 2003, Aerts et al. 2006). */
#ifndef STATS_ORDER_STATISTIC_H
#define STATS_ORDER_STATISTIC_H

#include <stddef.h>

/* The chance that `count` uniform values, sorted, are each at most the sorted `ratios`; smaller is
 * better. A ratio is a rank over the number ranked, in [0, 1]. The ratios are sorted in place.
 * The time is cubic in `count`; the result is 1 for none. */
double order_statistic(double *ratios, size_t count);

#endif
