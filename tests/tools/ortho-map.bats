load ../support/helpers

pairs() {
    tsv '#human mouse' 'SPI1 Spi1' 'GATA1 Gata1' 'HBB Hbb-bs' 'HBB Hbb-bt' 'HBD Hbb-bt' 'LONE NA' >pairs
}

@test "regulons keep their names and their one-to-one members" {
    pairs
    tsv '#set member weight' 'GATA1(+) GATA1 1' 'GATA1(+) HBB 2' 'GATA1(+) HBD 2' 'GATA1(+) LONE 3' >regulons
    ortho-map --orthologs pairs regulons | diff - <(tsv '#set member weight' 'GATA1(+) Gata1 1')
    ortho-map --orthologs pairs --all-pairs regulons | rows | cut -f2 | diff - <(tsv Gata1 Hbb-bs Hbb-bt)
}

@test "GMT is carried as a table of sets, and a wide table is not taken for it" {
    pairs
    tsv 'red about GATA1 HBB HBD' 'white TF SPI1' >sets
    ortho-map --orthologs pairs <sets | diff - <(tsv '#set member' 'red Gata1' 'white Spi1')
    ortho-map --orthologs pairs --all-pairs sets sets | rows | cut -f2 | diff - <(tsv Gata1 Hbb-bs Hbb-bt Spi1)
    ortho-map --orthologs pairs "$FORMS/motif2tf/clean.tbl" >expected
    sed '1s/#//' "$FORMS/motif2tf/clean.tbl" | ortho-map --orthologs pairs | diff expected -
}

@test "decimal commas become points" {
    pairs
    [[ $(printf 'set;member;weight\ns;SPI1;1,5\n' | ortho-map --orthologs pairs | rows) == $(tsv 's Spi1 1.5') ]]
}

@test "links are carried at both ends, and back" {
    pairs
    tsv '#source target importance' 'SPI1 GATA1 0.5' >links
    ortho-map --orthologs pairs links >mouse
    [[ $(rows mouse) == $(tsv 'Spi1 Gata1 0.5') ]]
    ortho-map --orthologs pairs --reverse mouse | cmp - links
    refuses --reverse -- ortho-map --orthologs pairs mouse
}

@test "a carried motif annotation counts as orthology" {
    pairs
    ortho-map --orthologs pairs "$FORMS/motif2tf/clean.tbl" >mouse.tbl
    [[ $(columns mouse.tbl gene_name description | rows) == $'Spi1\tgene is orthologous to SPI1'* ]]
}

@test "bad input is refused" {
    pairs
    refuses '0 of 1' FOO SPI1 -- ortho-map --orthologs pairs <(tsv '#set member' 's FOO')
    refuses --column -- ortho-map --orthologs pairs <(tsv '#a b' 's SPI1')
    refuses 'two names' -- ortho-map --orthologs <(tsv SPI1) pairs
    tsv '#set member' 's SPI1' >sets
    refuses_full_disk ortho-map --orthologs pairs sets
}
