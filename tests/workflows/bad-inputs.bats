# A bad file in any input setting is refused before the first long step, in words that name the
# setting and no option of a tool. What the values of RNA are is settled as early.
load ../support/helpers
load ../support/workflow

DATA=$BATS_FILE_TMPDIR/data
MATRIX=$DATA/filtered_feature_bc_matrix

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    sim-multiome -q --out data --cells 120 --genes 150 --regions 600 --tfs 6 --motifs 60 --types 3 \
        --spacing 3000 --fragments 1e5 --barcodes 130
}

from_fragments() {
    analyse_simulated OUT=run FRAGMENTS="$DATA/atac_fragments.tsv.gz" TOPICS=4 TOP_REGIONS=100 \
        R2G_OPTIONS='--trees 10' "$@"
}

from_peaks() {
    from_fragments PEAKS="$DATA/peaks.bed" "$@"
}

from_counts() {
    from_fragments FRAGMENTS= ATAC="$MATRIX" "$@"
}

from_rna() {
    infer_tiny OUT=run PROMOTERS= GENOME="$DATA/genome.fa" GENES="$DATA/genes.gtf" "$@"
}

# stops TEXT WAY SETTING...: an option may be shown only after its tool, or within a setting.
stops() {
    [[ $2 == "${way-}" ]] || rm -rf run
    way=$2
    run -2 "${@:2}"
    echo "${*:2}: $output"
    [[ $output == *"$1"* ]]
    run -1 grep -e ' --[a-z]' <(sed -E "s/[a-z0-9]+-[a-z]+ --[a-z-]+//g; s/='[^']*'//g" <<<"$output")
    # The engine starts a step's log first.
    run -1 grep -E '^(peaks\.narrow|qc\.|rna-clusters|models|scores|ranking|links|databases-(500bp|10kb|promoters)\.tsv)' \
        <(ls run/log 2>/dev/null)
}

# The input settings that a workflow declares.
inputs_of() {
    make -f "$(command -v "$1")" GRNUTILS_PASS=settings grnutils-pass |
        awk -F '\t' '$2 == "setting" && $3 ~ /^(inputs?|sheet)$/ { print $4 }'
}

# What must be given or taken back for a setting to be read.
beside() {
    case $1 in
    SAMPLES) echo RNA= ;;
    ATAC) echo FRAGMENTS= ;;
    ATAC_LABELS) echo UNPAIRED=1 ;;
    REGION_FASTA) echo GENOME= PEAKS="$DATA/peaks.bed" ;;
    PROMOTERS | RANKINGS) echo GENOME= ;;
    PSEUDOTIME) echo velocity ;;
    PATHS) echo velocity ROOT=type1 ;;
    esac
}

# try_settings WAY SETTING...
try_settings() {
    local name others
    tsv 'alpha beta' 'x1 y1' 'x2 y2' >table
    echo '<!DOCTYPE html><html><body>Not Found</body></html>' >page
    for name in "${@:2}"; do
        read -ra others <<<"$(beside "$name")"
        # Any table is one of aliases.
        file=$([[ $name == CHROM_ALIASES ]] && echo page || echo table)
        stops "$name=" "$1" "${others[@]}" "$name=$file"
    done
}

@test "every input of scenicplus-run" {
    mapfile -t names < <(inputs_of scenicplus-run)
    ((${#names[@]} >= 20))
    try_settings from_fragments "${names[@]}"
}

@test "every input of scenic-run" {
    mapfile -t names < <(inputs_of scenic-run)
    ((${#names[@]} >= 14))
    try_settings from_rna "${names[@]}"
}

@test "the inputs that other ways to the regions read otherwise" {
    try_settings from_peaks FRAGMENTS BLACKLIST CELLS SEARCH_SPACE
    try_settings from_counts CELLS ATAC_LABELS SEARCH_SPACE
    stops FRAGMENTS= from_fragments LABELS= FRAGMENTS=table
}

@test "files of the right form that do not fit are refused before the fragments are read through" {
    sed 's/^chr1/other/; s/^chr2/another/; 2s/^other/chr1/' "$DATA/peaks.bed" >peaks.bed
    stops PEAKS= from_peaks PEAKS=peaks.bed
    motif-score -q --by-gene --motifs "$DATA/motifs.jaspar" "$DATA/promoters.fa" >of-genes
    stops SCORES= from_fragments SCORES=of-genes
    motif-score -q --motifs "$DATA/motifs.jaspar" --genome "$DATA/genome.fa" "$DATA/peaks.bed" >scores
    stops 'a ranking is needed' from_fragments RANKING=scores
    stops "the root 'nobody'" from_fragments velocity ROOT=nobody
    stops "nobody" from_fragments perturb KNOCKOUT=nobody
}

@test "advice names the setting that follows it" {
    awk 'NR > 40 { $0 = "TTTT" substr($0, 5) } !seen[$1]++' "$DATA/labels.tsv" >cells
    stops 'MIN_SHARED_CELLS=' from_fragments CELLS=cells
    stops 'give UNPAIRED=1' from_counts CELLS=cells
    sed s/protein_coding/lncRNA/g "$DATA/genes.gtf" >non-coding.gtf
    stops "GENE_OPTIONS='--all-types'" from_counts GENES=non-coding.gtf
    from_counts GENES=non-coding.gtf GENE_OPTIONS=--all-types run/search-space.tsv
    gene-bed --all-types non-coding.gtf | cmp - run/genes.bed
}

@test "scaled RNA is refused at once, and log-normalised RNA is said to be so" {
    mat-norm -q --type genes --standardise "$MATRIX" >scaled.tsv
    stops 'give the counts' from_fragments RNA=scaled.tsv
    stops 'give the counts' from_rna RNA=scaled.tsv
    from_rna RNA=scaled.tsv RNA_VALUES=scaled run/filtered-genes.txt
    [[ $(rows run/filtered-genes.txt | wc -l) == $(rows scaled.tsv | wc -l) ]]
    mat-norm -q --type genes "$MATRIX" | mat-cat --to dense >logs.tsv
    rm -r run
    run -0 from_counts RNA=logs.tsv
    [[ $output == *'warning: '*log-normalised* && $(head -n 1 run/rna.tsv) == *values=log ]]
}

@test "genes that the annotation lacks are a loss, which heads the report's warnings" {
    grep -v '"G0[0-3]' "$DATA/genes.gtf" >partial.gtf
    sed '2s/type.$/alone/' "$DATA/labels.tsv" >labels.tsv
    from_counts GENES=partial.gtf LABELS=labels.tsv 2>messages
    grep -q 'one cell only' messages
    grep -m 1 -E 'loss of|one cell only' run/report.html | grep 'loss of 2[0-9]%.*genes'
}

@test "a matrix of ids finds all its genes in a partly named annotation" {
    mat-cat -q --ids --type genes "$MATRIX" >ids.tsv
    sed '/"G0[0-7]/s/ gene_name "[^"]*";//' "$DATA/genes.gtf" >partly.gtf
    from_counts RNA=ids.tsv GENES=partly.gtf run/annotated-genes.txt
    gene-bed --ids --what names "$DATA/genes.gtf" | same_rows run/annotated-genes.txt -
}
