load ../support/helpers

CASE=$REFERENCE/peakcall-merge

merge() {
    peakcall-merge --sizes "$CASE/chrom.sizes" --blacklist "$CASE/blacklist.bed" "$@"
}

@test "the reference case" {
    merge "$CASE"/?.narrowPeak >peaks.bed
    close_tables "$CASE/expected.tsv" peaks.bed 4 0 1e-6
    diff <(cut -f 1-4 "$CASE/expected.tsv") <(cut -f 1-4 peaks.bed)
}

@test "one stream in any order is a file for each label" {
    cat "$CASE"/?.narrowPeak | sed 's/_edge_/_peak_e/' | sort -k5,5n | merge | cut -f 1-3,5 >stream
    merge "$CASE"/?.narrowPeak | cut -f 1-3,5 | diff - stream
    cat "$CASE"/?.narrowPeak | merge | cut -f 1-3,5 | diff - stream
}

@test "files are labels of their own, even if their peaks are named alike" {
    for label in A B C D; do
        sed "s/\t${label}_/\tNA_/" "$CASE/$label.narrowPeak" >$label
    done
    diff <(merge A B C D | cut -f 1-3,5) <(merge "$CASE"/?.narrowPeak | cut -f 1-3,5)
}

@test "narrowPeak in every form" {
    cd "$FORMS/narrowpeak"
    clean=$(peakcall-merge --half-width 10 clean.narrowPeak)
    [[ $clean == *$(tsv 'chr1 10092 10112 B_peak_1')* ]]
    for file in same-*; do
        [[ $(peakcall-merge --half-width 10 "$file") == "$clean" ]]
    done
    refuses :1 '9 fields' 'summit (column 10)' -- peakcall-merge refuse-broadpeak.narrowPeak
    refuses :1 'summit is -1' -- peakcall-merge refuse-no-summit.narrowPeak
    refuses :1 'offset 10101 lies outside' -- peakcall-merge refuse-absolute-summit.narrowPeak
}

@test "mismatched files are refused, and nothing left is a warning" {
    peaks=$FORMS/narrowpeak/clean.narrowPeak
    refuses :2 'different assemblies' -- peakcall-merge --sizes <(tsv 'chr1 50000') "$peaks"
    refuses 'no chromosome in common' -- peakcall-merge --sizes <(tsv 'NC_1 50000') "$peaks"
    refuses 'no chromosome in common' -- peakcall-merge --blacklist <(tsv 'NC_1 0 9') "$peaks"
    run -0 peakcall-merge -q --blacklist <(tsv '1 0 999999' '2 0 999999') "$peaks"
    [[ $output == *'0 of those are not blacklisted'*'#chrom'*score ]]
    [[ $(peakcall --genome-size 100 <(tsv 'chr1 0 100 a') | merge) == '#chrom'*score ]]
    refuses_full_disk peakcall-merge "$peaks"
}

@test "the regions go into bedtools and tabix, and do not overlap" {
    merge "$CASE"/?.narrowPeak -o peaks.bed.gz
    tabix -p bed peaks.bed.gz
    [[ $(bedtools intersect -sorted -a peaks.bed.gz -b peaks.bed.gz | wc -l) == 706 ]]
    same_bytes_everywhere merge "$CASE"/?.narrowPeak
}
