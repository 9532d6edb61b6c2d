/* track-score - ChIP-seq tracks as the rows of a score matrix. */
#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"
#include "base/progress.h"
#include "cli/cli.h"
#include "matrix/write.h"
#include "named_tfs.h"
#include "score_columns.h"
#include "text/lines.h"
#include "text/table.h"
#include "track.h"

struct listed_track {
    char *path, *tf;
};

struct scoring {
    struct names *names;
    struct listed_track *tracks;
    size_t capacity, first;
    struct regions *regions;
    struct score_columns columns;
    int summary;
    atomic_bool has_signal;
};

/* With no TF given, it is the start of the name: GATA1_K562 is of GATA1. */
static void add_track(struct scoring *scoring, const char *name, const char *path, const char *tf)
{
    if (!*name || name[strcspn(name, "\t\r\n")])
        fail("%s: the track's name is empty or holds a tab or a line break; rename it", path);
    if (!names_add_new(scoring->names, name))
        fail("%s: track '%s' appears twice; name each track with --sheet", path, name);
    if (!same_text(path, "-") && access(path, R_OK) != 0)
        fail("%s: cannot read: %s", path, strerror(errno));
    scoring->tracks = reserve(scoring->tracks, &scoring->capacity, scoring->names->count,
                              sizeof *scoring->tracks);
    scoring->tracks[scoring->names->count - 1] = (struct listed_track){
        copy_text(path),
        *tf ? copy_text(tf) : format_text("%.*s", (int)strcspn(name + 1, "_.") + 1, name)};
}

static void add_sheet(struct scoring *scoring, const char *sheet)
{
    static const struct table_kind kind = {
        .name = "tracks", .n_keys = 2, .columns = "track path tf"};
    struct table *table = table_open(ONE_STRING(sheet), &kind);
    size_t tf = table_find(table, "tf");

    while (table_next(table)) {
        char *path = path_from_sheet(sheet, table_text(table, 1));
        add_track(scoring, table_text(table, 0), path,
                  tf == TABLE_ABSENT ? "" : table_text(table, tf));
        free(path);
    }
    table_close(table);
}

static void list_tracks(struct scoring *scoring, struct strings inputs, bool are_sheets)
{
    scoring->names = names_new("the tracks");
    for (size_t i = 0; i < inputs.count; i++) {
        char *name = path_stem(lines_display_name(inputs.items[i]));
        if (are_sheets)
            add_sheet(scoring, inputs.items[i]);
        else
            add_track(scoring, name, inputs.items[i], "");
        free(name);
    }
}

static void score_track(void *context, size_t index, size_t thread, struct writer *out)
{
    struct scoring *scoring = context;
    size_t track = scoring->first + index;
    float *scores = allocate(scoring->regions->count, sizeof *scores);

    (void)thread;
    if (track_summarise(scoring->tracks[track].path, scoring->regions,
                        (enum track_summary)scoring->summary, scores))
        scoring->has_signal = true;
    else
        warning("%s touches none of the %zu regions, so its scores are all 0",
                scoring->tracks[track].path, scoring->regions->count);
    score_columns_write(&scoring->columns, scoring->names->text[track], scores, out);
    free(scores);
}

static void write_annotation(const char *path, const struct scoring *scoring, size_t end)
{
    struct writer *out = writer_open(path);

    named_tfs_write_header(out);
    for (size_t track = scoring->first; track < end; track++)
        named_tfs_write_line(out, scoring->names->text[track], scoring->tracks[track].tf,
                             DIRECT_EVIDENCE);
    writer_close(out);
}

int main(int argc, char **argv)
{
    struct scoring scoring = {.summary = TRACK_MAXIMUM};
    struct strings region_paths = {0};
    const char *annotation_path = NULL;
    bool by_gene = false, are_sheets = false;
    const struct cli_option options[] = {
        {"regions", "FILE", "the regions to score: BED or names", .texts = &region_paths,
         .required = true},
        {"by-gene", NULL, "a column for each gene of BED column 4, which takes its best region",
         .flag = &by_gene},
        {"summary", NULL, "of the signal in a region", .choice = &scoring.summary,
         .choices = "max|mean"},
        {"sheet", NULL, "the input is a table of track, path and tf", .flag = &are_sheets},
        {"motif2tf", "FILE", "write a motif-to-TF table for the tracks", .text = &annotation_path},
        {0},
    };
    const struct cli_program program = {
        "track-score",
        "score ChIP-seq tracks in regions, to serve as motifs",
        "[TRACK...]",
        "track-score --regions peaks.bed --motif2tf tracks.tbl GATA1_K562.narrowPeak | ctx-rank",
        options,
        CLI_SHARD | CLI_JOINS_CHROMOSOMES};
    struct cli cli = cli_parse(argc, argv, &program);

    list_tracks(&scoring, cli.inputs, are_sheets);
    scoring.regions = score_columns_read(&scoring.columns, region_paths, by_gene);
    scoring.first = shard_first(cli.shard, scoring.names->count);
    size_t end = shard_end(cli.shard, scoring.names->count);
    if (annotation_path)
        write_annotation(annotation_path, &scoring, end);

    struct writer *out = writer_open(cli.output);
    matrix_write_header(out, NULL, "motif", scoring.columns.names);
    progress_start("tracks", end - scoring.first);
    writer_parallel(out, end - scoring.first, score_track, &scoring);
    progress_end();
    if (end && !scoring.has_signal && cli.shard.count == 1)
        fail("%s: no track touches any region; check that they are of one assembly",
             scoring.regions->names->source);
    writer_close(out);

    for (size_t track = 0; track < scoring.names->count; track++) {
        free(scoring.tracks[track].path);
        free(scoring.tracks[track].tf);
    }
    free(scoring.tracks);
    names_free(scoring.names);
    regions_free(scoring.regions);
    score_columns_free(&scoring.columns);
    return cli_finish();
}
