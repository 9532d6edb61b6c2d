/* The folder of a finished run of scenicplus-run or scenic-run. */
#ifndef REPORT_RUN_FOLDER_H
#define REPORT_RUN_FOLDER_H

#include "names/names.h"
#include "text/table.h"

struct run {
    const char *folder;
    bool is_plus; /* of scenicplus-run */
    /* The first setting is the workflow's name, and its value the version. */
    struct names *settings;
    char **values;
    struct names *paths;
    /* The files that the workflows name differently. */
    const char *network, *activity, *scored_labels;
};

struct run *run_open(const char *folder);
void run_close(struct run *run);

/* NULL if the run did not have it. */
const char *run_setting(const struct run *run, const char *name);

/* Paths last as long as the run. The first call fails if the file is not there; the second
 * returns NULL. */
const char *run_need(const struct run *run, const char *name);
const char *run_find(const struct run *run, const char *name);
/* The paths of the files in a subfolder that end in `suffix`, in bytewise order; names_free them.
 */
struct names *run_list(const struct run *run, const char *subfolder, const char *suffix);
/* A file that is needed, as a table with one key. */
struct table *run_table(const struct run *run, const char *name);

/* The paths of the logs of this run's steps, in bytewise order; names_free them (run_steps.c). */
struct names *run_logs(const struct run *run);
/* Whether the log of this file shows that it was made for another run. */
bool run_is_left_over(const struct run *run, const char *name);
/* The file that a log is of, with "-" for "/"; the caller frees. */
char *run_step_of(const char *log);
/* The run folder with its slash, if this line of a step's command names it, or else NULL; the
 * caller frees. */
char *run_folder_in(const char *line, const char *step);

#endif
