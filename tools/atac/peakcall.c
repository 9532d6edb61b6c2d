/* peakcall - call peaks on the fragments of every label. */
#include <math.h>

#include "base/message.h"
#include "cli/cli.h"
#include "names/labels.h"
#include "peaks.h"

struct piling {
    struct pileup *pileup;
    const uint32_t *label_of_cell;
};

static void pile_up(void *context, const struct fragment_run *run)
{
    const struct piling *piling = context;

    pileup_add(piling->pileup, run->chromosome, run->items, run->count, piling->label_of_cell);
}

int main(int argc, char **argv)
{
    struct fragment_request request = {0};
    struct peak_settings settings = {.genome_size = NAN, .qvalue = 0.05};
    const char *labels_path = NULL, *label_column = NULL, *name = "all";
    const struct cli_option options[] = {
        {"genome-size", "N", "mappable bases: 2.7e9 for human, 1.87e9 for mouse",
         .real = &settings.genome_size, .min = 1, .max = 1e13, .required = true},
        {"qvalue", "Q", "largest q-value of a base in a peak", .real = &settings.qvalue,
         .min = 1e-300, .max = 1},
        LABELS_OPTION(&labels_path, false),
        LABEL_COLUMN_OPTION(&label_column),
        {"name", "TEXT", "the label of all fragments, without --labels", .text = &name},
        {"one-summit", NULL, "one line a peak, not one for each of its summits",
         .flag = &settings.has_one_summit},
        SAMPLES_OPTION(request),
        SIZES_OPTION(request),
        {0},
    };
    const struct cli_program program = {
        "peakcall",
        "call peaks on the fragments of every label, as MACS2 does",
        "[FRAGMENTS...]",
        "peakcall --genome-size 2.7e9 --labels types.tsv atac_fragments.tsv.gz > types.narrowPeak",
        options,
        CLI_JOINS_CELLS | CLI_JOINS_CHROMOSOMES};
    struct cli cli = cli_parse(argc, argv, &program);

    if (strpbrk(name, "\t\n\r"))
        fail_usage("--name cannot hold a tab or a line end");
    struct labels *labels = labels_path ? labels_read(labels_path, label_column, NULL) : NULL;
    struct names *lone_name = names_new("--name");
    names_add(lone_name, name);
    const struct names *tracks = labels ? labels->names : lone_name;
    struct piling piling = {pileup_new(tracks->count, PILEUP_MOST_HELD),
                            labels ? labels->of_cell : NULL};
    struct writer *out = writer_open(cli.output);

    fragments_read(cli.inputs, request,
                   &(struct fragment_job){labels ? labels->cells : NULL, .ignores_cells = !labels,
                                          .take = pile_up, .context = &piling});
    writer_header(out, "chrom\tstart\tend\tname\tscore\tstrand\tfold\tp_score\tq_score\tsummit");
    peaks_call(piling.pileup, tracks, settings, out);
    writer_close(out);
    pileup_free(piling.pileup);
    names_free(lone_name);
    labels_free(labels);
    return cli_finish();
}
