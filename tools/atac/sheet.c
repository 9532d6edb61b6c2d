#include "sheet.h"

#include <errno.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"
#include "names/join.h"
#include "text/lines.h"
#include "text/table.h"

struct sheet sheet_read(const char *path)
{
    static const struct table_kind kind = {
        .name = "samples", .n_keys = 1, .columns = "sample fragments"};
    struct table *table = table_open(ONE_STRING(path), &kind);
    struct sheet sheet = {names_new(lines_display_name(path))};
    size_t capacity = 0;
    size_t column = table_require(table, "fragments", "name the columns sample and fragments");

    while (table_next(table)) {
        const char *sample = table_text(table, 0);
        char *file = path_from_sheet(path, table_text(table, column));
        if (strstr(sample, SAMPLE_MARK))
            fail_at(table_place(table), "the name '%s' holds " SAMPLE_MARK "; choose another",
                    sample);
        if (!names_add_new(sheet.samples, sample))
            fail_at(table_place(table), "the sample '%s' appears twice; give each its own name",
                    sample);
        if (!*table_text(table, column))
            fail_at(table_place(table), "the column 'fragments' is empty");
        if (access(file, R_OK) != 0)
            fail_at(table_place(table), "cannot read %s: %s", file, strerror(errno));
        sheet.files = reserve(sheet.files, &capacity, sheet.samples->count, sizeof file);
        sheet.files[sheet.samples->count - 1] = file;
    }
    if (!sheet.samples->count)
        fail("%s: the sheet lists no sample", sheet.samples->source);
    table_close(table);
    return sheet;
}

static uint32_t sample_of(const char *cell, const struct names *samples)
{
    const char *mark = strstr(cell, SAMPLE_MARK);
    uint32_t found = NO_NAME;

    if (mark) {
        for (; mark && found == NO_NAME; mark = strstr(mark + 1, SAMPLE_MARK))
            found = names_find(samples, mark + strlen(SAMPLE_MARK));
        return found;
    }
    for (uint32_t i = 0; i < samples->count; i++) {
        if (!cell_names_sample(cell, samples->text[i]))
            continue;
        if (found != NO_NAME)
            fail("%s: the cell '%s' could be of the sample %s or %s; name the cells "
                 "barcode" SAMPLE_MARK "sample",
                 samples->source, cell, samples->text[found], samples->text[i]);
        found = i;
    }
    return found;
}

uint32_t *sheet_assign_cells(const struct sheet *sheet, const struct names *listed)
{
    const struct names *samples = sheet->samples;
    uint32_t *assigned = allocate(listed->count, sizeof *assigned);
    size_t n_assigned = 0;

    for (size_t i = 0; i < listed->count; i++) {
        assigned[i] = sample_of(listed->text[i], samples);
        n_assigned += assigned[i] != NO_NAME;
    }
    if (n_assigned == listed->count)
        return assigned;
    /* The cells of a lone sample need not name it. */
    if (!n_assigned && samples->count == 1 && !strstr(listed->text[0], SAMPLE_MARK))
        return memset(assigned, 0, listed->count * sizeof *assigned);
    if (!n_assigned)
        fail("%s: no cell is of a sample in %s ('%s' against '%s'); name the cells "
             "barcode" SAMPLE_MARK "sample, as mat-cat --samples does",
             listed->source, samples->source, listed->text[0], samples->text[0]);
    warning("%s: %zu of %zu cells are of no sample in %s, and are left out", listed->source,
            listed->count - n_assigned, listed->count, samples->source);
    return assigned;
}

void sheet_free(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->samples->count; i++)
        free(sheet->files[i]);
    free(sheet->files);
    names_free(sheet->samples);
}
