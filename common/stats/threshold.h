/* Thresholds that split a histogram of equal bins in two. Of equal optima the lowest is taken,
 * and what lies strictly above the threshold is selected. */
#ifndef STATS_THRESHOLD_H
#define STATS_THRESHOLD_H

#include <stddef.h>

enum threshold_method {
    THRESHOLD_OTSU, /* largest variance between the two sides */
    THRESHOLD_YEN,  /* largest entropic correlation */
    THRESHOLD_LI,   /* least cross-entropy, in steps of 0.01; for values in [0, 1] */
};

/* Values must be finite. If all are equal that value is returned; if there are none, NaN. */
double threshold_find(const double *values, size_t count, size_t n_bins,
                      enum threshold_method method);

#endif
