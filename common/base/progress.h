/* Progress of the one long piece of work in hand. Nothing shows in the first two seconds, nor
 * under -q; then a terminal gets a running line with the time left, a log a line now and then. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <stdint.h>

/* `units` names what is counted ("motifs"); `total` is 0 when it is not known. */
void progress_start(const char *units, uint64_t total);
/* From any thread. It reads the clock, so count in steps of a microsecond of work or more. */
void progress_add(uint64_t done);
/* For a loop of smaller steps: `number` counts them, and now and then they are added together. */
static inline void progress_step(uint64_t number)
{
    enum { STEPS_AT_ONCE = 1 << 14 };

    if (number % STEPS_AT_ONCE == STEPS_AT_ONCE - 1)
        progress_add(STEPS_AT_ONCE);
}
void progress_end(void);

#endif
