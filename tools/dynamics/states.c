#include "states.h"

#include "base/memory.h"
#include "names/join.h"

struct matrix_reader *state_open(struct strings paths)
{
    struct matrix_reader *in =
        matrix_open_as(paths, (struct matrix_request){.rows = ANY_ROWS, .holds_changes = true});

    if (matrix_form(in) == MATRIX_TOPICS || matrix_form(in) == MATRIX_RANKING)
        fail("%s: this is a topic model or a ranking, where expression or the activities of aucell "
             "are needed; check the order of the inputs",
             matrix_columns(in)->source);
    return in;
}

void state_require_all(const struct matrix_reader *in, const struct names *wanted,
                       const uint32_t *found)
{
    for (size_t i = 0; i < wanted->count; i++)
        if (found[i] == NO_NAME)
            fail("%s: '%s' of %s is missing; the states before and after must both have it",
                 matrix_columns(in)->source, wanted->text[i], wanted->source);
}

void state_select_cells(struct matrix_reader *in, const struct names *cells)
{
    uint32_t *picks = join_cells(cells, matrix_columns(in));

    state_require_all(in, cells, picks);
    matrix_select_columns(in, picks, cells->count);
    free(picks);
}
