#include "track.h"

#include <float.h>
#include <math.h>

#include "base/groups.h"
#include "base/memory.h"
#include "intervals/bed.h"
#include "intervals/chromosome.h"
#include "stats/sort.h"
#include "text/lines.h"

enum { BEDGRAPH_FIELDS = 4, BEDGRAPH_SIGNAL = 3, NARROWPEAK_FIELDS = 10, NARROWPEAK_SIGNAL = 6 };

struct tally {
    double signal; /* the highest, or the sum over bases */
    int64_t n_bases;
};

/* The part of a peak that lies in a region. */
struct piece {
    struct interval interval;
    double signal;
};

struct track {
    struct table *table;
    const struct regions *regions;
    enum track_summary summary;
    struct tally *tallies;

    /* Peaks may overlap, so for the mean they are held until all are known. */
    struct piece *pieces;
    uint32_t *region_of_piece;
    size_t n_pieces, piece_capacity, region_capacity;
};

static bool has_peaks(const struct track *track)
{
    return table_width(track->table) == NARROWPEAK_FIELDS;
}

static double read_signal(const struct track *track)
{
    const struct table *table = track->table;

    if (!has_peaks(track) && table_width(table) != BEDGRAPH_FIELDS)
        fail_at(table_place(table),
                "%zu fields, where bedGraph has 4 and narrowPeak 10; cut the file down to "
                "chromosome, start, end and signal",
                table_width(table));
    double signal = table_finite(table, has_peaks(track) ? NARROWPEAK_SIGNAL : BEDGRAPH_SIGNAL);
    if (has_peaks(track) && signal < 0)
        fail_at(table_place(table), "the peak has no signal in column 7; put one there, such as "
                                    "its score");
    if (fabs(signal) > FLT_MAX)
        fail_at(table_place(table), "the signal %g is too large; scale the track", signal);
    return signal;
}

static void add_piece(struct track *track, uint32_t number, struct piece piece)
{
    struct region region = track->regions->items[number];
    struct tally *tally = &track->tallies[number];

    piece.interval.start = MAX(piece.interval.start, region.start);
    piece.interval.end = MIN(piece.interval.end, region.end);
    int64_t n_bases = piece.interval.end - piece.interval.start;
    if (track->summary == TRACK_MAXIMUM) {
        tally->signal = tally->n_bases ? MAX(tally->signal, piece.signal) : piece.signal;
    } else if (has_peaks(track)) {
        size_t count = ++track->n_pieces;
        track->pieces = reserve(track->pieces, &track->piece_capacity, count, sizeof piece);
        track->region_of_piece =
            reserve(track->region_of_piece, &track->region_capacity, count, sizeof number);
        track->pieces[count - 1] = piece;
        track->region_of_piece[count - 1] = number;
    } else {
        if (tally->n_bases + n_bases > region.end - region.start)
            fail_at(table_place(track->table), "intervals overlap, which those of bedGraph may "
                                               "not; are several tracks joined?");
        tally->signal += piece.signal * (double)n_bases;
    }
    tally->n_bases += n_bases;
}

static void read_intervals(struct track *track, const char *path)
{
    struct names *chromosomes = names_new(lines_display_name(path));
    const char *current = NULL;
    struct spelt_as spelt = {0};

    while (table_next(track->table)) {
        struct piece piece = {bed_interval(track->table), read_signal(track)};
        if (!current || !same_text(current, table_text(track->table, 0))) {
            uint32_t number = names_add(chromosomes, table_text(track->table, 0));
            current = chromosomes->text[number];
            spelt = chromosome_find_all(track->regions->chromosomes, current);
        }
        for (size_t i = 0; i < spelt.count; i++) {
            struct overlaps search = regions_overlapping(track->regions, spelt.numbers[i],
                                                         piece.interval.start, piece.interval.end);
            for (uint32_t region; (region = overlaps_next(&search)) != NO_NAME;)
                add_piece(track, region, piece);
        }
    }
    free(chromosomes_join(chromosomes, track->regions->chromosomes));
    names_free(chromosomes);
}

/* The area under the highest of these pieces: between each edge and the next, one is on top. */
static double area_under(const struct piece *pieces, const uint32_t *picks, size_t count)
{
    uint64_t *edges = allocate(2 * count, sizeof *edges);
    double area = 0;

    for (size_t i = 0; i < count; i++) {
        edges[2 * i] = (uint64_t)pieces[picks[i]].interval.start;
        edges[2 * i + 1] = (uint64_t)pieces[picks[i]].interval.end;
    }
    sort_u64(edges, 2 * count);
    /* The pieces come by rising start, so only those from `first` on can still be open. */
    for (size_t edge = 0, first = 0; edge + 1 < 2 * count; edge++) {
        int64_t at = (int64_t)edges[edge];
        double top = 0;
        while (first < count && pieces[picks[first]].interval.end <= at)
            first++;
        for (size_t i = first; i < count && pieces[picks[i]].interval.start <= at; i++)
            if (pieces[picks[i]].interval.end > at)
                top = MAX(top, pieces[picks[i]].signal);
        area += top * (double)(edges[edge + 1] - edges[edge]);
    }
    free(edges);
    return area;
}

static void sum_peaks(struct track *track)
{
    double *starts = allocate(track->n_pieces, sizeof *starts);
    uint32_t *order = allocate(track->n_pieces, sizeof *order);

    for (size_t i = 0; i < track->n_pieces; i++)
        starts[i] = (double)track->pieces[i].interval.start;
    sort_order(starts, track->n_pieces, ASCENDING, order);
    struct groups by_region =
        groups_by(track->region_of_piece, track->regions->count, order, track->n_pieces);
    for (size_t region = 0; region < by_region.count; region++)
        if (groups_size(&by_region, region))
            track->tallies[region].signal = area_under(
                track->pieces, groups_items(&by_region, region), groups_size(&by_region, region));
    groups_free(&by_region);
    free(order);
    free(starts);
}

size_t track_summarise(const char *path, const struct regions *regions, enum track_summary summary,
                       float *scores)
{
    struct table_kind kind = bed_kind;
    kind.columns = "chrom start end value score strand signal";
    struct track track = {table_open(ONE_STRING(path), &kind), regions, summary,
                          allocate(regions->count, sizeof *track.tallies)};
    size_t n_touched = 0;

    read_intervals(&track, path);
    if (track.n_pieces)
        sum_peaks(&track);
    for (size_t i = 0; i < regions->count; i++) {
        int64_t length = regions->items[i].end - regions->items[i].start;
        scores[i] = (float)(track.tallies[i].signal / (summary == TRACK_MEAN ? (double)length : 1));
        n_touched += track.tallies[i].n_bases > 0;
    }
    table_close(track.table);
    free(track.tallies);
    free(track.pieces);
    free(track.region_of_piece);
    return n_touched;
}
