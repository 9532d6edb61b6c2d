/* What an annotation file says, before it is sorted into loci. Private to the gene reader. */
#ifndef INTERVALS_ANNOTATION_H
#define INTERVALS_ANNOTATION_H

#include "intervals/genes.h"
#include "text/lines.h"

/* In rising order of the right to give a locus its TSSs. */
enum feature_kind { GENE_FEATURE, NONCODING_TRANSCRIPT, TRANSCRIPT };

struct feature {
    uint32_t name, chromosome;
    int64_t start, end, tss;
    enum feature_kind kind;
    bool is_reverse;
};

struct annotation {
    struct names *names, *chromosomes;
    struct feature *features;
    size_t count, capacity;
    size_t n_unstranded; /* records left out for that */
};

void annotation_add(struct annotation *annotation, struct feature feature);
/* Read GTF or GFF3 to its end, keeping the types that the request asks for. */
void gff_read(struct annotation *annotation, struct lines *in, struct genes_request request);

#endif
