load ../support/helpers

CASE=$REFERENCE/frag-count

count() {
    frag-count --regions "$CASE/regions.bed" "$@"
}

@test "the reference case" {
    count --cells "$CASE/cells.tsv" --blacklist "$CASE/blacklist.bed" "$CASE/fragments.tsv" |
        mat-cat --to dense | diff "$CASE/expected.tsv" -
}

@test "every barcode is counted as by bedtools, on regions that came from bedtools" {
    bedtools merge -d 2000 -i <(sort -k1,1 -k2,2n "$CASE/regions.bed") | cat - "$CASE/regions.bed" | sort -u >regions.bed
    bedtools intersect -wa -wb -a regions.bed -b "$CASE/fragments.tsv" |
        awk '{ n[$1 ":" $2 "-" $3 "\t" $7]++ } END { for (key in n) print key "\t" n[key] }' >expected
    same_rows expected <(frag-count --regions regions.bed "$CASE/fragments.tsv" | mat-cat --to long)
}

@test "the least fragments of a cell and cells of a region" {
    tsv 'chr1 0 10' 'chr1 5 20' 'chr1 50 60' >regions.bed
    tsv 'chr1 6 7 a' 'chr1 1 2 b' 'chr1 15 16 b' 'chr1 1 2 c' 'chr1 1 2 c' >fragments.tsv
    counted() {
        frag-count --regions regions.bed "$@" fragments.tsv | sed 1d | xargs
    }
    [[ $(counted --min-fragments 2) == '#region b c chr1:0-10 1:1 2:2 chr1:5-20 1:1' ]]
    [[ $(counted --min-cells 3) == '#region a b c chr1:0-10 1:1 2:1 3:2' ]]
    [[ $(counted --min-cells 0) == *' chr1:50-60' ]]
}

@test "no regions or no cells give a matrix without rows" {
    frag-count --regions <(tsv '#chrom start end') "$CASE/fragments.tsv" 2>message >none
    grep -q 'of 0 regions' message
    count --cells <(echo '#cell') "$CASE/fragments.tsv" | cmp none -
    [[ $(mat-cat none) == $'##matrix=sparse\n#region' ]]
}

@test "the same bytes everywhere, and in any order of the fragments" {
    same_bytes_everywhere count "$CASE/fragments.tsv"
    rows "$CASE/fragments.tsv" | shuf --random-source="$CASE/fragments.tsv" | count | cmp - <(count "$CASE/fragments.tsv")
    refuses_full_disk frag-count --regions "$CASE/regions.bed" "$CASE/fragments.tsv"
}

@test "--check judges the first fragments, and reads no further" {
    # endless N: barcodes in turn, or each N times before the next.
    endless() { awk -v n="$1" 'BEGIN { for (i = 0; ; i++) print "chr1\t1\t9\tc" int(i / n) % 1000 }' || true; }
    tsv 'chr1 0 100' >regions
    seq -f c%g 990 999 >late
    seq -f d%g 10 >others
    frag-count --check --regions regions --cells late <(endless 1) >matrix
    [[ $(wc -l <matrix) == 2 ]]
    refuses others -- frag-count --check --regions regions --cells others <(endless 1)
    # Where fragments are grouped by barcode, the listed ones may be still to come.
    frag-count --check --regions regions --cells late <(endless 100000) >/dev/null
}
