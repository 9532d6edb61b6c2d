/* Elementary functions made of + - * / alone, so that they give the same bits with every libc
 * and CPU; libm's do not. Of libm, use only what is exact: sqrt, fabs, floor, rint, ldexp ...
 * Relative errors are below 1e-15 for exp and the logarithms, and about 1e-13 for the rest. */
#ifndef STATS_PORTABLE_H
#define STATS_PORTABLE_H

#define LN_2 0.693147180559945309417
#define LN_10 2.302585092994045684018

double portable_exp(double x);
double portable_log(double x);
double portable_log1p(double x);
double portable_log2(double x);
double portable_log10(double x);
/* For base > 0. */
double portable_pow(double base, double exponent);
/* For x > 0. Near its zeros at 1 and 2 the error is 1e-14, absolute. */
double portable_lgamma(double x);
double portable_erfc(double x);

#endif
