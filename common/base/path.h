/* Paths that one file gives for others, and names taken from paths. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

/* A relative `path` starts from the folder of `sheet`, or from the working folder if the sheet
 * is a pipe. The caller frees. */
char *path_from_sheet(const char *sheet, const char *path);
/* The file's name less its folder, ".gz" and an extension, unless that is a version (MA0004.1).
 * The caller frees. */
char *path_stem(const char *path);

#endif
