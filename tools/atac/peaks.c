#include "peaks.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/progress.h"
#include "height_scores.h"
#include "stats/sort.h"
#include "summits.h"
#include "text/number.h"
#include "threads/parallel.h"

/* One label's background. */
struct model {
    double lambda;
    int64_t fragment_length;
    struct height_scores scores;
};

struct call {
    int64_t start, end;
    struct summit summit;
    uint32_t track, peak; /* peaks count from 0 within a track and chromosome */
    uint32_t sibling;     /* which of the peak's summits; NO_NAME for the only one */
};

/* The work on one track and chromosome: [chromosome * n_tracks + track], by chromosome name. */
struct part {
    struct call *calls;
    size_t count, capacity, n_peaks, n_peaks_before;
};

struct scratch {
    _Alignas(64) struct pileup_walk walk;
    struct height_tally *tallies; /* of each track */
    struct summits summits;
    struct level *shape;
    size_t shape_capacity;
};

struct calling {
    const struct pileup *pileup;
    const struct names *labels;
    struct peak_settings settings;
    uint32_t *chromosome_order;
    struct model *models;
    struct part *parts;
    struct scratch *scratch;
};

static struct pileup_walk *start_walk(const struct calling *calling, size_t part, size_t thread)
{
    struct pileup_walk *walk = &calling->scratch[thread].walk;
    size_t n_tracks = calling->pileup->n_tracks;

    pileup_walk_start(walk, calling->pileup, part % n_tracks,
                      calling->chromosome_order[part / n_tracks]);
    return walk;
}

static void tally_heights(void *context, size_t part, size_t thread)
{
    const struct calling *calling = context;
    struct pileup_walk *walk = start_walk(calling, part, thread);
    struct height_tally *tally = &calling->scratch[thread].tallies[walk->track];

    while (pileup_walk_next(walk)) {
        int64_t start = walk->start;
        for (size_t i = 0, count = walk->n_levels; i < count; i++) {
            struct level level = walk->levels[i];
            height_tally_add(tally, level.height, (uint64_t)(level.end - start));
            start = level.end;
        }
    }
    progress_add(1);
}

/* Returns the number of bases up to the last fragment of each chromosome. */
static uint64_t fit_model(const struct calling *calling, size_t track)
{
    struct track_total total = calling->pileup->totals[track];
    struct model *model = &calling->models[track];
    struct height_tally whole = {0};
    uint64_t extent = 0;

    for (size_t thread = 0; thread < parallel_threads(); thread++) {
        struct height_tally *tally = &calling->scratch[thread].tallies[track];
        for (size_t height = 0; height < tally->count; height++) {
            height_tally_add(&whole, height, tally->bases[height]);
            extent += tally->bases[height];
        }
        free(tally->bases);
    }
    model->lambda = (double)total.bases / calling->settings.genome_size;
    model->fragment_length = (int64_t)(total.bases / MAX(total.intervals, 1));
    model->scores = height_scores_find(&whole, model->lambda, calling->settings.qvalue);
    free(whole.bases);
    return extent;
}

static void close_peak(const struct calling *calling, struct part *part, struct scratch *scratch,
                       struct peak_shape peak)
{
    const struct model *model = &calling->models[scratch->walk.track];
    struct summits *summits = &scratch->summits;
    size_t n_before = part->count;

    if (!peak.n_levels || peak.levels[peak.n_levels - 1].end - peak.start < model->fragment_length)
        return;
    if (calling->settings.has_one_summit)
        summits_find_one(summits, peak);
    else
        summits_find_all(summits, peak, model->fragment_length);
    part->calls =
        reserve(part->calls, &part->capacity, part->count + summits->count, sizeof *part->calls);
    for (size_t i = 0; i < summits->count; i++) {
        struct call call = {peak.start,
                            peak.levels[peak.n_levels - 1].end,
                            summits->items[i],
                            (uint32_t)scratch->walk.track,
                            (uint32_t)part->n_peaks,
                            (uint32_t)(part->count - n_before)};
        if ((double)call.summit.height >= model->lambda)
            part->calls[part->count++] = call;
    }
    if (part->count == n_before + 1)
        part->calls[n_before].sibling = NO_NAME;
    part->n_peaks += part->count > n_before;
}

/* Passing levels are joined across gaps of up to a fragment's length. */
static void find_peaks(void *context, size_t index, size_t thread)
{
    const struct calling *calling = context;
    struct scratch *scratch = &calling->scratch[thread];
    struct pileup_walk *walk = start_walk(calling, index, thread);
    const struct model *model = &calling->models[walk->track];
    uint64_t least_height = model->scores.least_height;
    struct level *shape = scratch->shape;
    int64_t peak_start = 0, peak_end = INT64_MIN / 2;
    size_t n_levels = 0;

    while (pileup_walk_next(walk)) {
        const struct level *levels = walk->levels;
        shape = scratch->shape =
            reserve(shape, &scratch->shape_capacity, n_levels + walk->n_levels + 1, sizeof *shape);
        for (size_t i = 0, count = walk->n_levels; i < count; i++) {
            if (levels[i].height < least_height)
                continue;
            int64_t start = i ? levels[i - 1].end : walk->start;
            if (start - peak_end > model->fragment_length) {
                close_peak(calling, &calling->parts[index], scratch,
                           (struct peak_shape){peak_start, shape, n_levels});
                peak_start = start;
                n_levels = 0;
            } else if (start > peak_end) {
                shape[n_levels++] = (struct level){start, 0};
            }
            shape[n_levels++] = levels[i];
            peak_end = levels[i].end;
        }
    }
    close_peak(calling, &calling->parts[index], scratch,
               (struct peak_shape){peak_start, shape, n_levels});
    progress_add(1);
}

