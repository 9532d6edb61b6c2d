load ../support/helpers
load ../support/workflow

DATA=$BATS_FILE_TMPDIR/data
BASE=$BATS_FILE_TMPDIR/base

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    sim-multiome -q --out data --cells 400
    analyse OUT=base
}

analyse() {
    scenic-run RNA="$DATA/filtered_feature_bc_matrix" TFS="$DATA/tfs.txt" MOTIF2TF="$DATA/motif2tf.tbl" \
        MOTIFS="$DATA/motifs.jaspar" PROMOTERS="$DATA/promoters.fa" "$@"
}

@test "promoters give most planted regulons, and clusters stand in for labels" {
    cp -a "$BASE" run
    holds "$(planted_found "$DATA/truth.tsv" run/regulons.tsv) > 0.5"
    cmp run/labels.tsv run/clusters.tsv
    [[ $(head -1 run/regulons.tsv) == $(tsv '#set member weight fdr') ]]
    [[ $(rows run/binary.tsv | cut -f2- | tr '\t' '\n' | sort -u | xargs) == '0 1' ]]
    [[ $(rows run/embedding.tsv | wc -l) == 400 ]]
    analyse OUT=run LABELS="$DATA/labels.tsv" 2>log
    [[ $(made log) == *rss.tsv* && $(made log) != *@(links|auc)* && $(head -1 run/rss.tsv) == *type1* ]]
}

@test "a genome gives two databases, which serve as RANKINGS too" {
    analyse OUT=genome PROMOTERS= GENOME="$DATA/genome.fa" GENES="$DATA/genes.gtf" REPRESSORS=1
    holds "$(planted_found "$DATA/truth.tsv" genome/regulons.tsv) > 0.5"
    grep -qF '(-)' genome/regulons.tsv
    analyse OUT=ranked PROMOTERS= MOTIFS= REPRESSORS=1 RANKINGS='genome/databases/500bp.tsv genome/databases/10kb.tsv'
    cmp genome/auc.tsv ranked/auc.tsv
}

@test "the paper's forests and modules, from a sample of the cells, score every cell" {
    cp -a "$BASE" run
    analyse OUT=run METHOD=genie3 RULES=paper SAMPLE_CELLS=300 TF2G_OPTIONS='--trees 10'
    holds "$(planted_found "$DATA/truth.tsv" run/regulons.tsv) > 0.5"
    [[ $(mat-cat --names columns run/auc.tsv | rows | wc -l) == 400 ]]
}

@test "the user's embedding is taken as it is" {
    cp -a "$BASE" run
    rows "$DATA/labels.tsv" | awk 'BEGIN { print ",UMAP_1,UMAP_2" } { print $1 "," NR "," NR / -4 }' >umap.csv
    analyse OUT=run EMBEDDING=umap.csv
    run -1 grep warning run/log/embedding.tsv.log
    same_rows <(sed 1d umap.csv | tr , '\t') run/embedding.tsv
}

@test "a run that finds nothing ends well" {
    cp -a "$BASE" run
    analyse OUT=run CTX_OPTIONS='--nes 100' 2>log
    grep -q 'warning: no enriched motifs were left after ctx-recover' log
    [[ -s run/rss.tsv && -z $(rows run/regulons.tsv run/auc.tsv run/rss.tsv) ]]
}
