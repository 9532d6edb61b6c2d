load ../support/helpers
load ../support/cells

@test "principal components of a worked example" {
    # About (10, 20), the cells lie 10 along (0.6, 0.8) or 5 along (0.8, -0.6), on either side.
    tsv '#gene a b c d' 'g 16 4 14 6' 'h 28 12 17 23' |
        cell-embed --method pca --loadings loadings --variances variances >scores
    close_tables <(tsv '#cell PC1 PC2' 'a 10 0' 'b -10 0' 'c 0 5' 'd 0 -5') scores 1 1e-6
    close_tables <(tsv '#feature PC1 PC2' 'g 0.6 0.8' 'h 0.8 -0.6') loadings 1 1e-6
    close_tables <(tsv '#component variance share' 'PC1 66.666667 0.8' 'PC2 16.666667 0.2') variances 1 1e-6
}

@test "UMAP and t-SNE keep groups apart" {
    blobs 300 70 6 >matrix
    for method in umap tsne; do
        cell-embed --method "$method" matrix >places
        [[ $(head -1 places) == $(tsv '#cell x y') ]]
        holds "$(labels_kept truth.tsv places) == 1"
    done
}

@test "UMAP and t-SNE unroll a curve that two principal components fold" {
    awk 'BEGIN {
        print "#cell\tx\ty\tz"
        for (i = 0; i < 400; i++) {
            print "c" i "\t" 9 * cos(i / 20) "\t" 9 * sin(i / 20) "\t" i / 40
            print "c" i "\t" int(i / 40) >"truth.tsv"
        }
    }' >helix
    cell-embed --method pca helix >places
    holds "$(labels_kept truth.tsv places) < 0.6"
    for method in umap tsne; do
        cell-embed --method "$method" helix >places
        holds "$(labels_kept truth.tsv places) > 0.9"
    done
}

@test "principal components chain into UMAP" {
    blobs 200 70 4 | cell-embed --method pca --components 5 >components
    [[ $(head -1 components) == $(tsv '#cell PC1 PC2 PC3 PC4 PC5') ]]
    cell-embed components >places
    holds "$(labels_kept truth.tsv places) == 1"
}

@test "coordinates are read in every common form" {
    tsv '#axis a b c' 'x 1.5 2 -7' 'y 0 3 4' | cell-embed --method pca >expected
    for header in '#cell,x,y' 'Barcode,UMAP-1,UMAP-2' '"","tSNE_1","tSNE_2"' 'PC_1,PC_2' ',0,1' 'cell,one,two'; do
        printf '%s\n' "$header" a,1.5,0 b,2,3 c,-7,4 | cell-embed --method pca | diff expected -
    done
}

@test "cells that R has numbered are not taken for axes" {
    printf '%s\n' ,X1,X2,X3,X4 g,1,2,3,4 h,0,1,0,2 | cell-embed --method pca >scores
    [[ $(rows scores | cut -f1 | xargs) == 'X1 X2 X3 X4' ]]
}

@test "sparse text gives what dense text does, and a topic model what its theta does" {
    blobs 60 9 3 | awk -v OFS='\t' 'NR > 1 { for (i = 2; i <= NF; i++) $i = int($i) } 1' >dense
    mat-cat --to sparse dense | cell-embed | diff <(cell-embed dense) -
    tsv '##matrix=topics alpha_sum=2 eta=0.1' '#kind name T1 T2' 'cell a 5 1' 'cell b 0 2' 'cell c 3 3' \
        'region chr1:0-9 8 1' 'region chr1:9-20 0 5' >model
    tsv '#topic a b c' 'T1 0.75 0.25 0.5' 'T2 0.25 0.75 0.5' | cell-embed --method pca >expected
    cell-embed --method pca model | diff expected -
}

@test "the smallest inputs have a result" {
    for method in umap tsne pca; do
        takes_small_inputs cell-embed --method "$method"
    done
    takes_small_inputs cell-embed --components 1
    cell-embed small-identical.tsv 2>&1 >/dev/null | grep identical
}

@test "a header alone gives a header and a warning" {
    for header in '#regulon a b' '#cell PC1 PC2'; do
        tsv "$header" | cell-embed 2>message | diff <(tsv '#cell x y') -
        grep -q 'result is empty' message
    done
}

@test "the same bytes everywhere, and others with another seed" {
    blobs 700 120 5 >matrix
    same_bytes_everywhere cell-embed --method pca --components 10 matrix
    same_bytes_everywhere cell-embed --components 20 --iterations 40 matrix
    same_bytes_everywhere cell-embed --components 20 --iterations 40 --method tsne matrix
    run -1 cmp <(cell-embed --iterations 5 matrix) <(cell-embed --iterations 5 --seed 9 matrix)
}

@test "the same bytes everywhere when the neighbour search is approximate" {
    blobs 10001 7 7 >matrix
    same_bytes_everywhere cell-embed --iterations 2 matrix
}

@test "bad input and a full disk are refused" {
    refuses_bad_matrices cell-embed
    tsv '#cell x y' 'a 1 2' 'a 3 4' >twice
    refuses twice:3 'appears twice' -- cell-embed twice
    tsv '#gene a b' 'g 1 1e30' >huge
    refuses huge:2 'limit' -- cell-embed huge
    blobs 20 3 2 >matrix
    refuses_full_disk cell-embed matrix
}
