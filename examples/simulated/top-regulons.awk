# awk -f top-regulons.awk eregulons.tsv rss.tsv: the three of these activators that are most
# specific for each label.
BEGIN { FS = "\t" }
NR == FNR { listed[$1]; next }
FNR == 1 { n_columns = split($0, label); next }
$1 in listed && $1 ~ /_direct_\+\/\+$/ {
    name[++n] = $1
    for (column = 2; column <= NF; column++) rss[n, column] = $column + 0
}
END {
    for (column = 2; column <= n_columns; column++) {
        printf "  %-8s", label[column]
        for (place = 1; place <= 3 && place <= n; place++) {
            best = 0
            for (i = 1; i <= n; i++)
                if (!((i, column) in shown) && (!best || rss[i, column] > rss[best, column])) best = i
            shown[best, column]
            printf "  %s (%.2f)", name[best], rss[best, column]
        }
        print ""
    }
}
