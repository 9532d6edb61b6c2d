#include "network.h"

#include "base/memory.h"
#include "names/join.h"
#include "names/regulon_name.h"
#include "names/sets.h"
#include "stats/sort.h"
#include "text/kinds.h"
#include "text/lines.h"

struct link {
    uint32_t regulon, tf, gene;
};

struct network_file {
    struct names *regulons, *tfs, *genes;
    struct link *links;
    size_t count, capacity;
};

static void add_link(struct network_file *file, const char *regulon, uint32_t tf, const char *gene)
{
    file->links = reserve(file->links, &file->capacity, file->count + 1, sizeof *file->links);
    file->links[file->count++] =
        (struct link){names_add(file->regulons, regulon), tf, names_add(file->genes, gene)};
}

/* By the header or, if that was cut off, by a first row of a regulon, its TF and more. */
static bool holds_eregulons(struct lines *lines)
{
    char *line = lines_peek(lines, 0);
    bool found = false;

    if (line) {
        const char *tab = strchr(line, '\t');
        size_t length = tab ? strcspn(tab + 1, "\t") : 0;
        found = starts_with(line + (*line == '#'), "eregulon\ttf\t") ||
                (length && tab[1 + length] && strncmp(line, tab + 1, length) == 0 &&
                 line[length] == '_' && strchr(tab + 1 + length, ':'));
    }
    free(line);
    return found;
}

struct network_file *network_read(const char *path)
{
    struct network_file *file = allocate(1, sizeof *file);
    struct lines *lines = lines_open(path);
    const char *source = lines_display_name(path);

    *file = (struct network_file){names_new(source), names_new(source), names_new(source)};
    if (holds_eregulons(lines)) {
        struct table *table = table_adopt(lines, &eregulons_kind);
        while (table_next(table))
            add_link(file, table_text(table, EREGULON_NAME),
                     names_add(file->tfs, table_text(table, EREGULON_TF)),
                     table_text(table, EREGULON_GENE));
        table_close(table);
        return file;
    }
    struct sets *sets = sets_adopt(lines);
    for (size_t set = 0; set < sets->names->count; set++) {
        uint32_t tf = regulon_name_parse(sets->names->text[set], file->tfs).tf;
        for (size_t i = sets->first[set]; i < sets->first[set + 1]; i++)
            add_link(file, sets->names->text[set], tf, sets->members->text[sets->member[i]]);
    }
    sets_free(sets);
    return file;
}

/* Each pair has its group in the upper half; a repeated one counts once. */
static struct groups group_pairs(uint64_t *pairs, size_t count, size_t n_groups)
{
    struct groups groups = {n_groups, allocate(n_groups + 1, sizeof *groups.first),
                            allocate(count, sizeof *groups.items)};

    sort_u64(pairs, count);
    for (size_t group = 0, i = 0, kept = 0; group < n_groups; group++) {
        for (; i < count && pairs[i] >> 32 == group; i++)
            if (!i || pairs[i] != pairs[i - 1])
                groups.items[kept++] = (uint32_t)pairs[i];
        groups.first[group + 1] = kept;
    }
    return groups;
}

/* Returns the number in the network of each TF of the file, or NO_NAME. */
static uint32_t *find_tfs(struct network *network, const struct names *listed,
                          const struct matrix_store *matrix)
{
    uint32_t *found = join_rows(listed, matrix->rows, matrix->columns, "TFs");
    size_t n_rows = matrix->rows->count;

    for (size_t tf = 0; tf < listed->count; tf++)
        if (found[tf] != NO_NAME)
            names_add(network->tfs, matrix->rows->text[found[tf]]);
    free(names_sort(network->tfs));
    network->row_of_tf = allocate(network->tfs->count, sizeof *network->row_of_tf);
    network->tf_of_row = allocate(n_rows, sizeof *network->tf_of_row);
    for (uint32_t row = 0; row < n_rows; row++) {
        network->tf_of_row[row] = names_find(network->tfs, matrix->rows->text[row]);
        if (network->tf_of_row[row] != NO_NAME)
            network->row_of_tf[network->tf_of_row[row]] = row;
    }
    for (size_t tf = 0; tf < listed->count; tf++)
        found[tf] = found[tf] == NO_NAME ? NO_NAME : network->tf_of_row[found[tf]];
    return found;
}

struct network network_join(struct network_file *file, const struct matrix_store *matrix)
{
    struct network network = {names_new(file->tfs->source),
                              .regulons = names_new(file->tfs->source)};
    uint32_t *tf_of = find_tfs(&network, file->tfs, matrix);
    uint32_t *row_of = join_rows(file->genes, matrix->rows, matrix->columns, "targets");
    uint64_t *inputs = allocate(file->count, sizeof *inputs);
    uint64_t *members = allocate(file->count, sizeof *members);
    size_t n_inputs = 0, n_members = 0;

    for (size_t i = 0; i < file->count; i++) {
        uint32_t tf = tf_of[file->links[i].tf], row = row_of[file->links[i].gene];
        if (row == NO_NAME)
            continue;
        uint64_t regulon =
            names_add(network.regulons, file->regulons->text[file->links[i].regulon]);
        members[n_members++] = regulon << 32 | row;
        if (tf != NO_NAME && network.row_of_tf[tf] != row)
            inputs[n_inputs++] = (uint64_t)row << 32 | tf;
    }
    network.regulators = group_pairs(inputs, n_inputs, matrix->rows->count);
    network.members = group_pairs(members, n_members, network.regulons->count);
    network.n_targets = allocate(network.tfs->count, sizeof *network.n_targets);
    for (size_t i = 0; i < network.regulators.first[matrix->rows->count]; i++)
        network.n_targets[network.regulators.items[i]]++;

    free(inputs);
    free(members);
    free(row_of);
    free(tf_of);
    names_free(file->regulons);
    names_free(file->tfs);
    names_free(file->genes);
    free(file->links);
    free(file);
    return network;
}

void network_free(struct network *network)
{
    names_free(network->tfs);
    names_free(network->regulons);
    groups_free(&network->regulators);
    groups_free(&network->members);
    free(network->row_of_tf);
    free(network->tf_of_row);
    free(network->n_targets);
}
