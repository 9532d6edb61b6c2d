/* Output files are written under temporary names and take their real ones together, at the very
 * end, so that a run that fails or is interrupted leaves nothing behind. Main thread only. */
#ifndef BASE_STAGING_H
#define BASE_STAGING_H

/* A descriptor for writing what will become `path`. Devices and pipes are opened directly. */
int staging_open(const char *path);
/* Make a folder for output unless it exists; a new one is removed again on failure. */
void staging_make_folder(const char *path);
/* Give every staged file its real name. cli_finish() calls this. */
void staging_commit(void);
/* Remove every staged file. Safe in a signal handler. */
void staging_discard(void);

#endif
