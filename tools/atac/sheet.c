#include "sheet.h"

#include "base/cstring.h"
#include "base/memory.h"
#include "names/join.h"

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

uint32_t *sheet_assign_cells(const struct sample_sheet *sheet, const struct names *listed)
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
