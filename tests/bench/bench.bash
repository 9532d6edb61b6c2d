# Loaded by every benchmark, which runs in an empty folder that is removed afterwards.
set -euo pipefail
export LC_ALL=C
export BENCH_SOURCE=${BASH_SOURCE[0]%/*}
export PATH=$GRNUTILS_BUILD/bench:$PATH

# measure 'PIPELINE': sets CPU and WALL in seconds, and PEAK, in MB, of the largest process.
measure() {
    /usr/bin/time -o .time -f '%U %S %e %M' bash -eo pipefail -c "$1"
    read -r CPU WALL PEAK < <(awk '{ printf "%.2f %.2f %.0f\n", $1 + $2, $3, $4 / 1024 }' .time)
}

# calculate 'EXPRESSION'
calculate() {
    awk "BEGIN { print $1 }"
}

# report STEP [PEER PEER_CPU measured|stated MUST]: a line on the last measurement.
# "stated" marks a peer's time that is worked out from a published rate, not run here.
report() {
    awk -v step="$1" -v cpu="$CPU" -v wall="$WALL" -v peak="$PEAK" -v peer="${2:-}" \
        -v peer_cpu="${3:-}" -v source="${4:-}" -v must="${5:-}" 'BEGIN {
        printf "%s\t%.2f\t%.2f\t%d", step, cpu, wall, peak
        if (peer == "") { print "\t-\t-\t-\t-\t-"; exit }
        ratio = peer_cpu / (cpu > 0.01 ? cpu : 0.01)
        printf "\t%s (%s)\t%.2f\t%.3g\t%s\t%s\n", peer, source, peer_cpu, ratio, must == "" ? "-" : must,
            (must == "" ? "-" : ratio >= must ? "met" : "MISSED")
    }'
}

# has_python MODULE: whether a peer can be imported by $PYTHON.
export PYTHON=${PYTHON:-python3}
has_python() {
    "$PYTHON" -c "import $1" 2>/dev/null
}
