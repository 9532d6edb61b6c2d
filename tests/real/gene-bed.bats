load ../support/helpers

@test "hg19 gives every protein-coding gene, at the TSSs that RefSeq knows" {
    needs_data hg19
    cd "$GRNUTILS_DATA/hg19"
    gzip -dc genes.gtf.gz | grep '"protein_coding"' | cut -d '"' -f 4 | sort -u >"$BATS_TEST_TMPDIR/coding"
    gene-bed --what tss --sizes chrom.sizes genes.gtf.gz | rows >"$BATS_TEST_TMPDIR/tss.bed"
    gzip -dc tss.bed.gz >"$BATS_TEST_TMPDIR/refseq.bed"
    cd "$BATS_TEST_TMPDIR"
    cut -f 4 tss.bed | sort -u | diff coding -
    sort -c -s -k 1,1 -k 2,2n tss.bed
    share=$(awk 'NR == FNR { known[$1, int($2 / 1000), $6]; next }
        { n += ($1, int($2 / 1000), $6) in known } END { print n / FNR }' refseq.bed tss.bed)
    holds "$share > 0.6"
}
