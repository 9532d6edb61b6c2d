# shellcheck shell=bash
# same_peaks EXPECTED ACTUAL: two narrowPeak files have the same intervals, and 99% of their lines
# the same name and summit; in those, the score is within 1 and the statistics within 2e-5.
same_peaks() {
    diff <(rows "$1" | cut -f 1-3 | uniq) <(rows "$2" | cut -f 1-3 | uniq) || return
    awk -F '\t' '
        function size(x) { return x < 0 ? -x : x }
        /^#/ { next }
        { key = $1 FS $2 FS $4 FS $10 }
        NR == FNR { expected[key] = $0; n_expected++; next }
        { n_actual++ }
        key in expected {
            n_same++
            split(expected[key], wanted, FS)
            differs = size($5 - wanted[5]) > 1
            for (i = 7; i <= 9; i++) differs += size($i - wanted[i]) > 2e-5 * wanted[i]
            if (differs && ++faults <= 10) print "expected " expected[key] "\nbut got  " $0
        }
        END {
            print n_same + 0 " summits are shared, of " n_expected " and " n_actual
            exit faults || !n_same || n_same < 0.99 * n_expected || n_same < 0.99 * n_actual
        }' "$1" "$2"
}
