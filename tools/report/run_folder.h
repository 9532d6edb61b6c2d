/* The folder of a run of scenicplus-run or scenic-run, as its manifest.tsv describes it.
 * Files are found by the role of the step that made them, never by name. */
#ifndef REPORT_RUN_FOLDER_H
#define REPORT_RUN_FOLDER_H

#include "names/names.h"
#include "text/table.h"

struct step {
    char *role;
    bool is_done;                /* else its files are absent, or were made under other settings */
    struct names *files, *reads; /* relative to the folder; the first file names the step */
    struct names *warnings;
    struct writer options; /* lines of "TOOL ran with --OPTION VALUE ...", each ended by a NUL */
    double cpu_seconds, wall_seconds; /* NaN if unknown */
};

struct run {
    const char *folder;
    bool is_plus;           /* of scenicplus-run */
    bool has_given_network; /* NETWORK=: any steps of inference are of another network */
    /* The first setting is the workflow's name, and its value the version. */
    struct names *settings;
    char **values;
    struct step *steps; /* upstream first */
    size_t n_steps, capacity;
    struct names *paths;
};

struct run *run_open(const char *folder);
void run_close(struct run *run);

/* NULL if the run did not have it. */
const char *run_setting(const struct run *run, const char *name);
/* Words to follow a statement on a regulon's FDR, if it is not a test of this run's cells. */
static inline const char *run_fdr_source(const struct run *run)
{
    return run->has_given_network ? " in the data that the network came from" : "";
}
/* The path of a file of the folder, which lasts as long as the run. */
const char *run_path(const struct run *run, const char *file);

/* The next finished step with one of these space-separated roles; start from NULL. */
const struct step *run_next(const struct run *run, const char *roles, const struct step *after);
#define FOR_EACH_STEP(step, run, roles) \
    for (const struct step *(step) = NULL; ((step) = run_next(run, roles, step));)
/* Whether the run's settings call for such a step, be it finished or not. */
bool run_has(const struct run *run, const char *role);
/* The first step of a role. It fails unless all of that role are finished. */
const struct step *run_step(const struct run *run, const char *role);

/* The path of the step's file whose name has this `end`, or of its MAIN_FILE; NULL if none. */
#define MAIN_FILE ""
const char *step_file(const struct run *run, const struct step *step, const char *end);
/* The same for the first finished step of a role, if there is one. */
const char *run_find(const struct run *run, const char *role, const char *end);
/* The same, failing if there is none. */
const char *run_need(const struct run *run, const char *role, const char *end);
/* A file that is needed, as a table with one key. */
struct table *run_table(const struct run *run, const char *role, const char *end);
struct table *step_table(const struct run *run, const struct step *step, const char *end);
/* The expression in the cells that the network was inferred from. */
const char *run_expression(const struct run *run);
/* The labels of the columns of the activity: of metacells, if the assays were not paired. */
const char *run_scored_labels(const struct run *run);

/* The value that an option of a tool had in the step: "" for a flag, and NULL if it had none.
 * It fails if the tool did not run there. The caller frees. */
char *step_option(const struct run *run, const struct step *step, const char *tool,
                  const char *option);
/* The same as a number, or NaN. */
double step_number(const struct run *run, const struct step *step, const char *tool,
                   const char *option);

/* ---- Where the steps come from ---- */

/* The step lasts until the next is added. */
struct step *run_add_step(struct run *run, const char *role, bool is_done);
void manifest_read(struct run *run, const char *path);
/* Release 0.1.0 wrote no manifest, so the same steps are worked out from its files and logs. */
void manifest_migrate(struct run *run);

#endif
