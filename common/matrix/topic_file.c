#include "matrix/topic_model.h"

#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "matrix/internal.h"
#include "text/fields.h"
#include "text/number.h"

/* The numbers after " key=" in the directive, separated by commas. Returns their count. */
static size_t read_setting(const struct preamble *preamble, const char *key, double *values,
                           size_t most)
{
    const char *at = strstr(preamble->directive, key);
    size_t count = 0;

    for (at = at ? at + strlen(key) : NULL; at && count < most; at = *at == ',' ? at + 1 : NULL) {
        at = number_scan(at, &values[count]);
        if (!at || !(values[count] >= 0 && isfinite(values[count])))
            fail_at(preamble->directive_place, "%s needs numbers that are not negative", key);
        count++;
    }
    return count;
}

static struct held_out read_held_out(const struct preamble *preamble)
{
    const char *at = strstr(preamble->directive, "heldout=");
    double likelihood = 0, set = 1;

    if (!at)
        return (struct held_out){0};
    read_setting(preamble, "heldout_set=", &set, 1);
    if (!number_scan(at + strlen("heldout="), &likelihood) || !isfinite(likelihood) ||
        set > UINT32_MAX)
        fail_at(preamble->directive_place,
                "heldout= needs a number, and heldout_set= a 32-bit one");
    return (struct held_out){likelihood, (uint32_t)set};
}

static struct topic_model *read_top(struct preamble *preamble)
{
    struct topic_model *model = allocate(1, sizeof *model);
    struct place place = preamble->directive_place;
    struct fields header = {0};

    if (preamble->header)
        fields_split(&header, preamble->header, '\t', preamble->header_place);
    fields_trim(&header, 0);
    if (header.count < 3 || header.count - 2 > MOST_TOPICS)
        fail_at(place, "a topic model needs the header '#kind name' and 1 to %d topics",
                MOST_TOPICS);
    model->n_topics = header.count - 2;
    model->topics = names_new(place.path);
    model->cells = names_new(place.path);
    model->regions = names_new(place.path);
    for (size_t i = 2; i < header.count; i++)
        if (!names_add_new(model->topics, header.text[i]))
            fail_at(preamble->header_place, "the topic '%s' appears twice", header.text[i]);
    if (!read_setting(preamble, "alpha_sum=", &model->alpha_sum, 1) ||
        !read_setting(preamble, "eta=", &model->eta, 1) || model->alpha_sum == 0)
        fail_at(place, "a topic model needs alpha_sum=, above 0, and eta=");
    model->held_out = read_held_out(preamble);
    free(header.text);
    return model;
}

/* Totals that the file does not give are those of its regions. */
static void set_totals(struct topic_model *model, const struct preamble *preamble)
{
    double *sums = allocate(model->n_topics, sizeof *sums);

    model->totals = allocate(model->n_topics + 1, sizeof *model->totals);
    size_t n_given = read_setting(preamble, "totals=", model->totals, model->n_topics + 1);
    if (n_given && n_given != model->n_topics)
        fail_at(preamble->directive_place, "totals= needs one number for each of the %zu topics",
                model->n_topics);
    for (size_t region = 0; region < model->regions->count; region++)
        for (size_t topic = 0; topic < model->n_topics; topic++)
            sums[topic] += model->region_counts[region * model->n_topics + topic];
    for (size_t topic = 0; topic < model->n_topics; topic++) {
        if (!n_given)
            model->totals[topic] = sums[topic];
        if (sums[topic] > model->totals[topic] * (1 + 1e-6))
            fail_at(preamble->directive_place, "the regions hold more tokens of %s than its total",
                    model->topics->text[topic]);
    }
    free(sums);
}

