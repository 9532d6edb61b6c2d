load ../support/helpers

CASE=$REFERENCE/eregulons

trimmed_modules() {
    link-select --rules scenicplus |
        egrn-modules --cistromes "$CASE/cistromes.tsv" --kind direct --tf2g "$CASE/tf2g.tsv" |
        gsea-le --ranking "$CASE/tf2g.tsv" --key key
}

small_case() {
    {
        tsv '#module gene region tf key eregulon importance_r2g rho_r2g importance_tf2g rho_tf2g weight es p_adj'
        tsv 'm1 g2 r1 0.5 0.01' 'm2 g3 r2 0.5 0.2' 'm1 g1 r2 0.5 0.01' 'm2 g1 r2 0.5 0.2' \
            'm3 g4 r1 0.5 0.01' 'm3 g4 r2 0.5 0.01' 'm4 g5 r1 -0.5 0.01' 'm4 g6 r1 -0.5 0.01' |
            awk -v OFS='\t' '{ print $1, $2, $3, "T", "T|+", "E", 1, 0.2, 3, 0.4, 3, $4, $5 }'
    } >modules
}

@test "the chain gives the eRegulons of SCENIC+" {
    trimmed_modules <"$CASE/r2g.tsv" | egrn-merge >found
    same_rows "$CASE/expected.tsv" <(cut -f1-4 found)
    rows found | sort -c -t $'\t' -k1,1 -k4,4 -k3,3
    awk -v OFS='\t' '!/^#/ { genes[$1] += !gene[$1, $4]++; regions[$1] += !region[$1, $3]++ }
        END { for (name in genes) print name, name "_(" genes[name] "g)", name "_(" regions[name] "r)" }' found >names
    same_rows "$CASE/expected-names.tsv" names
}

@test "the trimmed modules have the sizes of SCENIC+" {
    trimmed_modules <"$CASE/r2g.tsv" | sed 's/perTarget//; s/|q90/|q0.9/; s/|q\([89]5\)/|q0.\1/' |
        awk -v OFS='\t' '!/^#/ && $12 > 0 {
            module = $4 OFS substr($6, 13, 1) OFS substr($6, 15) OFS substr($1, 17)
            genes[module] += !seen[module, $2]++
            links[module]++
        } END { for (module in genes) if (genes[module] >= 10) print module, genes[module], links[module] }' >sizes
    same_rows "$CASE/expected-modules.tsv" sizes
}

@test "each triplet carries the scores of its two links" {
    trimmed_modules <"$CASE/r2g.tsv" | egrn-merge >found
    awk 'FILENAME != "found" { importance[$1, $2] = $3; rho[$1, $2] = $4; next }
        FNR > 1 { n++; wrong += $5 != importance[$3, $4] || $6 != rho[$3, $4] || $7 != importance[$2, $4] || $8 != rho[$2, $4] }
        END { exit wrong || !n }' "$CASE/r2g.tsv" "$CASE/tf2g.tsv" found
}

@test "size and sign are judged for each module, before the union" {
    small_case
    [[ $(egrn-merge --min-genes 2 modules | rows | cut -f3,4 | xargs) == 'r2 g1 r1 g2 r2 g3' ]]
    [[ $(egrn-merge --min-genes 2 --padj 0.2 modules | rows | cut -f4 | xargs) == 'g1 g2' ]]
    egrn-merge --min-genes 3 modules >found 2>said
    [[ -z $(rows found) && $(<said) == *'of 8 lines, 6 are'*'has 2 genes'* ]]
}

@test "the same bytes everywhere, and from lines in any order" {
    trimmed_modules <"$CASE/r2g.tsv" >modules
    same_bytes_everywhere egrn-merge modules
    rows modules | sort -k3 | egrn-merge | cmp - <(egrn-merge modules)
}

@test "a header alone passes through the chain" {
    head -1 "$CASE/r2g.tsv" >none
    trimmed_modules <none | egrn-merge >found
    tsv '#eregulon tf region gene importance_r2g rho_r2g importance_tf2g rho_tf2g' | diff - found
}

@test "bad input is refused" {
    small_case
    gzip <modules >whole.gz
    head -c -12 whole.gz >cut.gz
    refuses cut.gz 'cut short' -- egrn-merge cut.gz
    refuses :10 '2 fields' -- egrn-merge <(cat modules && tsv 'm1 g1')
    refuses :2 "'much'" -- egrn-merge <(sed '2s/0.5/much/' modules)
    refuses "'es'" gsea-le -- egrn-merge <(cut -f1-10 modules)
    refuses --permutations -- egrn-merge --padj 0.1 <(cut -f1-12 modules)
    refuses "'m1' is in two" -- egrn-merge <(sed '2s/E/F/' modules)
    refuses 'table of sets' -- egrn-merge "$CASE/cistromes.tsv"
    refuses_full_disk egrn-merge --min-genes 1 modules
}
