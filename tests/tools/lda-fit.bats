load ../support/helpers
load ../support/topics

# sums KIND MODEL: the tokens of each cell or region.
sums() {
    awk -v OFS='\t' -v kind="$1" '$1 == kind { s = 0; for (i = 3; i <= NF; i++) s += $i; print $2, s }' "$2"
}

open_counts() {
    awk -v OFS='\t' '!/^#/ { s = 0; for (i = 2; i <= NF; i++) s += $i > 0; if (s) print $1, s }'
}

@test "every token is counted once, held out or not, whatever its read count" {
    planted 4 1 | sed '2,$s/\t1\t/\t7\t/' >atac.tsv
    for options in '--topics 1' '--topics 17 --holdout 0.3' '--topics 1024 --holdout 0.1 --sweeps 1'; do
        # shellcheck disable=SC2086
        lda-fit $options atac.tsv >model.tsv
        sums region model.tsv | diff - <(open_counts <atac.tsv)
        sums cell model.tsv | diff - <(mat-cat --transpose atac.tsv | open_counts)
        mat-cat model.tsv >/dev/null
    done
}

@test "planted topics come back, each apart, from any seed" {
    planted 20 2 300 2000 >atac.tsv
    for seed in 1 2 3 4; do
        lda-fit --topics 20 --seed "$seed" atac.tsv | awk '$1 == "region" {
            best = 3
            for (i = 4; i <= NF; i++) if ($i > $best) best = i
            print n++ % 20, best }' | sort | uniq -c | sort -k1,1nr | awk 'NR <= 20' >pairs
        holds "$(awk '{ s += $1 } END { print s }' pairs) >= 1900"
        [[ $(awk '{ print $3 }' pairs | sort -u | wc -l) == 20 ]]
    done
}

@test "the likelihood is MALLET's on the reference matrix, with and without the warm-up" {
    # Both programs converge on so small a matrix. Single fits scatter by 0.3%, so the five are summed.
    cd "$REFERENCE/lda-eval"
    mallet=$(rows expected.tsv | awk '{ s += $7 } END { printf "%d", s }')
    likelihood() {
        for topics in $(rows expected.tsv | cut -f2); do
            lda-fit --topics "$topics" "$@" binary.tsv | lda-eval | rows
        done | awk '{ s += $6 } END { printf "%d", s }'
    }
    holds "($(likelihood) / $mallet - 1) ^ 2 < 0.003 ^ 2"
    holds "($(likelihood --no-warm-up) / $mallet - 1) ^ 2 < 0.003 ^ 2"
}

@test "counts pass 65,535" {
    awk 'BEGIN {
        print "##matrix=sparse"
        printf "#region"
        for (c = 1; c <= 70000; c++) printf "\tc%d", c
        printf "\nchr1:0-9"
        for (c = 1; c <= 70000; c++) printf "\t%d:1", c
        print ""
        for (r = 1; r < 70000; r++) printf "chr2:%d-%d\t1:1\n", r, r + 1 }' >atac.tsv
    lda-fit --topics 1 --sweeps 2 atac.tsv >model.tsv
    grep -qx "$(tsv 'cell c1 70000')" model.tsv
    grep -qx "$(tsv 'region chr1:0-9 70000')" model.tsv
}

@test "the same tokens are held out for any number of topics and order of rows" {
    planted 4 3 >atac.tsv
    held_out() { lda-fit --sweeps 5 --holdout 0.1 "$@" | grep -o 'heldout_set=.*'; }
    first=$(held_out --topics 3 atac.tsv)
    [[ $(sort atac.tsv | held_out --topics 9) == "$first" ]]
    [[ $(held_out --topics 3 --seed 8 atac.tsv) != "$first" ]]
}

@test "tokens are scored before the model sees them" {
    # Each region has one token, so a held-out one has phi = eta / (training tokens + 1000 eta).
    awk 'BEGIN { print "#region\ta"; for (r = 1; r <= 1000; r++) printf "chr1:%d-%d\t1\n", r, r + 1 }' >atac.tsv
    score=$(lda-fit --topics 1 --holdout 0.2 atac.tsv | lda-eval | rows | cut -f7)
    holds "$score > log(0.1 / 950) && $score < log(0.1 / 850)"
}

@test "same bytes everywhere, and others with another seed" {
    planted 2 4 500 1500 >atac.tsv
    for topics in 7 40 150; do
        same_bytes_everywhere lda-fit --topics "$topics" --sweeps 5 --holdout 0.02 atac.tsv
    done
    run -1 cmp -s <(lda-fit --topics 7 --sweeps 5 atac.tsv) <(lda-fit --topics 7 --sweeps 5 --seed 8 atac.tsv)
}

@test "priors are recorded, names respelled, and empty rows and cells reported" {
    tsv '#peak a b c' 'chr1-0-9 1 2 0' 'chr1-10-19 0 0 0' 'chr1-20-29 0 1 0' >atac.tsv
    lda-fit --topics 1 --alpha 3 --eta 0.5 atac.tsv >model.tsv 2>log
    grep -q '^##matrix=topics.alpha_sum=3.eta=0.5.totals=3' model.tsv
    rows model.tsv | diff - <(tsv 'cell a 1' 'cell b 2' 'cell c 0' 'region chr1:0-9 2' 'region chr1:20-29 1')
    grep -q '1 of 3 regions are open in no cell' log
    grep -q "1 of 3 cells have no counts, such as 'c'" log
}

@test "a header alone passes through every topic tool" {
    tsv '#region a b' >atac.tsv
    lda-fit --topics 3 atac.tsv >model.tsv
    for tool in lda-view 'lda-view --regions' lda-binarize 'lda-binarize --cells' mat-cat; do
        $tool model.tsv >result
        [[ -s result && -z $(rows result) ]]
    done
    [[ $(lda-eval --matrix atac.tsv model.tsv | rows) == $(tsv 'model.tsv 3 nan nan nan nan nan 1') ]]
}

@test "bad input is refused" {
    refuses :3 "column 'b'" negative -- lda-fit --topics 2 <(tsv '#region a b' 'r1 1 0' 'r2 1 -1')
    refuses :2 0.5 fractional -- lda-fit --topics 2 <(tsv '#region a b' 'r1 1 0.5')
    refuses :2 '1 values where 2' -- lda-fit --topics 2 <(tsv '#region a b' 'r1 1')
    refuses :3 'not a number' -- lda-fit --topics 2 <(tsv '#region a b' 'r1 1 1' 'r2 1 x')
    refuses 'every value is 0' -- lda-fit --topics 2 <(tsv '#region a b' 'r1 0 0')
    refuses 'is a topic model' -- lda-fit --topics 2 <(small_model)
    planted 2 1 >atac.tsv
    gzip <atac.tsv >whole.gz
    head -c 2000 whole.gz >cut.gz
    refuses cut.gz -- lda-fit --topics 2 cut.gz
    refuses_full_disk lda-fit --topics 2 --sweeps 2 atac.tsv
    run -2 lda-fit atac.tsv
    run -2 lda-fit --topics 1025 atac.tsv
}
