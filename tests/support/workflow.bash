# Small simulations for the tests of the workflows.

# simulate FOLDER [OPTION...]
simulate() {
    sim-multiome -q --out "$1" --cells 300 --genes 300 --regions 2400 --tfs 12 --motifs 60 --types 4 "${@:2}"
}

# analyse_simulated SETTING...: scenicplus-run on the simulation in $DATA, given ATAC= or FRAGMENTS=.
# Later settings replace earlier ones.
analyse_simulated() {
    scenicplus-run RNA="$DATA/filtered_feature_bc_matrix" LABELS="$DATA/labels.tsv" \
        GENOME="$DATA/genome.fa" GENES="$DATA/genes.gtf" MOTIFS="$DATA/motifs.jaspar" \
        MOTIF2TF="$DATA/motif2tf.tbl" "$@"
}

# made LOG: the files that a run made, from its messages, without the run folder.
made() {
    sed -n 's|^making [^/]*/||p' "$1" | sort | xargs
}

# same_results FOLDER FOLDER: everything but the logs and settings. The report shows the paths of
# the inputs, which may differ, in the rows of its settings.
same_results() {
    local setting='<th scope="row">[A-Z_0-9]*</th><td class="code">'
    diff -r -x log -x settings -x settings.tsv -x report.html "$1" "$2" &&
        cmp <(grep -v "$setting" "$1/report.html") <(grep -v "$setting" "$2/report.html")
}

# planted_found TRUTH RESULT: the share of planted activators that the result holds as such.
planted_found() {
    awk -F '\t' '
        FNR == 1 { file++; next }
        file == 1 && $1 ~ /\+\/\+$/ && !planted[$2]++ { n++ }
        file == 2 && $1 ~ /(\+\/\+|\(\+\))$/ {
            tf = $1; sub(/[_(].*/, "", tf)
            if (tf in planted && !seen[tf]++) found++
        }
        END { print found / n }' "$1" "$2"
}
