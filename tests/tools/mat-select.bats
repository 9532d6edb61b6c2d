load ../support/helpers

small() {
    tsv '#gene a b c' 'g1 1 0 2' 'g2 0 0 5' 'g3 0 0 0' >small
}

@test "lists keep or drop rows and columns, in the order of the matrix" {
    small
    tsv g3 g1 absent >genes
    tsv c a >cells
    mat-select --rows genes --columns cells small | diff - <(tsv '#gene a c' 'g1 1 2' 'g3 0 0')
    mat-select --drop-rows genes --drop-columns cells small | diff - <(tsv '#gene b' 'g2 0')
    mat-cat --to sparse small | mat-select --columns cells --to dense |
        diff - <(tsv '#gene a c' 'g1 1 2' 'g2 0 5' 'g3 0 0')
    mat-cat --to mtx small -o folder
    mat-select --drop-columns <(tsv a) --to dense folder | diff - <(tsv '#gene b c' 'g1 0 2' 'g2 0 5' 'g3 0 0')
}

@test "filters count the selected columns" {
    small
    [[ $(mat-select --min-cells 2 small | rows | cut -f1) == g1 ]]
    [[ $(mat-select --min-total 4 small | rows | cut -f1) == g2 ]]
    [[ $(mat-select --min-cells 1 --drop-columns <(tsv c) small | rows | cut -f1) == g1 ]]
    run -0 --separate-stderr mat-select --min-cells 3 small
    [[ $output == $(head -1 small) && ${stderr:?} == *'none of the 3 rows'* ]]
}

@test "both limits of the gene filter are strict" {
    {
        printf '##matrix=sparse\n#gene\t%s\n' "$(seq -s $'\t' -f 'c%g' 200)"
        tsv 'two_cells 1:9 2:9' 'total_six 1:2 2:2 3:2' 'passes 1:2 2:2 3:3'
    } >counts
    [[ $(mat-select --gene-filter counts | rows | cut -f1) == passes ]]
}

@test "TF lists in every form select the same rows, and wrong names are explained" {
    mat-select --rows "$FORMS/tf-list/clean.txt" "$FORMS/matrix/clean.tsv" >clean
    [[ $(rows clean | wc -l) == 3 ]]
    for list in "$FORMS"/tf-list/same-*; do
        mat-select --rows "$list" "$FORMS/matrix/clean.tsv" | diff clean -
    done
    cd "$FORMS/tf-list"
    refuses '0 of 3' '3 would' Spi1 SPI1 species -- mat-select --rows refuse-mouse-case.txt ../matrix/clean.tsv
    refuses 'Ensembl ids against symbols' -- mat-select --rows refuse-ensembl-ids.txt ../matrix/clean.tsv
    refuses '0 of 2' m1 SPI1 -- mat-select --rows refuse-motif-names.txt ../matrix/clean.tsv
    refuses transposed -- mat-select --rows clean.txt ../join-genes/refuse-cells-in-rows.csv
}

@test "barcodes match under one decoration, and never across samples" {
    cd "$FORMS/join-barcodes"
    for list in same-*; do
        mat-select --columns "$list" ../matrix/clean.tsv | diff <(mat-cat ../matrix/clean.tsv) -
    done
    refuses s1_ s2_ -- mat-select --columns refuse-two-samples.tsv ../matrix/clean.tsv
    refuses '0 of 4' GATTACA AAACAGCC -- mat-select --columns refuse-other-sample.tsv ../matrix/clean.tsv
    refuses '1 of 4' 'another sample' -- mat-select --columns refuse-chance-overlap.tsv ../matrix/clean.tsv
    mat-select --min-shared-cells 0.2 --columns refuse-chance-overlap.tsv ../matrix/clean.tsv
}

@test "several decorations match by sample" {
    a=AAACAGCCAAGGAATC c=CCGTTACTCAATCCCT
    tsv "#gene $a-1___s1 $c-1___s1 $a-1___s11 $c-1___s11" 'g 1 2 3 4' >samples
    [[ $(mat-select --columns <(tsv "s11_$a-1" "s1_$c-1") samples | rows) == $(tsv 'g 2 3') ]]
    refuses 'sample tags' -- mat-select --columns <(tsv "$a-1" "$c-1") samples
    # Cell Ranger's -1 does not stand for a sample called 1.
    sed 's/s11/2/g; s/s1/1/g' samples >numbered
    refuses 'sample tags' -- mat-select --columns <(tsv "$a-1" "$c-1") numbered
}

@test "renaming keeps unlisted rows and ignores Ensembl versions" {
    tsv '#gene a' 'ENSG00000000001.5 1' 'other 2' >ids
    mat-select --rename "$FORMS/mtx/clean.d/features.tsv" ids | diff - <(tsv '#gene a' 'SPI1 1' 'other 2')
}

@test "orthologues are one to one" {
    small
    tsv 'g1 X' 'g1 X' 'g2 Y' 'g2 Z' 'g3 W' 'g4 W' >pairs
    mat-select --orthologs pairs small | diff - <(tsv '#gene a b c' 'X 1 0 2')
    refuses --reverse -- mat-select --orthologs pairs --reverse small
}

@test "a subset of a topic model stays factored and keeps its values" {
    topic_model "$REFERENCE"/diff-test/{region-topic,topic-cell}.tsv >model
    seq -f 'cell%g' 1 2 300 >cells
    mat-cat --names rows model | awk 'NR <= 50' >regions
    mat-select --columns cells --rows regions model >subset
    [[ $(head -c 15 subset) == '##matrix=topics' ]]
    same_rows <(mat-cat model | mat-select --columns cells --rows regions) <(mat-cat subset)
}

@test "the same bytes everywhere, and clean failures" {
    same_bytes_everywhere mat-select --min-cells 30 "$REFERENCE/aucell/expr.tsv"
    same_in_shards mat-select --min-cells 30 "$REFERENCE/aucell/expr.tsv"
    refuses_full_disk mat-select "$REFERENCE/aucell/expr.tsv"
    refuses :3 '3 values' -- mat-select "$FORMS/matrix/refuse-short-row.tsv"
}

@test "--names lists the rows that would be written" {
    select=(mat-select --rows "$FORMS/tf-list/clean.txt" --min-cells 2 "$FORMS/matrix/clean.tsv")
    "${select[@]}" --names >names
    [[ -n $(rows names) ]]
    "${select[@]}" | mat-cat --names rows | cmp - names
    run -2 "${select[@]}" --names --to dense
}
