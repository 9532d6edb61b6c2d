load ../support/helpers
load ../support/links

TF=$REFERENCE/gbm-imp
R2G=$REFERENCE/r2g-importance

tf_to_gene() {
    gbm-imp -q --regulators "$TF/tfs.txt" "$@" "$TF/expr.tsv"
}

region_to_gene() {
    gbm-imp --predictors "$R2G/accessibility.tsv" --pairs "$R2G/search-space.tsv" "$@" "$R2G/expression.tsv"
}

# Two tables' importances for every pair of a TF and another gene, absent links being 0.
side_by_side() {
    awk -F '\t' '
        FNR == 1 { file++ }
        /^#/ { next }
        file == 1 { listed[$1] = 1 }
        file == 2 { genes[$1] = 1 }
        file > 2 { importance[file, $1, $2] = $3 }
        END {
            for (tf in listed) for (gene in genes) if (tf in genes && tf != gene)
                print "all", importance[3, tf, gene] + 0, importance[4, tf, gene] + 0
        }' "$TF/tfs.txt" "$TF/expr.tsv" "$1" "$2"
}

# The distinct sums of a target's importances, to five decimals.
sums() {
    rows "$@" | awk '{ sum[$2] += $3 } END { for (gene in sum) printf "%.5f\n", sum[gene] }' | sort -u
}

# "gene expected ours" for G02 to G11, against a column of the reference.
beside_reference() {
    columns "$R2G/expected.tsv" region gene "$1" |
        awk 'NR == FNR { ours[$1, $2] = $3; next } $2 >= "G02" && $2 <= "G11" { print $2, $3, ours[$1, $2] }' "$2" -
}

@test "GRNBoost2 agrees with each seed of the reference" {
    tf_to_gene >links
    [[ $(head -1 links) == $(tsv '#source target importance') ]]
    holds "$(average_precision "$TF/truth.tsv" links) >= 0.22"
    rows links | awk '{ sum[$2] += $3 } END { for (gene in sum) print gene, sum[gene] }' >trees
    awk '($2 - int($2 + 0.5))^2 > 1e-8 || $2 < 24.9 { exit 1 }' trees
    mean=$(awk '{ sum += $2 } END { print sum / NR }' trees)
    holds "$mean >= 90 && $mean <= 115"
    for seed in 1 2 3; do
        expected=$TF/expected-grnboost2-seed$seed.tsv
        side_by_side "$expected" links >both
        [[ $(wc -l <both) == 17940 ]]
        holds "$(spearman <both) >= 0.78"
        holds "$(shared_top 500 "$expected" links) >= 0.70"
        holds "$(awk 'NR == FNR { ours[$1] = int($2 + 0.5); next } $1 in ours { print "all", $2, ours[$1] }' \
            trees "$TF/trees-grnboost2-seed$seed.tsv" | spearman) >= 0.70"
    done
    awk '$1 == $2 || $0 ~ /Gzero|Gconst|TFzero/ { exit 1 }' links
}

@test "GENIE3 agrees with each seed of the reference" {
    tf_to_gene --method genie3 --trees 100 >links
    holds "$(average_precision "$TF/truth.tsv" links) >= 0.22"
    for seed in 1 2; do
        holds "$(side_by_side "$TF/expected-genie3-seed$seed.tsv" links | spearman) >= 0.96"
        holds "$(shared_top 500 "$TF/expected-genie3-seed$seed.tsv" links) >= 0.80"
    done
    [[ $(sums links) == 1.00000 ]]
    awk '$1 == $2 || $0 ~ /Gzero|Gconst|TFzero/ { exit 1 }' links
}

@test "extra trees, stumps and plain boosting find the true edges" {
    for options in '--method extra-trees --trees 30' '--depth 1' '--method boost --trees 100'; do
        # shellcheck disable=SC2086 # several words
        tf_to_gene $options >links
        holds "$(average_precision "$TF/truth.tsv" links) >= 0.2"
    done
    [[ $(sums links) == 1.00000 ]]
    # One stump gives each gene one link.
    tf_to_gene --depth 1 --trees 1 | rows | cut -f2 >stumps
    same_rows <(rows links | cut -f2 | sort -u) stumps
    [[ $(tf_to_gene --trees 20 | sums) == 20.00000 ]]
    [[ $(tf_to_gene --trees 30 --unweighted | sums) == 1.00000 ]]
}

