# Small files that go with the clean examples, written into the working folder.

table() {
    printf '%s\n' "${@:2}" | tr ' ' '\t' >"$1"
}

for pair in matrix:matrix/clean.tsv labels:labels/clean.tsv tfs:tf-list/clean.txt \
    fragments:fragments/clean.tsv genes.gtf:annotation/clean.gtf sizes:chrom-sizes/clean.sizes \
    peaks.bed:regions/clean.bed peaks.narrowPeak:narrowpeak/clean.narrowPeak peaks:mtx-peaks/clean.d \
    motifs.cb:motifs/clean.cb motif2tf.tbl:motif2tf/clean.tbl sequences.fa:fasta/clean.fa \
    gene-sets.gmt:gene-sets/clean.gmt; do
    ln -s "$FORMS/${pair#*:}" "${pair%%:*}"
done
read -r _ a b c d <matrix
r1=chr1:9900-10400 r2=chr1:100000-100500 r3=chr2:49800-50300 r4=chr1:500-900 r5=chr2:500-900
table pairs '#cell label' "$a x" "$b y" "$c x" "$d y"
table embedding '#cell x y' "$a 0 0" "$b 1 0.5" "$c 0.2 1" "$d 1.5 2"
table paths '#path label'
printf 'p\tCD4+ T\n' >>paths
table times '#cell pseudotime' "$a 0" "$b 0.3" "$c 0.6" "$d 1"
table auc "#regulon $a $b $c $d" 'SPI1_direct_+/+ 0.1 0.4 0.2 0.3'
table links '#source target importance' 'SPI1 PAX5 1' 'PAX5 NKX2-1 2' 'NKX2-1 SPI1 3'
table tf-set '#set member' 's SPI1' 's PAX5' 's NKX2-1'
table weights '#member weight' 'SPI1 5' 'PAX5 4' 'NKX2-1 3' 'TBCE 2' 'TBCE-1 1'
table space '#region gene' "$r1 SPI1" "$r2 SPI1" "$r2 PAX5" "$r3 PAX5"
table region-sets '#set member' "s $r1" "s $r4" "s $r2" "t $r5" "t $r3"
table eregulons '#eregulon tf region gene importance_r2g rho_r2g' "SPI1_direct_+/+ SPI1 $r2 PAX5 1 0.5"
table motif-hits '#set motif member' "s m1 $r1" "s m2 $r2"
table scores "#motif $r1 $r2 $r3 $r4 $r5" 'm1 5 4.5 3 0 1' 'm2 0 1 2.5 3 4' 'm3 1 5 0 2.5 3'
table cistromes '#set member' "SPI1 $r2"
table r2g '#source target importance rho' "$r2 PAX5 1 0.5"
table orthologs 'SPI1 Spi1' 'PAX5 Pax5' 'TBCE Tbce'
table study '#cell sample condition' "$a s1 x" "$b s2 x" "$c s3 y" "$d s4 y" \
    "A$a s1 x" "A$b s2 x" "A$c s3 y" "A$d s4 y"
table binary "#regulon $a $b $c $d" 'SPI1(+) 0 1 1 0'
table coverage 'chr1 99000 101000 2'
table regions.fa ">$r1" GGAAGTTGACTCA ">$r2" TGACTCATCCAGG ">$r3" CCAGGAAGTTGAC
table own-motifs 'SPI1 SPI1' 'PAX5 PAX5'
table tf-motifs '#set member' 'SPI1 m1'
table regulon-motifs '#set member' 'SPI1(+) m1'
table regulons '#set member weight' 'SPI1(+) PAX5 1'
table tf2g '#source target importance rho' 'SPI1 PAX5 1 0.5'
table vectors '#cell dx dy' "$a 1 0"
table long-path "#gene $(echo c{1..30})" "SPI1 $(echo {1..30})"
table long-times '#cell pseudotime' "$(seq 30 | sed 's/.*/c& &/')"
table short.bed 'chr1 0 40' 'chr2 2 22'
table more-peaks.bed 'chr1 9900 10400' 'chr2 50350 50500'
table more-peaks.narrowPeak 'chr1 9900 10400 a 5 . 1 1 1 200' 'chr1 700 1200 b 5 . 1 1 1 200'
sed '1s/\t.*/\tSPI1\tPAX5\tNKX2-1\tTBCE\tTBCE-1/' scores >gene-scores
sed '2s/\t2.5/\t0/; 3s/\t3/\t1/' matrix >perturbed
sed 's/m1/SPI1/; s/m2/PAX5/' motifs.cb >tf-motifs.cb
awk 'BEGIN { for (i = 0; i < 8; i++) bases = bases bases "GGAAGTTGACTCATCCA"
    bases = substr(bases, 1, 4000)
    print ">chr1"; for (i = 0; i < 26; i++) print bases
    print ">chr2"; for (i = 0; i < 125; i++) print bases }' >genome.fa
cut -f 2- matrix | sed '1s/[^\t]*/A&/g' | paste matrix - >wider-matrix
sed 's/_direct_...//' eregulons >bare-eregulons
rss -q --labels pairs auc >specificity
rss -q --labels labels auc >typed-specificity 2>/dev/null
ctx-rank -q --top 1 scores >ranking
ctx-rank -q --top 1 gene-scores >gene-ranking
gene-bed -q --what tss genes.gtf >tss.bed
lda-fit -q --topics 2 --sweeps 5 peaks >model 2>/dev/null
