/* The two correlations by which SCENIC+ judges an eRegulon, both with its region-based AUC. */
#ifndef NETWORK_EGRN_QUALITY_H
#define NETWORK_EGRN_QUALITY_H

#include "names/names.h"

enum quality_measure {
    WITH_TF,    /* the TF's expression, over pseudobulks */
    WITH_GENES, /* the gene-based AUC, over cells */
    N_MEASURES
};

struct quality_inputs {
    const char *region_auc;
    const char *matrices[N_MEASURES]; /* NULL leaves a measure out */
    const char *labels, *label_column;
    int64_t n_pseudobulks, pseudobulk_size; /* of each label */
    bool is_normalised;
    uint64_t seed;
};

/* By eRegulon; NaN where a row is missing or constant, or the measure is left out. */
struct quality {
    double *rho, *p, *p_adjusted;
};

/* `tf` holds each eRegulon's number in `tfs`. No matrix is held in memory. */
void quality_find(const struct quality_inputs *inputs, const struct names *eregulons,
                  const struct names *tfs, const uint32_t *tf, struct quality results[N_MEASURES]);
void quality_free(struct quality *quality);

#endif
