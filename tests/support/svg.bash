# Looking into the figures of grn-plot, which has one element on a line.

# draw KIND ...: the figure goes to the file "figure", and must be well-formed.
draw() {
    grn-plot "$@" >figure && xmllint --noout --huge figure || return
    if grep -qE '="[^"]*\b(nan|inf)\b' figure; then echo "a coordinate is not finite" && return 1; fi
}

# marks CLASS: the elements of a class, and then how many there are, or their text, or an attribute.
marks() {
    awk -v wanted="class=\"$1\"" 'index($0, wanted)' figure
}

count() {
    marks "$1" | wc -l
}

texts() {
    marks "$1" | sed 's|<title>.*</title>||; s/<[^>]*>//g' | paste -sd '|'
}

attribute() {
    marks "$1" | sed "s/.* $2=\"\([^\"]*\)\".*/\1/" | paste -sd ' '
}

# dots: "colour x y" for each dot of a cloud, in pixels.
dots() {
    sed -n 's/^<path stroke="#\([0-9a-f]*\)" d="m\(.*\)h1"\/>/\1 \2/p' figure | sed 's/h1m/ /g' |
        awk '{ x = -1; y = 0; for (i = 2; i < NF; i += 2) print $1, (x += $i + 1) / 10, (y += $(i + 1)) / 10 }'
}

# strokes CLASS ATTRIBUTE: that of each stroke which was gathered into a path, row by row.
strokes() {
    marks "$1" | sed "s/.* $2=\"\([^\"]*\)\".* d=\"M\([^\"]*\)\".*/\1 \2/; s/h[0-9.]*M\?/ /g" |
        awk '{ for (i = 2; i < NF; i += 2) print $(i + 1), $i, $1 }' | sort -k1,1n -k2,2n | cut -d ' ' -f 3 | paste -sd ' '
}

# fits WIDTH HEIGHT BYTES: the figure is no larger.
fits() {
    holds "$(sed -n "1s/.* width=\"\([0-9]*\)\" height=\"\([0-9]*\)\".*/\1 <= $1 \&\& \2 <= $2/p" figure) && $(wc -c <figure) <= $3"
}

# is ACTUAL EXPECTED
is() {
    [[ $1 == "$2" ]] || { echo "got '$1', not '$2'" && return 1; }
}

# no_overlaps CLASS: no two centred texts of a class, in digits of this size, touch.
no_overlaps() {
    marks "$1" | sed 's/.* x="\([^"]*\)" y="\([^"]*\)"[^>]*>\([^<]*\)<.*/\1 \2 \3/' |
        awk -v size="$2" '
            { x[NR] = $1; y[NR] = $2; half[NR] = 0.278 * size * length($3) }
            END {
                for (i = 1; i <= NR; i++) for (j = 1; j < i; j++)
                    if ((x[i] - x[j]) ^ 2 < (half[i] + half[j]) ^ 2 && (y[i] - y[j]) ^ 2 < size ^ 2) exit 1
                exit NR < 2
            }'
}
