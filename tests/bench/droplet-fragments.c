/* droplet-fragments - sorted fragments like a deep droplet sample's, or the files that go with
 * them.
 *
 * The genome grows with the fragments, so that their density is always that of 150 million on the
 * human genome: a peak every 10 kb, holding half of them, and four TSSs on every 15th peak. */
#include "base/memory.h"
#include "cli/cli.h"
#include "stats/portable.h"
#include "stats/random.h"
#include "stats/sort.h"
#include "text/writer.h"

enum { FRAGMENTS, PEAKS, TSS, LABELS };
enum { TILE = 10000, TILES_OF_CHROMOSOME = 13000, PER_TILE = 500, MOST_PER_TILE = 1 << 15 };
enum { N_LABELS = 10, PROMOTER_EVERY = 15 };

struct sample {
    int64_t n_cells, n_barcodes;
    uint64_t seed;
    struct writer *out;
};

static void write_barcode(struct writer *out, uint32_t number)
{
    char text[] = "NNNNNNNNNNNNNNNN-1";
    uint32_t bits = number * 2654435761U;

    bits ^= bits >> 15;
    for (size_t i = 0; i < 16; i++)
        text[i] = "ACGT"[bits >> 2 * i & 3];
    writer_text(out, text);
}

static void write_interval(struct writer *out, int64_t tile, int64_t start, int64_t length)
{
    char chromosome[8] = "chr";
    int64_t number = tile / TILES_OF_CHROMOSOME + 1, origin = tile % TILES_OF_CHROMOSOME * TILE;

    for (size_t end = number < 10 ? 4 : number < 100 ? 5 : 6; end > 3; number /= 10)
        chromosome[--end] = (char)('0' + number % 10);
    writer_text(out, chromosome);
    writer_integer(out, origin + start);
    writer_integer(out, origin + start + length);
}

/* A tenth of the fragments in peaks, and a quarter of the others, are not from cells. Two peaks
 * in three are open in three labels alone. */
static uint32_t draw_barcode(const struct sample *sample, struct random *random, int64_t tile,
                             bool is_in_peak)
{
    double place = random_uniform(random);

    if (random_below(random, 20) < (is_in_peak ? 2U : 5U))
        return (
            uint32_t)(sample->n_cells +
                      (int64_t)(place * place * (double)(sample->n_barcodes - sample->n_cells)));
    uint32_t cell = (uint32_t)(place * (1 + place) / 2 * (double)sample->n_cells);
    if (is_in_peak && tile % 3)
        cell += (uint32_t)(tile + random_below(random, 3)) % N_LABELS - cell % N_LABELS;
    return cell;
}

static void write_fragments(const struct sample *sample, int64_t tile)
{
    static uint64_t keys[MOST_PER_TILE], scratch[MOST_PER_TILE];
    struct random random = {random_key(sample->seed, (uint64_t)tile)};
    double strength =
        portable_exp(0.8 * random_normal(&random) - 0.32) * (tile % PROMOTER_EVERY ? 0.7 : 5.2);
    size_t count = MIN((size_t)(PER_TILE * (1 + strength) / 2), MOST_PER_TILE);

    for (size_t i = 0; i < count; i++) {
        bool is_in_peak = i >= PER_TILE / 2;
        uint64_t length = 30 + random_below(&random, 110) + 170 * (random_below(&random, 8) / 3);
        uint64_t start = is_in_peak ? TILE / 2 - 200 - length / 2 + random_below(&random, 200) +
                                          random_below(&random, 200)
                                    : random_below(&random, TILE);
        keys[i] = start << 42 | length << 32 | draw_barcode(sample, &random, tile, is_in_peak);
    }
    sort_by_upper_half(keys, scratch, count);
    for (size_t i = 0; i < count; i++) {
        write_interval(sample->out, tile, (int64_t)(keys[i] >> 42),
                       (int64_t)(keys[i] >> 32 & 1023));
        write_barcode(sample->out, (uint32_t)keys[i]);
        writer_integer(sample->out, 1 + __builtin_ctzll(random_bits(&random) | 1 << 20));
        writer_end_row(sample->out);
    }
}

int main(int argc, char **argv)
{
    struct sample sample = {.n_cells = 10000, .n_barcodes = 700000};
    int64_t n_fragments = 20000000;
    int what = FRAGMENTS;
    const struct cli_option options[] = {
        {"write", NULL, "the file", .choice = &what, .choices = "fragments|peaks|tss|labels"},
        {"fragments", "N", "about this many", .integer = &n_fragments, .min = 1000, .max = 2e9},
        {0},
    };
    const struct cli_program program = {"droplet-fragments",
                                        "make fragments for a benchmark",
                                        "",
                                        "droplet-fragments -o fragments.tsv.gz",
                                        options,
                                        CLI_NO_INPUT};
    struct cli cli = cli_parse(argc, argv, &program);
    struct writer *out = sample.out = writer_open(cli.output);

    sample.seed = cli.seed;
    for (uint32_t cell = 0; what == LABELS && cell < sample.n_cells; cell++) {
        write_barcode(out, cell);
        writer_format(out, "\ttype%u", cell % N_LABELS);
        writer_end_row(out);
    }
    for (int64_t tile = 0; tile < n_fragments / PER_TILE; tile++) {
        if (what == FRAGMENTS)
            write_fragments(&sample, tile);
        if (what == PEAKS) {
            write_interval(out, tile, TILE / 2 - 250, 500);
            writer_end_row(out);
        }
        for (int64_t site = 0; what == TSS && tile % PROMOTER_EVERY == 0 && site < 4; site++) {
            write_interval(out, tile, TILE / 2 + 20 * site, 1);
            writer_format(out, "\t.\t.\t%c", tile % 2 ? '+' : '-');
            writer_end_row(out);
        }
    }
    writer_close(out);
    return cli_finish();
}
