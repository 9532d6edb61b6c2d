#include "cli/cli.h"

#include <htslib/hts_log.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/staging.h"
#include "cli/help.h"
#include "intervals/chromosome.h"
#include "names/join.h"
#include "simd/dispatch.h"
#include "text/number.h"
#include "text/writer.h"
#include "threads/parallel.h"

enum { DEFAULT_SEED = 555, MOST_THREADS = 1024, MOST_SHARED_OPTIONS = 11 };

struct shared_values {
    const char *output, *shard, *aliases;
    int64_t threads, seed;
    double min_shared_cells;
    bool ignores_case, quiet, help, version;
};

/* Lists made from the command line; they last until cli_finish. */
static void **lists;
static size_t n_lists, list_capacity;

static void *new_list(size_t count, size_t size)
{
    lists = reserve(lists, &list_capacity, n_lists + 1, sizeof *lists);
    return lists[n_lists++] = allocate(count, size);
}

static void append_text(struct strings *list, const char *text)
{
    const char **items = new_list(list->count + 1, sizeof *items);

    for (size_t i = 0; i < list->count; i++)
        items[i] = list->items[i];
    items[list->count] = text;
    *list = (struct strings){items, list->count + 1};
}

static void check_range(const struct cli_option *option, double value)
{
    if (option_allows(option, value))
        return;
    if (isinf(option->max))
        fail_usage("--%s must be at least %.12g, not %.12g", option->name, option->min, value);
    fail_usage("--%s must lie between %.12g and %.12g, not %.12g", option->name, option->min,
               option->max, value);
}

static void set_numbers(const struct cli_option *option, const char *text)
{
    double *items = new_list(strlen(text) / 2 + 1, sizeof *items);
    size_t count = 0;

    for (const char *at = text;; at++) {
        at = number_scan(at, &items[count]);
        if (!at || (*at && *at != ','))
            fail_usage("--%s needs numbers separated by commas, not '%s'", option->name, text);
        check_range(option, items[count++]);
        if (!*at)
            break;
    }
    *option->numbers = (struct numbers){items, count};
}

static int find_choice(const struct cli_option *option, const char *text)
{
    const char *choice = option->choices;

    for (int index = 0; *choice; index++) {
        size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncmp(choice, text, length) == 0)
            return index;
        choice += length + (choice[length] == '|');
    }
    fail_usage("--%s takes %s, not '%s'", option->name, option->choices, text);
}

static void set_option(const struct cli_option *option, const char *text)
{
    if (option->text) {
        *option->text = text;
    } else if (option->texts) {
        append_text(option->texts, text);
    } else if (option->integer) {
        if (!number_parse_integer(text, option->integer))
            fail_usage("--%s needs a whole number, not '%s'", option->name, text);
        check_range(option, (double)*option->integer);
    } else if (option->real) {
        if (!number_parse(text, option->real) || isnan(*option->real))
            fail_usage("--%s needs a number, not '%s'", option->name, text);
        check_range(option, *option->real);
    } else if (option->numbers) {
        set_numbers(option, text);
    } else {
        *option->choice = find_choice(option, text);
    }
}

static const struct cli_option *find_option(const struct cli_option *options, const char *word)
{
    size_t length = strcspn(word, "=");

    for (const struct cli_option *option = options; option && option->name; option++) {
        if (word[1] == '-'
                ? length == strlen(option->name) + 2 && starts_with(word + 2, option->name)
                : word[1] == option->name[0] && !word[2] &&
                      is_one_of(option->name, "output quiet help"))
            return option;
    }
    return NULL;
}

/* Returns the names of the options that were given. */
static struct strings read_words(char **words, const struct cli_option *own,
                                 const struct cli_option *shared, struct strings *operands)
{
    struct strings given = {0};
    bool options_have_ended = false;

    for (const char *word; (word = *words++);) {
        if (options_have_ended || word[0] != '-' || !word[1]) {
            append_text(operands, word);
            continue;
        }
        options_have_ended = same_text(word, "--");
        if (options_have_ended)
            continue;
        const struct cli_option *option = find_option(own, word);
        const char *equals = strchr(word, '=');
        option = option ? option : find_option(shared, word);
        if (!option)
            fail_usage("unknown option %s", word);
        if (option->flag && equals)
            fail_usage("--%s takes no value", option->name);
        if (!option->flag && !equals && !*words)
            fail_usage("%s needs a value", word);
        /* Letting the last one win would drop a file without a word. */
        for (size_t i = 0; option->text && i < given.count; i++)
            if (given.items[i] == option->name)
                fail_usage("--%s is given twice", option->name);
        if (option->flag)
            *option->flag = true;
        else
            set_option(option, equals ? equals + 1 : *words++);
        append_text(&given, option->name);
    }
    return given;
}

static void check_required(const struct cli_option *options, struct strings given)
{
    for (const struct cli_option *option = options; option && option->name; option++) {
        bool is_missing = option->required;
        for (size_t i = 0; i < given.count; i++)
            is_missing &= given.items[i] != option->name;
        if (is_missing)
            fail_usage("--%s is required: %s", option->name, option->help);
    }
}

