/* Every TF knocked out in turn: simulate, score the regulons, and shift the cells in the plane of
 * the first two principal components. One knock-out is held at a time, and of it only the cells
 * that had the TF. */
#ifndef DYNAMICS_SCREEN_H
#define DYNAMICS_SCREEN_H

#include "ranking.h"
#include "simulation.h"

struct screen_settings {
    const char *tfs; /* a list of those to knock out, or NULL for all */
    double top_fraction;
    struct shift_settings shift;
};

/* Writes the table of ranking.h. */
void screen_run(struct models *models, size_t n_rounds, const struct screen_settings *settings,
                const struct labels *labels, struct writer *out);

#endif
