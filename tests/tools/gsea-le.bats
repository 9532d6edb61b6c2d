load ../support/helpers

CASE=$REFERENCE/gsea-le

small_case() {
    tsv '#gene score' 'e 1' 'c 3' 'b 3' 'a 4' 'd 2' >ranking
    tsv '#set member note' 'S a x' 'T e y' 'S b z' 'S b w' 'S e v' >sets
}

@test "scores and leading edges agree with GSEApy's" {
    gsea-le --ranking "$CASE/ranking.tsv" --summary summary "$CASE/sets.tsv" >found
    close_tables "$CASE/expected.tsv" summary 1 1e-8
    same_rows "$CASE/expected-edge.tsv" <(cut -f1,2 found)
}

@test "permutations give GSEApy's NES and p" {
    gsea-le --ranking "$CASE/ranking.tsv" --permutations 1000 --summary summary "$CASE/sets.tsv" >found
    [[ $(head -1 found) == $(tsv '#set member weight es nes p p_adj') ]]
    awk 'NR == 1 || ($3 != "nan" && $3 > 0)' summary >positive
    for run in 1 2; do
        awk 'NR == FNR { is_positive[$1]; next } $1 in is_positive' positive "$CASE/expected-null.tsv" |
            sed "1s/_$run//g" >expected
        close_tables <(columns expected set nes) positive 1 0 0.05
        close_tables <(columns expected set p) positive 1 0.07
    done
}

@test "lines pass whole and in order; ties go by name, and a repeated member counts once" {
    small_case
    gsea-le --ranking ranking sets >found
    tsv '#set member note weight es' 'S a x 4 0.875' 'T e y 1 -1' 'S b z 3 0.875' 'S b w 3 0.875' | diff - found
    gsea-le --ranking ranking found | cut -f1-3 | diff <(cut -f1-3 found) -
}

@test "GMT gives the edges of the table" {
    small_case
    tsv 'S about a b e' 'T about e' | gsea-le --ranking ranking >found
    tsv '#set member weight es' 'S a 4 0.875' 'S b 3 0.875' 'T e 1 -1' | diff - found
}

@test "a key chooses the ranking, and its sign the rows" {
    tsv '#source target importance rho' 'X a 3 0.5' 'X b 2 -0.5' 'X c 1 0.5' 'X d 0.5 -0.5' 'X e 9 0.05' \
        'Y a 1 0.5' 'Y b 2 0.5' >ranking
    tsv '#set member key' 'all e X' 'up a X|+' 'up e X|+' 'down d X|-' 'other a Y' 'none a Z' >sets
    gsea-le --ranking ranking --key key sets | rows >found
    tsv 'all e X 9 1' 'up a X|+ 3 1' 'down d X|- 0.5 -1' 'other a Y 1 -1' | diff - found
    gsea-le --ranking ranking --key key --min-rho 0.03 sets | grep -c ^up | grep -qx 2
    [[ $(tsv '#set member' 'Y b' | gsea-le --ranking ranking --key set --weight rho | rows) == $(tsv 'Y b 0.5 -1') ]]
    refuses :8 "'up' has the key 'Y'" -- gsea-le --ranking ranking --key key <(cat sets && tsv 'up b Y')
    refuses "'X|+'" link-cor -- gsea-le --ranking <(cut -f1-3 ranking) --key key sets
    refuses 'table of links' -- gsea-le --ranking ranking sets
}

@test "lines that wait in a temporary file come back unchanged" {
    seq 5000 | awk -v OFS='\t' '{ print "g" $1, 1 / $1 }' >ranking
    seq 4000 | awk 'BEGIN { print "#set\tmember\tnote" } { printf "S\tg%d\t%02500d\n", $1, $1 }' >sets
    gsea-le --ranking ranking sets | cut -f1-3 | cmp - sets
}

@test "the same bytes everywhere" {
    same_bytes_everywhere gsea-le --ranking "$CASE/ranking.tsv" --permutations 50 "$CASE/sets.tsv"
}

@test "a header alone passes, and no edge gives a warning" {
    small_case
    [[ $(head -1 sets | gsea-le --ranking ranking 2>&1) == $(tsv '#set member note weight es') ]]
    gsea-le --ranking <(tsv 'a 0' 'b 0' 'c 1' 'e 0') sets >found 2>said
    [[ -z $(rows found) && $(<said) == *'5 members in 2 sets'* ]]
}

@test "bad input is refused" {
    small_case
    gzip <"$CASE/sets.tsv" >whole.gz
    head -c 5000 whole.gz >cut.gz
    refuses cut.gz 'cut short' -- gsea-le --ranking "$CASE/ranking.tsv" cut.gz
    refuses :7 '2 fields' -- gsea-le --ranking ranking <(cat sets && tsv 'S c')
    refuses :7 "'much'" -- gsea-le --ranking <(cat ranking && tsv 'f much') sets
    refuses "'a' appears twice" -- gsea-le --ranking <(cat ranking && tsv 'a 0') sets
    refuses '0 of 3 members' -- gsea-le --ranking "$CASE/ranking.tsv" sets
    refuses --weight -- gsea-le --ranking <(tsv '#gene log2fc padj' 'a 1 0.1') sets
    refuses_full_disk gsea-le --ranking ranking sets
}
