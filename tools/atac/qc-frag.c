/* qc-frag - measure the quality of each barcode's fragments, and tell which are cells. */
#include <math.h>

#include "base/memory.h"
#include "cell_calling.h"
#include "cli/cli.h"
#include "qc_tally.h"
#include "stats/sort.h"
#include "text/writer.h"

#define LEAST_SAMPLE_ENRICHMENT 2

enum { ROWS_AT_ONCE = 512 };
enum { TABLE, CELLS, SIZES, PROFILE, THRESHOLDS, N_OUTPUTS };

struct qc {
    struct qc_tally tally;
    int64_t least_fragments;
    bool counts_reads;
    int rule;
    struct quality by_hand; /* NaN where not given */
    struct writer *out[N_OUTPUTS];
};

/* The barcodes of a sample that have enough fragments, by name. */
struct reported {
    struct names *names;
    struct barcode_tally *tallies;
    struct quality *qualities;
};

static double depth_of(const struct qc *qc, const struct barcode_tally *tally)
{
    return qc->counts_reads ? (double)tally->total : tally->unique;
}

static struct reported pick_reported(const struct qc *qc, const struct sample *sample)
{
    const struct qc_tally *all = &qc->tally;
    struct reported reported = {names_new(sample->path)};
    uint32_t *picks = allocate(all->n_barcodes, sizeof *picks);

    for (uint32_t i = 0; i < all->n_barcodes; i++) {
        if (depth_of(qc, &all->barcodes[i]) <= (double)qc->least_fragments)
            continue;
        char *name = sample_cell_name(sample, i);
        picks[names_add(reported.names, name)] = i;
        free(name);
    }
    uint32_t *renumbered = names_sort(reported.names);
    reported.tallies = allocate(reported.names->count, sizeof *reported.tallies);
    reported.qualities = allocate(reported.names->count, sizeof *reported.qualities);
    for (size_t i = 0; i < reported.names->count; i++) {
        const struct barcode_tally *tally = &all->barcodes[picks[i]];
        double in_peaks = qc->counts_reads ? (double)tally->total_in_peaks : tally->unique_in_peaks;
        reported.tallies[renumbered[i]] = *tally;
        reported.qualities[renumbered[i]] = (struct quality){
            in_peaks, tss_enrichment(all->tss, tally->tss), in_peaks / depth_of(qc, tally)};
    }
    free(picks);
    free(renumbered);
    return reported;
}

/* How many of the three tests a barcode passes before it fails one. */
enum { ALL_TESTS = 3 };
static size_t tests_passed(struct quality quality, struct quality thresholds)
{
    if (quality.in_peaks <= thresholds.in_peaks)
        return 0;
    if (quality.tss_enrichment <= thresholds.tss_enrichment)
        return 1;
    return quality.frip <= thresholds.frip ? 2 : ALL_TESTS;
}

static void end_row(struct writer *out, const struct sample *sample)
{
    if (sample->name)
        writer_text(out, sample->name);
    writer_end_row(out);
}

static void report_cells(const struct qc *qc, const struct sample *sample,
                         const struct reported *reported, struct quality thresholds,
                         enum calling_rule rule)
{
    static const char *const rule_names[] = {"auto", "otsu", "otsu-depth", "tenth"};
    size_t n_left[ALL_TESTS + 1] = {0};
    bool is_by_hand = !isnan(qc->by_hand.in_peaks) && !isnan(qc->by_hand.tss_enrichment);
    const char *rule_name = is_by_hand ? "manual" : rule_names[rule];
    struct writer *out = qc->out[THRESHOLDS];

    for (size_t i = 0; i < reported->names->count; i++)
        for (size_t test = 0; test <= tests_passed(reported->qualities[i], thresholds); test++)
            n_left[test]++;
    (n_left[ALL_TESTS] ? note : warning)(
        "%s: of %zu barcodes, %zu have over %.0f fragments, %zu of those over %.4g in peaks, %zu a "
        "TSS enrichment over %.4g, and %zu a FRiP over %.4g: the cells (thresholds: %s)",
        sample->path, qc->tally.n_barcodes, n_left[0], (double)qc->least_fragments, n_left[1],
        thresholds.in_peaks, n_left[2], thresholds.tss_enrichment, n_left[3], thresholds.frip,
        rule_name);
    if (isnan(qc->by_hand.tss_enrichment) && qc->out[CELLS] && 3 * n_left[2] < 2 * n_left[1])
        warning("%s: the automatic TSS threshold drops %zu of the %zu barcodes that are deep "
                "enough; look at the table, and set --min-tss if they are good cells",
                sample->path, n_left[1] - n_left[2], n_left[1]);
    if (!out)
        return;
    writer_number(out, thresholds.in_peaks);
    writer_number(out, thresholds.tss_enrichment);
    writer_number(out, thresholds.frip);
    writer_text(out, rule_name);
    writer_integer(out, (int64_t)n_left[ALL_TESTS]);
    end_row(out, sample);
}

struct ranked {
    const struct sample *sample;
    const struct reported *reported;
    struct quality thresholds;
    const uint32_t *order;
};