@test "region to gene agrees with each seed of the reference" {
    region_to_gene >links
    same_rows "$R2G/search-space.tsv" <(cut -f1,2 links)
    [[ $(grep -v G12 links | sums) == 1.00000 && $(grep G12 links | sums) == 0.00000 ]]
    for seed in 666 1 2; do
        beside_reference "importance_$seed" links >both
        holds "$(sed 's/^G../all/' both | pearson) >= 0.97"
        holds "$(spearman <both) >= 0.90"
    done
}

@test "with all features and exact cuts, every importance is within 0.005" {
    region_to_gene --feature-share 1 --bins 500 >links
    for seed in 666 1; do
        columns "$R2G/expected.tsv" region gene "allfeatures_$seed" | sed '1s/.*/#source\ttarget\timportance/' >expected
        close_tables expected links 2 0.005
    done
}

@test "the same bytes at any thread count, instruction set and shard split" {
    rows "$TF/expr.tsv" | awk 'NR % 6 == 0 { print $1 }' >targets
    for options in '--trees 60' '--method genie3 --trees 3' '--method extra-trees --trees 3'; do
        # shellcheck disable=SC2086 # several words
        set -- $options
        same_bytes_everywhere tf_to_gene --targets targets "$@"
        same_in_shards tf_to_gene --targets targets "$@"
    done
    same_bytes_everywhere region_to_gene --trees 40
    same_in_shards region_to_gene --trees 40
}

@test "a target's links depend on neither the other targets nor the order of the files" {
    tf_to_gene >all
    printf '%s\n' TF07 G100 >targets
    same_rows <(awk '$2 == "TF07" || $2 == "G100"' all) <(tf_to_gene --targets targets)
    { head -1 "$TF/expr.tsv" && rows "$TF/expr.tsv" | tac; } >reversed
    same_rows all <(gbm-imp -q --regulators <(tac "$TF/tfs.txt") reversed)
    run -1 cmp -s all <(tf_to_gene --seed 7)

    region_to_gene --trees 40 >all
    same_rows <(grep G05 all) <(region_to_gene --trees 40 --targets <(echo G05))
    { rows "$R2G/search-space.tsv" | tac && rows "$R2G/search-space.tsv"; } >pairs
    gbm-imp --trees 40 --predictors "$R2G/accessibility.tsv" --pairs pairs "$R2G/expression.tsv" | cmp all -
}

@test "targets that pause from one batch to the next get the links of a single batch" {
    sim-multiome -q --out data --cells 300 --genes 1500 --tfs 30
    set -- -q --regulators data/tfs.txt data/filtered_feature_bc_matrix
    gbm-imp "$@" >whole
    [[ $(rows whole | cut -f 2 | uniq | wc -l) -gt 1400 ]]
    GRNUTILS_MEMORY=0.01 gbm-imp --threads 1 "$@" | cmp whole -
    GRNUTILS_MEMORY=0.01 gbm-imp --threads 3 "$@" | cmp whole -
}

@test "the scale of the values plays no part" {
    head -80 "$TF/expr.tsv" >some
    gbm-imp -q --trees 30 --regulators "$TF/tfs.txt" some >counts
    [[ -n $(rows counts) ]]
    for power in -70 70; do
        awk -v OFS='\t' -v power=$power 'NR > 1 { for (i = 2; i <= NF; i++) $i = sprintf("%.17g", $i * 2^power) } 1' some |
            gbm-imp -q --trees 30 --regulators "$TF/tfs.txt" | cmp counts -
    done
}

@test "a topic model predicts as its imputed matrix does, in cells matched by name, sampled or not" {
    topic_model "$REFERENCE"/diff-test/{region-topic,topic-cell}.tsv >model
    mat-cat model | awk 'NR <= 41' >imputed
    # The gene is a copy of one region, in all cells but the first, in reverse.
    awk 'NR == 1 || NR == 9 { printf NR == 1 ? "#gene" : "copy"; for (i = NF; i > 2; i--) printf "\t%s", $i; print "" }' imputed >rna
    rows imputed | awk -v OFS='\t' '{ print $1, "copy", -NR } END { print "chrZ:1-2", "copy", 0; print $1, "other", 0 }' >pairs
    for n_cells in 100000 250; do
        set -- --pairs pairs --trees 50 --feature-share 1 --sample-cells $n_cells rna
        gbm-imp --predictors model "$@" >links 2>notes
        gbm-imp --predictors imputed "$@" | cmp links -
        grep -q 'left out 2 of 42 pairs' notes
        [[ $(head -1 links) == $(tsv '#source target importance distance') && $(rows links | wc -l) == 40 ]]
        [[ $(sed -n 2p links | cut -f1,2,4) == "$(sed -n 8p pairs)" ]]
    done
}

