# examples/pbmc10k on simulated files. Here curl can read local files and nothing else.
load ../support/helpers
load ../support/workflow

SIMULATED=$BATS_FILE_TMPDIR/simulated
SERVED=$BATS_FILE_TMPDIR/served
SAMPLE=pbmc_granulocyte_sorted_10k
FRAGMENTS=${SAMPLE}_atac_fragments.tsv.gz
JASPAR=JASPAR2024_CORE_vertebrates_non-redundant_pfms_jaspar.txt

setup_file() {
    simulate "$SIMULATED" --fragments 6e5 --barcodes 3000
    mkdir "$SERVED" "$BATS_FILE_TMPDIR/bin"
    cd "$SIMULATED" || return
    tar -czf "$SERVED/${SAMPLE}_filtered_feature_bc_matrix.tar.gz" filtered_feature_bc_matrix
    cp atac_fragments.tsv.gz "$SERVED/$FRAGMENTS"
    cp motifs.jaspar "$SERVED/$JASPAR"
    gzip -1 <genome.fa >"$SERVED/GRCh38.primary_assembly.genome.fa.gz"
    gzip <genes.gtf >"$SERVED/gencode.v32.primary_assembly.annotation.gtf.gz"
    rows peaks.bed | awk 'NR <= 50' | cut -f1-3 | gzip >"$SERVED/hg38-blacklist.v2.bed.gz"
    # With BREAK_AT set, the transfer breaks after that many bytes.
    cat >"$BATS_FILE_TMPDIR/bin/curl" <<-END
		#!/bin/bash
		[[ -z \$BREAK_AT ]] || { trap '' XFSZ; ulimit -f \$((BREAK_AT / 1024)); }
		exec $(command -v curl || echo false) --disable --silent --proto =file "\$@"
	END
    chmod +x "$BATS_FILE_TMPDIR/bin/curl"
}

example() {
    PATH=$BATS_FILE_TMPDIR/bin:$PATH make -s -f "$ROOT/examples/pbmc10k/Makefile" "$@"
}

download() {
    example SAMPLE_URL="file://$SERVED" GENCODE_URL="file://$SERVED" JASPAR_URL="file://$SERVED" \
        BLACKLIST_URL="file://$SERVED/hg38-blacklist.v2.bed.gz" "$@"
}

needs_curl() {
    command -v curl >/dev/null || skip 'no curl'
}

@test "files of the published names are analysed, and a second run redoes nothing" {
    cp -r "$SERVED" data
    set -- SETTINGS="TOPICS=8 TOP_REGIONS=300 R2G_OPTIONS='--trees 100'"
    example "$@"
    holds "$(planted_found "$SIMULATED/truth.tsv" run/eregulons.tsv) >= 0.8"
    [[ $(bedtools intersect -u -a run/peaks.narrowPeak -b data/hg38-blacklist.v2.bed.gz | wc -l) -gt 0 ]]
    [[ $(bedtools intersect -u -a run/peaks.bed -b data/hg38-blacklist.v2.bed.gz | wc -l) == 0 ]]
    example "$@" 2>log
    [[ -z $(made log) ]]
}

@test "the user's own copies are not downloaded" {
    ln -s "$SIMULATED" "it's mine"
    example RNA="it's mine/filtered_feature_bc_matrix" FRAGMENTS="it's mine/atac_fragments.tsv.gz" \
        GENOME="it's mine/genome.fa" GENES="it's mine/genes.gtf" MOTIFS="it's mine/motifs.jaspar" \
        BLACKLIST="$SERVED/hg38-blacklist.v2.bed.gz" SETTINGS='run/sizes.tsv run/annotation-checked.tsv'
    [[ $(ls data) == motif2tf.tbl && -s run/sizes.tsv ]]
}

@test "a broken download does not look finished, and goes on where it stopped" {
    needs_curl
    BREAK_AT=102400 run -2 download "data/$FRAGMENTS"
    [[ $output == *unfinished* && $(ls data) == "$FRAGMENTS.part" ]]
    [[ $(wc -c <"data/$FRAGMENTS.part") == 102400 ]]
    # A server whose first bytes are wrong shows that they are not fetched again.
    mkdir rest
    { head -c 102400 /dev/zero && tail -c +102401 "$SERVED/$FRAGMENTS"; } >"rest/$FRAGMENTS"
    download SAMPLE_URL="file://$PWD/rest" "data/$FRAGMENTS"
    download download
    diff -r -x filtered_feature_bc_matrix "$SERVED" data
    diff -r "$SIMULATED/filtered_feature_bc_matrix" data/filtered_feature_bc_matrix
}

@test "a short file or an error page is thrown away" {
    needs_curl
    mkdir bad
    head -c 5000 "$SERVED/$FRAGMENTS" >"bad/$FRAGMENTS"
    echo '<html>Not found</html>' >"bad/$JASPAR"
    for file in "$FRAGMENTS" "$JASPAR"; do
        run -2 download SAMPLE_URL="file://$PWD/bad" JASPAR_URL="file://$PWD/bad" "data/$file"
        [[ $output == *damaged* && -z $(ls data) ]]
    done
}
