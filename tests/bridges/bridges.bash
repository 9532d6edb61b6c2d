# Loaded after the helpers by the tests of the bridges.
PATH=$ROOT/examples/bridges:$PATH
export PYTHONDONTWRITEBYTECODE=1

# in_python <<SCRIPT: runs it with the names of writers.py.
in_python() {
    PYTHONPATH=$ROOT/tests/bridges python3 -W ignore -c "from writers import *"$'\n'"$(cat)" "$@"
}

# in_pieces BRIDGE ARGUMENT...: with buffers so small that a small file takes many of each.
in_pieces() {
    PYTHONPATH=$ROOT/examples/bridges python3 -c '
import runpy, sys, bridge_matrix as matrix
matrix.TEXT_VALUES, matrix.SORTED_ENTRIES, matrix.TILE_VALUES = 50, 64, 1000
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")' "$ROOT/examples/bridges/$1" "${@:2}"
}
