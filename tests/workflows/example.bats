load ../support/helpers

@test "the example finds most planted TFs, with targets far above chance" {
    MAKEFLAGS=' -- CC=cc' "$ROOT/examples/simulated/run" example >printed
    cat printed
    [[ $(grep -c '^  type.*_direct_+/+ (0\.' printed) == 6 ]]
    read -r found planted < <(awk '/TFs found/ { print $3, $5 + 0 }' printed)
    read -r precision chance < <(awk '/target precision/ { print $3, $5 + 0 }' printed)
    holds "$found >= 0.8 * $planted && $planted >= 8"
    holds "$precision >= 5 * $chance && $chance > 0"
    for class in +/+ +/- -/+ -/-; do
        grep -qF "_direct_$class" example/run/eregulons.tsv
    done
    grep -q ">TF.*_direct_+/+<" example/heatmap.svg
    grep -q _extended_ example/run/eregulons.tsv
}
