#include "base/cstring.h"
#include "base/memory.h"
#include "check.h"
#include "stats/cell_draws.h"

enum { N_CELLS = 30, N_DRAWS = 2000, SIZE = 5 };

/* Cells 0 to 2 are "rare", cell 3 has no label, and the others are "usual". */
static struct labels make_labels(bool is_reversed)
{
    struct labels labels = {names_new(""), names_new(""), allocate(N_CELLS, sizeof(uint32_t))};

    names_add(labels.names, "rare");
    names_add(labels.names, "usual");
    for (size_t i = 0; i < N_CELLS; i++) {
        size_t cell = is_reversed ? N_CELLS - 1 - i : i;
        char *name = format_text("cell%zu", cell);
        names_add(labels.cells, name);
        labels.of_cell[i] = cell == 3 ? NO_NAME : cell > 3;
        free(name);
    }
    return labels;
}

int main(void)
{
    struct labels labels[2] = {make_labels(false), make_labels(true)};
    struct cell_draws draws = cell_draws_make(&labels[0], (size_t[]){1, N_DRAWS}, SIZE, 7);
    struct cell_draws turned = cell_draws_make(&labels[1], (size_t[]){1, N_DRAWS}, SIZE, 7);
    size_t times[N_CELLS] = {0}, latest[N_CELLS] = {0};
    float values[N_CELLS] = {1, 2, 6};
    static double means[1 + N_DRAWS];

    CHECK(draws.count == 1 + N_DRAWS && draws.first[1] == 3);
    for (size_t draw = 1; draw < draws.count; draw++) {
        CHECK(draws.label[draw] == 1 && draws.first[draw + 1] - draws.first[draw] == SIZE);
        for (size_t i = draws.first[draw]; i < draws.first[draw + 1]; i++) {
            uint32_t cell = draws.cells[i];
            CHECK(cell > 3 && latest[cell] != draw && turned.cells[i] == N_CELLS - 1 - cell);
            latest[cell] = draw;
            times[cell]++;
        }
    }
    for (size_t cell = 4; cell < N_CELLS; cell++)
        CHECK_CLOSE((double)times[cell], N_DRAWS * SIZE / (N_CELLS - 4.0), 80);
    cell_draws_means(&draws, values, means);
    CHECK(means[0] == 3 && means[1] == 0);
    cell_draws_free(&draws);
    cell_draws_free(&turned);
    for (size_t i = 0; i < 2; i++) {
        names_free(labels[i].cells);
        names_free(labels[i].names);
        free(labels[i].of_cell);
    }
    return 0;
}