/* The summits of one peak are a .. z, ba, bb and so on. */
static void write_name(struct writer *out, const char *label, size_t number, uint32_t sibling)
{
    struct writer name = {0};
    uint64_t weight = 1;

    writer_raw(&name, label);
    writer_raw(&name, "_peak_");
    char *end = number_print_integer(writer_room(&name, NUMBER_TEXT_SIZE), (int64_t)number);
    while (weight * 26 <= sibling)
        weight *= 26;
    for (; sibling != NO_NAME && weight; weight /= 26)
        *end++ = (char)('a' + sibling / weight % 26);
    *end = '\0';
    writer_text(out, name.bytes);
    free(name.bytes);
}

static void write_call(const struct calling *calling, size_t rank, const struct call *call,
                       struct writer *out)
{
    const struct pileup *pileup = calling->pileup;
    const struct model *model = &calling->models[call->track];
    size_t n_before = calling->parts[rank * pileup->n_tracks + call->track].n_peaks_before;
    uint64_t height = call->summit.height;

    writer_text(out, pileup->chromosomes->text[calling->chromosome_order[rank]]);
    writer_integer(out, call->start);
    writer_integer(out, call->end);
    write_name(out, calling->labels->text[call->track], n_before + call->peak + 1, call->sibling);
    writer_integer(out, (int64_t)(10 * model->scores.q[height]));
    writer_text(out, ".");
    writer_number(out, ((double)height + 1) / (model->lambda + 1));
    writer_number(out, model->scores.p[height]);
    writer_number(out, model->scores.q[height]);
    writer_integer(out, call->summit.offset);
    writer_end_row(out);
}

static void write_chromosome(void *context, size_t rank, size_t thread, struct writer *out)
{
    const struct calling *calling = context;
    size_t n_tracks = calling->pileup->n_tracks, count = 0;
    const struct part *parts = calling->parts + rank * n_tracks;

    (void)thread;
    for (size_t track = 0; track < n_tracks; track++)
        count += parts[track].count;
    const struct call **calls = allocate(count, sizeof(void *));
    double *starts = allocate(count, sizeof *starts);
    uint32_t *order = allocate(count, sizeof *order);
    for (size_t track = 0, at = 0; track < n_tracks; track++) {
        for (size_t i = 0; i < parts[track].count; i++, at++) {
            calls[at] = &parts[track].calls[i];
            starts[at] = (double)calls[at]->start;
        }
    }
    sort_order(starts, count, ASCENDING, order);
    for (size_t i = 0; i < count; i++)
        write_call(calling, rank, calls[order[i]], out);
    free(calls);
    free(starts);
    free(order);
}

static void number_peaks(const struct calling *calling, size_t track, size_t n_parts)
{
    uint64_t n_fragments = calling->pileup->totals[track].intervals;
    const struct model *model = &calling->models[track];
    size_t count = 0;

    for (size_t part = track; part < n_parts; part += calling->pileup->n_tracks) {
        calling->parts[part].n_peaks_before = count;
        count += calling->parts[part].n_peaks;
    }
    if (!count)
        warning("%s: no peak from %" PRIu64 " fragments: %s", calling->labels->text[track],
                n_fragments,
                model->scores.least_height == UINT64_MAX
                    ? "no pile passes --qvalue"
                    : "the piles that pass --qvalue are shorter than a fragment");
}

void peaks_call(const struct pileup *pileup, const struct names *labels,
                struct peak_settings settings, struct writer *out)
{
    size_t n_tracks = pileup->n_tracks, n_parts = pileup->chromosomes->count * n_tracks;
    struct calling calling = {pileup,
                              labels,
                              settings,
                              names_order(pileup->chromosomes),
                              allocate(n_tracks, sizeof *calling.models),
                              allocate(n_parts, sizeof *calling.parts),
                              allocate_aligned(parallel_threads(), sizeof *calling.scratch)};
    uint64_t extent = 0;

    for (size_t thread = 0; thread < parallel_threads(); thread++)
        calling.scratch[thread].tallies = allocate(n_tracks, sizeof(struct height_tally));
    progress_start("passes over a chromosome", 2 * n_parts + pileup->chromosomes->count);
    parallel_for(n_parts, tally_heights, &calling);
    for (size_t track = 0; track < n_tracks; track++) {
        uint64_t own_extent = fit_model(&calling, track);
        extent = MAX(extent, own_extent);
    }
    if ((double)extent > 3 * settings.genome_size)
        warning("the fragments span %" PRIu64 " bases, far more than the --genome-size of %.0f; "
                "peaks will be missed",
                extent, settings.genome_size);
    parallel_for(n_parts, find_peaks, &calling);
    for (size_t track = 0; track < n_tracks; track++)
        number_peaks(&calling, track, n_parts);
    writer_parallel(out, pileup->chromosomes->count, write_chromosome, &calling);
    progress_end();

    for (size_t thread = 0; thread < parallel_threads(); thread++) {
        pileup_walk_free(&calling.scratch[thread].walk);
        summits_free(&calling.scratch[thread].summits);
        free(calling.scratch[thread].tallies);
        free(calling.scratch[thread].shape);
    }
    for (size_t track = 0; track < n_tracks; track++)
        height_scores_free(&calling.models[track].scores);
    for (size_t part = 0; part < n_parts; part++)
        free(calling.parts[part].calls);
    free(calling.chromosome_order);
    free(calling.models);
    free(calling.parts);
    free(calling.scratch);
}
