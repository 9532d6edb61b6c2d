#include "names/list.h"

#include "base/memory.h"
#include "intervals/region_name.h"
#include "text/lines.h"
#include "text/table.h"

struct names *list_adopt(struct lines *lines)
{
    char *first = lines_peek(lines, 0);
    struct region_name region;
    struct table_kind kind = {.name = "names",
                              .n_keys = 1,
                              .columns = "name",
                              .also = "sets labels links",
                              .is_ragged = true,
                              .is_one_column = first && region_name_parse(first, &region)};
    struct table *table = table_adopt(lines, &kind);
    struct names *names = names_new(table_place(table).path);

    while (table_next(table))
        names_add(names, table_text(table, 0));
    table_close(table);
    free(first);
    return names;
}

struct names *list_read(const char *path)
{
    return list_adopt(lines_open(path));
}

void list_write(struct writer *out, const char *kind, const struct names *names)
{
    writer_header(out, kind);
    for (size_t i = 0; i < names->count; i++) {
        writer_text(out, names->text[i]);
        writer_end_row(out);
    }
}
