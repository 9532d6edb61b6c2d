/* fasta-sizes - the length of each sequence of a FASTA file, and how much of it is known. */
#include "base/progress.h"
#include "cli/cli.h"
#include "sequence/fasta.h"
#include "text/writer.h"

enum { MEGABASE = 1000000, PIECE = 128 };

static int64_t count_unknown(struct bases bases)
{
    int64_t count = 0;
    size_t i = 0;

    /* Pieces of fixed size become vector code. */
    for (; i + PIECE <= bases.count; i += PIECE) {
        uint8_t in_piece = 0;
        for (size_t j = 0; j < PIECE; j++)
            in_piece = (uint8_t)(in_piece + (bases.codes[i + j] == BASE_N));
        count += in_piece;
    }
    for (; i < bases.count; i++)
        count += bases.codes[i] == BASE_N;
    return count;
}

static void write_sizes(struct fasta *in, const char *name, struct writer *out)
{
    int64_t length = 0, n_unknown = 0;

    for (struct bases bases; (bases = fasta_window(in, length, length + MEGABASE)).count;) {
        n_unknown += count_unknown(bases);
        progress_add(bases.count / MEGABASE);
        length += (int64_t)bases.count;
    }
    if (!length)
        fail_at(fasta_place(in), "'%s' has no bases; is the file cut short?", name);
    writer_text(out, name);
    writer_integer(out, length);
    writer_integer(out, length - n_unknown);
    writer_end_row(out);
}

int main(int argc, char **argv)
{
    const struct cli_option options[] = {{0}};
    const struct cli_program program = {
        "fasta-sizes", "lengths and known bases of the chromosomes of a genome",
        "[FASTA]",     "fasta-sizes hg38.fa > hg38.sizes",
        options,       CLI_ONE_INPUT};
    struct cli cli = cli_parse(argc, argv, &program);
    struct fasta *in = fasta_open(cli.inputs.items[0]);
    struct writer *out = writer_open(cli.output);

    writer_header(out, "chromosome\tlength\tknown_bases");
    progress_start("Mb", 0);
    for (const char *name; (name = fasta_next(in));)
        write_sizes(in, name, out);
    progress_end();
    writer_close(out);
    fasta_close(in);
    return cli_finish();
}
