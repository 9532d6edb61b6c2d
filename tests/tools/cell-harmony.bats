load ../support/helpers
load ../support/cells

# Three types; the first feature is shifted by sample, and the second by day.
shifted_blobs() {
    blobs 600 12 3 | awk -v OFS='\t' '
        NR == 2 { for (i = 2; i <= NF; i++) $i += 1.5 * (i % 2) }
        NR == 3 { for (i = 2; i <= NF; i++) $i += 1.5 * (i % 4 < 2) } 1' >matrix
    awk 'BEGIN { print "cell,sample,day"; for (i = 2; i < 602; i++) print "c" i - 2 ",s" i % 2 ",d" (i % 4 < 2) }' >batches.csv
}

# shift_left TABLE COLUMN: the squared difference between the two batches that shifted the column.
shift_left() {
    rows "$1" | awk -v column="$2" '
        { i = NR + 1; gap += ((column == 2 ? i % 2 : i % 4 < 2) ? $column : -$column) / 300 }
        END { print gap * gap }'
}

@test "the named batch effects go, and the types stay" {
    shifted_blobs
    cell-harmony --batches batches.csv --batch-column sample matrix >corrected
    [[ $(head -1 corrected | cut -f1-3) == $(tsv '#cell r0 r1') ]]
    holds "$(shift_left corrected 2) < 0.01 && $(shift_left corrected 3) > 2"
    cell-harmony --batches batches.csv --batch-column sample --batch-column day matrix >corrected
    holds "$(shift_left corrected 2) < 0.01 && $(shift_left corrected 3) < 0.01"
    cell-cluster --resolution 0.5 matrix >before
    cell-cluster --resolution 0.5 corrected >after
    holds "$(adjusted_rand truth.tsv before) < 0.5 && $(adjusted_rand truth.tsv after) == 1"
}

@test "one cluster is a ridge regression" {
    tsv '#cell batch' 'a one' 'b one' 'c two' 'd two' >batches
    # The batch means lie 3 from the intercept, and 2 / (2 + 1) of that is removed.
    tsv '#cell x y' 'a 1 5' 'b 3 6' 'c 7 5' 'd 9 6' | cell-harmony --batches batches >corrected
    close_tables <(tsv '#cell x y' 'a 3 5' 'b 5 6' 'c 5 5' 'd 7 6') corrected 1 1e-5
}

@test "topics are standardised in each cell, and many features become components" {
    tsv '##matrix=topics alpha_sum=2 eta=0.1' '#kind name T1 T2' 'cell a 5 1' 'cell b 0 2' 'region chr1:0-9 5 3' >model
    tsv '#cell batch' 'a one' 'b one' >batches
    cell-harmony --batches batches model >corrected 2>message
    close_tables <(tsv '#cell T1 T2' 'a 1 -1' 'b -1 1') corrected 1 1e-5
    grep -q 'one batch' message
    shifted_blobs
    cell-harmony --batches batches.csv --batch-column day --components 3 matrix >corrected
    [[ $(head -1 corrected) == $(tsv '#cell PC1 PC2 PC3') ]]
}

@test "the smallest inputs have a result, and a header alone passes through to the next tool" {
    { tsv '#cell batch' 'a 0' 'b 1' 'c 0' 'd 1' && seq 0 39 | awk '{ print "c" $1 "\t" $1 % 2 }'; } >batches
    takes_small_inputs cell-harmony --batches batches
    takes_small_inputs cell-harmony --batches batches --clusters 20 --diversity 100 --width 0.001
    tsv '#regulon a b' | cell-harmony --batches batches 2>message | cell-cluster | diff <(tsv '#cell label') -
    grep -q 'result is empty' message
}

@test "the same bytes everywhere" {
    shifted_blobs
    same_bytes_everywhere cell-harmony --batches batches.csv --batch-column day --rounds 2 matrix
}

@test "cells without a batch, bad input and a full disk are refused" {
    shifted_blobs
    grep -v '^c7,' batches.csv >partial.csv
    refuses "'c7'" 'no batch' -- cell-harmony --batches partial.csv --batch-column day matrix
    sed 's/^c\([0-9]\)/other\1/' batches.csv >others.csv
    refuses other0 c0 -- cell-harmony --batches others.csv --batch-column day matrix
    refuses_bad_matrices cell-harmony --batches batches.csv
    refuses_full_disk cell-harmony --batches batches.csv --batch-column day --rounds 1 matrix
}
