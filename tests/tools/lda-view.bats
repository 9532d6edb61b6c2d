load ../support/helpers
load ../support/topics

@test "topics x cells holds theta" {
    small_model | lda-view >theta.tsv
    close_tables <(tsv '#topic a b' 'Topic1 0.75 0.3333333' 'Topic2 0.25 0.6666667') theta.tsv 1 1e-7
    small_model | lda-view --cells | mat-cat | cmp - theta.tsv
}

@test "regions x topics holds phi, also of a subset" {
    tsv '#region Topic1 Topic2' 'chr1:0-9 0.5 0' 'chr1:10-19 0.5 0.25' 'chr1:20-29 0 0.75' >expected
    small_model | lda-view --regions | diff - expected
    small_model | sed '$d' | lda-view --regions | diff - <(sed '$d' expected)
}

@test "same bytes everywhere and in shards" {
    topic_model "$REFERENCE"/lda-binarize/{region-topic,topic-cell}.tsv >model.tsv
    for side in --cells --regions; do
        same_bytes_everywhere lda-view "$side" model.tsv
        same_in_shards lda-view "$side" model.tsv
    done
    [[ $(lda-view --regions model.tsv | rows | wc -l) == $(grep -c ^region model.tsv) ]]
}

@test "bad input is refused" {
    refuses_bad_models lda-view
    run -2 lda-view --cells --regions good.tsv
}
