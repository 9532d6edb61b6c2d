load ../support/helpers

CASE=$REFERENCE/eregulons

small_case() {
    tsv '#source target importance rho' 'T_1 g1 9 0.5' 'T_1 g2 8 -0.5' 'T_1 g3 7 0.05' >tf2g
    tsv '#set member' 'T_1 chr1:0-9' 'T_1 chr1:20-29' 'UNKNOWN chr1:0-9' >cistromes
    tsv '#source target importance rho rules' 'chr1:0-9 g1 0.4 0.2 a,b' 'chr1:0-9 g2 0.3 0.2 b' \
        'chr1:0-9 g3 0.3 0.2 b' 'chr1:20-29 g1 0.1 -0.3 a' 'chr1:40-49 g1 0.5 0.9 a' >r2g
}

@test "a module for each TF, pair of signs and rule" {
    small_case
    egrn-modules --cistromes cistromes --tf2g tf2g --kind extended r2g >found
    tsv '#module gene region tf key eregulon importance_r2g rho_r2g importance_tf2g rho_tf2g' \
        'T_1_extended_+/+|a g1 chr1:0-9 T_1 T_1|+ T_1_extended_+/+ 0.4 0.2 9 0.5' \
        'T_1_extended_+/+|b g1 chr1:0-9 T_1 T_1|+ T_1_extended_+/+ 0.4 0.2 9 0.5' \
        'T_1_extended_+/-|a g1 chr1:20-29 T_1 T_1|+ T_1_extended_+/- 0.1 -0.3 9 0.5' \
        'T_1_extended_-/+|b g2 chr1:0-9 T_1 T_1|- T_1_extended_-/+ 0.3 0.2 8 -0.5' | diff - found
    egrn-modules --cistromes cistromes --tf2g tf2g --min-rho 0.03 r2g >found
    grep -q '^T_1_direct_+/+|b.g3' found
}

@test "the same bytes everywhere, and in shards" {
    link-select --rules scenicplus "$CASE/r2g.tsv" >r2g
    same_bytes_everywhere egrn-modules --cistromes "$CASE/cistromes.tsv" --tf2g "$CASE/tf2g.tsv" r2g
    same_in_shards egrn-modules --cistromes "$CASE/cistromes.tsv" --tf2g "$CASE/tf2g.tsv" r2g
}

@test "a header alone passes from any input, and no module gives a warning" {
    for emptied in r2g tf2g cistromes; do
        small_case
        sed -i 1q "$emptied"
        egrn-modules --cistromes cistromes --tf2g tf2g r2g >found
        [[ $(<found) == '#module'*rho_tf2g ]]
    done
    small_case
    egrn-modules --cistromes cistromes --tf2g tf2g --min-rho 0.6 r2g >found 2>said
    [[ $(<found) == '#module'*rho_tf2g && $(<said) == *'of 2 cistromes, 1 have'*'have 4 selected'* ]]
}

@test "cistromes that miss the few selected regions are no mismatch, and other spellings match" {
    small_case
    sed 2,5d r2g | egrn-modules --cistromes cistromes --tf2g tf2g >found 2>said
    [[ -z $(rows found) && $(<said) == *'have 0 selected links'* ]]
    egrn-modules --cistromes <(sed 's/chr1:/1-/' cistromes) --tf2g tf2g r2g >found
    egrn-modules --cistromes cistromes --tf2g tf2g r2g | cmp - found
    refuses '0 of 2 regions' -- egrn-modules --cistromes <(sed s/chr1/NC_1/ cistromes) --tf2g tf2g r2g
}

@test "bad input is refused" {
    small_case
    modules=(egrn-modules --cistromes cistromes --tf2g tf2g)
    gzip <r2g >whole.gz
    head -c -12 whole.gz >cut.gz
    refuses cut.gz 'cut short' -- "${modules[@]}" cut.gz
    refuses :7 '2 fields' -- "${modules[@]}" <(cat r2g && tsv 'chr1:0-9 g4')
    refuses :7 "'much'" -- "${modules[@]}" <(cat r2g && tsv 'chr1:0-9 g4 much 1 a')
    refuses rules link-select -- "${modules[@]}" <(cut -f1-4 r2g)
    refuses '0 of 2 regions' -- "${modules[@]}" <(sed 's/9\t/8\t/' r2g)
    refuses '0 of 3 genes' -- "${modules[@]}" <(sed 's/\tg/\th/' r2g)
    refuses '0 of 2 TFs' -- egrn-modules --cistromes cistromes --tf2g <(sed s/T_1/T_2/ tf2g) r2g
    refuses rho link-cor -- egrn-modules --cistromes cistromes --tf2g <(cut -f1-3 tf2g) r2g
    refuses_full_disk "${modules[@]}" r2g
}
