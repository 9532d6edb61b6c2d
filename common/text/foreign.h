/* Files that are not text, told by their first bytes, so that the user hears what to do. */
#ifndef TEXT_FOREIGN_H
#define TEXT_FOREIGN_H

#include <stddef.h>

/* A message naming the kind and the cure, or NULL. `start` is the file after decompression. */
const char *foreign_kind(const char *start, size_t size);

#endif
