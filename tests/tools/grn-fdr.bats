load ../support/helpers

# Two cell types. REAL drives g1..g20 in each cell. DECOY is as high in type A as those genes, and
# has the same cistrome, but varies by itself. DOWN represses g21..g40.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    awk -v OFS='\t' '
        function uniform() { state = (state * 16807) % 2147483647; return state / 2147483647 }
        function poisson(mean,  count, product) {
            for (product = uniform(); product > exp(-mean); product *= uniform()) count++
            return count + 0
        }
        function row(name, kind,  cell, mean) {
            printf "%s", name
            for (cell = 1; cell <= 300; cell++) {
                mean = kind == "up" ? real[cell] : kind == "down" ? 3 / down[cell] : kind == "DOWN" ? 3 * down[cell] : 2
                if (kind == "decoy") mean = (cell % 2 ? 4 : 0.3) * (0.3 + 1.4 * uniform())
                printf "\t%d", poisson(mean * depth[cell])
            }
            print ""
        }
        BEGIN {
            state = 1
            printf "#gene"
            for (cell = 1; cell <= 300; cell++) {
                printf "\tc%d", cell
                print "c" cell, cell % 2 ? "A" : "B" >"labels"
                real[cell] = (cell % 2 ? 4 : 0.3) * (0.3 + 1.4 * uniform())
                down[cell] = 0.4 + 1.2 * uniform()
                depth[cell] = 0.4 + 1.2 * uniform()
            }
            print ""
            row("REAL", "up"); row("DECOY", "decoy"); row("DOWN", "DOWN")
            for (gene = 1; gene <= 200; gene++) {
                row("g" gene, gene <= 20 ? "up" : gene <= 40 ? "down" : "other")
                region = "chr1:" gene * 1000 "-" gene * 1000 + 500
                print region, "g" gene, 0.5, 0.3 >"links"
                if (gene <= 20) print "REAL\t" region "\nDECOY", region >"cistromes"
                else if (gene <= 40) print "DOWN", region >"cistromes"
            }
        }' >rna
    tsv '#eregulon tf region gene' 'REAL_direct_+/+ REAL chr1:1000-1500 g1' 'REAL_direct_-/+ REAL chr1:2000-2500 g2' \
        'REAL_direct_+/- REAL chr1:2000-2500 g2' 'DECOY_direct_+/+ DECOY chr1:1000-1500 g1' \
        'DOWN_direct_-/+ DOWN chr1:21000-21500 g21' >eregulons
}

setup() {
    set -o pipefail
    cp "$BATS_FILE_TMPDIR"/* "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR" || return
    by_region=(grn-fdr --matrix rna --labels labels --cistromes cistromes --links links)
}

significant() {
    awk '!/^#/ && $NF <= 0.05 { print $1 }' "$@" | uniq | xargs
}

@test "covariation within cell types counts, and sharing a cell type does not" {
    "${by_region[@]}" --summary summary eregulons >tested
    [[ $(significant tested) == 'REAL_direct_+/+ DOWN_direct_-/+' ]]
    [[ $(significant summary) == $(significant tested) ]]
    cut -f 1-4 tested | cmp - eregulons
    "${by_region[@]}" tested | cmp - tested
    # Told of no cell types, the test takes the decoy too.
    sed -i 's/B$/A/' labels
    [[ $("${by_region[@]}" eregulons | significant) == *DECOY* ]]
}

@test "regulons are tested on the genes at the top of their motifs, among all TFs tried" {
    awk -v OFS='\t' 'BEGIN {
        for (gene = 1; gene <= 200; gene++) { head = head "\tg" gene; m1 = m1 "\t" 200 - gene; m2 = m2 "\t" (gene > 20) * (200 - gene) }
        print "#motif" head "\nm1" m1 "\nm2" m2 }' | ctx-rank >ranking
    tsv '#set member' 'REAL(+) m1' 'DECOY(+) m1' 'DOWN_extended(-) m2' >motifs
    tsv '#set member weight' 'REAL(+) g1 1' 'DECOY(+) g1 1' 'DOWN_extended(-) g21 1' >regulons
    set -- grn-fdr --matrix rna --labels labels --tf-motifs motifs --ranking ranking regulons
    "$@" --tried <(tsv REAL DECOY DOWN) --summary few >tested
    [[ $(significant tested) == 'REAL(+) DOWN_extended(-)' ]]
    "$@" --tried <(seq -f 'TF%g' 300) --summary many >/dev/null
    ratio=$(paste few many | awk '$1 == "REAL(+)" { print $10 / $5 }')
    holds "$ratio > 99.9 && $ratio < 100.1"
}

@test "one cell a label is no evidence" {
    awk -v OFS='\t' '{ $2 = $1 } 1' labels >lone
    mv lone labels
    [[ $("${by_region[@]}" eregulons | rows | cut -f 5 | sort -u) == 1 ]]
}

@test "the same bytes everywhere; empty input passes; bad input is refused" {
    same_bytes_everywhere "${by_region[@]}" eregulons
    [[ $(head -1 eregulons | "${by_region[@]}") == $(tsv '#eregulon tf region gene fdr') ]]
    refuses :2 OTHER cistromes -- "${by_region[@]}" <(sed s/REAL/OTHER/g eregulons)
    refuses :2 signs -- "${by_region[@]}" <(sed 's|_direct_+/+||' eregulons)
    refuses_full_disk "${by_region[@]}" eregulons
    sed -i 's/\tg/\tx/' links
    refuses '0 of 200 genes' -- "${by_region[@]}" eregulons
}
