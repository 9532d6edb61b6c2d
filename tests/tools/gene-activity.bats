load ../support/helpers

# PLUS reaches from 100,000 bases upstream to the promoter of MINUS; FAR has no region.
make_inputs() {
    tsv 'chr1 200000 210000 PLUS . +' 'chr1 220000 230000 MINUS . -' 'chr2 0 1000 FAR . +' >genes.bed
    tsv '#region a b c d' \
        'chr1:99000-100000 9 9 9 9' \
        'chr1:189900-190100 1 1 1 1' \
        'chr1:195900-196100 0 0 0 4' \
        'chr1:205000-205500 0 0 0 0' \
        'chr1:214900-215100 1 2 3 2' \
        'chr1:232900-233100 2 2 0 0' >matrix
}

# expected DIVISOR_PLUS DIVISOR_MINUS: the rows, from distances and Gini indices worked out by hand.
expected() {
    awk -v plus="$1" -v minus="$2" -v OFS='\t' -v OFMT=%.9g '
        function weight(distance, gini) { return (exp(-distance / 5000) + exp(-1)) * (exp(1 - gini) + exp(-1)) }
        BEGIN {
            far = weight(10000, 0); near = weight(0, 0.75); between = weight(5000, 0.1875); last = weight(0, 0.5)
            print "#gene", "a", "b", "c", "d"
            print "PLUS", (far + between) / plus, (far + 2 * between) / plus, (far + 3 * between) / plus,
                (far + 4 * near + 2 * between) / plus
            print "MINUS", (between + 2 * last) / minus, (2 * between + 2 * last) / minus, 3 * between / minus, 2 * between / minus
        }'
}

@test "the weighted mean or sum of the regions within reach" {
    make_inputs
    close_tables <(expected 3 2) <(gene-activity --genes genes.bed matrix) 1 0 1e-6
    close_tables <(expected 1 1) <(gene-activity --genes genes.bed --sum matrix) 1 0 1e-6
}

@test "the options of reach and weight" {
    make_inputs
    plus() {
        gene-activity -q --genes genes.bed --no-gini --sum --decay 1e9 "$@" matrix | awk '$1 == "PLUS" { printf "%.2f", $2 / (1 + exp(-1)) }'
    }
    [[ $(plus) == 2.00 && $(plus --max-reach 100001) == 11.00 && $(plus --max-reach 6000) == 1.00 ]]
    [[ $(plus --min-reach 30000) == 4.00 ]]
    sed -i 's/230000/280000/; s/\t1000\t/\t20000\t/' genes.bed
    [[ $(plus --length-weight) == 8.00 ]]
}

@test "a topic model gives what its imputed matrix gives" {
    topic_model "$REFERENCE"/diff-test/{region-topic,topic-cell}.tsv >model
    awk -F '[\t:-]' -v OFS='\t' '$1 == "region" && NR % 40 == 0 { print $2, $3, $4 + 3000, "G" NR, ".", NR % 80 ? "+" : "-" }' model >genes.bed
    gene-activity --genes genes.bed model | cmp - <(mat-cat model | gene-activity --genes genes.bed)
    same_bytes_everywhere gene-activity --genes genes.bed model
    same_in_shards gene-activity --genes genes.bed model
}

@test "bad input is refused, and no rows pass through" {
    make_inputs
    refuses 'no chromosome in common' -- gene-activity --genes genes.bed <(sed s/chr1/NC_1/ matrix)
    refuses 'is not a region' -- gene-activity --genes genes.bed <(tsv '#gene a b' 'SPI1 1 2')
    refuses negative -- gene-activity --genes genes.bed <(sed 's/\t3\t/\t-3\t/' matrix)
    refuses_full_disk gene-activity --genes genes.bed matrix
    [[ $(head -1 matrix | gene-activity --genes genes.bed) == $(tsv '#gene a b c d') ]]
}
