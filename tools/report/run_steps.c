/* Which steps belong to the run. A folder also keeps the files and logs of earlier runs with other
 * settings, and of the targets "perturb" and "velocity". */
#include "base/memory.h"
#include "run_folder.h"
#include "text/lines.h"

/* The steps that only some settings call for. One belongs to the run if it has the `setting`, or if
 * the command of another step that belongs has the `word`, by default the step's own file. */
static const struct optional {
    const char *start, *setting, *word;
} optional_steps[] = {
    {"atac-cell-labels."},
    {"atac-labels."},
    {"databases-"},
    {"hits-"},
    {"models-"},
    {"peaks."},
    {"perturb-"},
    {"promoters."},
    {"ranking."},
    {"repeats-"},
    {"rna-clusters."},
    {"scores."},
    {"sizes."},
    {"tss."},
    {"velocity-"},
    {"metacell-labels.", "ATAC_LABELS"},
    {"motifs.cb", "MOTIFS"},
    {"trials-SCORES.", "SCORES"},
    {"trials-RANKING.", "RANKING"},
    {"trials-regions."},
    {"trials-fragments.", "PEAKS"},
    {"trials-genes.", "GENOME"},
    {"qc.", .word = "frag-count "},
};

static const struct optional *find_optional(const char *step)
{
    static const struct optional shard = {0};

    for (size_t i = 0; i < COUNT_OF(optional_steps); i++)
        if (starts_with(step, optional_steps[i].start))
            return &optional_steps[i];
    return strstr(step, "-of-") ? &shard : NULL;
}

/* Files are spelt as their logs are: without the run folder, and with "-" for "/". The command
 * ends in "mv FOLDER/NAME.part ...", which tells how it spelt the folder. */
static void add_command(struct writer *commands, const char *path, const char *step)
{
    struct lines *in = lines_open(path);
    struct writer command = {0};

    for (const char *line; (line = lines_next(in, NULL));) {
        writer_format(&command, " %s", line);
        if (!ends_with(line, "\\"))
            break;
    }
    writer_bytes(&command, "", 1);
    char *folder = run_folder_in(command.bytes, step);
    for (const char *at = command.bytes; *at; at++) {
        writer_bytes(commands, *at == '/' ? "-" : at, 1);
        if (*at != ' ')
            continue;
        while (starts_with(at + 1, "./")) /* which make drops from some names only */
            at += 2;
        if (folder && starts_with(at + 1, folder))
            at += strlen(folder);
    }
    free(folder);
    free(command.bytes);
    lines_close(in);
}

char *run_folder_in(const char *line, const char *step)
{
    const char *move = strstr(line, "mv "), *end = move ? strstr(move, ".part ") : NULL;
    size_t length = strlen(step);

    if (!end || (size_t)(end - move) < 3 + length)
        return NULL;
    return format_text("%.*s", (int)(end - move - 3) - (int)length, move + 3);
}

static bool belongs(const struct run *run, const char *step, const char *commands)
{
    const struct optional *optional = find_optional(step);

    if (!optional || optional->setting)
        return !optional || run_setting(run, optional->setting);
    char *word = format_text(" %s", optional->word ? optional->word : step);
    bool is_named = strstr(commands, word);
    free(word);
    return is_named;
}

char *run_step_of(const char *log)
{
    const char *file = strrchr(log, '/') + 1;

    return format_text("%.*s", (int)(strlen(file) - strlen(".log")), file);
}

struct names *run_logs(const struct run *run)
{
    struct names *all = run_list(run, "log", ".log"), *own = names_new(run->folder);
    struct writer commands = {0};

    for (size_t n_before = SIZE_MAX; own->count != n_before;) {
        n_before = own->count;
        for (size_t i = 0; i < all->count; i++) {
            char *step = run_step_of(all->text[i]);
            *writer_room(&commands, 1) = '\0';
            /* The log of the step that makes the report is still being written. */
            if (!same_text(step, "report.html") && names_find(own, all->text[i]) == NO_NAME &&
                belongs(run, step, commands.bytes)) {
                names_add(own, all->text[i]);
                add_command(&commands, all->text[i], step);
            }
            free(step);
        }
    }
    free(names_sort(own));
    free(commands.bytes);
    names_free(all);
    return own;
}

bool run_is_left_over(const struct run *run, const char *name)
{
    char *log = format_text("log/%s.log", name);

    for (char *slash; (slash = strchr(log + strlen("log/"), '/'));)
        *slash = '-';
    const char *path = run_find(run, log);
    struct names *logs = run_logs(run);
    bool is_left = path && names_find(logs, path) == NO_NAME;
    names_free(logs);
    free(log);
    return is_left;
}
