# METHOD=evidence in both workflows.
load ../support/helpers
load ../support/workflow

setup_file() {
    export DATA=$BATS_FILE_TMPDIR/data PLUS=$BATS_FILE_TMPDIR/plus
    simulate "$DATA" --links contact --spacing 3000
    from_counts OUT="$PLUS" METHOD=evidence
}

from_counts() {
    analyse_simulated ATAC="$DATA/filtered_feature_bc_matrix" TOPICS=8 LDA_OPTIONS='--sweeps 40' "$@"
}

headers() {
    for file in "${@:2}"; do grep -m1 '^#[^#]' "$1/$file"; done
}

@test "scenicplus-run finds the planted TFs, and its report and grn-why tell of them" {
    holds "$(planted_found "$DATA/truth.tsv" "$PLUS/eregulons.tsv") >= 0.8"
    read -r _ tf _ gene _ < <(rows "$PLUS/eregulons.tsv")
    grep -q "$tf" "$PLUS/report.html"
    grep -q '<h1>.* evidence method' "$PLUS/report.html"
    grn-why --gene "$gene" "$tf" "$PLUS" >answer
    grep -q "$gene" answer
    [[ $(head -1 "$PLUS/significance.tsv") == *rivals* ]]
}

@test "the methods of scenicplus-run share their first steps, and write the same columns" {
    cp -a "$PLUS" run
    scenicplus-run OUT=run METHOD=published TOP_REGIONS=200 R2G_OPTIONS='--trees 20' TF2G_OPTIONS='--trees 20' 2>log
    [[ $(made log) == *r2g.tsv* && ! $(made log) =~ models|topics.tsv|atac.tsv ]]
    files=(eregulons{,-direct,-extended}.tsv r2g{,-selected}.tsv tf2g.tsv search-space.tsv tfs.txt
        cistromes/direct{,-motifs}.tsv significance.tsv quality.tsv)
    diff <(headers run "${files[@]}") <(headers "$PLUS" "${files[@]}")
    run -1 cmp -s run/r2g.tsv "$PLUS/r2g.tsv"

    scenicplus-run OUT=run METHOD=evidence
    for file in "${files[@]}" auc-genes.tsv; do cmp "run/$file" "$PLUS/$file"; done
}

@test "contacts and the user's search space reach the links" {
    cp -a "$PLUS" run
    cut -f 3,4 "$DATA/truth.tsv" >planted
    scenicplus-run OUT=run CONTACTS=planted run/r2g.tsv
    share() { awk 'NR == FNR { is[$0]; next } { all += $3; if ($1 "\t" $2 in is) n += $3 } END { print n / all }' planted "$1"; }
    holds "$(share run/r2g.tsv) > 1.1 * $(share "$PLUS/r2g.tsv")"
    run -2 scenicplus-run OUT=run METHOD=published
    [[ $output == *'CONTACTS= needs METHOD=evidence'* ]]

    scenicplus-run OUT=run METHOD=evidence CONTACTS= SEARCH_SPACE=planted run/r2g.tsv
    holds "$(share run/r2g.tsv) == 1"
}

@test "a prebuilt ranking and unpaired assays will do" {
    from_counts OUT=first METHOD=evidence first/ranking.tsv.gz
    from_counts OUT=run METHOD=evidence GENOME= MOTIFS= RANKING=first/ranking.tsv.gz UNPAIRED=1 \
        ATAC_LABELS="$DATA/labels.tsv" run/eregulons.tsv
    holds "$(planted_found "$DATA/truth.tsv" run/eregulons.tsv) >= 0.8"
}

@test "scenic-run shares its database between the methods, and needs no seed" {
    infer_tiny OUT=run METHOD=grnboost2
    before=$(headers run links.tsv pruned.tsv regulon-motifs.tsv regulons.tsv)
    scenic-run OUT=run METHOD=evidence TARGET_OPTIONS='--min-genes 5' 2>log
    [[ $(made log) == *regulons.tsv* && $(made log) != *databases* ]]
    [[ $(headers run links.tsv pruned.tsv regulon-motifs.tsv regulons.tsv) == "$before" ]]
    holds "$(planted_found "$DATA/truth.tsv" run/regulons.tsv) >= 0.8"
    tf=$(sed -n '2s/(.*//p' run/regulons.tsv)
    grn-why "$tf" run >answer
    grep -q "$tf" answer

    cp run/pruned.tsv first
    scenic-run OUT=run SEED=2 run/pruned.tsv
    cmp first run/pruned.tsv
    scenic-run OUT=run REPRESSORS=1 EXTENDED=1 RUNS=2
    grep -q '_extended(+)' run/regulons.tsv
    grep -q '^TF[0-9]*(-)' run/regulons.tsv
}

@test "the differences between samples are taken out" {
    for sample in 1 2; do simulate_tiny "s$sample" --planted 0 --types 1 --sample $sample --batch-effect 0.7; done
    tsv 'sample rna' s{'1 s1','2 s2'}/filtered_feature_bc_matrix >sheet
    DATA=s1 infer_tiny OUT=run METHOD=evidence RNA= LABELS= SAMPLES=sheet run/links.tsv
    DATA=s1 infer_tiny OUT=untold METHOD=evidence RNA=run/rna.tsv LABELS= untold/links.tsv
    strongest() { rows "$1/links.tsv" | cut -f 4 | sort -gr | sed -n 10p; }
    holds "$(strongest untold) > 2 * $(strongest run)"
}
