load ../support/helpers

make_inputs() {
    tsv 'chr1 0 100 A' 'chr1 50 150 B' 'chr2 0 10 A' 'chr1 500 600 C' >regions.bed
    echo 'track type=bedGraph' >SPI1_mono.bedGraph
    tsv '2 0 10 -1' '1 90 110 2' '1 0 10 5' '1 600 700 9' >>SPI1_mono.bedGraph
    tsv 'chr1 40 80 p 0 . 3 -1 -1 5' 'chr1 20 60 p 0 . 1 -1 -1 5' 'chr1 20 60 p 0 . 2 -1 -1 9' |
        gzip >PAX5.B.narrowPeak.gz
    TRACKS=(SPI1_mono.bedGraph PAX5.B.narrowPeak.gz)
    HEADER='#motif chr1:0-100 chr1:50-150 chr2:0-10 chr1:500-600'
}

@test "maximum, mean with overlapping peaks counted once, and genes" {
    make_inputs
    track-score --regions regions.bed "${TRACKS[@]}" |
        diff <(tsv "$HEADER" 'SPI1_mono 5 2 -1 0' 'PAX5.B 3 3 0 0') -
    track-score --regions regions.bed --summary mean "${TRACKS[@]}" |
        diff <(tsv "$HEADER" 'SPI1_mono 0.7 0.4 -1 0' 'PAX5.B 1.6 0.9 0 0') -
    track-score --regions regions.bed --by-gene "${TRACKS[@]}" |
        diff <(tsv '#motif A B C' 'SPI1_mono 5 2 0' 'PAX5.B 3 3 0') -
}

@test "random peaks give what counting base by base gives" {
    awk -v OFS='\t' 'BEGIN { for (i = 0; i < 150; i++) { s = int(rand() * 3000)
        print "c", s, s + 1 + int(rand() * 90), "p", 0, ".", int(rand() * 50), -1, -1, 0 } }' >t.narrowPeak
    awk -v OFS='\t' 'BEGIN { for (i = 0; i < 40; i++) print "c", i * 70, i * 73 + 20 }' >regions.bed
    awk -v OFS='\t' 'NR == FNR { for (i = $2; i < $3; i++) if ($7 > top[i]) top[i] = $7; next }
        { sum = 0; for (i = $2; i < $3; i++) sum += top[i]
          names = names OFS $1 ":" $2 "-" $3; means = means OFS sum / ($3 - $2) }
        END { print "#motif" names "\nt" means }' t.narrowPeak regions.bed >expected
    track-score --summary mean --regions regions.bed t.narrowPeak >actual
    close_tables expected actual 1 0 1e-5
}

@test "TFs come from the names or from a sheet" {
    make_inputs
    track-score --regions regions.bed --motif2tf named.tbl "${TRACKS[@]}" >scores
    rows named.tbl | cut -f 1,2 | diff <(tsv 'SPI1_mono SPI1' 'PAX5.B PAX5') -
    mkdir sheets
    tsv 'track path tf' 'one ../SPI1_mono.bedGraph CEBPB' 'two ../PAX5.B.narrowPeak.gz EBF1' >sheets/tracks.tsv
    track-score --regions regions.bed --motif2tf listed.tbl --sheet sheets/tracks.tsv | cut -f 2- |
        diff <(cut -f 2- scores) -
    [[ $(tail -1 listed.tbl) == $'two\tEBF1\t0\t1\tgene is directly annotated' ]]
    tsv 'track path tf' | track-score --regions regions.bed --sheet | diff <(tsv "$HEADER") -
}

@test "the same bytes with any threads, and in shards" {
    make_inputs
    same_bytes_everywhere track-score --summary mean --regions regions.bed "${TRACKS[@]}"
    same_in_shards track-score --regions regions.bed "${TRACKS[@]}"
}

@test "bad tracks are refused with line and cause" {
    make_inputs
    local score=(track-score --regions regions.bed)
    head -c 40 PAX5.B.narrowPeak.gz >cut.gz
    refuses 'cut short' -- "${score[@]}" cut.gz
    refuses :1 '6 fields' -- "${score[@]}" <(tsv 'chr1 0 9 p 1 +')
    refuses :2 "'high'" -- "${score[@]}" <(tsv 'chr1 0 9 1' 'chr1 9 19 high')
    refuses :2 fields -- "${score[@]}" <(tsv 'chr1 0 9 1' 'chr1 9 19')
    refuses :1 'no signal' -- "${score[@]}" <(tsv 'chr1 0 9 p 0 . -1 -1 -1 5')
    refuses :2 overlap -- "${score[@]}" --summary mean <(tsv 'chr2 0 9 1' 'chr2 0 9 1')
    refuses 'no chromosome in common' -- "${score[@]}" <(tsv '2L 0 9 1')
    refuses 'no track touches' -- "${score[@]}" <(tsv 'chr1 900 990 1')
    refuses bigWigToBedGraph -- "${score[@]}" <(printf '\x26\xfc\x8f\x88\x04\x00')
    refuses twice --sheet -- "${score[@]}" SPI1_mono.bedGraph ./SPI1_mono.bedGraph
    refuses absent.bg 'cannot read' -- "${score[@]}" SPI1_mono.bedGraph absent.bg
    refuses_full_disk "${score[@]}" SPI1_mono.bedGraph
}
