load ../support/helpers

# matrix TITLE CONSENSUS [COUNT]
matrix() {
    echo ">$1"
    awk -v site="$2" -v count="${3:-20}" 'BEGIN { for (i = 1; i <= length(site); i++) {
        base = index("ACGT", substr(site, i, 1))
        for (j = 1; j <= 4; j++) printf "%d%s", (j == base || !base) * count, j < 4 ? " " : "\n" } }'
}

make_motifs() {
    {
        matrix 'g1 GATA1' AGATAAGA
        matrix 'e1 ETS1' ACCGGAAGT
        matrix 'g2 GATA2' NNTCTTATCN
        matrix 'e2 FLI1' ACTTCCGGT 700
        matrix 'gt GATA1::TAL1' CAGNNNAGATAAGA
        matrix 'w1 WEAK' CG
        matrix 'w2 WEAK' NCG
        matrix 'flat NONE' NNNN
    } >motifs.cb
}

@test "duplicates merge, and likes group on either strand; dimers and weak motifs stay alone" {
    make_motifs
    motif-cluster --folder models motifs.cb >members
    tsv '#model motif label matrix' 'cluster_g1 g1 GATA1 g1' 'cluster_g1 g2 GATA2 g2' 'e1 e1 ETS1 e1' \
        'e1 e2 FLI1 e1' 'gt gt GATA1::TAL1 gt' 'w1 w1 WEAK w1' 'w2 w2 WEAK w2' 'flat flat NONE flat' | diff - members
    motif-cat --split models | grep '^>' | cut -d ' ' -f 2 |
        diff <(tsv GATA1 GATA2 ETS1 NONE GATA1::TAL1 WEAK WEAK) -
    sed 's/:://' motifs.cb | motif-cluster --folder loose --similarity 0.8 --min-information 1 | cut -f 1,2 >members
    grep -qx $'cluster_g1\tgt' members
    grep -qx $'cluster_w1\tw2' members
}

@test "models that are clustered again stay as they are" {
    make_motifs
    motif-cluster --folder once motifs.cb >members
    motif-cluster --folder twice once >members
    cmp once/cluster_g1.cb twice/cluster_g1.cb
}

@test "models inherit annotation, and clusters none that rests on similarity" {
    make_motifs
    printf '%s\t%s\t%s\t%s\t%s\n' '#motif_id' gene_name motif_similarity_qvalue orthologous_identity description \
        g1 GATA1 0 1 'gene is directly annotated' g2 GATA1 0 1 'gene is directly annotated' \
        g2 GATA2 0 0.9 'for orthologous gene' g2 GATA4 0 0.2 'for orthologous gene' \
        g2 TRPS1 1e-5 1 'for similar motif' e2 ERG 1e-5 1 'for similar motif' >old.tbl
    motif-cluster --folder models --annotation old.tbl --motif2tf new.tbl --min-identity 0.5 motifs.cb >members
    rows new.tbl | cut -f 1-4 | diff <(tsv 'cluster_g1 GATA1 0 1' 'cluster_g1 GATA2 0 0.5' 'e1 ERG 0.001 1') -
    tsv '#set motif member' 's cluster_g1 chr1:0-9' 's e1 chr1:9-19' >hits
    for class in direct:GATA1 orthology:GATA2 similarity:ERG; do
        [[ $(cistrome --annotation new.tbl --classes "${class%:*}" hits | rows | cut -f 1) == "${class#*:}" ]]
    done
}

afresh() {
    rm -rf models
    motif-cluster --folder models "$@"
    cat models/*
}

@test "the same bytes on every path" {
    motif-cat --split "$REFERENCE/motif-score/motifs" >motifs.cb
    same_bytes_everywhere afresh motifs.cb
    [[ -n $(find models -name 'cluster_*') ]]
}

@test "a failure leaves no folder, and no old file joins the models" {
    make_motifs
    refuses '0 of 8 motifs' -- motif-cluster --folder models --annotation <(tsv '#motif tf' 'x A') --motif2tf new.tbl motifs.cb
    refuses :2 negative -- motif-cluster --folder models "$FORMS/motifs/refuse-log-odds.cb"
    refuses "named 'cluster_g1'" -- motif-cluster --folder models motifs.cb <(matrix cluster_g1 TGACTCA)
    refuses_full_disk motif-cluster --folder models motifs.cb
    [[ ! -e models && ! -e new.tbl ]]
    refuses 'would become part' -- motif-cluster --folder . motifs.cb
    run -2 motif-cluster --folder models --motif2tf new.tbl motifs.cb
}
