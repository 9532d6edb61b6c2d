/* A nameless temporary file in $TMPDIR (default /tmp) for data too large to keep in memory.
 * It vanishes with the process, however that ends. Appends and reads may come from any thread. */
#ifndef BASE_SPOOL_H
#define BASE_SPOOL_H

#include <stddef.h>
#include <stdint.h>

struct spool;

struct spool *spool_open(void);
/* Returns the offset at which the bytes lie. Each call is a system call: append large pieces. */
uint64_t spool_append(struct spool *spool, const void *bytes, size_t size);
void spool_read(const struct spool *spool, uint64_t offset, void *bytes, size_t size);
void spool_close(struct spool *spool);

#endif
