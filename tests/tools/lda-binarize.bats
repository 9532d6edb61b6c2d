load ../support/helpers
load ../support/topics

CASE=$REFERENCE/lda-binarize

reference_model() {
    topic_model "$CASE/region-topic.tsv" "$CASE/topic-cell.tsv" >model.tsv
}

@test "reference: sets, weights and thresholds of every method" {
    reference_model
    for pair in otsu: 'yen:--method yen' 'li:--method li' 'ntop:--method ntop --top 500' \
        otsu-raw:--no-smoothing 'cells-li:--cells --method li'; do
        # shellcheck disable=SC2086
        lda-binarize ${pair#*:} --thresholds thresholds.tsv model.tsv >sets.tsv
        close_tables "$CASE/expected-${pair%:*}.tsv" sets.tsv 2 0 1e-6
        grep -P "^(#run|${pair%:*})\t" "$CASE/expected-thresholds.tsv" | cut -f2- >expected
        close_tables expected thresholds.tsv 1 1e-6
        awk '!/^#/ { if ($1 == set && $3 > weight) exit 1; set = $1; weight = $3 }' sets.tsv
    done
}

@test "a given threshold and a prefix" {
    small_model | lda-binarize --no-smoothing --threshold 0.5 --prefix 'otsu/' >sets.tsv
    diff sets.tsv <(tsv '#set member weight' 'otsu/Topic1 chr1:0-9 0.5' 'otsu/Topic1 chr1:10-19 0.5' \
        'otsu/Topic2 chr1:20-29 0.75')
}

@test "ntop leaves out ties at the boundary, and takes all if there are no more" {
    small_model | lda-binarize --no-smoothing --top 1 | rows | diff - <(tsv 'Topic2 chr1:20-29 0.75')
    small_model | lda-binarize --no-smoothing --top 3 --cells | rows | cut -f1,2 |
        diff - <(tsv 'Topic1 a' 'Topic1 b' 'Topic2 b' 'Topic2 a')
}

@test "aucell cuts between two modes, and else two standard deviations above the mean" {
    awk -v OFS='\t' 'BEGIN {
        print "##matrix=topics", "alpha_sum=1", "eta=1"; print "#kind", "name", "One", "Two"
        print "cell", "a", 1, 1
        for (r = 0; r < 400; r++) print "region", "r" r, int(1e5 * (r / 399) ^ 6), r + (r >= 280) * 2000
    }' >model.tsv
    lda-binarize --method aucell --no-smoothing --thresholds thresholds.tsv model.tsv >sets.tsv
    awk '$1 == "region" { z = $3 / 1e5; n++; sum += z; squares += z * z }
        END { printf "#set\tthreshold\nOne\t%.9f\n", sum / n + 2 * sqrt(squares / n - (sum / n) ^ 2) }' model.tsv >expected
    close_tables expected <(grep -v ^Two thresholds.tsv | cut -f1,2) 1 1e-7
    # Two standard deviations above the mean would be above every region.
    awk '$1 == "Two" { print $2 }' sets.tsv | diff - <(seq -f r%g 399 -1 280)
}

@test "aucell picks the cells that auc-binarize calls on" {
    reference_model
    auc-binarize model.tsv | mat-cat --to long | cut -f1,2 >expected
    same_rows expected <(lda-binarize --method aucell --cells --no-smoothing model.tsv | cut -f1,2)
}

@test "a constant topic has no members" {
    tsv '##matrix=topics alpha_sum=1 eta=1' '#kind name T' 'cell a 2' 'region r1 1' 'region r2 1' >model.tsv
    lda-binarize model.tsv >sets.tsv 2>log
    diff sets.tsv <(tsv '#set member weight')
    grep -q 'of 1 topics, 0 vary' log
}

@test "same bytes everywhere and in shards" {
    reference_model
    same_bytes_everywhere lda-binarize model.tsv
    same_bytes_everywhere lda-binarize --method aucell model.tsv
    same_in_shards lda-binarize model.tsv
}

@test "bad input is refused" {
    refuses_bad_models lda-binarize
    run -2 lda-binarize --method yen --top 5 good.tsv
    run -2 lda-binarize --method yen --threshold 0.5 good.tsv
}
