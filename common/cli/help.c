#include "cli/help.h"

#include <math.h>

#include "base/memory.h"
#include "text/writer.h"

enum { HELP_COLUMN = 28, LINE_WIDTH = 100 };

static void describe_default(const struct cli_option *option, struct writer *text)
{
    if (option->required) {
        writer_raw(text, " (required)");
    } else if (option->text && *option->text) {
        writer_format(text, " [%s]", *option->text);
    } else if (option->integer && option_allows(option, (double)*option->integer)) {
        writer_format(text, " [%lld]", (long long)*option->integer);
    } else if (option->real && !isnan(*option->real) && option_allows(option, *option->real)) {
        writer_format(text, " [%g]", *option->real);
    } else if (option->numbers && option->numbers->count) {
        for (size_t i = 0; i < option->numbers->count; i++)
            writer_format(text, "%s%g", i ? "," : " [", option->numbers->items[i]);
        writer_raw(text, "]");
    } else if (option->choices && option->choice && *option->choice >= 0) {
        const char *choice = option->choices;
        for (int i = 0; i < *option->choice; i++)
            choice += strcspn(choice, "|") + 1;
        writer_format(text, " [%.*s]", (int)strcspn(choice, "|"), choice);
    }
}

static void print_wrapped(struct writer *out, const char *words)
{
    size_t column = HELP_COLUMN;

    while (*words) {
        size_t length = strcspn(words, " ");
        if (column > HELP_COLUMN && column + length >= LINE_WIDTH) {
            writer_format(out, "\n%*s", HELP_COLUMN, "");
            column = HELP_COLUMN;
        }
        writer_format(out, " %.*s", (int)length, words);
        column += length + 1;
        words += length + (words[length] == ' ');
    }
    writer_raw(out, "\n");
}

static void print_options(struct writer *out, const struct cli_option *options)
{
    for (const struct cli_option *option = options; option && option->name; option++) {
        const char *argument = option->choices ? option->choices : option->argument;
        bool has_letter = is_one_of(option->name, "output quiet help");
        char *usage = format_text("  %.*s%.*s%s--%s%s%s", has_letter, "-", has_letter, option->name,
                                  has_letter ? ", " : "", option->name, argument ? " " : "",
                                  argument ? argument : "");
        struct writer text = {0};

        if (strlen(usage) >= HELP_COLUMN)
            writer_format(out, "%s\n%*s", usage, HELP_COLUMN, "");
        else
            writer_format(out, "%-*s", HELP_COLUMN, usage);
        writer_raw(&text, option->help);
        describe_default(option, &text);
        writer_bytes(&text, "", 1);
        print_wrapped(out, text.bytes);
        free(text.bytes);
        free(usage);
    }
}

void help_print(const struct cli_program *program, const struct cli_option *shared)
{
    struct writer *out = writer_open("-");

    writer_format(out, "%s - %s\n\nUsage: %s [options] %s\n\nOptions:\n", program->name,
                  program->summary, program->name, program->operands ? program->operands : "");
    print_options(out, program->options);
    writer_raw(out, "\n");
    print_options(out, shared);
    writer_format(out, "\nExample:\n  %s\n\nMore: man %s\n", program->example, program->name);
    writer_close(out);
}
