#include "text/table_internal.h"

#include <ctype.h>
#include <strings.h>

#include "base/memory.h"
#include "text/number.h"
#include "text/preamble.h"

/* The suite's own tables, known by how their headers begin. */
static const struct {
    const char *kind, *start, *advice;
} signatures[] = {
    {"eRegulons", "eregulon tf region gene", "as sets they need --member gene or --member region"},
    {"hits", "set motif member", "cistrome turns motif hits into sets"},
    {"modules", "module gene region tf", "egrn-merge turns modules into eRegulons"},
    {"labels", "cell label", "check the order of the inputs"},
    {"sets", "set member", "check the order of the inputs"},
    {"links", "source target", "check the order of the inputs"},
};

/* What people call key columns. Matched in lower case or with a capital, since SET is a gene. */
static const char column_words[] =
    "TF TFs ID barcode barcodes cell cells chr chrom chromosome end eregulon factor feature gene "
    "gene_id gene_name gene_symbol genes geneset id label length member module motif name names "
    "peak region regions regulator regulon sample seqnames set size source start symbol target "
    "term tf "
    "tfs x";

static bool is_column_word(const char *field)
{
    char *lowered = copy_text(field);

    lowered[0] = (char)tolower((unsigned char)lowered[0]);
    bool found = is_one_of(field, column_words) || is_one_of(lowered, column_words);
    free(lowered);
    return found;
}

/* The name at a position of a space-separated list, or a made-up one beyond its end. */
static char *documented_name(const char *names, size_t position)
{
    for (size_t i = 0; i < position && *names; i++) {
        names += strcspn(names, " ");
        names += *names == ' ';
    }
    return *names ? format_text("%.*s", (int)strcspn(names, " "), names)
                  : format_text("column%zu", position + 1);
}

static bool begins_as(char *const *names, size_t count, const char *start)
{
    for (size_t i = 0; *start; i++) {
        size_t length = strcspn(start, " ");
        if (i == count || strlen(names[i]) != length || strncmp(names[i], start, length) != 0)
            return false;
        start += length + (start[length] == ' ');
    }
    return true;
}

static void refuse_other_kinds(const struct table *table, char *const *names, size_t count)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        const char *kind = signatures[i].kind;
        if (begins_as(names, count, signatures[i].start) && !same_text(kind, table->kind.name) &&
            !(table->kind.also && is_one_of(kind, table->kind.also)))
            fail_at(table_place(table), "the header shows a table of %s, where %s are needed; %s",
                    kind, table->kind.name, signatures[i].advice);
    }
}

/* Rows read by position stand only if the header puts what was used of them in the same place. */
static void check_against_positions(const struct table *table, char *const *names, size_t count)
{
    for (size_t i = table->kind.n_keys; i < table->width; i++) {
        const struct table_column *column = &table->columns[i];
        if (column->is_used && (i >= count || strcasecmp(names[i], column->name) != 0))
            fail_at(table_place(table),
                    "this header calls column %zu '%s', but the rows above it were read with '%s' "
                    "there; keep the header on line 1",
                    i + 1, i < count ? names[i] : "", column->name);
    }
}

static void follow_header(struct table *table, char *const *names, size_t count)
{
    for (size_t i = 0; i < table->width; i++) {
        struct table_column *column = &table->columns[i];
        size_t found = i;
        if (i >= table->kind.n_keys && table->has_header &&
            (i >= count || strcasecmp(names[i], column->name) != 0)) {
            found = table->kind.n_keys;
            while (found < count && strcasecmp(names[found], column->name) != 0)
                found++;
        }
        if (found >= count && column->is_used)
            fail_at(table_place(table), "this header lacks the column '%s' of the rows above it",
                    column->name);
        column->field = found < count ? table->n_skipped + found : TABLE_ABSENT;
    }
}

/* `names` is NULL for rows without a header. Counts leave out a row number. */
static void set_columns(struct table *table, char *const *names, size_t count)
{
    if (names)
        refuse_other_kinds(table, names, count);
    if (count < table->kind.n_keys)
        fail_at((struct place){table_place(table).path, MAX(table_place(table).line, 1)},
                "%zu field%s, where %s need at least %zu (%s)", count, count == 1 ? "" : "s",
                table->kind.name, table->kind.n_keys, table->kind.columns);
    if (!table->columns) {
        table->columns = allocate(count, sizeof *table->columns);
        table->width = count;
        table->has_header = names != NULL;
        for (size_t i = 0; i < count; i++)
            table->columns[i].name =
                names && *names[i] ? copy_text(names[i]) : documented_name(table->kind.columns, i);
    } else if (names && (table->is_positional || !table->has_header)) {
        check_against_positions(table, names, count);
    }
    if (names)
        follow_header(table, names, count);
    for (size_t i = 0; !names && i < table->width; i++)
        table->columns[i].field = i;
    table->n_fields = table->n_skipped + (names ? count : table->width);
    table->is_positional = !names;
}

