/* Gene annotation: GTF, GFF3 and BED. */
#include "harness.h"
#include "intervals/promoters.h"

static void read_as(struct genes_request request)
{
    struct genes *genes = genes_read(INPUT, request);
    struct promoters promoters = promoters_find(genes, 10, 10);

    for (const struct gene *gene = genes->items; gene < genes->items + genes->count; gene++) {
        insist(gene->start >= 0 && gene->n_tss && gene->tss[0] >= gene->start &&
               gene->tss[gene->n_tss - 1] < gene->end);
        promoters_gaps(&promoters, gene);
    }
    promoters_free(&promoters);
    genes_free(genes);
}

static void read_coding(void)
{
    read_as((struct genes_request){0});
}

static void read_all_by_id(void)
{
    struct chromosome_sizes sizes = {names_of("chr1 chr2"), (int64_t[]){1000000, 500000}};

    read_as((struct genes_request){.all_types = true, .uses_ids = true, .sizes = &sizes});
    names_free(sizes.names);
}

void fuzz(const char *bytes, size_t size)
{
    put_file(INPUT, bytes, size);
    attempt(read_coding);
    attempt(read_all_by_id);
}
