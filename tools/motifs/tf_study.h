/* What tf-test works on: the TFs, the features that their motifs pick out, and the decoys. */
#ifndef MOTIFS_TF_STUDY_H
#define MOTIFS_TF_STUDY_H

#include "strata.h"
#include "tf_design.h"
#include "tf_motifs.h"

struct study_request {
    struct strings rankings;
    const char *annotation;
    const char *tfs, *decoys, *genome; /* each may be NULL */
    struct annotation_limits limits;
    unsigned classes[N_MOTIF_KINDS];
    double overlap;
};

/* The features that rank best for a motif, by falling weight. Most tests use the weights less the
 * mean of each stratum, and `length` is theirs. */
struct motif_set {
    struct sparse_row weights;
    double length;
    float *sums; /* in each cell, of the features by those weights */
};

struct tf_study {
    const struct design *design;
    size_t n_tfs;
    uint32_t *genes;                       /* the row of each TF, by name */
    struct motif_set *sets[N_MOTIF_KINDS]; /* of each TF; empty if it has no motif of the kind */
    /* Decoys are single motifs, whatever their TFs. */
    size_t n_decoys;
    struct sparse decoy_weights; /* a row for each feature */
    double *decoy_lengths;

    struct strata strata;
    uint32_t *feature_of_row; /* NO_NAME for a row that takes no part */
    double *factor;           /* of each feature: brings its residuals to unit length */
    float *rank_weights;

    const char *obstacle; /* why no TF can be tested, or NULL. If set, the sets are not of use. */
};

struct tf_study tf_study_new(const struct design *design, const struct study_request *request);
void tf_study_free(struct tf_study *study);

static inline const char *tf_study_name(const struct tf_study *study, size_t tf)
{
    return study->design->genes->store->rows->text[study->genes[tf]];
}

/* A set's activity, the sum of its features by their centred weights, as design_to_units leaves it.
 * The length that is returned would be about 1 for features that vary each by itself. */
double tf_study_activity(const struct tf_study *study, const struct motif_set *set,
                         enum comparison comparison, double *values);

#endif
