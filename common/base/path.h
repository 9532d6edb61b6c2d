/* Paths that one file gives for others. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

/* A relative `path` starts from the folder of `sheet`, or from the working folder if the sheet
 * is a pipe. The caller frees. */
char *path_from_sheet(const char *sheet, const char *path);

#endif
