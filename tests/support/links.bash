# Measures of agreement between tables of links (source, target, importance).

# strongest_first LINKS: the rows, by falling importance.
strongest_first() {
    rows "$1" | sort -t $'\t' -k3,3gr -k1,2
}

# average_precision EDGES LINKS: the mean, over true edges, of the precision at each one's rank.
average_precision() {
    strongest_first "$2" | awk -F '\t' '
        NR == FNR { is_true[$1, $2] = 1; n_true++; next }
        ($1, $2) in is_true { sum += ++found / FNR }
        END { print sum / n_true }' <(rows "$1") -
}

# shared_top K LINKS LINKS: the share of the K strongest links that both have.
shared_top() {
    awk -F '\t' -v k="$1" 'FNR <= k { shared += seen[$1, $2]++ } END { print shared / k }' \
        <(strongest_first "$2") <(strongest_first "$3")
}

# Lines of "group x y" in; the mean over the groups of Pearson's correlation out.
pearson() {
    awk '{ n[$1]++; x[$1] += $2; y[$1] += $3; xx[$1] += $2 * $2; yy[$1] += $3 * $3; xy[$1] += $2 * $3 }
        END {
            for (g in n) {
                sum += (n[g] * xy[g] - x[g] * y[g]) / sqrt((n[g] * xx[g] - x[g]^2) * (n[g] * yy[g] - y[g]^2))
                n_groups++
            }
            print sum / n_groups
        }'
}

# Lines of "group x y" in; "group y rank" out, with the mean rank of x within its group.
rank_and_swap() {
    sort -k1,1 -k2,2g | awk '
        function flush(i) {
            for (i = 1; i <= n_tied; i++) print group, held[i], n_before + (n_tied + 1) / 2
            n_before += n_tied
            n_tied = 0
        }
        $1 != group || $2 != value { flush() }
        $1 != group { n_before = 0 }
        { group = $1; value = $2; held[++n_tied] = $3 }
        END { flush() }'
}

spearman() {
    rank_and_swap | rank_and_swap | pearson
}
