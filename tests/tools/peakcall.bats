load ../support/helpers
load ../support/peaks

CASE=$REFERENCE/peakcall

call() {
    peakcall --genome-size 9500000 "$@"
}

@test "the reference case" {
    call --name sim "$CASE/fragments.tsv" >summits
    same_peaks "$CASE/expected.narrowPeak" summits
    call --name sim --one-summit "$CASE/fragments.tsv" >peaks
    same_peaks "$CASE/expected-onesummit.narrowPeak" peaks
}

@test "every label in one run, from a pipe, is each label's own run" {
    cut -f 4 "$CASE/fragments.tsv" | sort -u | awk 'NR % 5 { print $1 "\t" (NR % 2 ? "CD4+ T" : "a_peak_1") }' >labels
    gzip -1 <"$CASE/fragments.tsv" | call --labels labels >both
    for label in 'CD4+ T' a_peak_1; do
        awk -F '\t' -v label="$label" 'NR == FNR { if ($2 == label) kept[$1]; next } $4 in kept' labels "$CASE/fragments.tsv" |
            call --name "$label" >"$label.narrowPeak"
    done
    same_rows <(cat ./*.narrowPeak) both
    peakcall-merge both | cmp - <(peakcall-merge ./*.narrowPeak)
    rows both | sort -c -s -t $'\t' -k1,1 -k2,2n
    same_bytes_everywhere call --labels labels "$CASE/fragments.tsv"
}

@test "the order of the fragments does not matter" {
    shuf --random-source="$CASE/fragments.tsv" "$CASE/fragments.tsv" | call | cmp - <(call "$CASE/fragments.tsv")
}

@test "a stricter q-value keeps fewer peaks, and none is a warning" {
    call --qvalue 1e-20 --one-summit "$CASE/fragments.tsv" | rows >strict
    holds "$(wc -l <strict) > 100 && $(wc -l <strict) < 526 && $(cut -f 9 strict | sort -g | sed -n 1p) > 20"
    run -0 --separate-stderr peakcall --genome-size 100 <(tsv 'chr1 0 100 a')
    # shellcheck disable=SC2154 # set by run
    [[ $output == '#chrom'*summit && $stderr == *'no peak from 1 fragments'* ]]
}

@test "the peaks go into tabix and bedtools" {
    call "$CASE/fragments.tsv" -o peaks.gz
    tabix -p bed peaks.gz
    [[ $(tabix peaks.gz chr1:12000-12001 | cut -f 4) == all_peak_1 ]]
    [[ $(bedtools merge -i peaks.gz | wc -l) == 526 ]]
}

@test "bad usage and a full disk" {
    run -2 peakcall "$CASE/fragments.tsv"
    refuses_full_disk peakcall --genome-size 9500000 "$CASE/fragments.tsv"
}
