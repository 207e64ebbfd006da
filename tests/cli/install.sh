# The targets that a packager uses. The program under test stands in for a fresh build.

# make_here ARGUMENT...
make_here() {
    mkdir -p build
    cp "$(command -v callsift)" build/callsift
    MAKEFLAGS='' make -s -C "$ROOT" -o "$PWD/build/callsift" BUILD="$PWD/build" "$@"
}

installed() {
    (cd stage && find . ! -type d | sort)
}

test_install_and_uninstall_honour_prefix_and_destdir() {
    need make
    succeeds make_here install-alias PREFIX=/opt/x DESTDIR="$PWD/stage"
    installed >files
    expect_output files <<'END'
./opt/x/bin/callgrind_annotate
./opt/x/bin/callsift
./opt/x/share/bash-completion/completions/callsift
./opt/x/share/fish/vendor_completions.d/callsift.fish
./opt/x/share/man/man1/callsift.1
./opt/x/share/man/man5/callsift.5
./opt/x/share/man/man7/callsift-ci.7
./opt/x/share/zsh/site-functions/_callsift
END
    succeeds make_here uninstall PREFIX=/opt/x DESTDIR="$PWD/stage"
    installed >files
    expect_empty files
}

test_valgrinds_own_script_is_neither_replaced_nor_removed() {
    need make
    mkdir -p stage/usr/bin
    echo theirs >stage/usr/bin/callgrind_annotate
    run make_here install-alias PREFIX=/usr DESTDIR="$PWD/stage"
    expect_status 2
    succeeds make_here uninstall PREFIX=/usr DESTDIR="$PWD/stage"
    expect_line theirs stage/usr/bin/callgrind_annotate
}

test_under_the_old_name_no_argument_is_a_command() {
    ln -s "$(command -v callsift)" callgrind_annotate
    lines 'events: Ir' fl=a.c fn=f '1 5' >top
    succeeds ./callgrind_annotate top
    expect_line "Profile data file 'top'"
}

test_the_archive_holds_the_whole_top_level() {
    need make tar gzip
    succeeds make_here dist
    tar -tzf build/callsift-*.tar.gz | cut -d / -f 2 | grep '^[A-Za-z]' | LC_ALL=C sort -u >top
    expect_output top <<'END'
LICENSE
Makefile
README.md
include
src
tests
END
}

test_the_demo_annotates_its_source() {
    need make
    succeeds make_here demo
    expect_text 'PROGRAM TOTALS'
    expect_match '=> demo\.c:check \(4,000x\)'
}