static void write_rows(void *context, size_t group, size_t thread, struct writer *out)
{
    const struct ranked *ranked = context;
    const struct reported *reported = ranked->reported;
    size_t end = MIN((group + 1) * ROWS_AT_ONCE, reported->names->count);

    (void)thread;
    for (size_t rank = group * ROWS_AT_ONCE; rank < end; rank++) {
        uint32_t barcode = ranked->order[rank];
        struct barcode_tally tally = reported->tallies[barcode];
        struct quality quality = reported->qualities[barcode];
        double n_duplicates =
            ranked->sample->has_read_counts ? (double)(tally.total - tally.unique) : NAN;
        writer_text(out, reported->names->text[barcode]);
        writer_integer(out, (int64_t)rank + 1);
        writer_integer(out, (int64_t)tally.total);
        writer_integer(out, tally.unique);
        writer_integer(out, (int64_t)tally.total_in_peaks);
        writer_integer(out, tally.unique_in_peaks);
        writer_number(out, quality.frip);
        writer_number(out, n_duplicates / (double)tally.total);
        writer_number(out, (double)tally.n_one_nucleosome / tally.n_nucleosome_free);
        writer_number(out, quality.tss_enrichment);
        writer_integer(out, tests_passed(quality, ranked->thresholds) == ALL_TESTS);
        end_row(out, ranked->sample);
    }
}

static void write_barcodes(const struct qc *qc, const struct sample *sample,
                           const struct reported *reported, struct quality thresholds)
{
    size_t count = reported->names->count;
    double *depths = allocate(count, sizeof *depths);
    uint32_t *order = allocate(count, sizeof *order);

    for (size_t i = 0; i < count; i++) {
        depths[i] = depth_of(qc, &reported->tallies[i]);
        if (qc->out[CELLS] && tests_passed(reported->qualities[i], thresholds) == ALL_TESTS) {
            writer_text(qc->out[CELLS], reported->names->text[i]);
            writer_end_row(qc->out[CELLS]);
        }
    }
    sort_order(depths, count, DESCENDING, order);
    writer_parallel(qc->out[TABLE], round_up(count, ROWS_AT_ONCE) / ROWS_AT_ONCE, write_rows,
                    &(struct ranked){sample, reported, thresholds, order});
    free(depths);
    free(order);
}

static void write_sizes(const uint64_t *sizes, const struct sample *sample, struct writer *out)
{
    uint64_t total = 0;

    for (size_t size = 0; size <= LONGEST_SIZE; size++)
        total += sizes[size];
    for (int64_t size = 0; size <= LONGEST_SIZE; size++) {
        if (!sizes[size])
            continue;
        writer_integer(out, size);
        writer_integer(out, (int64_t)sizes[size]);
        writer_number(out, (double)sizes[size] / (double)total);
        end_row(out, sample);
    }
}

static void report_profile(struct tss *tss, const struct sample *sample, struct writer *out)
{
    int64_t flank = tss->settings.flank;
    double *profile = allocate(2 * (size_t)flank + 1, sizeof *profile);
    double enrichment = tss_end_sample(tss, profile);

    if (enrichment < LEAST_SAMPLE_ENRICHMENT)
        warning("%s: the TSS enrichment of the whole sample is %.2f; the library is poor, or %s is "
                "of another assembly",
                sample->path, enrichment, tss->chromosomes->source);
    for (int64_t position = -flank; out && position <= flank; position++) {
        writer_integer(out, position);
        writer_number(out, profile[position + flank]);
        end_row(out, sample);
    }
    free(profile);
}

static void take_run(void *context, const struct fragment_run *run)
{
    qc_tally_add(&((struct qc *)context)->tally, run);
}

static void end_sample(void *context, const struct sample *sample)
{
    struct qc *qc = context;
    struct reported reported = pick_reported(qc, sample);
    size_t count = reported.names->count;
    enum calling_rule rule =
        qc->rule == RULE_AUTO ? calling_rule_choose(reported.qualities, count, qc->tally.n_barcodes)
                              : (enum calling_rule)qc->rule;
    struct quality thresholds = calling_thresholds(reported.qualities, count, rule);

    if (!isnan(qc->by_hand.in_peaks))
        thresholds.in_peaks = qc->by_hand.in_peaks;
    if (!isnan(qc->by_hand.tss_enrichment))
        thresholds.tss_enrichment = qc->by_hand.tss_enrichment;
    thresholds.frip = qc->by_hand.frip;
    write_barcodes(qc, sample, &reported, thresholds);
    report_cells(qc, sample, &reported, thresholds, rule);
    report_profile(qc->tally.tss, sample, qc->out[PROFILE]);
    if (qc->out[SIZES])
        write_sizes(qc->tally.sizes, sample, qc->out[SIZES]);

    memset(qc->tally.sizes, 0, (LONGEST_SIZE + 1) * sizeof *qc->tally.sizes);
    qc->tally.n_barcodes = 0;
    names_free(reported.names);
    free(reported.tallies);
    free(reported.qualities);
}

