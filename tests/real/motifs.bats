load ../support/helpers

MOTIFS=${GRNUTILS_DATA:-}/motifs
JASPAR=$MOTIFS/jaspar2024-vertebrates.jaspar.gz

@test "published collections are read whole, under the names that their annotation uses" {
    needs_data motifs
    for collection in jaspar2024-vertebrates.{jaspar,transfac}.gz:879 jaspar2024-insects.transfac.gz:286 \
        hocomoco12-core.transfac.gz:1443 hocomoco11-core-{human.meme.gz:401,mouse.meme.gz:356} \
        samples/{cluster-buster:5,cisbp.txt:2,meme-full-output.txt:3,example.homer:14}; do
        [[ $(motif-cat --to names "$MOTIFS/${collection%:*}" | rows | wc -l) == "${collection#*:}" ]]
    done
    motif-cat --to names "$JASPAR" "$MOTIFS"/hocomoco* | rows | sort >listed
    [[ -z $(zcat "$MOTIFS/motif2tf-human.tbl.gz" | rows | cut -f 1 | sort -u | comm -23 - listed) ]]
}

@test "peaks score the same from a piece of a genome as from their own sequences" {
    needs_data motifs hg19 a549-scicar
    motif-cat "$JASPAR" | awk '/^>/ { n++ } n <= 30' >some.cb
    mat-cat --type peaks --names rows "$GRNUTILS_DATA/a549-scicar/filtered_feature_bc_matrix" >listed
    motif-score --motifs some.cb --regions listed "$GRNUTILS_DATA/a549-scicar/regions.fa.gz" >expected
    motif-score --motifs some.cb --genome "$GRNUTILS_DATA/hg19/genome.chr20_chrX.fa.gz" listed | cmp expected -
    [[ $(head -1 expected | wc -w) == 2349 ]]
}

# largest_model PATTERN: the model with most of the motifs whose TF matches, and its share of them.
largest_model() {
    awk -v pattern="^($1)(_HUMAN)?\$" 'toupper($3) ~ pattern { all++; if (++n[$1] > n[best]) best = $1 }
        END { print best, n[best] / all }' members
}

@test "the GATA, ETS and AP-1 families of JASPAR and HOCOMOCO each make a model" {
    needs_data motifs
    motif-cluster --folder models "$JASPAR" "$MOTIFS/hocomoco12-core.transfac.gz" >members
    largest_model 'GATA[1-6]' >families
    largest_model 'ETS[12]|ELK[134]|ETV[1-7]|ERG|FLI1|FEV|GABPA|ERF|ELF[1-5]|EHF' >>families
    # FOS and JUN themselves also have motifs of the CRE site, which belong with CREB.
    largest_model 'FOSL[12]' >>families
    [[ $(awk '$2 >= 0.8 { print $1 }' families | sort -u | wc -l) == 3 ]]
}