static void read_counts(struct topic_model *model, char *line, struct place place,
                        size_t capacities[2])
{
    const char *kind = fields_take(&line, '\t', place);
    const char *name = line ? fields_take(&line, '\t', place) : "";
    bool is_cell = same_text(kind, "cell");
    struct names *names = is_cell ? model->cells : model->regions;
    float **all_counts = is_cell ? &model->cell_counts : &model->region_counts;

    if ((!is_cell && !same_text(kind, "region")) || !*name || !line)
        fail_at(place, "a row of a topic model is 'cell' or 'region', a name, and counts");
    if (!names_add_new(names, name))
        fail_at(place, "the %s '%s' appears twice", kind, name);
    *all_counts =
        reserve(*all_counts, &capacities[is_cell], names->count * model->n_topics, sizeof(float));

    float *counts = *all_counts + (names->count - 1) * model->n_topics;
    struct layout layout = {.columns = model->topics, .separator = '\t'};
    text_parse_dense(&(struct raw_row){{.name = name, .place = place}, &layout, line, strlen(line)},
                     counts);
    for (size_t topic = 0; topic < model->n_topics; topic++)
        if (counts[topic] < 0)
            fail_at(place, "the %s '%s' has a negative count", kind, name);
}

/* The fit of a matrix with no rows. */
static bool is_of_no_tokens(const struct topic_model *model)
{
    double tokens = 0;

    for (size_t topic = 0; topic < model->n_topics; topic++)
        tokens += model->totals[topic];
    for (size_t cell = 0; cell < model->cells->count; cell++)
        tokens += topic_model_cell_tokens(model, cell);
    return tokens == 0;
}

struct topic_model *topic_model_parse(struct lines *lines, struct preamble *preamble)
{
    struct topic_model *model = read_top(preamble);
    size_t capacities[2] = {0, 0};

    for (char *line; (line = lines_next(lines, NULL));) {
        if (starts_with(line, "##matrix="))
            fail_at(lines_place(lines),
                    "a second matrix begins here; topic models cannot be joined");
        if (*line != '#')
            read_counts(model, line, lines_place(lines), capacities);
        text_check_line_end(lines);
    }
    set_totals(model, preamble);
    if ((!model->cells->count || !model->regions->count) && !is_of_no_tokens(model))
        fail_at(lines_place(lines), "the topic model has no %s; the file may be cut short",
                model->cells->count ? "regions" : "cells");
    return model;
}

struct topic_model *topic_model_read(const char *path)
{
    struct lines *lines = lines_open(path);
    struct preamble preamble;

    preamble_read(&preamble, lines);
    if (!preamble.directive || !starts_with(preamble.directive, "topics"))
        fail("%s: this is not a topic model; lda-fit makes one", lines_display_name(path));
    struct topic_model *model = topic_model_parse(lines, &preamble);
    preamble_free(&preamble);
    lines_close(lines);
    return model;
}

static void write_counts(const struct topic_model *model, const char *kind,
                         const struct names *names, const float *counts, struct writer *out)
{
    for (size_t i = 0; i < names->count; i++) {
        writer_text(out, kind);
        writer_text(out, names->text[i]);
        writer_floats(out, counts + i * model->n_topics, model->n_topics);
        writer_end_row(out);
    }
}

void topic_model_write(const struct topic_model *model, struct writer *out)
{
    writer_format(out, "##matrix=topics\talpha_sum=%.15g\teta=%.15g\ttotals=", model->alpha_sum,
                  model->eta);
    for (size_t topic = 0; topic < model->n_topics; topic++)
        writer_format(out, "%s%.15g", topic ? "," : "", model->totals[topic]);
    if (model->held_out.set)
        writer_format(out, "\theldout=%.9g\theldout_set=%" PRIu32, model->held_out.likelihood,
                      model->held_out.set);
    writer_end_row(out);
    writer_begin_header(out, "kind\tname");
    for (size_t topic = 0; topic < model->n_topics; topic++)
        writer_text(out, model->topics->text[topic]);
    writer_end_row(out);
    write_counts(model, "cell", model->cells, model->cell_counts, out);
    write_counts(model, "region", model->regions, model->region_counts, out);
}
