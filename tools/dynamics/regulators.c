#include "regulators.h"

#include "base/memory.h"
#include "base/progress.h"
#include "names/join.h"
#include "names/regulon_name.h"

static uint32_t *no_rows(size_t count)
{
    return memset(allocate(count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

/* The row of each TF, or NO_NAME. The TFs of these regulons are added to `tfs`. */
static uint32_t *choose_regulons(const struct names *regulons, struct names *tfs)
{
    uint32_t *row_of = no_rows(tfs->count + regulons->count);

    for (size_t takes_extended = 0; takes_extended < 2; takes_extended++) {
        for (uint32_t row = 0; row < regulons->count; row++) {
            struct regulon_name name = regulon_name_parse(regulons->text[row], tfs);
            if (!name.has_negative_sign && name.is_extended == takes_extended &&
                row_of[name.tf] == NO_NAME)
                row_of[name.tf] = row;
        }
    }
    return row_of;
}

struct reading {
    struct name_finder tfs;
    struct sparse *kept;
    uint32_t *row_of;
};

static void pack_tf(void *context, const struct matrix_row *row, size_t thread, struct writer *out)
{
    if (name_finder_find(&((struct reading *)context)->tfs, row->name) != NO_NAME)
        matrix_pack_row(NULL, row, thread, out);
}

static void keep_tf(void *context, const char *name, size_t index, const char *bytes, size_t size)
{
    struct reading *reading = context;
    uint32_t tf = name_finder_find(&reading->tfs, name);

    (void)index;
    if (tf != NO_NAME && reading->row_of[tf] == NO_NAME) {
        reading->row_of[tf] = (uint32_t)reading->kept->n_rows;
        sparse_append_row(reading->kept, matrix_unpack_row(bytes, size));
    }
}

/* Only the rows of TFs are kept. */
static uint32_t *read_expression(struct matrix_reader *in, struct regulators *regulators)
{
    struct reading reading = {name_finder_new(regulators->names), &regulators->expression,
                              no_rows(regulators->names->count)};

    progress_start("genes", matrix_row_names(in)->count);
    matrix_map(in, &(struct matrix_job){pack_tf, keep_tf, .context = &reading});
    progress_end();
    name_finder_free(&reading.tfs);
    free(join_rows(regulators->names, matrix_row_names(in), matrix_columns(in), "TFs"));
    return reading.row_of;
}

static void report_losses(const struct regulators *regulators, const size_t *n_lacking,
                          const char *const *lacking)
{
    static const char *const reasons[] = {"are not in the expression matrix",
                                          "have only regulons with a negative sign",
                                          "have no region-based activity with positive signs"};

    for (size_t series = 0; series < N_SERIES; series++)
        if (n_lacking[series])
            (series == SERIES_GENE && regulators->count ? note : warning)(
                "%zu of %zu TFs, such as %s, are left out: they %s", n_lacking[series],
                regulators->names->count, lacking[series], reasons[series]);
    if (!regulators->count && n_lacking[SERIES_REGION])
        fail("%s: no TF has both kinds of activity; score the same eRegulons by genes and regions",
             regulators->activities[SERIES_REGION]->rows->source);
}

struct regulators regulators_read(struct matrix_reader *const matrices[N_SERIES])
{
    struct regulators all = {.names = names_new(matrix_columns(matrices[SERIES_GENE])->source)};
    const struct sparse *entries[N_SERIES] = {&all.expression};
    uint32_t *row_of[N_SERIES] = {NULL};
    size_t n_lacking[N_SERIES] = {0}, n_tfs = 0;
    const char *lacking[N_SERIES] = {NULL};

    for (size_t series = SERIES_GENE; series < N_SERIES && matrices[series]; series++) {
        all.activities[series] = matrix_store_load(matrices[series]);
        entries[series] = &all.activities[series]->entries;
        row_of[series] = choose_regulons(all.activities[series]->rows, all.names);
        n_tfs = series == SERIES_GENE ? all.names->count : n_tfs;
    }
    row_of[SERIES_TF] = read_expression(matrices[SERIES_TF], &all);
    all.items = allocate(n_tfs, sizeof *all.items);
    for (size_t tf = 0; tf < n_tfs; tf++) {
        struct regulator regulator = {all.names->text[tf]};
        size_t series = 0;
        for (; series < N_SERIES && row_of[series] && row_of[series][tf] != NO_NAME; series++)
            regulator.series[series] = sparse_get_row(entries[series], row_of[series][tf]);
        if (series == N_SERIES || !row_of[series])
            all.items[all.count++] = regulator;
        else if (!n_lacking[series]++)
            lacking[series] = regulator.name;
    }
    report_losses(&all, n_lacking, lacking);
    for (size_t series = 0; series < N_SERIES; series++)
        free(row_of[series]);
    return all;
}

void regulators_free(struct regulators *regulators)
{
    for (size_t series = 0; series < N_SERIES; series++)
        matrix_store_free(regulators->activities[series]);
    sparse_free(&regulators->expression);
    names_free(regulators->names);
    free(regulators->items);
}
