/* Pearson's correlation of two short or few vectors, and its test. */
#ifndef STATS_PEARSON_H
#define STATS_PEARSON_H

#include <stddef.h>

/* NaN if either is constant. */
double pearson(const double *x, const double *y, size_t count);
/* From sums over deviations from the means; NaN if either sum of squares is 0. */
double pearson_from_sums(double products, double x_squares, double y_squares);
/* The two-sided p value of the t test; NaN for a NaN, or under three pairs. */
double pearson_p(double rho, size_t count);
/* The two-sided p value of a finite t; the degrees of freedom need not be whole. */
double student_p(double t, double freedom);

#endif
