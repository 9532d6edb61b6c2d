/* The value above which a regulon or topic is on, by the rules of pySCENIC or of R's AUCell. */
#ifndef STATS_CUTOFF_H
#define STATS_CUTOFF_H

#include "stats/distribution.h"

struct cutoff {
    double value;
    const char *rule;
};

/* With two modes, the trough between them; else two standard deviations above the mean. */
struct cutoff cutoff_by_modes(const struct distribution *sample, bool has_two_modes);
/* Whether two Gaussians fit no worse than one, by the Bayesian information criterion. */
bool two_gaussians_fit_better(const struct distribution *sample);

/* The first trough of the density or, without one, the largest of several candidates. */
struct cutoff cutoff_by_candidates(const struct distribution *sample);

#endif
