#include "matrix/pages.h"

#include "base/memory.h"
#include "base/spool.h"

struct pages {
    struct spool *spool;
    struct page {
        size_t *first;            /* as in struct sparse */
        uint64_t columns, values; /* offsets in the spool */
    } * items;
    size_t count, capacity;
};

struct pages *pages_new(void)
{
    return copy_items(&(struct pages){spool_open()}, 1, sizeof(struct pages));
}

void pages_free(struct pages *pages)
{
    if (!pages)
        return;
    for (size_t i = 0; i < pages->count; i++)
        free(pages->items[i].first);
    spool_close(pages->spool);
    free(pages->items);
    free(pages);
}

void pages_add(struct pages *pages, struct sparse page)
{
    size_t count = sparse_count(&page);

    pages->items = reserve(pages->items, &pages->capacity, pages->count + 1, sizeof *pages->items);
    pages->items[pages->count++] = (struct page){
        page.first, spool_append(pages->spool, page.columns, count * sizeof *page.columns),
        spool_append(pages->spool, page.values, count * sizeof *page.values)};
    free(page.columns);
    free(page.values);
}

size_t pages_read_row(const struct pages *pages, size_t row, size_t room, uint32_t *columns,
                      float *values)
{
    size_t total = 0;

    for (const struct page *page = pages->items; page < pages->items + pages->count; page++) {
        size_t first = page->first[row], count = page->first[row + 1] - first;
        if (total + count <= room) {
            spool_read(pages->spool, page->columns + first * sizeof *columns, columns + total,
                       count * sizeof *columns);
            spool_read(pages->spool, page->values + first * sizeof *values, values + total,
                       count * sizeof *values);
        }
        total += count;
    }
    return total;
}
