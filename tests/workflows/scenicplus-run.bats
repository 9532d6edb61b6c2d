load ../support/helpers
load ../support/workflow

export DATA=$BATS_FILE_TMPDIR/data BASE=$BATS_FILE_TMPDIR/base

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    simulate data
    analyse OUT=base
}

analyse() {
    analyse_simulated ATAC="$DATA/filtered_feature_bc_matrix" TOPICS=8 TOP_REGIONS=300 \
        R2G_OPTIONS='--trees 100' "$@"
}

@test "a run from matrices finds the network, and records how" {
    cd "$BASE"
    holds "$(planted_found "$DATA/truth.tsv" eregulons.tsv) >= 0.8"
    names=$(distinct_eregulons eregulons.tsv | cut -f1 | sort -u)
    [[ $names != $(rows eregulons.tsv | cut -f1 | sort -u) ]]
    for file in auc-genes auc-regions rss rss-regions quality significance; do
        [[ $(rows "$file.tsv" | cut -f1 | sort) == "$names" ]]
    done
    grep -q "	eRegulons	$(wc -l <<<"$names")$" summary.tsv
    grep -q "	triplets	$(distinct_eregulons eregulons.tsv | wc -l)$" summary.tsv
    [[ $(rows embedding.tsv | wc -l) == 300 && $(rows clusters.tsv | wc -l) == 300 ]]
    [[ $(rows eregulons-filtered.tsv | wc -l) -gt 0 ]]
    grep -qx 'SEED	555' settings.tsv
    grep -q '^scenicplus-run	[0-9]' settings.tsv
    [[ -z $(find . -name '*.part') ]]
}

@test "a logged command works when pasted into bash" {
    cp -a "$BASE" base
    rm base/r2g.tsv
    sed '/&& mv /q' base/log/r2g.tsv.log | bash
    cmp base/r2g.tsv "$BASE/r2g.tsv"
}

@test "one thread gives the same bytes on the baseline instruction set" {
    GRNUTILS_ISA=baseline analyse OUT=run THREADS=1
    same_results "$BASE" run
    cmp "$BASE/report.html" run/report.html
}

@test "only the steps that a change touches are redone" {
    cp -a "$BASE" run
    analyse OUT=run THREADS=1 2>log
    [[ -z $(made log) ]]
    analyse OUT=run FILTER_OPTIONS='--genes-above 5' 2>log
    [[ $(made log) == 'eregulons-filtered.tsv'* && $(made log) != *auc* ]]
    analyse OUT=run SPACE_OPTIONS='--upstream 50000' 2>log
    [[ $(made log) == *r2g.tsv*search-space.tsv* && $(made log) != *@(tf2g|models|ranks|hits)* ]]
    head -200 "$DATA/labels.tsv" >fewer.tsv
    analyse OUT=run SPACE_OPTIONS='--upstream 50000' LABELS=fewer.tsv 2>log
    [[ $(made log) == *sets/dars.tsv* && $(made log) != *@(r2g|models)* ]]
    analyse OUT=run
    same_results "$BASE" run
}

@test "a run that is killed again and again ends with the bytes of an unbroken one" {
    for file in rna.tsv models/8.tsv hits/dem-all.tsv tf2g.tsv r2g.tsv; do
        start_in_group analyse OUT=run
        await grep -q "^making .*run/$file" started.log
        kill_started
        [[ ! -e run/report.html ]]
    done
    analyse OUT=run
    same_results "$BASE" run
}

@test "the run without promoters adds hits, and SCORES stands in for sequences" {
    cp -a "$BASE" run
    analyse OUT=run WITHOUT_PROMOTERS=1
    for method in ctx dem; do
        [[ $(rows "run/hits/$method-distal.tsv" | wc -l) -gt 0 ]]
        rows "run/hits/$method-distal.tsv" | cut -f3 | sed 's/[:-]/\t/g' >regions.bed
        bedtools intersect -u -a regions.bed -b run/promoters.bed >in-promoters
        [[ ! -s in-promoters ]]
    done
    analyse OUT=run run/scores.tsv
    mv run/scores.tsv .
    analyse OUT=run GENOME= MOTIFS= SCORES=scores.tsv
    cmp run/eregulons.tsv "$BASE/eregulons.tsv"
}

@test "scores.tsv and ranking.tsv are made on request, and change nothing else" {
    cp -a "$BASE" run
    [[ ! -e run/scores.tsv && ! -e run/ranking.tsv ]]
    analyse OUT=run run/scores.tsv run/ranking.tsv 2>log
    [[ $(made log) == 'ranking.tsv scores.tsv' ]]
    motif-score --motifs "$DATA/motifs.jaspar" --genome "$DATA/genome.fa" --padding 1000 run/regions.txt |
        cmp - run/scores.tsv
    ctx-rank --seed 555 run/scores.tsv | cmp - run/ranking.tsv
    analyse OUT=run 2>log
    [[ -z $(made log) ]]
    grn-report run >report.html
    analyse OUT=run MIN_RHO=0.1 2>log
    [[ $(made log) == *eregulons-direct.tsv* && $(made log) != *@(hits|ranks)* ]]
    run -1 grep 'not part of this run' log
}

@test "kept scores give the network of piped ones, by either method, and are not made again" {
    cp -a "$BASE" run
    analyse OUT=run KEEP_SCORES=1
    cmp run/eregulons.tsv "$BASE/eregulons.tsv"
    analyse OUT=run KEEP_SCORES=1 METHOD=evidence run/eregulons.tsv 2>log
    [[ $(made log) != *scores.tsv* && $(rows run/eregulons.tsv) ]]
    cp run/evidence/direct-triplets.tsv run/eregulons.tsv .
    analyse OUT=run METHOD=evidence run/eregulons.tsv 2>log
    [[ $(made log) == *evidence/sites.tsv.gz* ]]
    cmp run/evidence/direct-triplets.tsv direct-triplets.tsv
    cmp run/eregulons.tsv eregulons.tsv
}

