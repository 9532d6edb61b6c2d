#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "cli/help.h"

void cli_record(const struct cli_program *program)
{
    const char *path = getenv("GRNUTILS_LOG");
    FILE *log = NULL;

    for (const struct cli_option *option = program->options;
         path && *path && option && option->name; option++) {
        double value = option->real      ? *option->real
                       : option->integer ? (double)*option->integer
                                         : NAN;
        if (isnan(value) || !option_allows(option, value))
            continue;
        /* The line is buffered, so those of a pipeline's tools do not mix. */
        if (!log && (log = fopen(path, "a")))
            fprintf(log, "# %s ran with", program->name);
        if (!log)
            fail("%s: cannot add to this GRNUTILS_LOG: %s", path, strerror(errno));
        fprintf(log, " --%s %.12g", option->name, value);
    }
    if (log && (fputc('\n', log) == EOF || fclose(log) != 0))
        fail("%s: cannot add to this GRNUTILS_LOG: %s", path, strerror(errno));
}
