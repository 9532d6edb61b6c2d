# Inputs and measures for the tests of the cell tools.

# blobs CELLS FEATURES GROUPS: a matrix in which cell i is high in the features of group i mod GROUPS.
# The groups are written to truth.tsv.
blobs() {
    awk -v cells="$1" -v features="$2" -v groups="$3" 'BEGIN {
        state = 1
        print "#cell\tlabel" >"truth.tsv"
        printf "#regulon"
        for (cell = 0; cell < cells; cell++) {
            printf "\tc%d", cell
            print "c" cell "\t" cell % groups >"truth.tsv"
        }
        for (feature = 0; feature < features; feature++) {
            printf "\nr%d", feature
            for (cell = 0; cell < cells; cell++) {
                state = state * 16807 % 2147483647
                printf "\t%.4f", state / 2147483647 + 2 * (feature % groups == cell % groups)
            }
        }
        print ""
    }'
}

# adjusted_rand LABELS LABELS: over the cells of the first.
adjusted_rand() {
    awk -F '\t' '
        /^#/ { next }
        NR == FNR { first[$1] = $2; next }
        $1 in first { all += n++; both += ab[first[$1], $2]++; left += a[first[$1]]++; right += b[$2]++ }
        END { chance = left * right / all; print (both - chance) / ((left + right) / 2 - chance) }' "$1" "$2"
}

# labels_kept LABELS EMBEDDING [STEP]: the share of cells, or of every STEP-th, whose nearest has their label.
labels_kept() {
    awk -F '\t' -v step="${3:-1}" '
        /^#/ { next }
        NR == FNR { of[$1] = $2; next }
        $1 in of { label[++n] = of[$1]; x[n] = $2; y[n] = $3 }
        END {
            for (i = 1; i <= n; i += step) {
                best = 0
                for (j = 1; j <= n; j++) {
                    squared = (x[i] - x[j]) ^ 2 + (y[i] - y[j]) ^ 2
                    if (j != i && (!best || squared < least)) { best = j; least = squared }
                }
                kept += label[best] == label[i]
                tried++
            }
            print kept / tried
        }' "$1" "$2"
}

# The smallest and most alike inputs, as the files small-*.tsv.
small_inputs() {
    tsv '#gene a' 'g 1' >small-one-value.tsv
    tsv '#gene a' 'g 1' 'h 2' 'i 0' >small-one-cell.tsv
    tsv '#gene a b' 'g 1 2' >small-two-cells.tsv
    tsv '#gene a b c' 'g 1 2 0' 'h 0 5 5' >small-three-cells.tsv
    tsv '#gene a b c d' 'g 0 0 0 0' 'h 0 0 0 0' 'i 0 0 0 0' >small-zeros.tsv
    tsv '#gene a b c d' 'g 1e-40 0 3e-40 1e-38' 'h 0 2e-39 0 0' 'i 0 0 1e-41 0' >small-tiny-values.tsv
    tsv '#gene a b c d' 'g 1e15 0 3e14 1' 'h 0 2e14 0 0' 'i 0 0 1e15 0' >small-huge-values.tsv
    blobs 17 1 2 >small-one-feature.tsv
    blobs 40 2 2 >small-two-features.tsv
    blobs 5 200 2 >small-wide.tsv
    blobs 40 60 1 | awk -v OFS='\t' 'NR > 1 { for (i = 3; i <= NF; i++) $i = $2 } 1' >small-identical.tsv
}

# takes_small_inputs COMMAND...: a row of finite numbers for each cell.
takes_small_inputs() {
    local file
    small_inputs
    for file in small-*.tsv; do
        echo "$file"
        "$@" "$file" >result || return
        diff <(head -1 "$file" | tr '\t' '\n' | tail -n +2) <(rows result | cut -f1) || return
        rows result | awk '{ for (i = 2; i <= NF; i++) if ($i !~ /^-?[0-9]/) exit 1 }' || return
    done
}

# refuses_bad_matrices COMMAND...
refuses_bad_matrices() {
    blobs 300 30 3 | gzip | head -c 9000 >cut.gz || true
    tsv '#gene a b' 'g 1 2' 'h 1' >short.tsv
    tsv '#gene a b' 'g 1 two' >text.tsv
    refuses cut.gz -- "$@" cut.gz &&
        refuses short.tsv:3 -- "$@" short.tsv &&
        refuses text.tsv:2 "'two'" -- "$@" text.tsv
}
