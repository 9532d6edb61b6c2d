# The false discovery rates, on simulations in which two TFs in three are decoys.
load ../support/helpers

# Give every decoy the motifs of a planted TF as well, so that it gets that TF's cistrome.
share_motifs() {
    awk -F '\t' -v OFS='\t' '
        FNR == 1 { file++ }
        file == 1 && FNR > 1 && !is_planted[$2]++ { planted[n++] = $2 }
        file == 2 && !/^#/ && !($1 in is_planted) { decoy[++m] = $1 }
        file == 3 && FNR == 1 { for (i = 1; i <= NF; i++) if ($i == "gene_name") column = i }
        file == 3 {
            print
            tf = $column
            for (i = 1; i <= m; i++) if (planted[i % n] == tf) { $column = decoy[i]; print }
        }' "$1/truth.tsv" "$1/tfs.txt" "$1/motif2tf.tbl"
}

# tally TRUTH SUMMARY: planted TFs; true and false calls; true and false ones at 5%.
tally() {
    awk -F '\t' '
        FNR == 1 { file++; next }
        file == 1 { n += !seen[$2]++; truth[$1]; truth[$2 "(" substr($1, length($1) - 2, 1) ")"] }
        file == 2 { is_true = $1 in truth; calls[is_true]++; kept[is_true] += $NF <= 0.05 }
        END { print n, calls[1] + 0, calls[0] + 0, kept[1] + 0, kept[0] + 0 }' "$@"
}

@test "at 5% nominal, at most 10% are false and most planted TFs stay" {
    for seed in 11 12 13 14; do
        sim-multiome -q --out "$seed" --seed "$seed" --cells 800 --genes 600 --regions 3600 --tfs 36 \
            --planted 12 --motifs 150
        share_motifs "$seed" >"$seed/shared.tbl"
        set -- RNA="$seed/filtered_feature_bc_matrix" LABELS="$seed/labels.tsv" MOTIFS="$seed/motifs.jaspar" \
            MOTIF2TF="$seed/shared.tbl"
        scenicplus-run "$@" OUT=plus ATAC="$seed/filtered_feature_bc_matrix" GENOME="$seed/genome.fa" \
            GENES="$seed/genes.gtf" TOPICS=12 TOP_REGIONS=300 R2G_OPTIONS='--trees 100' plus/tested/direct.tsv 2>log
        scenic-run "$@" OUT=rna TFS="$seed/tfs.txt" PROMOTERS="$seed/promoters.fa" REPRESSORS=1 rna/regulons.tsv 2>log
        tally "$seed/truth.tsv" plus/tested/direct-fdr.tsv >>eregulons
        tally "$seed/truth.tsv" rna/fdr.tsv >>regulons
    done
    for file in eregulons regulons; do
        read -r planted true false kept_true kept_false < <(awk '{ for (i = 1; i <= 5; i++) sum[i] += $i }
            END { print sum[1], sum[2], sum[3], sum[4], sum[5] }' "$file")
        echo "# $file: $planted planted; $true true and $false false; at 5%, $kept_true and $kept_false" >&3
        holds "$false > 0.1 * ($true + $false)"
        holds "$kept_false <= 0.1 * ($kept_true + $kept_false)"
        holds "$kept_true > 0.5 * $planted"
    done
}
