#include "base/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/message.h"

struct staged {
    char *path;
    char *temporary; /* NULL for a folder */
    struct staged *older;
};

static struct staged *volatile newest;

void staging_discard(void)
{
    for (const struct staged *file = newest; file; file = file->older) {
        if (file->temporary)
            unlink(file->temporary);
        else
            rmdir(file->path);
    }
}

static void discard_and_die(int signal_number)
{
    staging_discard();
    raise(signal_number);
}

static void catch_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    struct sigaction action = {.sa_handler = discard_and_die, .sa_flags = (int)SA_RESETHAND};

    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction before;
        /* A signal that the caller ignores, as under nohup, stays ignored. */
        if (sigaction(fatal[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(fatal[i], &action, NULL);
    }
}

static void stage(char *path, char *temporary)
{
    struct staged *file = allocate(1, sizeof *file);

    if (!newest)
        catch_signals();
    *file = (struct staged){path, temporary, newest};
    newest = file;
}

/* The file behind any links, so that renaming replaces the file and not the link. */
static char *final_name(const char *path)
{
    char *resolved = realpath(path, NULL);
    char *name = resolved ? resolved : copy_text(path);

    for (const struct staged *file = newest; file; file = file->older)
        if (strcmp(file->path, name) == 0)
            fail_usage("%s is named for two outputs; give each its own file", path);
    return name;
}

int staging_open(const char *path)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool is_descriptor = strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0;
    int descriptor;

    if (exists && (is_descriptor || !S_ISREG(status.st_mode))) {
        descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    } else {
        char *name = final_name(path);
        stage(name, format_text("%s.%ld.part", name, (long)getpid()));
        unlink(newest->temporary);
        descriptor = open(newest->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          exists ? status.st_mode & 0777 : 0666);
    }
    if (descriptor < 0)
        fail("%s: cannot write: %s", path, strerror(errno));
    return descriptor;
}

void staging_make_folder(const char *path)
{
    if (mkdir(path, 0777) == 0)
        stage(copy_text(path), NULL);
    else if (errno != EEXIST)
        fail("%s: cannot make the folder: %s", path, strerror(errno));
}

void staging_commit(void)
{
    while (newest) {
        struct staged *file = newest;
        if (file->temporary && rename(file->temporary, file->path) != 0)
            fail("%s: cannot write: %s", file->path, strerror(errno));
        newest = file->older;
        free(file->path);
        free(file->temporary);
        free(file);
    }
}