static void list_shared_options(struct cli_option *next, struct shared_values *values,
                                unsigned traits)
{
    if (traits & CLI_JOINS_CELLS)
        *next++ = (struct cli_option){"min-shared-cells", "SHARE",
                                      "least share of the shorter list of cells that must match",
                                      .real = &values->min_shared_cells, .max = 1};
    if (traits & CLI_JOINS_GENES)
        *next++ = (struct cli_option){"ignore-case", NULL, "match gene names whatever their case",
                                      .flag = &values->ignores_case};
    if (traits & CLI_JOINS_CHROMOSOMES)
        *next++ = (struct cli_option){"chrom-aliases", "FILE",
                                      "a line for each chromosome, with all of its names",
                                      .text = &values->aliases};
    if (traits & CLI_SHARD)
        *next++ = (struct cli_option){"shard", "I/N", "do part I of N; join the parts with cat",
                                      .text = &values->shard};
    *next++ = (struct cli_option){"output", "FILE", "write here, only on success; .gz compresses",
                                  .text = &values->output};
    *next++ = (struct cli_option){
        "threads",          "N", "threads to use [all CPUs]", .integer = &values->threads, .min = 1,
        .max = MOST_THREADS};
    *next++ =
        (struct cli_option){"seed", "N", "seed of any random draws", .integer = &values->seed};
    *next++ = (struct cli_option){"quiet", NULL, "no notes or progress", .flag = &values->quiet};
    *next++ = (struct cli_option){"help", NULL, "show this help", .flag = &values->help};
    *next = (struct cli_option){"version", NULL, "show the version", .flag = &values->version};
}

static struct shard parse_shard(const char *text)
{
    uint64_t index = 0, count = 0;
    const char *at = number_scan_digits(text, &index);

    at = at && *at == '/' ? number_scan_digits(at + 1, &count) : NULL;
    if (!at || *at || index < 1 || index > count || count > 1000000)
        fail_usage("--shard needs I/N with I from 1 to N, and N up to a million, not '%s'", text);
    return (struct shard){index - 1, count};
}

static void check_operands(struct strings *operands, unsigned traits)
{
    if (traits & CLI_NO_INPUT && operands->count)
        fail_usage("'%s' is not an option, and no input file is taken", operands->items[0]);
    if (traits & CLI_ONE_INPUT && operands->count > 1)
        fail_usage("one input is taken, but %zu are given", operands->count);
    if (!(traits & CLI_NO_INPUT) && !operands->count && isatty(STDIN_FILENO))
        fail_usage("no input; name a file, or pipe one in");
    if (!operands->count)
        append_text(operands, "-");
}

static _Noreturn void print_version(const char *name)
{
    struct writer *out = writer_open("-");

    writer_format(out, "%s (grnutils) %s\n", name, GRNUTILS_VERSION);
    writer_close(out);
    exit(cli_finish());
}

static bool asks_for_help(char **words)
{
    for (; *words && !same_text(*words, "--"); words++)
        if (same_text(*words, "-h") || same_text(*words, "--help"))
            return true;
    return false;
}

struct cli cli_parse(int argc, char **argv, const struct cli_program *program)
{
    struct shared_values values = {.seed = DEFAULT_SEED, .min_shared_cells = JOIN_LEAST_CELL_SHARE};
    struct cli_option shared[MOST_SHARED_OPTIONS] = {{0}};
    struct cli cli = {.shard = {0, 1}};
    char **words = argv + (argc > 0);

    message_set_program(program->name);
    hts_set_log_level(HTS_LOG_OFF);
    signal(SIGPIPE, SIG_DFL); /* a closed pipe ends the tool silently, whatever the caller set */
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is a failed write, with a message */
    list_shared_options(shared, &values, program->traits);
    /* Before the other options change the defaults that the help shows. */
    if (asks_for_help(words)) {
        help_print(program, shared);
        exit(cli_finish());
    }
    const char *threads = getenv("GRNUTILS_THREADS");
    if (threads && *threads)
        set_option(find_option(shared, "--threads"), threads);
    struct strings given = read_words(words, program->options, shared, &cli.inputs);
    if (values.version)
        print_version(program->name);
    check_required(program->options, given);
    check_operands(&cli.inputs, program->traits);

    cli_record(program);
    message_set_quiet(values.quiet);
    parallel_set_threads((size_t)values.threads);
    join_set_least_cell_share(values.min_shared_cells);
    if (program->traits & CLI_JOINS_GENES)
        join_set_case(values.ignores_case ? CASE_IGNORED : CASE_MAY_BE_IGNORED);
    if (values.aliases)
        chromosome_aliases_read(values.aliases);
    simd_level(); /* a bad GRNUTILS_ISA is refused before any work */
    cli.output = values.output ? values.output : "-";
    cli.seed = (uint64_t)values.seed;
    if (values.shard)
        cli.shard = parse_shard(values.shard);
    return cli;
}

int cli_finish(void)
{
    staging_commit();
    while (n_lists)
        free(lists[--n_lists]);
    return EXIT_SUCCESS;
}
