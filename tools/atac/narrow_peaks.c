#include "narrow_peaks.h"

#include <inttypes.h>

#include "base/memory.h"
#include "intervals/bed.h"

enum { NAME_COLUMN = 3, SCORE_COLUMN = 4, SUMMIT_COLUMN = 9 };

static int64_t read_summit(const struct table *table)
{
    if (table_width(table) <= SUMMIT_COLUMN)
        fail_at(table_place(table),
                "%zu fields, where narrowPeak has 10; the summit (column 10) is needed, so call "
                "narrow peaks",
                table_width(table));
    struct interval peak = bed_interval(table);
    int64_t offset = table_integer(table, SUMMIT_COLUMN);

    if (offset == -1)
        fail_at(table_place(table), "the summit is -1, for none; call the peaks with summits");
    if (offset < 0 || offset >= peak.end - peak.start)
        fail_at(table_place(table),
                "the summit offset %" PRId64 " lies outside the peak; column 10 counts from the "
                "peak's start",
                offset);
    return peak.start + offset;
}

/* The name up to its last "_peak_". A name without one keeps the label of the line before. */
static uint32_t add_label(struct names *labels, const char *name, uint32_t before)
{
    char *label = copy_text(name), *end = NULL;
    uint32_t number = before;

    for (char *mark = label; (mark = strstr(mark, "_peak_")); mark++)
        end = mark;
    if (end) {
        *end = '\0';
        number = names_add(labels, label);
    }
    free(label);
    return number;
}

static void check_assembly(const struct table *table, const struct chromosome_sizes *sizes)
{
    uint32_t sized = chromosome_find(sizes->names, table_text(table, 0));

    if (sized != NO_NAME && table_integer(table, 1) >= sizes->lengths[sized])
        fail_at(table_place(table),
                "the peak starts at %s, but %s has %" PRId64
                " bases in %s; they are of different assemblies",
                table_text(table, 1), table_text(table, 0), sizes->lengths[sized],
                sizes->names->source);
}

void narrow_peaks_read(struct peaks *peaks, const char *path, int64_t half_width,
                       const struct chromosome_sizes *sizes)
{
    struct table_kind kind = bed_kind;
    kind.columns = "chrom start end name score strand fold p_score q_score summit";
    struct table *table = table_open(ONE_STRING(path), &kind);
    struct names *labels = names_new(path);
    struct windows *windows = &peaks->windows;
    uint32_t label = 0;

    while (table_next(table)) {
        struct window window = {.start = read_summit(table) - half_width};
        const char *name = table_text(table, NAME_COLUMN);
        window.score = table_finite(table, SCORE_COLUMN);
        if (window.score < 0)
            fail_at(table_place(table), "the score is negative; peaks are ranked by column 5");
        if (sizes)
            check_assembly(table, sizes);
        window.chromosome = chromosome_find(peaks->chromosomes, table_text(table, 0));
        if (window.chromosome == NO_NAME)
            window.chromosome = names_add(peaks->chromosomes, table_text(table, 0));
        label = add_label(labels, name, label);
        window.label = peaks->n_labels + label;
        window.first = names_add(peaks->names, name);
        windows->items =
            reserve(windows->items, &windows->capacity, windows->count + 1, sizeof window);
        windows->items[windows->count++] = window;
    }
    peaks->n_labels += (uint32_t)MAX(labels->count, 1);
    names_free(labels);
    table_close(table);
}
