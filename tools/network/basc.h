/* BASC A (Hopfensitz et al. 2012), without its bootstrap test: the threshold at which the best
 * step functions of every number of steps tend to have their strongest step. */
#ifndef NETWORK_BASC_H
#define NETWORK_BASC_H

#include <stddef.h>

/* Time and memory are quadratic: this many values take about a second and 100 MB. */
enum { BASC_MOST_VALUES = 10000 };

/* The values are in ascending order. It is 0 for fewer than three, or if all are equal. */
double basc_threshold(const double *values, size_t count);

#endif
