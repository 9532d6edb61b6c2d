#include "base/spool.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

struct spool {
    int descriptor;
    const char *folder;
    _Atomic uint64_t size;
};

static _Noreturn void fail_spool(const struct spool *spool)
{
    fail("%s: cannot use a temporary file: %s; set TMPDIR to a folder with room", spool->folder,
         strerror(errno));
}

struct spool *spool_open(void)
{
    struct spool *spool = allocate(1, sizeof *spool);
    const char *folder = getenv("TMPDIR");

    spool->folder = folder && *folder ? folder : "/tmp";
    char *path = format_text("%s/grnutils.XXXXXX", spool->folder);
    spool->descriptor = mkstemp(path);
    if (spool->descriptor < 0)
        fail_spool(spool);
    unlink(path);
    free(path);
    return spool;
}

uint64_t spool_append(struct spool *spool, const void *bytes, size_t size)
{
    uint64_t offset = atomic_fetch_add(&spool->size, size);

    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(spool->descriptor, (const char *)bytes + done, size - done,
                               (off_t)(offset + done));
        if (count <= 0)
            fail_spool(spool);
        done += (size_t)count;
    }
    return offset;
}

void spool_read(const struct spool *spool, uint64_t offset, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pread(spool->descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count <= 0)
            fail_spool(spool);
        done += (size_t)count;
    }
}

void spool_close(struct spool *spool)
{
    close(spool->descriptor);
    free(spool);
}
