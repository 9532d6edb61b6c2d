# Every example of input through every tool that takes its kind; see forms/check.
load support/helpers

check() {
    "$ROOT/tests/forms/check" "$@"
}

@test "matrices" {
    check matrix matrix-odd-names mtx mtx-peaks join-genes
}

@test "labels, lists and sets" {
    check labels join-barcodes tf-list gene-sets
}

@test "fragments, genes and intervals" {
    check fragments annotation regions region-names narrowpeak chrom-sizes
}

@test "sequences and motifs" {
    check fasta motifs motif2tf
}

@test "files that are not text" {
    check any-file
}

@test "every refused example has its facts" {
    (cd "$FORMS" && ls -d -- */refuse-*) >examples
    rows "$ROOT/tests/forms/facts.txt" | cut -d ' ' -f 1 | sort | diff examples -
}

@test "every input of every tool takes examples, or has a reason not to" {
    "$ROOT/tests/forms/unlisted" "$GRNUTILS_BUILD/bin"
}