static void open_outputs(struct qc *qc, const char *const paths[N_OUTPUTS], bool has_samples)
{
    const char *const headers[N_OUTPUTS] = {
        [TABLE] = ("cell\trank\ttotal\tunique\ttotal_in_peaks\tunique_in_peaks\tfrip\tdup_rate\t"
                   "nucleosome_signal\ttss_enrichment\tis_cell"),
        [CELLS] = "cell",
        [SIZES] = "size\tcount\tfraction",
        [PROFILE] = "position\tenrichment",
        [THRESHOLDS] = qc->counts_reads ? "total_in_peaks\ttss_enrichment\tfrip\trule\tcells"
                                        : "unique_in_peaks\ttss_enrichment\tfrip\trule\tcells"};

    for (size_t i = 0; i < N_OUTPUTS; i++) {
        if (!paths[i])
            continue;
        qc->out[i] = writer_open(paths[i]);
        writer_begin_header(qc->out[i], headers[i]);
        end_row(qc->out[i], &(struct sample){has_samples && i != CELLS ? "sample" : NULL});
    }
}

int main(int argc, char **argv)
{
    struct fragment_request request = {0};
    struct tss_settings tss = {
        .flank = 2000, .smooth = 10, .background_width = 100, .centre = 50, .floor = 0.2};
    struct qc qc = {.least_fragments = 10, .by_hand = {NAN, NAN, 0}};
    const char *regions_path = NULL, *tss_path = NULL, *paths[N_OUTPUTS] = {0};
    const struct cli_option options[] = {
        {"regions", "BED", "peaks", .text = &regions_path, .required = true},
        {"tss", "BED", "transcription start sites, with strands", .text = &tss_path,
         .required = true},
        {"cells-out", "FILE", "write the list of barcodes that pass", .text = &paths[CELLS]},
        {"sizes-out", "FILE", "write the insert sizes", .text = &paths[SIZES]},
        {"profile-out", "FILE", "write the profile of cut sites round the TSSs",
         .text = &paths[PROFILE]},
        {"thresholds-out", "FILE", "write the thresholds", .text = &paths[THRESHOLDS]},
        {"rule", NULL,
         "how thresholds are found; auto takes otsu if there are poor barcodes to cut",
         .choice = &qc.rule, .choices = "auto|otsu|otsu-depth|tenth"},
        {"min-in-peaks", "N", "a cell has more fragments in peaks [by --rule]",
         .real = &qc.by_hand.in_peaks},
        {"min-tss", "X", "a cell has a higher TSS enrichment [by --rule]",
         .real = &qc.by_hand.tss_enrichment},
        {"min-frip", "X", "a cell has a higher share of fragments in peaks",
         .real = &qc.by_hand.frip, .max = 1},
        {"min-fragments", "N", "report barcodes with more fragments",
         .integer = &qc.least_fragments, .max = 1e9},
        {"count-reads", NULL, "rank, filter and find the FRiP by reads, not by fragments",
         .flag = &qc.counts_reads},
        {"flank", "N", "bases on each side of a TSS", .integer = &tss.flank, .min = 1, .max = 1e5},
        {"smooth", "N", "bases in the running mean", .integer = &tss.smooth, .min = 1, .max = 1000},
        {"background-width", "N", "bases of background at each end of the flanks",
         .integer = &tss.background_width, .min = 1, .max = 1e5},
        {"centre", "N", "bases of signal on each side of a TSS", .integer = &tss.centre,
         .max = 1e5},
        {"floor", "X", "least background, in cuts a base", .real = &tss.floor, .min = 1e-9,
         .max = 1e9},
        SAMPLES_OPTION(request),
        SIZES_OPTION(request),
        {0},
    };
    const struct cli_program program = {
        "qc-frag",
        "measure the quality of each barcode's fragments, and tell which are cells",
        "[FRAGMENTS...]",
        "qc-frag --regions peaks.bed --tss tss.bed --cells-out cells.tsv atac_fragments.tsv.gz > "
        "qc.tsv",
        options,
        CLI_JOINS_CHROMOSOMES};
    struct cli cli = cli_parse(argc, argv, &program);

    if (tss.centre > tss.flank || tss.background_width > tss.flank)
        fail_usage("--centre and --background-width must lie within --flank");
    struct regions *regions = regions_read(ONE_STRING(regions_path));
    qc.tally = (struct qc_tally){spans_of_regions(regions), tss_read(tss_path, tss),
                                 .sizes = allocate(LONGEST_SIZE + 1, sizeof(uint64_t))};
    paths[TABLE] = cli.output;
    open_outputs(&qc, paths, request.sheet != NULL);
    fragments_read(
        cli.inputs, request,
        &(struct fragment_job){.guides = {regions->chromosomes, qc.tally.tss->chromosomes},
                               take_run,
                               end_sample,
                               &qc,
                               .regions = regions});

    for (size_t i = 0; i < N_OUTPUTS; i++)
        if (qc.out[i])
            writer_close(qc.out[i]);
    spans_free(&qc.tally.peaks);
    tss_free(qc.tally.tss);
    free(qc.tally.barcodes);
    free(qc.tally.sizes);
    regions_free(regions);
    return cli_finish();
}
