# awk -f recovery.awk genes.txt truth.tsv eregulons.tsv: how much of the planted network came back.
# Chance is the precision of targets drawn at random from all genes.
BEGIN { FS = "\t" }
FNR == 1 { file++; next }
file == 1 { n_genes++; next }
$1 !~ /_direct_\+\/\+$/ || seen[file, $2, $4]++ { next }
file == 2 { planted[$2, $4]; n_planted_links++; if (!targets[$2]++) n_planted++ }
file == 3 {
    n_links++
    is_planted = $2 in targets
    if (!found[$2]++) { n_found += is_planted; n_others += !is_planted }
    n_true += ($2, $4) in planted
    if (is_planted) by_chance += targets[$2] / n_genes
}
END {
    printf "  TFs found:         %d of %d, and %d that were not planted\n", n_found, n_planted, n_others
    printf "  target recall:     %.2f\n", n_true / n_planted_links
    printf "  target precision:  %.2f (chance: %.3f)\n", n_links ? n_true / n_links : 0, n_links ? by_chance / n_links : 0
}
