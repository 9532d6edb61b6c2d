load ../support/helpers

GRN=$REFERENCE/grn-modules
R2G=$REFERENCE/r2g-importance

small_matrix() {
    tsv '#gene a b c d e' 'X 1 2 3 4 0' 'Y 2 4 6 8 0' 'Z 9 1 0 -1 20' 'FLAT 0.1 0.1 0.1 0.1 0.1' >rna
}

@test "Pearson's rho agrees with pySCENIC's, with and without dropouts" {
    link-cor --matrix "$GRN/expr.tsv" "$GRN/adjacencies.tsv" >found
    [[ $(head -1 found) == $(tsv '#tf target importance rho') ]]
    close_tables <(columns "$GRN/expected-cor.tsv" tf target rho) found 2 1e-8
    cut -f1-3 found | cmp - "$GRN/adjacencies.tsv"
    link-cor --matrix "$GRN/expr.tsv" --mask-dropouts "$GRN/adjacencies.tsv" >masked
    close_tables <(columns "$GRN/expected-cor.tsv" tf target rho_masked | sed 1s/_masked//) masked 2 1e-8
}

@test "Spearman's rho across two matrices agrees with SCENIC+, whatever the order of cells" {
    mat-cat --transpose "$R2G/accessibility.tsv" | sort -r | awk '/^#/ { print; printf "%s", rest } { rest = rest $0 "\n" }' |
        mat-cat --transpose --to sparse >atac
    link-cor --method spearman --sources atac --matrix "$R2G/expression.tsv" "$R2G/search-space.tsv" >found
    close_tables <(columns "$R2G/expected.tsv" region gene rho) found 2 1e-8
}

@test "a topic model gives the rho of its imputed matrix" {
    {
        tsv '##matrix=topics alpha_sum=50 eta=0.1' '#kind name T1 T2'
        tsv 'cell e 5 90' 'cell d 80 3' 'cell c 40 40' 'cell b 10 30' 'cell a 7 50' 'cell other 1 1'
        tsv 'region chr1:0-9 9 1' 'region chr1:20-29 0 5'
    } >model
    small_matrix
    tsv 'chr1:0-9 X 1' 'chr1-20-29 Z 1' >links
    link-cor --method spearman --sources model --matrix rna links >found
    link-cor --method spearman --sources <(mat-cat model) --matrix rna links | cmp - found
    [[ $(rows found | cut -f4 | xargs) == '1 1' ]]
    refuses 'give it as --sources' -- link-cor --matrix model links
}

@test "constant and unknown rows give nan, other columns pass, and an old rho goes" {
    small_matrix
    tsv '#source target rho importance note' 'X Y 0 1.50 a' 'X FLAT 0 2 b' 'X GONE 0 3 c' >links
    run -0 --separate-stderr link-cor --matrix rna links
    [[ $output == $(tsv '#source target importance rho note' 'X Y 1.50 1 a' 'X FLAT 2 nan b' 'X GONE 3 nan c') ]]
    # shellcheck disable=SC2154 # set by run
    [[ $stderr == *'matched 2 of 3 targets'* ]]
}

@test "--self puts each source above its strongest link, once" {
    small_matrix
    tsv '#source target n importance' 'X Y 1 2' 'X Z 1 3' 'Y Z 1 50000' >links
    link-cor --matrix rna --self links >found
    [[ $(tail -2 found) == $(tsv 'X X nan 1 3.00001' 'Y Y nan 1 50000.0005') ]]
    link-cor --matrix rna --self found | cmp - found
    run -2 link-cor --matrix rna --sources rna --self links
}

@test "the same bytes everywhere, and in shards" {
    head -3000 "$GRN/adjacencies.tsv" >links
    same_bytes_everywhere link-cor --matrix "$GRN/expr.tsv" --self links
    same_in_shards link-cor --matrix "$GRN/expr.tsv" --self links
    same_bytes_everywhere link-cor --method spearman --sources "$R2G/accessibility.tsv" \
        --matrix "$R2G/expression.tsv" "$R2G/search-space.tsv"
}

@test "a header alone passes" {
    small_matrix
    [[ $(tsv '#source target importance' | link-cor --matrix rna --self) == $(tsv '#source target importance rho') ]]
}

@test "bad input is refused" {
    small_matrix
    tsv 'X Y 1' 'X Z 2' >links
    gzip <"$GRN/adjacencies.tsv" >whole.gz
    head -c 5000 whole.gz >cut.gz
    refuses cut.gz 'cut short' -- link-cor --matrix "$GRN/expr.tsv" cut.gz
    refuses :3 '2 fields' -- link-cor --matrix rna <(cat links && tsv 'Y Z')
    refuses :3 "'much'" -- link-cor --matrix rna <(cat links && tsv 'Y Z much')
    refuses '0 of 1 sources' "'P' against 'X'" -- link-cor --matrix rna <(tsv 'P Y 1')
    refuses 'no rows' -- link-cor --matrix <(head -1 rna) links
    refuses cells -- link-cor --matrix rna --sources "$R2G/accessibility.tsv" links
    refuses_full_disk link-cor --matrix rna links
}

@test "rho is column 4, so links with a distance read back without their header" {
    tsv '#gene a b c' 'r 1 2 3' 'g 2 4 6' >matrix
    tsv '#source target importance distance' 'r g 0.5 -900' | link-cor --matrix matrix >links
    diff links <(tsv '#source target importance rho distance' 'r g 0.5 1 -900')
    [[ $(rows links | link-select --top 1 --sign positive --to links | rows | wc -l) == 1 ]]
}
