# MAX_CELLS: the network comes from a sample, and every cell gets its results.
load ../support/helpers
load ../support/workflow

export DATA=$BATS_FILE_TMPDIR/data

setup_file() {
    simulate_tiny "$DATA" --cells 300
}

plus() {
    analyse_simulated ATAC="$DATA/filtered_feature_bc_matrix" TOPICS=5 TOP_REGIONS=200 CTX_OPTIONS='--nes 2' \
        R2G_OPTIONS='--trees 30' "$@"
}

n_cells() {
    mat-cat --names columns "$1" | rows | wc -l
}

@test "scenic-run infers from the sample, says so, and scores, places and clusters every cell" {
    infer_tiny OUT=run MAX_CELLS=150 2>log
    grep -q 'warning: .* sample of 150 of the 300 cells; MAX_CELLS=' log
    [[ $(grep -c warning: log) == 1 ]]
    grep -q 'sample of 150 of the 300 cells' run/report.html
    [[ $(n_cells run/sampled/rna.tsv) == 150 && $(n_cells run/auc.tsv) == 300 && $(n_cells run/binary.tsv) == 300 ]]
    [[ $(rows run/embedding.tsv | wc -l) == 300 && $(rows run/clusters.tsv | wc -l) == 300 ]]
    [[ $(grep -Ff run/sampled/rna-cells.txt run/labels.tsv | rows | cut -f 2 | sort | uniq -c | xargs) == \
        '50 type1 50 type2 50 type3' ]]
}

@test "scenicplus-run gives every cell topics and activity, also without labels" {
    plus OUT=run MAX_CELLS=200 LABELS= 2>log
    run -1 grep 'loss of' log
    [[ $(n_cells run/models/5.tsv) == 200 && $(n_cells run/expression.tsv) == 200 ]]
    for file in topics auc-genes auc-regions; do
        [[ $(n_cells run/$file.tsv) == 300 ]]
    done
    [[ $(rows run/rna-clusters.tsv | wc -l) == 300 && $(rows run/labels.tsv | wc -l) == 300 ]]
}

@test "scenic-run keeps its matrix once, and the genes that fail the filter are no loss" {
    mat-cat -q --type genes --to sparse "$DATA/filtered_feature_bc_matrix" >rna.tsv
    seq -f $'rare%g\t1:1' 100 >>rna.tsv
    infer_tiny OUT=run RNA=rna.tsv 2>log
    run -1 grep 'mat-select: warning:' log
    [[ $(find run -type f -exec grep -l '^##matrix=sparse' {} + | grep -v binary | xargs stat -c %i | sort -u | wc -l) == 1 ]]
    grn-why --gene rare1 "$(rows run/tfs.txt | head -n 1)" run | grep -q 'gene filter'
}

@test "below the limit nothing is sampled, and no matrix is kept twice" {
    plus OUT=run 2>log
    run -1 grep 'sample of' log
    [[ run/expression.tsv -ef run/rna.tsv && run/sampled/atac.tsv -ef run/atac.tsv ]]
    [[ run/topics.tsv -ef run/models/5.tsv && run/accessibility.tsv -ef run/models/5.tsv ]]
    cell-embed run/auc-genes.tsv | cmp - run/embedding.tsv
    plus OUT=run MAX_CELLS=all 2>log
    [[ $(made log) == 'report.html sampled/atac-cells.txt summary.tsv' ]]
    cp run/rna.tsv before
    plus OUT=run MAX_CELLS=100 run/expression.tsv
    cmp before run/rna.tsv
}

@test "raw droplets are refused as RNA, unless the ATAC has the cells" {
    mat-cat -q --type genes --to sparse "$DATA/filtered_feature_bc_matrix" |
        awk 'NR == 2 { for (i = 0; i < 400; i++) $0 = $0 "\tempty" i } 1' >raw.tsv
    run -2 infer_tiny OUT=scenic RNA=raw.tsv
    [[ $output == *'400 of 700 barcodes are nearly empty'* ]]
    plus OUT=run RNA=raw.tsv run/expression.tsv
    [[ $(n_cells run/expression.tsv) == 300 ]]
}
