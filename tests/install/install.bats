# Run by "make test-install". These build the last commit, as a user would get it.
load ../support/helpers
load ../support/workflow

# Installed programs alone are to be found.
PATH=${PATH//"$GRNUTILS_BUILD/bin:"/}
SOURCE=$BATS_FILE_TMPDIR/source

build() {
    make -s -j"$(getconf _NPROCESSORS_ONLN)" CFLAGS=-O1 "$@"
}

# One installation from a clone, with gcc, and one from the tarball, with clang and no git.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    git clone -q "$ROOT" clone
    make -s -C clone dist
    tar -xzf clone/build/grnutils-*.tar.gz
    build -C clone CC=gcc install PREFIX="$PWD/from-clone"
    mkdir no-git
    ln -s /bin/false no-git/git
    PATH=$PWD/no-git:$PATH build -C grnutils-* CC=clang LDFLAGS=-Wl,-rpath,/marker install PREFIX="$PWD/from-tarball"
    mv clone "$SOURCE"
    rm -rf grnutils-*
}

@test "from a clone and from the tarball the example runs, with the sources gone, and gives the same bytes" {
    for origin in clone tarball; do
        prefix=$BATS_FILE_TMPDIR/from-$origin
        PATH=$prefix/bin:/usr/bin:/bin "$prefix/share/grnutils/examples/simulated/run" "$origin" >printed
        [[ $(grep -c '^  type.*_direct_+/+ (0\.' printed) == 6 ]]
    done
    same_results clone/run tarball/run
}

@test "CC, CFLAGS and LDFLAGS are honoured" {
    readelf -p .comment -d -S "$BATS_FILE_TMPDIR/from-tarball/bin/mat-cat" >described
    grep -q clang described
    grep -qF '[/marker]' described
    run -1 grep debug_info described
}

@test "every command is installed with its man page and its completion" {
    cd "$BATS_FILE_TMPDIR/from-tarball"
    for command in $(cd "$SOURCE/build/bin" && ls) h5-cat feather-cat; do
        [[ -x bin/$command && -s share/man/man1/$command.1 ]]
        bash -c "source share/bash-completion/completions/$command && complete -p $command"
    done
    [[ -s share/man/man5/grnutils.5 && -s share/man/man7/grnutils.7 ]]
}

@test "completion offers options, their choices, and settings" {
    PATH=$BATS_FILE_TMPDIR/from-clone/bin:$PATH
    # shellcheck source=tools/install/completion.bash
    source "$BATS_FILE_TMPDIR/from-clone/share/grnutils/completion.bash"
    # offers LINE WORD PREVIOUS, as bash splits them.
    offers() {
        COMP_LINE=$1 COMP_POINT=${#1} _grnutils "${1%% *}" "$2" "$3"
        echo "${COMPREPLY[*]}"
    }
    [[ $(offers 'gbm-imp --t' --t gbm-imp) == '--targets --trees --threads' ]]
    [[ $(offers 'mat-cat x --ou' --ou x) == --output ]]
    [[ $(offers 'gbm-imp --method g' g --method) == 'grnboost2 genie3' ]]
    [[ $(offers 'scenicplus-run OUT=x MOTIF' MOTIF x) == 'MOTIF2TF= MOTIFS=' ]]
    # With nothing on offer, bash completes file names.
    [[ -z $(offers 'gbm-imp --regulators ' '' --regulators) ]]
    [[ -z $(offers 'scenic-run RNA=' '' RNA) && -z $(offers 'scenic-run RNA=R' R =) ]]
}

@test "a tree staged in DESTDIR works elsewhere and for other users, and uninstall takes only its own files" {
    (umask 077 && build -C "$SOURCE" install DESTDIR="$PWD/a stage" PREFIX=/opt/grn)
    [[ $(ls 'a stage') == opt && -z $(find 'a stage' ! -type l ! -perm -o=r) ]]
    cp -a 'a stage/opt/grn' moved
    [[ $(moved/bin/scenic-run --version) == 'scenic-run (grnutils) '[0-9]* && -z $(find -L moved -type l) ]]
    touch 'a stage/opt/grn/'{bin/other,share/grnutils/examples/simulated/result}
    make -s -C "$SOURCE" uninstall DESTDIR="$PWD/a stage" PREFIX=/opt/grn
    [[ $(find 'a stage' ! -type d -printf '%f\n' | sort | xargs) == 'other result' ]]
}

# shellcheck disable=SC2088 # make is to expand it
@test "PREFIX may start with a tilde, but holds no space" {
    HOME=$PWD build -C "$SOURCE" install PREFIX='~/local'
    [[ -x local/bin/mat-cat ]]
    run -2 build -C "$SOURCE" install PREFIX="$PWD/a b"
    [[ $output == *'with a space'* && ! -e 'a b' ]]
}

@test "make static refuses folders that hold no sources, and fetches nothing then" {
    run -2 make -s -C "$SOURCE" static ZLIB="$PWD" HTSLIB="$PWD"
    [[ $output == *"ZLIB=$PWD is not a folder of sources"* && $output != *fetching* ]]
}
