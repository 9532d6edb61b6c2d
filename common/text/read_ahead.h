/* A BGZF file inflated on the program's own threads, a chunk of blocks at a time, each through a
 * handle of its own. htslib's threads wake one another for every block, which on two cores eats
 * half of the gain.
 *
 * Only sound blocks come this way. The end of the file, and any fault, is left to the first handle.
 */
#ifndef TEXT_READ_AHEAD_H
#define TEXT_READ_AHEAD_H

#include <htslib/bgzf.h>

enum { READ_SIZE = 1 << 18 };

struct read_ahead;

/* Go on from where `file` stands. NULL unless `path` is a regular file and there are threads. */
struct read_ahead *read_ahead_start(const char *path, BGZF *file);
/* The next bytes, up to READ_SIZE. At 0 the file must be read on from *rest, a virtual offset. */
size_t read_ahead_take(struct read_ahead *ahead, char *to, int64_t *rest);
/* Takes NULL too. */
void read_ahead_stop(struct read_ahead *ahead);

/* Inflate what the file that was read last will need next. Any thread may call it at any time. */
void read_ahead_help(void);

#endif
