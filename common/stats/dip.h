/* Hartigan's dip: how far a sample is from having one mode. */
#ifndef STATS_DIP_H
#define STATS_DIP_H

#include <stdbool.h>
#include <stddef.h>

/* Of at least one value, in rising order. Ties count as one spike. */
double dip_statistic(const double *sorted, size_t count);
/* Whether p <= 0.05 under a uniform distribution. */
bool dip_is_significant(double dip, size_t count);

#endif
