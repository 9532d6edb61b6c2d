# Inputs for the tests of the topic tools.

# planted TOPICS SEED [CELLS REGIONS]: a dense matrix. Region r belongs to topic r mod TOPICS and
# cell c mostly to topic c mod TOPICS, both from 0, with a second topic at random.
planted() {
    awk -v topics="$1" -v state="$2" -v cells="${3:-150}" -v regions="${4:-600}" '
        function uniform() { state = (state * 48271 + 11) % 2147483647; return state / 2147483647 }
        BEGIN {
            printf "#region"
            for (c = 0; c < cells; c++) { printf "\tcell%d", c; second[c] = int(uniform() * topics) }
            for (r = 0; r < regions; r++) {
                printf "\nchr1:%d-%d", r * 1000, r * 1000 + 500
                strength = 0.4 + 0.6 * uniform()
                for (c = 0; c < cells; c++) {
                    rate = 0.02 + 0.6 * (c % topics == r % topics) + 0.25 * (second[c] == r % topics)
                    printf "\t%d", uniform() < strength * rate
                }
            }
            print ""
        }'
}

# A model small enough to work out by hand.
small_model() {
    tsv '##matrix=topics alpha_sum=2 eta=0.1 totals=6,4' '#kind name Topic1 Topic2' \
        'cell a 5 1' 'cell b 1 3' 'region chr1:0-9 3 0' 'region chr1:10-19 3 1' 'region chr1:20-29 0 3'
}

# refuses_bad_models COMMAND...
refuses_bad_models() {
    small_model | gzip | head -c 60 >cut.gz
    small_model | sed '4s/\t3$//' >short.tsv
    small_model | sed '5s/3/x/' >text.tsv
    small_model | sed '5,$d' >cells-only.tsv
    tsv '#region a' 'chr1:0-9 1' >counts.tsv
    small_model >good.tsv
    refuses cut.gz -- "$@" cut.gz &&
        refuses short.tsv:4 '1 values where 2' -- "$@" short.tsv &&
        refuses text.tsv:5 'not a number' -- "$@" text.tsv &&
        refuses 'no regions' -- "$@" cells-only.tsv &&
        refuses 'not a topic model' -- "$@" counts.tsv &&
        refuses_full_disk "$@" good.tsv
}
