#include "sheet.h"

#include <errno.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"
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

void sheet_check_cells(const struct sheet *sheet, const struct names *listed)
{
    const struct names *samples = sheet->samples;
    size_t n_tagged = 0;

    for (size_t i = 0; i < listed->count; i++) {
        const char *mark = listed->text[i];
        while ((mark = strstr(mark, SAMPLE_MARK)) &&
               names_find(samples, mark + strlen(SAMPLE_MARK)) == NO_NAME)
            mark++;
        n_tagged += mark != NULL;
    }
    if (n_tagged == listed->count || (samples->count == 1 && !strstr(listed->text[0], SAMPLE_MARK)))
        return;
    if (!n_tagged)
        fail("%s: no cell is of a sample in %s ('%s' against '%s'); name the cells "
             "barcode" SAMPLE_MARK "sample, as mat-cat --samples does",
             listed->source, samples->source, listed->text[0], samples->text[0]);
    warning("%s: %zu of %zu cells are of no sample in %s, and are left out", listed->source,
            listed->count - n_tagged, listed->count, samples->source);
}

void sheet_free(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->samples->count; i++)
        free(sheet->files[i]);
    free(sheet->files);
    names_free(sheet->samples);
}