static bool has_numeral(const struct fields *fields, size_t from)
{
    for (size_t i = from; i < fields->count; i++)
        if (number_is_numeral(fields->text[i]))
            return true;
    return false;
}

void table_read_marked_line(struct table *table, char *line)
{
    char *text = preamble_marked_header(line);

    if (!text || strchr(text, '"') ||
        (table->separator != ONE_COLUMN && !strchr(text, table->separator)))
        return;
    fields_split(&table->fields, text, table->separator, table_place(table));
    fields_trim(&table->fields, 1);
    /* A row that was commented out names no column. */
    bool names_a_column = is_column_word(table->fields.text[0]);
    for (size_t i = 0; i < MIN(table->fields.count, table->width); i++)
        names_a_column |= same_text(table->fields.text[i], table->columns[i].name);
    if (names_a_column && table->fields.count >= table->kind.n_keys) {
        table->n_skipped = 0;
        set_columns(table, table->fields.text, table->fields.count);
    }
}

static bool is_unmarked_header(const struct table *table, const struct fields *first,
                               const struct fields *second)
{
    size_t n_keys = MIN(table->kind.n_keys, first->count), n_words = 0;

    /* A spreadsheet may have put quotes round a marked header. */
    if (*first->text[0] == '#' && is_column_word(first->text[0] + 1))
        first->text[0]++;
    if (!*first->text[0])
        return true;
    if (table->kind.is_row && table->kind.is_row(table->kind.context, first->text, first->count))
        return false;
    if (table->kind.is_row && second->count &&
        table->kind.is_row(table->kind.context, second->text, second->count))
        return true;
    if (has_numeral(first, 0))
        return false;
    for (size_t key = 0; key < n_keys; key++)
        n_words +=
            is_column_word(first->text[key]) || is_one_of(first->text[key], table->kind.columns);
    if (n_keys && n_words == n_keys)
        return true;
    /* A missing statistic is no column name. */
    for (size_t i = n_keys; i < first->count; i++) {
        double value;
        if (number_parse(first->text[i], &value))
            return false;
    }
    return has_numeral(second, 1);
}

/* `header` may lack a name for the first column, or name a column of row numbers by nothing. */
static void use_header(struct table *table, struct fields *header, struct fields *row,
                       bool is_marked)
{
    static char no_name[] = "";

    fields_trim(header, 1);
    fields_trim(row, header->count);
    if (!is_marked && row->count == header->count + 1 && *header->text[0]) {
        header->text = reserve(header->text, &header->capacity, row->count, sizeof *header->text);
        memmove(header->text + 1, header->text, header->count++ * sizeof *header->text);
        header->text[0] = no_name;
    }
    table->n_skipped =
        !*header->text[0] && header->count > table->kind.n_keys && row->count &&
        number_is_numeral(row->text[0]) &&
        !(table->kind.is_row && table->kind.is_row(table->kind.context, row->text, 1));
    set_columns(table, header->text + table->n_skipped, header->count - table->n_skipped);
}

/* A line ahead, split; no fields if there is none. Returns the text, to be freed. */
static char *peek_fields(struct table *table, size_t ahead, struct fields *fields)
{
    char *line;

    while ((line = lines_peek(table->lines, ahead)) && (*line == '#' || preamble_is_filler(line))) {
        free(line);
        ahead++;
    }
    struct place place = {table_place(table).path, table_place(table).line + ahead + 1};
    if (line)
        fields_split(fields, line, table->separator, place);
    return line;
}

void table_read_top(struct table *table)
{
    struct fields marked = {0}, first = {0}, second = {0};
    struct preamble preamble;

    preamble_read(&preamble, table->lines);
    if (preamble.directive)
        fail_at(preamble.directive_place, "this is a matrix, where %s are needed",
                table->kind.name);
    table->separator = (char)(table->kind.is_one_column ? ONE_COLUMN : preamble.separator);
    table->n_skipped = 0;
    char *first_line = peek_fields(table, 0, &first), *second_line = peek_fields(table, 1, &second);
    if (preamble.header)
        fields_split(&marked, preamble.header, table->separator, preamble.header_place);

    /* A marked line that does not fit the rows and names no column is a comment. */
    bool is_marked = marked.count && (!first.count || marked.count == first.count ||
                                      (marked.count > 1 && table->separator == '\t'));
    if (is_marked) {
        use_header(table, &marked, &first, true);
    } else if (first.count && is_unmarked_header(table, &first, &second)) {
        lines_next(table->lines, NULL);
        use_header(table, &first, &second, false);
    } else {
        /* A separator that ends every line makes no column. */
        if (first.count > table->kind.n_keys && (!second.count || !*second.text[second.count - 1]))
            fields_trim(&first, first.count - 1);
        set_columns(table, NULL, first.count);
    }
    free(marked.text);
    free(first.text);
    free(second.text);
    free(first_line);
    free(second_line);
    preamble_free(&preamble);
}
