#include "run_folder.h"

#include <math.h>
#include <unistd.h>

#include "base/memory.h"
#include "text/lines.h"

const char *run_path(const struct run *run, const char *file)
{
    char *path = format_text("%s%s%s", run->folder, ends_with(run->folder, "/") ? "" : "/", file);
    uint32_t number = names_add(run->paths, path);

    free(path);
    return run->paths->text[number];
}

const struct step *run_next(const struct run *run, const char *roles, const struct step *after)
{
    for (size_t i = after ? (size_t)(after - run->steps) + 1 : 0; i < run->n_steps; i++)
        if (run->steps[i].is_done && is_one_of(run->steps[i].role, roles))
            return &run->steps[i];
    return NULL;
}

bool run_has(const struct run *run, const char *role)
{
    for (size_t i = 0; i < run->n_steps; i++)
        if (same_text(run->steps[i].role, role))
            return true;
    return false;
}

static _Noreturn void fail_unfinished(const struct run *run, const char *what, const char *fault)
{
    const char *quote = strpbrk(run->folder, " \t\"$&()*;<>?[\\`|") ? "'" : "";

    fail("%s: %s %s; finish the run with: %s OUT=%s%s%s", run->folder, what, fault,
         run->settings->text[0], quote, run->folder, quote);
}

const struct step *run_step(const struct run *run, const char *role)
{
    const struct step *first = run_next(run, role, NULL);

    for (size_t i = 0; i < run->n_steps; i++)
        if (!run->steps[i].is_done && same_text(run->steps[i].role, role))
            fail_unfinished(run, run->steps[i].files->text[0],
                            "has not been made under the run's present settings");
    if (!first)
        fail_unfinished(run, role, "is not among the steps that were done");
    return first;
}

const char *step_file(const struct run *run, const struct step *step, const char *end)
{
    for (size_t i = 0; i < step->files->count; i++) {
        if (!ends_with(step->files->text[i], end))
            continue;
        const char *path = run_path(run, step->files->text[i]);
        if (access(path, F_OK) != 0)
            fail_unfinished(run, step->files->text[i], "is missing");
        return path;
    }
    return NULL;
}

static const char *need_file(const struct run *run, const struct step *step, const char *end)
{
    const char *path = step_file(run, step, end);

    if (!path)
        fail("%s: the step that made %s left no file whose name ends in %s", run->folder,
             step->files->text[0], end);
    return path;
}

const char *run_find(const struct run *run, const char *role, const char *end)
{
    const struct step *step = run_next(run, role, NULL);

    return step ? step_file(run, step, end) : NULL;
}

const char *run_need(const struct run *run, const char *role, const char *end)
{
    return need_file(run, run_step(run, role), end);
}

struct table *step_table(const struct run *run, const struct step *step, const char *end)
{
    static const struct table_kind kind = {"results", 1, "name", "sets links modules"};

    return table_open(ONE_STRING(need_file(run, step, end)), &kind);
}

struct table *run_table(const struct run *run, const char *role, const char *end)
{
    return step_table(run, run_step(run, role), end);
}

const char *run_expression(const struct run *run)
{
    return run_need(run, run_has(run, "expression") ? "expression" : "sampled-rna", MAIN_FILE);
}

const char *run_scored_labels(const struct run *run)
{
    const char *of_metacells = run_find(run, "expression", "-labels.tsv");

    return of_metacells ? of_metacells : run_need(run, "labels", MAIN_FILE);
}

/* Values are as the user typed them, quotes and tabs included, so this is no table. */
static void read_settings(struct run *run)
{
    const char *path = run_path(run, "settings.tsv");
    size_t capacity = 0;

    if (access(path, F_OK) != 0)
        fail("%s: there is no settings.tsv; give the folder of a run of scenicplus-run or "
             "scenic-run",
             run->folder);
    struct lines *in = lines_open(path);
    for (char *line; (line = lines_next(in, NULL));) {
        char *tab = strchr(line, '\t');
        if (*line == '#')
            continue;
        if (!tab)
            fail_at(lines_place(in), "a setting has no value; run the workflow again");
        *tab = '\0';
        if (!names_add_new(run->settings, line))
            continue;
        run->values = reserve(run->values, &capacity, run->settings->count, sizeof *run->values);
        run->values[run->settings->count - 1] = copy_text(tab + 1);
    }
    if (!run->settings->count || !is_one_of(run->settings->text[0], "scenicplus-run scenic-run"))
        fail("%s: the first row does not name scenicplus-run or scenic-run; run the workflow again",
             path);
    lines_close(in);
}

const char *run_setting(const struct run *run, const char *name)
{
    uint32_t setting = names_find(run->settings, name);

    return setting == NO_NAME ? NULL : run->values[setting];
}

struct step *run_add_step(struct run *run, const char *role, bool is_done)
{
    run->steps = reserve(run->steps, &run->capacity, run->n_steps + 1, sizeof *run->steps);
    run->steps[run->n_steps] = (struct step){copy_text(role),    is_done,       names_new(""),
                                             names_new(""),      names_new(""), .cpu_seconds = NAN,
                                             .wall_seconds = NAN};
    return &run->steps[run->n_steps++];
}

struct run *run_open(const char *folder)
{
    struct run *run = allocate(1, sizeof *run);

    *run = (struct run){folder, .settings = names_new(folder), .paths = names_new(folder)};
    run->values = allocate(0, sizeof *run->values);
    read_settings(run);
    run->is_plus = run_setting(run, "scenicplus-run");
    run->has_given_network = run_setting(run, "NETWORK");
    const char *manifest = run_path(run, "manifest.tsv");
    if (access(manifest, F_OK) == 0)
        manifest_read(run, manifest);
    else if (same_text(run->values[0], "0.1.0"))
        manifest_migrate(run);
    else
        fail_unfinished(run, "manifest.tsv", "is missing");
    return run;
}

void run_close(struct run *run)
{
    for (struct step *step = run->steps; run->n_steps--; step++) {
        free(step->role);
        names_free(step->files);
        names_free(step->reads);
        names_free(step->warnings);
        free(step->options.bytes);
    }
    for (size_t i = 0; i < run->settings->count; i++)
        free(run->values[i]);
    free(run->steps);
    free(run->values);
    names_free(run->settings);
    names_free(run->paths);
    free(run);
}
