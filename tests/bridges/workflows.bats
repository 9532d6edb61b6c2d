# Both workflows from the files that users have: h5ad, and Feather databases.
load ../support/helpers
load ../support/workflow
load bridges

DATA=$BATS_FILE_TMPDIR/data

setup_file() {
    simulate "$DATA"
    cd "$DATA" || return
    mat-cat -q --type genes --to dense filtered_feature_bc_matrix >rna.tsv
    motif-score -q --motifs motifs.jaspar --by-gene promoters.fa >genes.tsv
    # A database's regions only overlap the user's.
    rows peaks.bed | awk -v OFS='\t' '{ print $1, $2 + 30, $3 + 30 }' |
        motif-score -q --motifs motifs.jaspar --genome genome.fa >regions.tsv
    in_python <<-'END'
		motifs, genes, scores = read_dense("genes.tsv")
		database("genes.feather", motifs, genes, ranks_of(scores).astype("i2"), compression="zstd")
		motifs, regions, scores = read_dense("regions.tsv")
		regions = ["sim__" + region for region in regions]
		database("ranking.feather", motifs, regions, ranks_of(scores), compression="zstd")
		database("scores.feather", motifs, regions, scores, compression="zstd")
		genes, cells, counts = read_dense("rna.tsv")
		labels = dict(line.split() for line in open("labels.tsv"))
		with h5ad(new("rna.h5ad"), genes, cells, counts) as file:
		    file["obs/type"] = strings([labels[cell] for cell in cells])
		    file["obsm/X_umap"] = counts[:2].T / 4
	END
    h5-cat rna.h5ad -o rna.tsv.gz
    h5-cat --labels type rna.h5ad -o types.tsv
    h5-cat --embedding umap rna.h5ad -o umap.tsv
    for name in genes ranking scores; do feather-cat $name.feather -o $name.tsv.gz; done
}

analyse() {
    "$1" OUT=run RNA="$DATA/rna.tsv.gz" LABELS="$DATA/types.tsv" EMBEDDING="$DATA/umap.tsv" \
        MOTIF2TF="$DATA/motif2tf.tbl" "${@:2}"
    same_rows "$DATA/labels.tsv" run/labels.tsv
    same_rows "$DATA/umap.tsv" run/embedding.tsv
}

@test "scenic-run" {
    analyse scenic-run TFS="$DATA/tfs.txt" RANKINGS="$DATA/genes.tsv.gz"
    holds "$(planted_found "$DATA/truth.tsv" run/regulons.tsv) >= 0.6"
}

@test "scenicplus-run, with the ranking, the scores or both" {
    set -- scenicplus-run ATAC="$DATA/filtered_feature_bc_matrix" GENES="$DATA/genes.gtf" TOPICS=8 \
        TOP_REGIONS=300 R2G_OPTIONS='--trees 100'
    analyse "$@" RANKING="$DATA/ranking.tsv.gz"
    holds "$(planted_found "$DATA/truth.tsv" run/eregulons.tsv) >= 0.8"
    analyse "$@" RANKING="$DATA/ranking.tsv.gz" SCORES="$DATA/scores.tsv.gz"
    holds "$(planted_found "$DATA/truth.tsv" run/eregulons.tsv) >= 0.8"
    analyse "$@" SCORES="$DATA/scores.tsv.gz"
    mv run/eregulons.tsv from-feather.tsv
    analyse "$@" SCORES="$DATA/regions.tsv"
    same_rows run/eregulons.tsv from-feather.tsv
}
