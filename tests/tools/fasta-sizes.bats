load ../support/helpers

@test "every form gives the lengths and the known bases" {
    tsv '#chromosome length known_bases' 'chr1 44 40' 'chr2 24 24' >expected
    for file in "$FORMS"/fasta/{clean,same-}*; do
        fasta-sizes "$file" | diff expected -
    done
}

@test "long sequences are counted across windows, and blanks are no bases" {
    awk 'BEGIN { print ">long"; for (i = 0; i < 250001; i++) print "ACGT nNacgt "; print ">b\nA" }' >long.fa
    fasta-sizes long.fa | rows | diff <(tsv 'long 2500010 2000008' 'b 1 1') -
}

@test "bad FASTA is refused with line and cause" {
    gzip <"$REFERENCE/motif-score/genome.fa" >whole.gz
    head -c 20000 whole.gz >cut.gz
    refuses cut.gz 'cut short' -- fasta-sizes cut.gz
    refuses :3 "'b' has no bases" -- fasta-sizes <(printf '>a\nA\n>b\n')
    refuses :1 'no name' -- fasta-sizes <(printf '> \nA\n')
    cd "$FORMS/fasta"
    refuses refuse-repeated-name.fa:5 "'chr1' appears twice" -- fasta-sizes refuse-repeated-name.fa
    refuses refuse-no-header.fa:1 "no '>' line" -- fasta-sizes refuse-no-header.fa
    refuses refuse-protein.fa:2 "'L' is not a DNA letter" -- fasta-sizes refuse-protein.fa
    refuses refuse-fastq.fa 'FASTQ, not FASTA' -- fasta-sizes refuse-fastq.fa
    refuses_full_disk fasta-sizes clean.fa
}
