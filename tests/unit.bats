load support/helpers

@test "the C tests pass" {
    for source in "$ROOT"/tests/unit/test_*.c; do
        "$GRNUTILS_BUILD/tests/$(basename "$source" .c)"
    done
}
