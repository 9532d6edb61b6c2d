# The fragment tools on real fragments, beside MACS2 and bedtools.
load ../support/helpers
load ../support/peaks

SCI=${GRNUTILS_DATA:-}/fragments-sciatac
DROPLET=${GRNUTILS_DATA:-}/fragments-10x-chr22
HG19=${GRNUTILS_DATA:-}/hg19

# macs NAME GENOME_SIZE: peaks of the fragments on standard input, in NAME_peaks.narrowPeak.
macs() {
    cat >"$1.bed"
    macs2 callpeak --verbose 0 -t "$1.bed" -n "$1" -f BEDPE -g "$2" --keep-dup all --nolambda --call-summits
}

# same_counts PEAKS FRAGMENTS
same_counts() {
    gzip -dcf "$1" | rows | cut -f 1-3 | sort -u >regions.bed
    bedtools intersect -wa -wb -a "$2" -b regions.bed |
        awk '{ n[$6 ":" $7 "-" $8 "\t" $4]++ } END { for (key in n) print key "\t" n[key] }' >expected
    same_rows expected <(frag-count --regions "$1" "$2" | mat-cat --to long)
}

@test "peakcall agrees with MACS2 on each label of sci-ATAC" {
    needs_data fragments-sciatac
    command -v macs2 || skip 'no macs2'
    peakcall --genome-size 2.7e9 --labels "$SCI/labels.tsv" "$SCI/fragments.tsv.gz" >ours
    for label in GM12878 HEK293T; do
        gzip -dc "$SCI/fragments.tsv.gz" |
            awk -v label=$label 'NR == FNR { if ($2 == label) kept[$1]; next } $4 in kept' "$SCI/labels.tsv" - |
            macs $label 2.7e9
        grep $label ours >own
        same_peaks ${label}_peaks.narrowPeak own
    done
}

@test "peakcall agrees with MACS2 on droplets" {
    needs_data fragments-10x-chr22
    command -v macs2 || skip 'no macs2'
    gzip -dc "$DROPLET/fragments.tsv.gz" | macs all 4e7
    peakcall --genome-size 4e7 "$DROPLET/fragments.tsv.gz" >ours
    same_peaks all_peaks.narrowPeak ours
}

@test "frag-count agrees with bedtools intersect" {
    needs_data fragments-sciatac fragments-10x-chr22
    same_counts "$SCI/peaks.narrowPeak.gz" "$SCI/fragments.tsv.gz"
    same_counts "$DROPLET/peaks.narrowPeak.gz" "$DROPLET/fragments.tsv.gz"
}

@test "a slice from tabix is read as the whole file is" {
    needs_data fragments-sciatac
    frag-cov --raw --region chr20:1000000-9000000 "$SCI/fragments.tsv.gz" >whole
    same_rows whole <(tabix "$SCI/fragments.tsv.gz" chr20 | frag-cov --raw --region chr20:1000000-9000000)
}

@test "from fragments to counts, a file of cells alone keeps its cells" {
    needs_data fragments-sciatac hg19
    peakcall --genome-size 2.7e9 --labels "$SCI/labels.tsv" "$SCI/fragments.tsv.gz" |
        peakcall-merge --sizes "$HG19/chrom.sizes" --blacklist "$HG19/blacklist.bed.gz" >peaks.bed
    [[ -z $(bedtools intersect -a peaks.bed -b "$HG19/blacklist.bed.gz") ]]
    qc-frag --regions peaks.bed --tss "$HG19/tss.bed.gz" --cells-out cells --profile-out profile "$SCI/fragments.tsv.gz" >table
    holds "$(rows cells | wc -l) >= 0.95 * 250"
    holds "$(awk '$1 == 0 { print $2 }' profile) > 8"
    frag-count --regions peaks.bed --cells cells "$SCI/fragments.tsv.gz" >counts
    mat-cat --names columns counts | same_rows cells -
}

@test "fragments of hg19 are told from hg38" {
    needs_data fragments-sciatac fragments-10x-chr22
    refuses 'different assemblies' -- peakcall --genome-size 2.7e9 --sizes "$DROPLET/hg38.chrom.sizes" "$SCI/fragments.tsv.gz"
}
