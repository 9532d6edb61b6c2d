load ../support/helpers
load ../support/links

# mean_precision OPTION...: over the five multifactorial networks, every gene being a regulator.
mean_precision() {
    local folder
    for folder in "$GRNUTILS_DATA"/dream4/multifactorial-[1-5]; do
        gbm-imp -q "$@" --regulators <(mat-cat --names rows "$folder"/expr*) "$folder"/expr* >links
        average_precision "$folder/gold.tsv" links
    done | awk '{ sum += $1 } END { print NR == 5 ? sum / NR : "nan" }'
}

# arboreto's mean is 0.1582 for GRNBoost2 and 0.1828 for a forest of 100 trees. The first is that of
# a recent scikit-learn, which stops every gene at about the same tree and so weighs them alike.

@test "DREAM4: GRNBoost2, with genes weighed alike, finds the true edges as well as arboreto" {
    needs_data dream4
    holds "$(mean_precision --unweighted) >= 0.1582 - 0.01"
}

# With the out-of-bag stop and the factor for the number of trees, scikit-learn 1.2.2 gives 0.1219.
@test "DREAM4: GRNBoost2 finds the true edges as well as scikit-learn under the same stop" {
    needs_data dream4
    holds "$(mean_precision) >= 0.1219 - 0.01"
}

@test "DREAM4: GENIE3 finds the true edges as well as arboreto" {
    needs_data dream4
    holds "$(mean_precision --method genie3) >= 0.1828 - 0.01"
}
