load ../support/helpers

CASE=$REFERENCE/search-space

@test "the reference case, from its own table and from gene-bed's form of it" {
    rows "$CASE/annotation.tsv" | awk -v OFS='\t' '{ print $1, $2, $3, $5, 0, $4, $6 - ($4 == "-") }' >genes.bed
    gene-bed "$CASE/annotation.tsv" >converted.bed
    same_rows <(sort -u genes.bed) converted.bed
    for genes in "$CASE/annotation.tsv" genes.bed; do
        for pair in :-q -boundaries:--boundaries -nopromoters:--remove-promoters; do
            search-space --genes "$genes" --keep "$CASE/genes.txt" --sizes "$CASE/chrom.sizes" \
                "${pair#*:}" "$CASE/regions.bed" >links
            same_rows "$CASE/expected${pair%:*}.tsv" links
        done
    done
}

@test "the same bytes everywhere, in shards, and from region names" {
    same_bytes_everywhere search-space --genes "$CASE/annotation.tsv" "$CASE/regions.bed"
    same_in_shards search-space --boundaries --genes "$CASE/annotation.tsv" "$CASE/regions.bed"
    search-space --genes "$CASE/annotation.tsv" "$CASE/regions.bed" >links
    tr '\t' - <"$CASE/regions.bed" | search-space --genes "$CASE/annotation.tsv" | cmp - links
}

@test "regions in every form give the clean file's links" {
    search-space --genes "$FORMS/annotation/clean.gtf" "$FORMS/regions/clean.bed" | sed 's/^chr//' >clean
    for file in "$FORMS"/regions/same-*; do
        search-space --genes "$FORMS/annotation/clean.gtf" "$file" | sed 's/^chr//' | diff clean -
    done
}

@test "upstream follows the strand, and chromosomes match across spellings" {
    tsv 'chr1 9000 9100' 'chr1 16000 16100' 'chr1 89000 89100' 'chr1 101000 101100' >regions.bed
    search-space --genes "$FORMS/annotation/same-ensembl.gtf" --upstream 2000 --downstream 0 regions.bed |
        diff - <(tsv '#region gene distance' 'chr1:9000-9100 SPI1 1050' 'chr1:101000-101100 PAX5 850')
}

@test "genes of one span both get links, and a name at two loci gets each region once" {
    tsv 'chr1 0 100 A 0 +' 'chr1 0 100 B 0 +' 'chr1 1000 1100 A 0 +' >genes.bed
    tsv 'chr1 800 900' | search-space --genes genes.bed --boundaries | rows |
        diff - <(tsv 'chr1:800-900 A 150' 'chr1:800-900 B -750')
}

@test "nothing within reach, or no regions, gives a header and a warning" {
    tsv 'chr1 900000 900100' >far.bed
    tsv '#chrom start end' >none.bed
    for regions in far.bed none.bed; do
        search-space --genes "$FORMS/annotation/clean.gtf" "$regions" 2>said |
            diff - <(tsv '#region gene distance')
        grep -q 'no links' said
    done
}

@test "bad input is refused" {
    genes=$FORMS/annotation/clean.gtf
    refuses 2L chr1 -- search-space --genes "$genes" "$FORMS/regions/refuse-other-chromosomes.bed"
    refuses chr2 500000 assembly -- search-space --genes "$genes" \
        --sizes "$FORMS/chrom-sizes/clean.sizes" "$FORMS/regions/refuse-past-chromosome-end.bed"
    refuses :1 9900.5 -- search-space --genes "$genes" "$FORMS/regions/refuse-fraction.bed"
    refuses :1 'not after' -- search-space --genes "$genes" "$FORMS/regions/refuse-zero-length.bed"
    refuses '0 of 96' -- search-space --genes "$genes" --keep "$CASE/genes.txt" "$CASE/regions.bed"
    refuses 'at least 6' -- search-space --genes "$CASE/regions.bed" "$CASE/regions.bed"
    refuses_full_disk search-space --genes "$genes" "$CASE/regions.bed"
    run -2 search-space --genes "$genes" --upstream 5,1 "$CASE/regions.bed"
}
