# awk -v keys=N -v absolute=A -v relative=R -f close.awk EXPECTED ACTUAL
# Both tables must have the same rows, matched by their first N fields. Each column of EXPECTED is
# matched by name; numbers must agree within A + R |expected|, and anything else exactly.

function is_number(text) { return text ~ /^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$/ }
function size(x) { return x < 0 ? -x : x }
function fault(text) { if (++faults <= 10) print text }

BEGIN { FS = "\t" }
FNR == 1 { is_expected = ++files == 1; has_header = 0 }
/^##/ { next }
!has_header {
    has_header = 1
    for (i = keys + 1; i <= NF; i++) {
        if (is_expected) name[i] = $i
        else position[$i] = i
    }
    if (is_expected) width = NF
    for (i = keys + 1; !is_expected && i <= width; i++)
        if (!(name[i] in position)) fault("no column " name[i])
    next
}
{
    key = $1
    for (i = 2; i <= keys; i++) key = key FS $i
}
is_expected { expected[key] = $0; rows++; next }
!(key in expected) { fault("unexpected or repeated row " key); next }
{
    split(expected[key], wanted, FS)
    delete expected[key]
    for (i = keys + 1; i <= width; i++) {
        got = $(position[name[i]])
        if (is_number(got) && is_number(wanted[i]))
            differs = size(got - wanted[i]) > absolute + relative * size(wanted[i])
        else
            differs = got "" != wanted[i] ""
        if (differs) fault(key ", " name[i] ": " got ", expected " wanted[i])
    }
}
END {
    if (!rows) fault("nothing is expected")
    for (key in expected) fault("missing row " key)
    if (faults) print faults " differences"
    exit faults > 0
}
