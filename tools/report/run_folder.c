#include "run_folder.h"

#include <dirent.h>
#include <unistd.h>

#include "base/memory.h"
#include "text/lines.h"

const char *run_find(const struct run *run, const char *name)
{
    char *path = format_text("%s%s%s", run->folder, ends_with(run->folder, "/") ? "" : "/", name);
    uint32_t number = access(path, F_OK) == 0 ? names_add(run->paths, path) : NO_NAME;

    free(path);
    return number == NO_NAME ? NULL : run->paths->text[number];
}

const char *run_need(const struct run *run, const char *name)
{
    const char *path = run_find(run, name);

    if (!path)
        fail("%s: there is no %s; give the folder of a finished run of scenicplus-run or "
             "scenic-run",
             run->folder, name);
    return path;
}

struct names *run_list(const struct run *run, const char *subfolder, const char *suffix)
{
    const char *path = run_find(run, subfolder);
    struct names *paths = names_new(run->folder);
    DIR *folder = path ? opendir(path) : NULL;

    if (path && !folder)
        fail("%s: cannot list this folder; check its permissions", path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char *file = format_text("%s/%s", path, entry->d_name);
        if (*entry->d_name != '.' && ends_with(file, suffix))
            names_add(paths, file);
        free(file);
    }
    if (folder)
        closedir(folder);
    free(names_sort(paths));
    return paths;
}

struct table *run_table(const struct run *run, const char *name)
{
    static const struct table_kind kind = {"results", 1, "name", "sets links modules"};

    return table_open(ONE_STRING(run_need(run, name)), &kind);
}

/* Values are as the user typed them, quotes and tabs included, so this is no table. */
static void read_settings(struct run *run)
{
    struct lines *in = lines_open(run_need(run, "settings.tsv"));
    size_t capacity = 0;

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
             lines_place(in).path);
    lines_close(in);
}

const char *run_setting(const struct run *run, const char *name)
{
    uint32_t setting = names_find(run->settings, name);

    return setting == NO_NAME ? NULL : run->values[setting];
}

struct run *run_open(const char *folder)
{
    struct run *run = allocate(1, sizeof *run);

    *run = (struct run){folder, .settings = names_new(folder), .paths = names_new(folder)};
    run->values = allocate(0, sizeof *run->values);
    read_settings(run);
    const char *unpaired = run_setting(run, "UNPAIRED");
    run->is_plus = run_setting(run, "scenicplus-run");
    run->network = run->is_plus ? "eregulons.tsv" : "regulons.tsv";
    run->activity = run->is_plus ? "auc-genes.tsv" : "auc.tsv";
    run->scored_labels =
        unpaired && same_text(unpaired, "1") ? "metacell-labels.tsv" : "labels.tsv";
    return run;
}

void run_close(struct run *run)
{
    for (size_t i = 0; i < run->settings->count; i++)
        free(run->values[i]);
    free(run->values);
    names_free(run->settings);
    names_free(run->paths);
    free(run);
}
