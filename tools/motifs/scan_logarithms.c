#include "scan.h"

#include <math.h>

#include "stats/portable.h"

struct log_scan {
    const struct scan_sequence *sequence;
    const struct scan_model *model;
    const struct site_table *sites;
    size_t n_kinds; /* of sites: the widths of the table, or else the matrices */
    float *rarities;
    double log_gap;
    double *curve; /* of either pass, by bases passed */
};

static double log_of_sum(double a, double b)
{
    double larger = MAX(a, b), difference = MIN(a, b) - larger;

    return difference > -30 ? larger + portable_log1p(portable_exp(difference)) : larger;
}

static double log_matrix_odds(const struct log_scan *scan, const struct scan_matrix *matrix,
                              int64_t start)
{
    double odds[N_STRANDS] = {matrix->entry, matrix->entry}, log_scale = 0;

    start += scan->sequence->lead;
    if (start < 0)
        return -INFINITY;
    for (size_t position = 0; position < matrix->width; position++) {
        uint8_t code = scan->sequence->codes[(size_t)start + position];
        if (code == BASE_N)
            return -INFINITY;
        for (size_t strand = 0; strand < N_STRANDS; strand++) {
            const struct pair_odds *pair = &matrix->pairs[position / 2][strand];
            odds[strand] *= (double)(position % 2 ? pair->second : pair->first)[code] *
                            scan->rarities[(size_t)start + position];
        }
        double sum = odds[0] + odds[1];
        if (sum > 1e100 || (sum < 1e-100 && sum > 0)) {
            log_scale += portable_log(sum);
            odds[0] /= sum;
            odds[1] /= sum;
        }
    }
    return log_scale + portable_log(odds[0] + odds[1]);
}

static size_t width_of(const struct log_scan *scan, size_t kind)
{
    return scan->sites ? scan->sites->widths[kind] : scan->model->matrices[kind].width;
}

/* `start` counts from the region's first base. */
static double log_site_odds(const struct log_scan *scan, size_t kind, int64_t start)
{
    const struct site_table *sites = scan->sites;

    if (!sites)
        return log_matrix_odds(scan, &scan->model->matrices[kind], start);
    size_t last = (size_t)(start + (int64_t)sites->widths[kind] - 1);
    return portable_log(sites->odds[(kind * sites->n_rows + last) * sites->stride]);
}

static void pass_forward(const struct log_scan *scan, struct segments *segments)
{
    double *curve = scan->curve;

    curve[0] = 0;
    for (int64_t passed = 1; passed <= scan->sequence->length; passed++) {
        curve[passed] = curve[passed - 1] + scan->log_gap;
        for (size_t kind = 0; kind < scan->n_kinds; kind++) {
            int64_t start = passed - (int64_t)width_of(scan, kind);
            curve[passed] =
                log_of_sum(curve[passed], log_site_odds(scan, kind, start) + curve[MAX(start, 0)]);
        }
        if (curve[passed] > curve[passed - 1])
            segments_add_rise(segments, (int32_t)passed - 1, curve[passed - 1], curve[passed]);
    }
}

static double pass_backward(const struct log_scan *scan, struct segment segment)
{
    size_t span =
        (size_t)(segment.end + 1 - segment_first_base(segment.start, scan->model->widest));
    double *curve = scan->curve, best = 0;

    curve[0] = 0;
    for (size_t passed = 1; passed <= span; passed++) {
        curve[passed] = curve[passed - 1] + scan->log_gap;
        int64_t start = segment.end + 1 - (int64_t)passed;
        for (size_t kind = 0; kind < scan->n_kinds && width_of(scan, kind) <= passed; kind++)
            curve[passed] = log_of_sum(curve[passed], log_site_odds(scan, kind, start) +
                                                          curve[passed - width_of(scan, kind)]);
        best = MAX(best, curve[passed]);
    }
    return best;
}

float scan_in_logarithms(const struct scan_sequence *sequence, const struct scan_model *model,
                         const struct site_table *sites)
{
    struct log_scan scan = {sequence,
                            model,
                            sites,
                            sites ? sites->n_widths : model->n_matrices,
                            allocate(sequence->n_codes, sizeof *scan.rarities),
                            portable_log(model->gap_odds),
                            allocate(sequence->length + 1, sizeof *scan.curve)};
    struct segments segments = {0};
    double best = 0;

    if (!sites)
        scan_sequence_rarities(sequence, scan.rarities);
    pass_forward(&scan, &segments);
    for (size_t i = 0; i < segments.count; i++) {
        double score = pass_backward(&scan, segments.items[i]);
        best = MAX(best, score);
    }
    free(segments.items);
    free(scan.rarities);
    free(scan.curve);
    return (float)best;
}
