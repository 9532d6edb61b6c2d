/* The text of --help, made from the option table. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/cli.h"

/* `shared` are the options that the tool has in common with others; it ends with {0}. */
void help_print(const struct cli_program *program, const struct cli_option *shared);

static inline bool option_allows(const struct cli_option *option, double value)
{
    return (option->min == 0 && option->max == 0) || (value >= option->min && value <= option->max);
}

#endif