@test "a sample of cells depends on the seed, and one as large as the matrix changes nothing" {
    tf_to_gene --trees 30 >all
    tf_to_gene --trees 30 --sample-cells 800 | cmp all -
    tf_to_gene --trees 30 --sample-cells 400 >half
    run -1 cmp -s all half
    holds "$(average_precision "$TF/truth.tsv" half) >= 0.1"
    same_bytes_everywhere tf_to_gene --trees 5 --sample-cells 400
}

@test "empty lists, empty tables and constant genes give a header and a warning" {
    tsv '#name' >none
    tsv '#region gene' >no-pairs
    echo Gconst >constant
    echo TF01 >one
    for arguments in "--regulators none $TF/expr.tsv" "--regulators one --targets none $TF/expr.tsv" \
        "--regulators one --targets constant $TF/expr.tsv" "--regulators constant --trees 30 $TF/expr.tsv" \
        "--regulators one --targets one $TF/expr.tsv" "--regulators one --targets one --method genie3 $TF/expr.tsv" \
        "--predictors $R2G/accessibility.tsv --pairs no-pairs $R2G/expression.tsv"; do
        # shellcheck disable=SC2086 # several words
        run -0 --separate-stderr gbm-imp -q $arguments
        # shellcheck disable=SC2154 # set by run
        [[ $output == $(tsv '#source target importance') && $stderr == *warning*'no links'* ]]
    done
}

@test "bad input is refused" {
    set -- --regulators "$TF/tfs.txt"
    gzip -c "$TF/expr.tsv" >whole.gz
    head -c 20000 whole.gz >cut.gz
    refuses cut.gz -- gbm-imp "$@" cut.gz
    sed '5s/\t[^\t]*$//' "$TF/expr.tsv" >short
    refuses short:5 -- gbm-imp "$@" short
    sed '7s/\t[^\t]*$/\tmany/' "$TF/expr.tsv" >text
    refuses text:7 many -- gbm-imp "$@" text
    cut -f1,2 "$TF/expr.tsv" >one-cell
    refuses '2 cells or more' -- gbm-imp "$@" one-cell
    echo NOSUCH >strangers
    refuses '0 of 1 regulators' NOSUCH -- gbm-imp --regulators strangers "$TF/expr.tsv"
    refuses '0 of 1 targets' -- gbm-imp "$@" --targets strangers "$TF/expr.tsv"
    refuses_full_disk gbm-imp "$@" --trees 2 "$TF/expr.tsv"

    set -- --predictors "$R2G/accessibility.tsv" --pairs
    refuses cells -- gbm-imp "$@" "$R2G/search-space.tsv" "$TF/expr.tsv"
    tsv 'chr9:0-500 G01' >pairs
    refuses '0 of 1 regions' -- gbm-imp "$@" pairs "$R2G/expression.tsv"
    tsv 'chr9:0-500 G01' 'chr1:0-500 NOSUCH' >pairs
    refuses 'none of the 2 pairs' -- gbm-imp "$@" pairs "$R2G/expression.tsv"
    tsv '#region gene distance' 'chr1:0-500 G01 far' >pairs
    refuses pairs:2 far -- gbm-imp "$@" pairs "$R2G/expression.tsv"
}

@test "options that do not go together are bad usage" {
    run -2 gbm-imp "$TF/expr.tsv"
    run -2 gbm-imp --pairs "$R2G/search-space.tsv" "$R2G/expression.tsv"
    run -2 tf_to_gene --pairs "$R2G/search-space.tsv"
    run -2 tf_to_gene --method genie3 --rate 0.1
    run -2 tf_to_gene --subsample 1
    run -2 tf_to_gene --depth 9
}
