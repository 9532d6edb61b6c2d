/* motif-cat - read motif collections in any format and write them in another. */
#include "base/memory.h"
#include "cli/cli.h"
#include "motif_output.h"
#include "named_tfs.h"
#include "names/list.h"

/* After the formats. */
enum { TO_FOLDER = MEME + 1, TO_NAMES, TO_MOTIF2TF };

static void write_records(struct writer *out, const struct motifs *motifs, enum motif_format format,
                          bool splits)
{
    for (size_t i = 0; !splits && i < motifs->count; i++)
        if (motifs->items[i].n_matrices > 1)
            fail("%s: motif %s has %zu matrices, which one file cannot keep together; use --to "
                 "folder, or --split to make each a motif",
                 motifs->names->source, motifs->names->text[i], motifs->items[i].n_matrices);
    motif_write_top(out, format);
    for (size_t i = 0; i < motifs->count; i++) {
        const struct motif *motif = &motifs->items[i];
        for (size_t j = 0; j < motif->n_matrices; j++) {
            struct motif_matrix matrix = motif->matrices[j];
            char *name =
                format_text(motif->n_matrices > 1 ? "%s#%zu" : "%s", motifs->names->text[i], j + 1);
            matrix.weight = 1;
            motif_write_matrix(out, format, name, &matrix, motif->gap);
            free(name);
        }
    }
}

static void write_folder(const char *folder, const struct motifs *motifs)
{
    struct names *files = names_new(folder);

    motif_folder_make(folder);
    for (size_t i = 0; i < motifs->count; i++) {
        char *name = motif_folder_name(motifs->names->text[i]);
        if (!names_add_new(files, name))
            fail("%s: two motifs would be written to %s.cb; rename one", folder, name);
        motif_folder_add(folder, name, &motifs->items[i]);
        free(name);
    }
    names_free(files);
}

static void write_file(const char *path, const struct motifs *motifs, int to, bool splits,
                       const char *genes_path)
{
    struct names *genes = genes_path ? list_read(genes_path) : NULL;
    struct writer *out = writer_open(path);

    if (to == TO_NAMES)
        list_write(out, "motif", motifs->names);
    else if (to == TO_MOTIF2TF)
        named_tfs_write(out, motifs, genes);
    else
        write_records(out, motifs, (enum motif_format)to, splits);
    writer_close(out);
    names_free(genes);
}

int main(int argc, char **argv)
{
    int to = CLUSTER_BUSTER;
    bool splits = false;
    const char *genes_path = NULL;
    const struct cli_option options[] = {
        {"to", NULL, "what to write; a folder is named by -o", .choice = &to,
         .choices = "cb|jaspar|meme|folder|names|motif2tf"},
        {"split", NULL, "write each matrix of a motif as a motif, NAME#1 ...", .flag = &splits},
        {"genes", "LIST", "for motif2tf: keep these TFs alone, and spell them so",
         .text = &genes_path},
        {0},
    };
    const struct cli_program program = {
        "motif-cat", "convert motif collections, or list their names or TFs", "[COLLECTION...]",
        "motif-cat --to motif2tf --genes genes.txt jaspar.txt > motif2tf.tbl", options};
    struct cli cli = cli_parse(argc, argv, &program);

    if (to == TO_FOLDER && same_text(cli.output, "-"))
        fail_usage("--to folder writes a folder; name it with -o");
    if (splits && to > MEME)
        fail_usage("--split goes only with --to cb, jaspar or meme");
    if (genes_path && to != TO_MOTIF2TF)
        fail_usage("--genes goes only with --to motif2tf");

    struct motifs *motifs = motifs_read(cli.inputs);
    if (to == TO_FOLDER)
        write_folder(cli.output, motifs);
    else
        write_file(cli.output, motifs, to, splits, genes_path);
    motifs_free(motifs);
    return cli_finish();
}
