# Myeloid progenitors of Paul et al. 2015. The network is each TF's 50 strongest positive links.
load ../support/helpers

PAUL=${GRNUTILS_DATA:-}/paul2015
RUN=$BATS_FILE_TMPDIR

infer() {
    needs_data paul2015 genes
    [[ ! -e $RUN/network ]] || return 0
    # The list has PU.1 as Spi1, and these data under its old symbol.
    echo Sfpi1 | cat "$GRNUTILS_DATA/genes/tfs-mouse.txt" - >tfs
    gbm-imp -q --regulators tfs "$PAUL/counts" | link-cor -q --matrix "$PAUL/counts" |
        link-select -q --sign positive --top 50 --to links -o "$RUN/network"
}

# toward_erythrocytes TF LABEL RANKING: its mean shift along the way from the label to them.
toward_erythrocytes() {
    awk -F '\t' -v tf="$1" -v label="$2" '
        $1 == tf && $2 == "Erythrocyte" { x += $7; y += $8 }
        $1 == tf && $2 == label { x -= $7; y -= $8; dx = $4; dy = $5 }
        END { print (dx * x + dy * y) / sqrt(x * x + y * y) }' "$3"
}

opposite_fates() {
    for label in 'Multipotent progenitors' GMP; do
        holds "$(toward_erythrocytes Gata1 "$label" "$1") < 0"
        holds "$(toward_erythrocytes Sfpi1 "$label" "$1") > 0"
    done
}

@test "on principal components, progenitors turn from the erythroid branch without Gata1, and to it without Sfpi1" {
    infer
    tsv Gata1 Sfpi1 | perturb-sim -q --network "$RUN/network" --screen --tfs - --labels "$PAUL/labels.tsv" "$PAUL/counts" >ranking
    opposite_fates ranking
}

@test "so they do on a UMAP" {
    infer
    aucell -q --sets "$RUN/network" "$PAUL/counts" >auc
    cell-embed -q auc >umap
    for tf in Gata1 Sfpi1; do
        perturb-sim -q --network "$RUN/network" --set $tf=0 "$PAUL/counts" | aucell -q --sets "$RUN/network" >$tf
    done
    perturb-shift -q --original auc --embedding umap --labels "$PAUL/labels.tsv" Gata1 Sfpi1 >ranking
    opposite_fates ranking
}
