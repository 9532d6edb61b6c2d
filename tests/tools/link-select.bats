load ../support/helpers

GRN=$REFERENCE/grn-modules
R2G=$REFERENCE/r2g-binarize

small_links() {
    tsv '#source target importance rho' 'A g1 5 0.1' 'A g2 3 -0.9' 'A g3 3 0.5' 'A g4 3 0.2' \
        'B g1 4 0.8' 'B g2 0.0005 0.4' 'B g3 9 nan' >links
}

members() {
    link-select "$@" links | rows | cut -f1,2 | tr '\t' : | xargs
}

@test "pySCENIC's modules, activating and repressing" {
    link-cor --matrix "$GRN/expr.tsv" "$GRN/adjacencies.tsv" >links
    link-select --rules pyscenic links >found
    close_tables "$GRN/expected.tsv" found 2 0 1e-8
    link-select --rules pyscenic --sign both links >found
    close_tables "$GRN/expected-all.tsv" found 2 0 1e-8
}

@test "the seven link sets of SCENIC+" {
    link-select --rules scenicplus "$R2G/r2g.tsv" >found
    [[ $(head -1 found) == $(tsv '#region gene importance rho rules') ]]
    rows found | sed 's/perTarget//g; s/q90/q0.9/; s/q\([89]5\)/q0.\1/g' |
        awk -v OFS='\t' '{ for (n = split($5, rule, ","); n; n--) print rule[n], ($4 > 0 ? "+" : "-"), $2, $1 }' >long
    same_rows <(grep -v '^basc.*OVER100' "$R2G/expected.tsv") <(grep -v '^basc.*OVER100' long)
}

# The cubic recurrence on all 140 links keeps 56; on the 100 weakest, as published, 83.
@test "BASC looks at all of a gene's links" {
    link-select --rules scenicplus --basc "$R2G/r2g.tsv" >found
    [[ $(grep -c OVER100 found) == 56 ]]
}

@test "each rule, and ties" {
    small_links
    [[ $(members --threshold 3) == 'A|+|w3:g1 B|+|w3:g1' ]]
    [[ $(members --quantile 0.5 --sign ignore) == 'A|.|q50:g1 B|.|q50:g1 B|.|q50:g3' ]]
    [[ $(members --top 2 --sign positive --min-importance 1) == 'A|+|top2:g1 A|+|top2:g3 B|+|top2:g1' ]]
    [[ $(members --top 2 --ties all --sign positive) == *'A|+|top2:g3 A|+|top2:g4 B'* ]]
    [[ $(members --sign negative) == 'A|-|all:g2' ]]
    [[ $(members --min-rho 0.5) == 'A|-|all:g2 B|+|all:g1' ]]
    [[ $(members --top 1 --order-by product --sign positive) == 'A|+|top1:g3 B|+|top1:g1' ]]
    [[ $(members --top 1 --order-by absolute-product --sign ignore) == 'A|.|top1:g2 B|.|top1:g1' ]]
    [[ $(members --top-per-target 5 --min-per-target 2) == 'A|+|top5perTarget:g1 B|+|top5perTarget:g1' ]]
    [[ $(members --top 3 --self yes --min-size 4) == 'A|+|top3:A A|+|top3:g1 A|+|top3:g3 A|+|top3:g4' ]]
}

@test "the paper's rules choose first and look at the sign afterwards" {
    small_links
    [[ $(members --rules paper --top 2 --min-size 1) == 'A|+|top2:A A|+|top2:g1 B|+|top2:B B|+|top2:g1' ]]
    link-select --rules paper --min-size 1 links >found
    [[ $(rows found | grep ^B | cut -f1 | uniq | cut -d'|' -f3 | xargs) == 'w0.001 w0.005 top50 top5perTarget top10perTarget top50perTarget' ]]
    run -1 grep g2 found
}

@test "links without rho have no sign, and a source is in its set once" {
    tsv 'TF Target weight' 'A A 7' 'A g1 2' >links
    [[ $(link-select --self yes links | rows) == $(tsv 'A|.|all A 7' 'A|.|all g1 2') ]]
    refuses rho link-cor -- link-select --rules pyscenic links
}

@test "the same bytes everywhere" {
    same_bytes_everywhere link-select --rules scenicplus "$R2G/r2g.tsv"
    same_bytes_everywhere link-select --rules pyscenic "$REFERENCE/eregulons/tf2g.tsv"
}

@test "an empty result is a header, with a warning unless the input was empty too" {
    small_links
    link-select --threshold 10 links >found 2>said
    [[ $(<found) == $(tsv '#set member weight') && $(<said) == *'of 7, 7 pass'*'6 of these'* ]]
    link-select --rules pyscenic links >found 2>said
    [[ $(<found) == $(tsv '#set member weight') && $(<said) == *'none has 20 members'* ]]
    [[ $(head -1 links | link-select --rules scenicplus 2>&1) == $(tsv '#source target importance rho rules') ]]
    [[ $(head -1 links | link-select --rules pyscenic 2>&1) == $(tsv '#set member weight') ]]
}

@test "bad input is refused" {
    small_links
    gzip <"$R2G/r2g.tsv" >whole.gz
    head -c 5000 whole.gz >cut.gz
    refuses cut.gz 'cut short' -- link-select cut.gz
    refuses :9 '3 fields' -- link-select <(cat links && tsv 'C g1 1')
    refuses :9 "'much'" -- link-select <(cat links && tsv 'C g1 much 1')
    refuses "'g1' appears twice for A" -- link-select links links
    refuses '10001 links' BASC -- link-select --basc <(seq 10001 | sed 's/.*/r&\tgene1\t&/')
    refuses_full_disk link-select links
    run -2 link-select --top 1.5 links
    run -2 link-select --rules scenicplus --min-size 3 links
    run -2 link-select --top "$(seq -s, 33)" links
}