@test "of a large collection, the evidence method scans only what it uses, to the same result" {
    sim-multiome -q --out data --cells 150 --genes 200 --tfs 20 --motifs 1200 --types 3
    DATA=data analyse OUT=run METHOD=evidence
    mat-cat --names rows run/evidence/sites.tsv.gz | rows >scanned
    [[ $(wc -l <scanned) == 1000 && ! -e run/ranking.tsv.gz && $(rows run/eregulons.tsv) ]]
    cp run/{tf-tests,eregulons}.tsv .
    DATA=data analyse OUT=run METHOD=evidence run/ranking.tsv.gz
    [[ $(mat-cat --names rows run/ranking.tsv.gz | rows | wc -l) == 1200 ]]
    DATA=data analyse OUT=run METHOD=evidence KEEP_SCORES=1 run/eregulons.tsv
    cmp run/tf-tests.tsv tf-tests.tsv
    cmp run/eregulons.tsv eregulons.tsv
}

@test "a run that rightly finds nothing ends well and names the step" {
    cp -a "$BASE" run
    analyse OUT=run CTX_OPTIONS='--nes 100' DEM_OPTIONS='--log2fc 100' 2>log
    grep -q 'warning: no enriched motifs were left after ctx-recover and dem-test' log
    for file in eregulons auc-genes auc-regions rss; do
        [[ -s run/$file.tsv && -z $(rows "run/$file.tsv") ]]
    done
}

@test "without labels, clusters stand in" {
    cp -a "$BASE" run
    analyse OUT=run LABELS=
    holds "$(planted_found "$DATA/truth.tsv" run/eregulons.tsv) >= 0.8"
    [[ $(rows run/rna-clusters.tsv | cut -f2 | sort -u | wc -l) -gt 2 ]]
    cmp run/labels.tsv run/clusters.tsv
}

@test "bad settings are refused at once" {
    for pair in 'LABEL=x:unknown setting LABEL' 'GENES=:GENES= is needed' 'GENES=absent:no such file' \
        'FRAGMENTS=x:exactly one of' 'TOPICS=many:TOPICS is not valid' 'UNPAIRED=yes:0 or 1' \
        'DEM_OPTIONS=--nes:DEM_OPTIONS is not valid' 'OUT=a b:OUT may hold only'; do
        run -2 analyse OUT=run "${pair%%:*}"
        [[ $output == *"${pair#*:}"* && ! -e run ]]
    done
    [[ $(scenicplus-run --help) == *'Usage: scenicplus-run OUT='* ]]
    [[ $(scenicplus-run --version) == 'scenicplus-run (grnutils) '[0-9]* ]]
}

@test "the other workflow is kept out of the run folder" {
    cp -a "$BASE" run
    run -2 scenic-run OUT=run RNA="$DATA/filtered_feature_bc_matrix" TFS="$DATA/tfs.txt" \
        MOTIF2TF="$DATA/motif2tf.tbl" MOTIFS="$DATA/motifs.jaspar" PROMOTERS="$DATA/promoters.fa"
    [[ $output == *'run holds a run of scenicplus-run; give another OUT'* ]]
    diff -r "$BASE" run
}

# shellcheck disable=SC2016,SC1003 # nothing here may be expanded
@test "odd paths and labels stay text" {
    cp -a "$BASE" run
    odd='a b;$(touch ran)`touch ran`$(shell touch ran)"#,%\'"'"
    mkdir -- "$odd"
    awk -v OFS='\t' 'NR == 1 { $2 = "$x; y" } NR > 1 { $2 = $2 " $(touch ran) & <b>" } 1' \
        "$DATA/labels.tsv" >"$odd/labels"
    analyse OUT=run LABELS="$odd/labels" LABEL_COLUMN='$x; y'
    [[ -z $(find . -name ran) && $(head -1 run/rss.tsv) == *'type1 $(touch ran) & <b>'* ]]
    # DEM draws each background by the set's name, so only the sets themselves must be the same.
    same_rows <(cut -f2- "$BASE/sets/dars.tsv" | sed 1d) <(cut -f2- run/sets/dars.tsv | sed 1d)
}

@test "a Makefile can include the workflow" {
    cp -a "$BASE" run
    {
        echo "OUT = run"
        rows run/settings.tsv | sed '1d; s/\t/ = /'
        echo "include $GRNUTILS_BUILD/bin/scenicplus-run"
        printf 'count.txt: run/eregulons.tsv\n\twc -l <$< >$@\n'
    } >Makefile
    make count.txt 2>log
    [[ $(<count.txt) == $(wc -l <run/eregulons.tsv) && -z $(made log) ]]
}

@test "cells that only one assay has are warned of once for each assay, and a finished run has nothing due" {
    simulate_tiny tiny --spacing 3000
    rows tiny/labels.tsv | cut -f 1 >cells
    mat-select -q --type genes --columns <(tail -n +31 cells) tiny/filtered_feature_bc_matrix >rna.tsv
    head -n 125 cells >atac-cells
    DATA=tiny analyse OUT=run RNA=rna.tsv CELLS=atac-cells METHOD=evidence LDA_OPTIONS='--sweeps 30' all motifs 2>log
    [[ $(grep -o 'loss of .* cells' log | cut -d ' ' -f 4-6 | sort | xargs) == '25 of 120 30 of 125' ]]
    [[ $(grep -c 'loss of' log) == 2 && -z $(scenicplus-run OUT=run -n all motifs) ]]
}
