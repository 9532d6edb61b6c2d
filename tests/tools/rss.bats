load ../support/helpers

CASE=$REFERENCE/rss

@test "the reference case: Python, R and z-scores" {
    rss --labels "$CASE/labels.tsv" "$CASE/auc.tsv" >scores 2>said
    close_tables "$CASE/expected.tsv" scores 1 1e-6
    grep -q '1 of 34 rows are nan' said
    rss --labels "$CASE/labels.tsv" --variant r "$CASE/auc.tsv" >scores
    close_tables "$CASE/expected-r.tsv" scores 1 1e-6
    rss --labels "$CASE/labels.tsv" --z-score "$CASE/auc.tsv" >scores
    close_tables "$CASE/expected-r-z.tsv" scores 1 1e-5
}

@test "the same bytes everywhere and in shards" {
    same_bytes_everywhere rss --labels "$CASE/labels.tsv" "$CASE/auc.tsv"
    same_in_shards rss --labels "$CASE/labels.tsv" "$CASE/auc.tsv"
}

@test "cells without a label are left out" {
    tsv '#cell label' 'a x' 'b x' 'c y' 'd NA' >labels
    tsv '#set a b c d e' 'r 2 2 0 9 9' | rss --labels labels --variant r |
        diff - <(tsv '#regulon x y' 'r 1 0')
}

@test "a header without rows passes" {
    tsv '#cell label' 'a x' 'b y' >labels
    for option in -q --z-score; do
        tsv '#set a b' | rss --labels labels "$option" | diff - <(tsv '#regulon x y')
    done
}

@test "bad input is refused" {
    tsv '#cell label' 'a x' 'b y' >labels
    tsv '#set a b' 'r 1 -0.5' >scaled
    refuses scaled:2 "'b'" negative -- rss --labels labels scaled
    refuses '0 of' -- rss --labels labels "$CASE/auc.tsv"
    tsv '#set a b' 'r 1 high' >text
    refuses text:2 high -- rss --labels labels text
    gzip -c "$CASE/auc.tsv" | head -c -100 >cut.gz
    refuses 'cut short' -- rss --labels "$CASE/labels.tsv" cut.gz
    refuses_full_disk rss --labels "$CASE/labels.tsv" "$CASE/auc.tsv"
    run -2 rss --labels labels --z-score --shard 1/2 scaled
}
