#include "names/sample_sheet.h"

#include <errno.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"
#include "text/lines.h"
#include "text/table.h"

struct sample_sheet sample_sheet_read(const char *path, const char *column, bool is_optional)
{
    static const struct table_kind kind = {
        .name = "samples", .n_keys = 1, .columns = "sample file"};
    struct table *table = table_open(ONE_STRING(path), &kind);
    struct sample_sheet sheet = {names_new(lines_display_name(path))};
    bool is_by_name = column && (table_has_header(table) || is_optional);
    size_t capacity = 0, files = is_by_name               ? table_find(table, column)
                                 : table_width(table) > 1 ? 1
                                                          : TABLE_ABSENT;

    if (files == TABLE_ABSENT && !is_optional)
        fail("%s: the column '%s' is missing; it names each sample's file", sheet.samples->source,
             column ? column : "file");
    while (files != TABLE_ABSENT && table_next(table)) {
        const char *sample = table_text(table, 0);
        char *file = path_from_sheet(path, table_text(table, files));
        if (strstr(sample, SAMPLE_MARK))
            fail_at(table_place(table), "the name '%s' holds " SAMPLE_MARK "; choose another",
                    sample);
        if (!names_add_new(sheet.samples, sample))
            fail_at(table_place(table), "the sample '%s' appears twice; give each its own name",
                    sample);
        if (!*table_text(table, files))
            fail_at(table_place(table), "the column '%s' is empty",
                    table_column_name(table, files));
        if (access(file, R_OK) != 0)
            fail_at(table_place(table), "cannot read %s: %s", file, strerror(errno));
        sheet.files = reserve(sheet.files, &capacity, sheet.samples->count, sizeof file);
        sheet.files[sheet.samples->count - 1] = file;
    }
    if (files != TABLE_ABSENT && !sheet.samples->count)
        fail("%s: the sheet lists no sample", sheet.samples->source);
    table_close(table);
    return sheet;
}

void sample_sheet_free(struct sample_sheet *sheet)
{
    for (size_t i = 0; i < sheet->samples->count; i++)
        free(sheet->files[i]);
    free(sheet->files);
    names_free(sheet->samples);
}
