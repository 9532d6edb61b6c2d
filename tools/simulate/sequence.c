/* The genome, a stretch at a time: random bases, with sites drawn from the motifs. */
#include <string.h>

#include "base/memory.h"
#include "base/progress.h"
#include "world.h"

/* The promoter window is gene-bed's default. Sites keep to the middle of their region, which for
 * a promoter lies within that window on either strand. */
enum { WINDOW_UPSTREAM = 500, WINDOW_DOWNSTREAM = 100, SITE_MARGIN = 70, STRETCHES_AT_ONCE = 32 };
enum { USUAL_GC = 105, PROMOTER_GC = 140 }; /* of 256 */

static void draw_bases(char *bases, size_t count, unsigned gc, struct random *random)
{
    char base_of[256];

    for (unsigned byte = 0; byte < 256; byte++)
        base_of[byte] = (byte < gc ? "CG" : "AT")[byte & 1];
    for (size_t i = 0; i < count; i += 4) {
        uint64_t bits = random_bits(random);
#pragma GCC unroll 4
        for (size_t j = 0; j < 4; j++)
            bases[i + j] = base_of[bits >> 8 * j & 255];
    }
}

static void draw_site(char *bases, const struct sim_motif *motif, struct random *random)
{
    bool is_reverse = random_below(random, 2);

    for (size_t i = 0; i < motif->width; i++) {
        size_t base = 0;
        for (uint32_t site = random_below(random, 100); site >= motif->counts[i][base]; base++)
            site -= motif->counts[i][base];
        bases[is_reverse ? motif->width - 1 - i : i] = "ACGT"[is_reverse ? 3 - base : base];
    }
}

static void draw_stretch(const struct world *world, size_t index, char *bases)
{
    const struct sim_region *region = &world->regions[index];
    struct random random = sim_stream(world->plan.seed, "sequence", index);
    char *inside = bases + (region->start - region->stretch_start);

    draw_bases(bases, world->plan.spacing, USUAL_GC, &random);
    if (region->gene != NO_NAME)
        draw_bases(inside, REGION_WIDTH, PROMOTER_GC, &random);
    if (region->motif == NO_NAME)
        return;
    uint32_t n_sites = 1 + random_below(&random, 2);
    n_sites += random_below(&random, 4) != 0;
    uint32_t room = (REGION_WIDTH - 2 * SITE_MARGIN) / n_sites;
    for (uint32_t site = 0; site < n_sites; site++)
        draw_site(inside + SITE_MARGIN + site * room +
                      random_below(&random, room - MOST_MOTIF_WIDTH),
                  &world->motifs[region->motif], &random);
}

/* `count` is a multiple of the line width. */
static void write_bases(struct writer *out, const char *bases, size_t count)
{
    char *to = writer_room(out, count + count / FASTA_WIDTH);

    for (size_t i = 0; i < count; i += FASTA_WIDTH, to += FASTA_WIDTH + 1) {
        memcpy(to, bases + i, FASTA_WIDTH);
        to[FASTA_WIDTH] = '\n';
    }
    writer_advance(out, to);
}

static void write_stretches(void *context, size_t piece, size_t thread, struct writer *out)
{
    const struct world *world = context;
    size_t end = MIN((piece + 1) * STRETCHES_AT_ONCE, world->plan.n_regions);
    char *bases = allocate(world->plan.spacing, 1);

    (void)thread;
    for (size_t i = piece * STRETCHES_AT_ONCE; i < end; i++) {
        if (world->regions[i].stretch_start == 0)
            writer_format(out, ">%s\n", world->chromosomes->text[world->regions[i].chromosome]);
        draw_stretch(world, i, bases);
        write_bases(out, bases, world->plan.spacing);
    }
    free(bases);
}

static void write_promoters(const struct world *world)
{
    struct writer *out = sim_open(world, "promoters.fa");
    char *bases = allocate(world->plan.spacing, 1);

    for (size_t i = 0; i < world->plan.n_genes; i++) {
        const struct sim_gene *gene = &world->genes[i];
        int64_t start = gene->tss - (gene->is_reverse ? WINDOW_DOWNSTREAM - 1 : WINDOW_UPSTREAM);
        draw_stretch(world, gene->promoter, bases);
        writer_format(out, ">%s\n", world->gene_names->text[i]);
        write_bases(out, bases + (start - world->regions[gene->promoter].stretch_start),
                    WINDOW_UPSTREAM + WINDOW_DOWNSTREAM);
    }
    free(bases);
    writer_close(out);
}

void sim_write_sequences(const struct world *world)
{
    struct writer *out = sim_open(world, "genome.fa");
    size_t n_pieces = (world->plan.n_regions + STRETCHES_AT_ONCE - 1) / STRETCHES_AT_ONCE;

    progress_start("pieces of genome", n_pieces);
    writer_parallel(out, n_pieces, write_stretches, (void *)world);
    progress_end();
    writer_close(out);
    write_promoters(world);
}
