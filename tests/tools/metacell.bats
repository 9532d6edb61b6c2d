load ../support/helpers

# labels PREFIX LABEL:COUNT...
labels() {
    local prefix=$1 label
    shift
    echo $'#cell\tlabel'
    for label; do
        seq "${label##*:}" | sed "s/.*/$prefix${label%:*}&\t${label%:*}/"
    done
}

# A row for each cell that is 1 in that cell alone, so that a mean shows which cells it is of.
identity() {
    rows "$1" | awk -F '\t' '{ cell[NR] = $1 } END {
        printf "##matrix=sparse\n#gene"
        for (i = 1; i <= NR; i++) printf "\t%s", cell[i]
        for (i = 1; i <= NR; i++) printf "\n%s\t%d:1", cell[i], i
        print "" }'
}

@test "a metacell is the mean of ten distinct cells of its label" {
    labels r B:25 T_4:35 few:5 >types
    identity types | metacell --labels types --labels-out meta-types 2>message | mat-cat --to long | rows >means
    diff <(rows meta-types | cut -f 2 | uniq -c | xargs) <(echo 4 B 8 T_4)
    [[ $(rows meta-types | sed -n '1p; $p' | xargs) == 'B_0 B T_4_7 T_4' ]]
    grep -q "'few' gets no metacell" message
    [[ $(cut -f 3 means | sort -u) == 0.1 && $(wc -l <means) == 120 ]]
    [[ $(cut -c 2 means) == $(cut -f 2 means | cut -c 1) ]]
    holds "$(cut -f 1 means | sort -u | wc -l) > 40"
}

@test "two assays get the same metacells, even if a matrix lacks some cells" {
    labels r B:60 T:20 NK:30 >rna-types
    labels a T:90 B:40 Mono:30 >atac-types
    identity rna-types | metacell --labels rna-types --other-labels atac-types --labels-out rna-meta >/dev/null
    identity <(sed '/B[12].\t/d' atac-types) | metacell --labels atac-types --other-labels rna-types --labels-out atac-meta >/dev/null
    cmp rna-meta atac-meta
    diff <(rows rna-meta | cut -f 2 | uniq -c | xargs) <(echo 8 B 4 T)
    refuses 'no label in common' -- metacell --labels rna-types --other-labels <(labels a b:9) <(identity rna-types)
}

@test "pseudobulks, and a count and size of one's own" {
    tsv '#gene a b c d' 'g 1 2 6 9' >matrix
    tsv 'cell label' 'c Y' 'a X' 'b X' >types
    metacell --labels types --pseudobulk matrix | diff - <(tsv '#gene X Y' 'g 1.5 6')
    metacell --labels types --size 2 --count 2 matrix | diff - <(tsv '#gene X_0 X_1 Y_0 Y_1' 'g 1.5 1.5 6 6')
}

@test "a topic model stays factored, with the mean of theta" {
    tsv '##matrix=topics alpha_sum=50 eta=0.1' '#kind name Topic1 Topic2' 'cell a 0 50' 'cell b 300 50' 'cell c 7 7' \
        'region chr1:0-500 100 0' 'region chr1:600-900 207 107' >model
    metacell --labels <(tsv 'cell label' 'a X' 'b X') --pseudobulk model >averaged
    grep -q '^##matrix=topics' averaged
    # Theta is 0.25 and 0.8125 for topic 1, and the first region has 100 of its 307 tokens.
    [[ $(mat-cat averaged | sed -n 2p) == $(tsv 'chr1:0-500 173045') ]]
}

@test "draws follow the seed and the names, not the order of the cells" {
    labels r B:25 T:35 >types
    identity types >matrix
    metacell --labels types matrix >first
    same_rows first <(identity <(sort -r types) | metacell --labels <(sort -r types | rows | cat <(echo $'#cell\tlabel') -))
    run -1 cmp -s first <(metacell --seed 2 --labels types matrix)
    same_bytes_everywhere metacell --labels types matrix
    same_in_shards metacell --labels types matrix
}

@test "bad input is refused, and no rows pass through" {
    labels r B:25 >types
    identity types >matrix
    refuses 'cells match' -- metacell --labels <(labels x B:25) matrix
    refuses_full_disk metacell --labels types matrix
    [[ $(head -2 matrix | metacell --labels types | sed 1d) == $(tsv '#gene B_0 B_1 B_2 B_3') ]]
}

@test "beside bulk profiles, the single cells decide the number of metacells" {
    labels r B:1 T:2 >rna-types
    labels a B:20 T:30 >atac-types
    identity rna-types | metacell --labels rna-types --other-labels atac-types --labels-out rna-meta >/dev/null
    identity atac-types | metacell --labels atac-types --other-labels rna-types --labels-out atac-meta >/dev/null
    cmp rna-meta atac-meta
    diff <(rows rna-meta | cut -f 2 | uniq -c | xargs) <(echo 4 B 6 T)
    refuses 'enough cells' --count -- metacell --labels rna-types <(identity rna-types)
}
