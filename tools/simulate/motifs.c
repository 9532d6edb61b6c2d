/* Random motifs. Each TF has one; as far as they last, each has a variant of it too, known from an
 * orthologue. The rest belong to no TF. */
#include "base/memory.h"
#include "world.h"

/* One decoy in this many is a paralogue: its motif resembles that of a planted TF. */
enum { DECOYS_PER_PARALOGUE = 6, N_SITES = 100, LEAST_WIDTH = 10 };

static void draw_column(uint8_t *counts, bool is_strict, struct random *random)
{
    uint32_t best = random_below(random, 4);
    uint32_t n_best = is_strict ? 88 + random_below(random, 12) : 35 + random_below(random, 35);

    for (uint32_t base = 0; base < 4; base++)
        counts[base] = (uint8_t)(base == best ? n_best : 0);
    for (uint32_t site = n_best; site < N_SITES; site++)
        counts[(best + 1 + random_below(random, 3)) % 4]++;
}

static struct sim_motif draw_motif(struct random *random)
{
    struct sim_motif motif = {LEAST_WIDTH + random_below(random, MOST_MOTIF_WIDTH - LEAST_WIDTH)};
    uint32_t order[MOST_MOTIF_WIDTH], n_strict = 8 + random_below(random, 3);

    for (uint32_t i = 0; i < motif.width; i++)
        order[i] = i;
    random_sample(random, order, motif.width, n_strict);
    for (uint32_t i = 0; i < motif.width; i++)
        draw_column(motif.counts[order[i]], i < n_strict, random);
    return motif;
}

static struct sim_motif vary_motif(struct sim_motif motif, size_t n_loosened, struct random *random)
{
    for (size_t i = 0; i < n_loosened; i++)
        draw_column(motif.counts[random_below(random, (uint32_t)motif.width)], false, random);
    return motif;
}

void sim_make_motifs(struct world *world)
{
    const struct plan *plan = &world->plan;
    struct sim_motif *motifs = world->motifs = allocate(plan->n_motifs, sizeof *motifs);

    for (size_t i = 0; i < plan->n_motifs; i++) {
        struct random random = sim_stream(plan->seed, "motif", i);
        bool is_decoy = i >= plan->n_planted && i < plan->n_tfs;
        if (is_decoy && plan->n_planted && (i - plan->n_planted + 1) % DECOYS_PER_PARALOGUE == 0)
            motifs[i] =
                vary_motif(motifs[random_below(&random, (uint32_t)plan->n_planted)], 3, &random);
        else if (i >= plan->n_tfs && i < 2 * plan->n_tfs)
            motifs[i] = vary_motif(motifs[i - plan->n_tfs], 1, &random);
        else
            motifs[i] = draw_motif(&random);
    }
}

static void write_counts(struct writer *out, const struct sim_motif *motif)
{
    for (size_t base = 0; base < 4; base++) {
        writer_format(out, "%c  [", "ACGT"[base]);
        for (size_t i = 0; i < motif->width; i++)
            writer_format(out, " %3d", motif->counts[i][base]);
        writer_raw(out, " ]\n");
    }
}

/* In shuffled order, so that no tie between motifs falls to the planted ones. */
void sim_write_motifs(const struct world *world)
{
    const struct plan *plan = &world->plan;
    struct writer *counts = sim_open(world, "motifs.jaspar");
    struct writer *table = sim_open(world, "motif2tf.tbl");
    struct random random = sim_stream(plan->seed, "order of motifs", 0);
    uint32_t *order = allocate(plan->n_motifs, sizeof *order);

    for (uint32_t i = 0; i < plan->n_motifs; i++)
        order[i] = i;
    random_sample(&random, order, plan->n_motifs, plan->n_motifs);
    writer_header(table, "motif_id\tmotif_name\tmotif_description\tsource_name\tsource_version\t"
                         "gene_name\tmotif_similarity_qvalue\tsimilar_motif_id\t"
                         "similar_motif_description\torthologous_identity\torthologous_gene_name\t"
                         "orthologous_species\tdescription");
    for (size_t i = 0; i < plan->n_motifs; i++) {
        bool has_tf = order[i] < 2 * plan->n_tfs;
        const char *tf = has_tf ? sim_tf_name(world, order[i] % plan->n_tfs) : "unknown";
        writer_format(counts, ">M%05zu\t%s\n", i + 1, tf);
        write_counts(counts, &world->motifs[order[i]]);
        if (!has_tf)
            continue;
        writer_format(table, "M%05zu\tM%05zu\t%s\tsim\t1\t%s\t0.000000\tNone\tNone\t", i + 1, i + 1,
                      tf, tf);
        if (order[i] < plan->n_tfs)
            writer_raw(table, "1.000000\tNone\tNone\tgene is directly annotated\n");
        else
            writer_format(table,
                          "0.900000\to%s\tother\tgene is orthologous to o%s in other (identity = "
                          "90%%) which is directly annotated for motif\n",
                          tf, tf);
    }
    free(order);
    writer_close(counts);
    writer_close(table);
}
