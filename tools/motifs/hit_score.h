/* The score above which a region counts as a hit of a motif, fitted to the data. */
#ifndef MOTIFS_HIT_SCORE_H
#define MOTIFS_HIT_SCORE_H

#include "stats/rank_sum.h"

/* Of the scores that are not 0, the t that most raises the share of the foreground at or above t
 * over that of the background (Youden's index): the largest on ties, infinity if none does. */
float hit_score_fit(const float *scores, struct sample foreground, struct sample background);

#endif
