load ../support/helpers
load ../support/cells

count_labels() {
    rows | cut -f2 | sort -u | wc -l
}

@test "each method finds the groups" {
    blobs 300 70 6 >matrix
    for options in '' '--distance spearman' '--method ward' '--method ward --clusters 6' \
        '--method ward --distance euclidean' '--method ward --exact-cells 20'; do
        # shellcheck disable=SC2086 # several words
        cell-cluster $options matrix >clusters
        [[ $(head -1 clusters) == $(tsv '#cell label') ]]
        holds "$(adjusted_rand truth.tsv clusters) == 1"
    done
}

@test "it reads what cell-embed and mat-norm write" {
    blobs 120 70 4 >matrix
    cell-embed --method pca matrix | cell-cluster >clusters
    holds "$(adjusted_rand truth.tsv clusters) == 1"
    cell-embed matrix | cell-cluster --method ward --clusters 4 >clusters
    holds "$(adjusted_rand truth.tsv clusters) == 1"
    mat-norm --variable 40 --standardise matrix | cell-cluster >clusters
    holds "$(adjusted_rand truth.tsv clusters) == 1"
}

@test "Ward's heights in worked examples, and labels by falling size" {
    tsv '#cell x' 'a 20' 'b 0' 'c 2' 'd 7' | cell-cluster --method ward --clusters 2 --merges tree >clusters
    diff <(tsv '#cell label' 'a 2' 'b 1' 'c 1' 'd 1') clusters
    close_tables <(tsv '#left right height' 'b c 2' 'b d 6.92820323' 'a b 20.8206628') tree 2 1e-6
    # Spearman's rho is 0.8 between a and b, and 0 between either and the constant c.
    tsv '#regulon a b c' 'p 1 10 5' 'q 2 20 5' 'r 3 900 5' 's 4 30 5' | cell-cluster --method ward --merges tree
    close_tables <(tsv '#left right height' 'a b 0.632455532' 'a c 1.59164485') tree 2 1e-6
}

@test "a higher resolution gives more clusters" {
    blobs 300 10 1 >matrix
    holds "$(cell-cluster --resolution 0.05 matrix | count_labels) == 1"
    holds "$(cell-cluster --resolution 3 matrix | count_labels) > $(cell-cluster matrix | count_labels)"
}

@test "identical cells share a cluster" {
    blobs 400 2 2 | awk -v OFS='\t' 'NR > 1 { for (i = 2; i <= NF; i++) $i = ($i > 1.5) } 1' >binary
    cell-cluster --resolution 20 binary >clusters
    holds "$(adjusted_rand truth.tsv clusters) == 1"
    cell-cluster --method ward --clusters 5 binary >clusters 2>message
    holds "$(adjusted_rand truth.tsv clusters) == 1"
    grep -q 'only 2' message
}

@test "the smallest inputs have a result" {
    takes_small_inputs cell-cluster
    takes_small_inputs cell-cluster --method ward
    takes_small_inputs cell-cluster --method ward --distance spearman --exact-cells 2
    holds "$(cell-cluster small-identical.tsv | count_labels) == 1"
    for file in small-*.tsv; do
        holds "$(mat-norm --variable 2000 --standardise "$file" | cell-cluster | count_labels) >= 1"
    done
}

@test "a header alone gives a header and a warning" {
    for method in leiden ward; do
        tsv '#regulon a b' | cell-cluster --method "$method" 2>message | diff <(tsv '#cell label') -
        grep -q 'result is empty' message
    done
}

@test "the same bytes everywhere" {
    blobs 600 20 1 >matrix
    same_bytes_everywhere cell-cluster matrix
    same_bytes_everywhere cell-cluster --method ward --clusters 20 --exact-cells 300 matrix
}

@test "bad input, options of the other method and a full disk are refused" {
    refuses_bad_matrices cell-cluster
    blobs 20 3 2 >matrix
    run -2 cell-cluster --clusters 3 matrix
    run -2 cell-cluster --method ward --clusters 3 --resolution 2 matrix
    refuses truth.tsv 'labels' -- cell-cluster truth.tsv
    refuses_full_disk cell-cluster matrix
}
