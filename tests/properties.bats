# What must hold for any input, tried on seeded random matrices of many shapes.
load support/helpers

SEEDS=(1 2 3 4 5 6)

# random_matrix SEED KIND ROWS COLUMNS: about that many. Odd seeds give counts, with many ties, and
# even ones fractions, which are multiples of 1/64 so that their sums are exact in any order.
random_matrix() {
    awk -v seed="$1" -v kind="$2" -v rows="$3" -v columns="$4" -v OFS='\t' '
        function draw(n) { state = (state * 48271 + 11) % 2147483647; return int(state / 2147483647 * n) }
        BEGIN {
            state = seed * 7919; draw(1); draw(1)
            rows += draw(rows); columns += draw(columns); filled = 15 + draw(85)
            printf "#%s", kind
            for (c = 1; c <= columns; c++) printf "\tc%d", c
            for (r = 1; r <= rows; r++) {
                printf "\ng%d", r
                for (c = 1; c <= columns; c++)
                    printf "\t%.6f", (draw(100) >= filled && r != c ? 0 : seed % 2 ? 1 + draw(4) : (1 + draw(9000)) / 64)
            }
            print ""
        }' | mat-cat -q 2>/dev/null
}

# shuffled SEED FILE: the same dense matrix, with its rows and columns in another order.
shuffled() {
    awk -F '\t' -v seed="$1" '
        function mix(order, n,   i, j, t) {
            for (i = 2; i <= n; i++) { order[i] = i; j = 2 + int(rand() * (i - 1)); t = order[j]; order[j] = i; order[i] = j == i ? i : t }
        }
        { for (c = 1; c <= NF; c++) value[NR, c] = $c }
        END {
            srand(seed); row[1] = 1; mix(row, NR); mix(column, NF)
            for (r = 1; r <= NR; r++) {
                printf "%s", value[row[r], 1]
                for (c = 2; c <= NF; c++) printf "\t%s", value[row[r], column[c]]
                print ""
            }
        }' "$2"
}

# A matrix, with labels, sets and links that go with it.
make_inputs() {
    random_matrix "$1" gene 30 25 >matrix
    head -1 matrix | tr '\t' '\n' | awk -v OFS='\t' 'NR > 1 { print $1, "type" NR % 3 }' >labels
    rows matrix | awk -v OFS='\t' 'BEGIN { print "#set", "member" } { print "set" NR % 7, $1 }' >sets
    rows matrix | awk -v OFS='\t' 'NR > 4 { print "g" NR % 4 + 1, $1, NR }' >links
    tsv g1 g2 g3 g4 >tfs
}

long() {
    mat-cat --to long 2>/dev/null
}

@test "a matrix survives every form" {
    for seed in "${SEEDS[@]}"; do
        random_matrix "$seed" gene $((seed * seed)) $((200 / seed / seed)) >dense
        mat-cat --to sparse dense -o sparse
        mat-cat --to dense sparse | cmp - dense
        mat-cat --to mtx sparse -o "folder$seed"
        mat-cat --to dense "folder$seed" | cmp - dense
        mat-cat --transpose sparse | mat-cat --transpose --to dense | sed '1s/feature/gene/' | cmp - dense
        sed 's/\t/;/g; s/\./,/g; s/$/\r/; 1s/#//' dense | gzip | mat-cat | cmp - dense
        sed 's/[^\t]*/"&"/g; s/\t/,/g' dense | mat-cat | cmp - dense
    done
}

@test "results do not depend on the form of a matrix, nor on the order of its rows and columns" {
    analyses=(
        'mat-norm | long'
        'mat-select --min-cells 10 | long'
        'metacell --labels labels --size 3 | long'
        'aucell --sets sets --top-fraction 0.3 | long'
        'rss --labels labels | long'
        'diff-test --labels labels --padj 1 --log2fc 0 | cut -f 1-4'
        'link-cor --method spearman --matrix - links | cut -f 1,2,4'
        'link-cor --matrix - links | cut -f 1,2,4'
    )
    for seed in "${SEEDS[@]::4}"; do
        make_inputs "$seed"
        shuffled "$seed" matrix >mixed
        mat-cat --to sparse matrix -o sparse
        run -1 cmp -s matrix mixed
        for analysis in "${analyses[@]}"; do
            echo "seed $seed: $analysis"
            for input in matrix mixed sparse; do eval "$analysis" <"$input" >"of-$input" 2>/dev/null; done
            close_tables of-matrix of-sparse 2 1e-7 1e-6
            close_tables of-matrix of-mixed 2 1e-7 1e-6
        done
    done
}

@test "shards hold the rows of the whole, however many there are" {
    for seed in "${SEEDS[@]::2}"; do
        make_inputs "$seed"
        sed '1s/gene/motif/' matrix | tee scores | ctx-rank -q --top 20 >ranking
        sed 's/\tg/\tc/' sets | awk -F '\tc' '$2 < 25' >cell-sets
        for command in 'mat-cat matrix' 'ctx-rank --top 20 scores' \
            'aucell --sets sets --top-fraction 0.3 matrix' \
            'gbm-imp --regulators tfs --method genie3 --trees 5 matrix' 'gbm-imp --regulators tfs matrix' \
            'ctx-recover --sets cell-sets --auc-fraction 0.3 --rank-fraction 20 --nes 1 ranking'; do
            echo "seed $seed: $command"
            n=$((seed * seed * 2 + 1))
            $command -q >whole 2>/dev/null
            for ((shard = 1; shard <= n; shard++)); do $command -q --shard "$shard/$n" 2>/dev/null; done >parts
            same_rows whole parts
        done
    done
}
