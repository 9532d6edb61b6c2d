#include "names/sample_sheet.h"

#include <errno.h>
#include <strings.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"
#include "text/header.h"
#include "text/lines.h"
#include "text/table.h"

/* A sheet holds no numbers by which to tell its header. That may name a folder too, such as rna. */
static bool names_a_file(const void *sheet_path, char *const *fields, size_t count)
{
    bool found = false, names_column = header_is_column_word(fields[0]);

    for (size_t i = 0; i < count; i++) {
        char *file = path_from_sheet(sheet_path, fields[i]);
        found |= *fields[i] && access(file, F_OK) == 0;
        names_column |= strcasecmp(fields[i], "sample") == 0;
        free(file);
    }
    return found && !names_column;
}

size_t sample_sheet_column(struct table *sheet, const char *name)
{
    return strcasecmp(table_column_name(sheet, 0), name) == 0 ? 0 : table_find(sheet, name);
}

struct table *sample_sheet_open(const char *path, const char *columns, size_t *key)
{
    struct table *sheet =
        table_open(ONE_STRING(path), &(struct table_kind){"samples", 1, columns,
                                                          .is_row = names_a_file, .context = path});

    *key = sample_sheet_column(sheet, "sample");
    *key = *key == TABLE_ABSENT ? 0 : *key;
    return sheet;
}

struct sample_sheet sample_sheet_read(const char *path, const char *column, bool is_optional)
{
    size_t key;
    struct table *table = sample_sheet_open(path, "sample file", &key);
    struct sample_sheet sheet = {names_new(lines_display_name(path))};
    bool is_by_name = column && (table_has_header(table) || is_optional);
    size_t capacity = 0, files = is_by_name               ? sample_sheet_column(table, column)
                                 : table_width(table) > 1 ? !key
                                                          : TABLE_ABSENT;

    if (files == TABLE_ABSENT && !is_optional)
        fail("%s: the column '%s' is missing; it names each sample's file", sheet.samples->source,
             column ? column : "file");
    while (files != TABLE_ABSENT && table_next(table)) {
        const char *sample = table_text(table, key);
        char *file = path_from_sheet(path, table_text(table, files));
        if (!*sample)
            fail_at(table_place(table), "the sample has no name");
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
