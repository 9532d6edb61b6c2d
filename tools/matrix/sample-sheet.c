/* sample-sheet - check a sheet of samples, and list one column's files by paths that work here. */
#include "cli/cli.h"
#include "names/sample_sheet.h"
#include "text/writer.h"

int main(int argc, char **argv)
{
    const char *column = NULL;
    bool is_optional = false;
    const struct cli_option options[] = {
        {"column", "NAME", "the column of files", .text = &column, .required = true},
        {"optional", NULL, "list nothing if there is no such column", .flag = &is_optional},
        {0},
    };
    const struct cli_program program = {
        "sample-sheet", "list the files of each sample",
        "[SHEET]",      "sample-sheet --column rna samples.tsv | mat-cat --samples > rna.tsv",
        options,        CLI_ONE_INPUT};
    struct cli cli = cli_parse(argc, argv, &program);
    struct sample_sheet sheet = sample_sheet_read(cli.inputs.items[0], column, is_optional);
    struct writer *out = writer_open(cli.output);

    writer_begin_header(out, "sample");
    writer_text(out, column);
    writer_end_row(out);
    for (size_t i = 0; i < sheet.samples->count; i++) {
        writer_text(out, sheet.samples->text[i]);
        writer_text(out, sheet.files[i]);
        writer_end_row(out);
    }
    writer_close(out);
    sample_sheet_free(&sheet);
    return cli_finish();
}
