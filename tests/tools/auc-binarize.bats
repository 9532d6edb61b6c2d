load ../support/helpers
load ../support/cells

CASE=$REFERENCE/auc-binarize

# beside EXPECTED: "regulon threshold lowest highest rule expected-rule sd range", from ./thresholds.
beside() {
    awk -F '\t' -v OFS='\t' -v OFMT=%.12g '
        FNR == 1 { file++; next }
        file == 1 { threshold[$1] = $2; rule[$1] = $4 }
        file == 2 {
            sum = squares = 0
            low = high = $2
            for (i = 2; i <= NF; i++) {
                sum += $i
                squares += $i * $i
                if ($i < low) low = $i
                if ($i > high) high = $i
            }
            sd[$1] = sqrt(squares / (NF - 1) - (sum / (NF - 1)) ^ 2)
            range[$1] = high - low
        }
        file == 3 { print $1, threshold[$1], $(NF - 1), $NF, rule[$1], $4, sd[$1], range[$1] }' \
        thresholds "$CASE/auc.tsv" "$1"
}

@test "pySCENIC's thresholds" {
    auc-binarize --thresholds thresholds "$CASE/auc.tsv" >binary
    close_tables <(columns "$CASE/expected.tsv" regulon rule dip) thresholds 1 1e-8
    close_tables <(columns "$CASE/expected.tsv" regulon threshold cells_on rule | grep -v trough) \
        <(grep -v trough thresholds) 1 1e-8
    beside "$CASE/expected.tsv" | grep trough >troughs
    [[ $(wc -l <troughs) == 14 ]]
    while read -r name value low high _ _ sd _; do
        holds "$value >= $low - 0.05 * $sd && $value <= $high + 0.05 * $sd"
        [[ $name != trimodal ]] || holds "$value <= $low + 0.05 * $sd || $value >= $high - 0.05 * $sd"
    done <troughs
    diff <(head -1 "$CASE/auc.tsv") <(head -1 binary)
    rows binary | awk '{ n = 0; for (i = 2; i <= NF; i++) n += $i; print $1 "\t" n }' |
        diff <(rows thresholds | cut -f1,3) -
}

@test "the thresholds of R's AUCell" {
    auc-binarize --method aucell --thresholds thresholds "$CASE/auc.tsv" >binary
    beside "$CASE/expected-r.tsv" >both
    [[ $(wc -l <both) == 24 ]]
    while read -r name value low high rule expected _ range; do
        echo "$name"
        [[ $rule == "$expected" ]]
        case $rule in
        minimumDens) slack="$range / 511 + 1e-9" ;; # both are printed to nine digits
        Global_k1 | tenPercentOfMax) slack=1e-8 ;;
        *) slack="0.05 * $low" ;;
        esac
        holds "$value >= $low - ($slack) && $value <= $high + $slack"
    done <both
}

@test "the information criterion sees a rare group that the dip does not" {
    auc-binarize --method bic --thresholds thresholds "$CASE/auc.tsv" >binary
    columns thresholds regulon rule cells_on >found
    grep -qxF "$(tsv 'bimodal_rare_on trough 30')" found
    grep -qxF "$(tsv 'unimodal_normal mean+2sd 38')" found
}

@test "given thresholds are used, and a value must exceed its threshold" {
    tsv '#regulon a b c' 'A 0.1 0.2 0.3' 'B 0.1 0.2 0.3' >auc
    tsv 'A 0.2' 'C 1' >given
    auc-binarize --given given auc 2>message | diff <(tsv '#regulon a b c' 'A 0 0 1' 'B 0 0 0') -
    grep -q "1 of 2 .*'C'" message
    auc-binarize --thresholds thresholds "$CASE/auc.tsv" >binary
    auc-binarize --method aucell --given thresholds "$CASE/auc.tsv" | cmp binary -
    refuses "'A' against 'unimodal_normal'" -- auc-binarize --given given "$CASE/auc.tsv"
}

@test "a binary matrix stays as it is, and every form gives the same thresholds" {
    blobs 200 4 2 >auc
    auc-binarize --thresholds dense auc >binary
    auc-binarize binary | cmp binary -
    mat-cat --to sparse auc | auc-binarize --thresholds sparse | cmp binary -
    cmp dense sparse
    mat-cat --transpose auc | tr '\t' , | sed '1s/^#cell/Cell/' | auc-binarize --thresholds turned >/dev/null
    cmp dense turned
}

@test "the smallest inputs have finite thresholds, and a header alone passes" {
    small_inputs
    for method in dip bic aucell; do
        for file in small-*.tsv; do
            auc-binarize --method "$method" --thresholds thresholds "$file" >binary
            [[ $(wc -l <binary) == $(wc -l <"$file") ]]
            run -1 grep -E 'nan|inf' thresholds
        done
    done
    tsv '#regulon a b' | auc-binarize 2>message | diff <(tsv '#regulon a b') -
    grep -q 'result is empty' message
}

@test "the same bytes everywhere and in shards" {
    same_bytes_everywhere auc-binarize "$CASE/auc.tsv"
    same_in_shards auc-binarize "$CASE/auc.tsv"
}

@test "bad input and a full disk are refused" {
    refuses_bad_matrices auc-binarize
    refuses_full_disk auc-binarize "$CASE/auc.tsv"
}
