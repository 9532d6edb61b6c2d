load ../support/helpers

# The figures are MALLET 2.0.8's LL/token after 150 sweeps with seed 555 and the same priors.
# Either program scatters by about 0.1% from seed to seed.
reaches() {
    needs_data "$1"
    lda-fit -q --topics "$2" "$GRNUTILS_DATA/$1/filtered_feature_bc_matrix" >model.tsv
    tokens=$(awk '$1 == "cell" { for (i = 3; i <= NF; i++) n += $i } END { print n }' model.tsv)
    holds "$(lda-eval model.tsv | rows | cut -f6) / $tokens >= $3 * 1.001"
}

@test "MALLET's likelihood on erythroid cells" {
    reaches erythroid-cells 20 -10.08963
    reaches erythroid-cells 40 -10.51804
}

@test "MALLET's likelihood on cortex" {
    reaches cortex-snareseq 20 -10.78534
    reaches cortex-snareseq 100 -12.41889
}

@test "MALLET's likelihood on A549" {
    reaches a549-scicar 40 -12.70086
    reaches a549-scicar 100 -13.04185
}
