load ../support/helpers

FRAGMENTS=$REFERENCE/frag-count/fragments.tsv

make_labels() {
    rows "$REFERENCE/frag-count/cells.tsv" | awk '{ print $1 "\t" (NR % 2 ? "NK/T (2)" : "B") }' >labels
}

@test "the coverage is that of bedtools genomecov" {
    rows "$FRAGMENTS" | sort -k1,1 -k2,2n | cut -f 1-3 >sorted.bed
    cut -f 1 sorted.bed | uniq | sed 's/$/\t5000000/' >sizes
    frag-cov --raw "$FRAGMENTS" | rows | diff <(bedtools genomecov -bg -g sizes -i sorted.bed) -
}

@test "values are per million fragments of the label, of whole fragments or cut sites" {
    tsv 'chr1 0 10 a' 'chr1 5 20 a' 'chr2 0 1 b' 'chr1 10 20 c' 'chr1 0 99 other' >fragments.tsv
    tsv 'a X' 'b Y' 'c Y' >labels
    frag-cov --labels labels fragments.tsv |
        diff - <(tsv '#chrom start end value label' 'chr1 0 5 500000 X' 'chr1 5 10 1000000 X' 'chr1 10 20 500000 X' \
            'chr1 10 20 500000 Y' 'chr2 0 1 500000 Y')
    frag-cov --labels labels --only Y --cut-sites --raw fragments.tsv |
        diff - <(tsv '#chrom start end value' 'chr1 10 11 1' 'chr1 19 20 1' 'chr2 0 1 2')
}

@test "awk splits the stream into each label's bedGraph, which tabix takes" {
    make_labels
    frag-cov --labels labels "$FRAGMENTS" | awk -F '\t' '$5 == "NK/T (2)"' | cut -f 1-4 >split.bedGraph
    frag-cov --labels labels --only 'NK/T (2)' "$FRAGMENTS" -o only.gz
    same_rows split.bedGraph <(gzip -dc only.gz)
    tabix -p bed only.gz
    same_bytes_everywhere frag-cov --labels labels "$FRAGMENTS"
}

@test "a region is a cut from the whole" {
    frag-cov "$FRAGMENTS" | bedtools intersect -a - -b <(tsv 'chr1 4700 90000') >expected
    same_rows expected <(frag-cov --region 1:4,700-90,000 "$FRAGMENTS")
    run -0 frag-cov --region chr1:900000000-900000001 "$FRAGMENTS"
    [[ $output == *'no fragment'*'#chrom'*value ]]
}

@test "wrong names and a full disk are refused" {
    make_labels
    refuses "no cell has the label 'T'" -- frag-cov --labels labels --only T "$FRAGMENTS"
    refuses 'no chromosome in common' -- frag-cov --region chr99:1-2 "$FRAGMENTS"
    run -2 frag-cov --region chr1 "$FRAGMENTS"
    refuses_full_disk frag-cov "$FRAGMENTS"
}
