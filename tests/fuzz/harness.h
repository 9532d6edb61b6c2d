/* What the libFuzzer targets share. A reader may accept its input or refuse it with a message;
 * anything else is a find: a crash, a hang, a leak on success, or a failed `insist`. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"
#include "names/names.h"

/* Each target defines this. It runs in an empty folder of its own. */
void fuzz(const char *bytes, size_t size);

#define INPUT "input"
void put_file(const char *path, const char *bytes, size_t size);

/* Whether `read` ends without a refusal. The memory and files that a refusal leaves are released,
 * so `read` keeps nothing that it allocates. */
bool attempt(void (*read)(void));

void insist(bool holds);
/* A list of the space-separated words. */
struct names *names_of(const char *words);

#endif
