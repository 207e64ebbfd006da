# The README and the manual, held against the program.

commands() {
    callsift --help | awk '/^Commands:/ { on = 1; next } !NF { on = 0 } on { print $1 }'
}

# readme_blocks LANGUAGE: writes each fenced block of that language to block.N.
readme_blocks() {
    awk -v fence="\`\`\`$1" '
        $0 == fence { file = sprintf("block.%02d", ++count); next }
        /^```/ { file = "" }
        file { print >file }' "$ROOT/README.md"
}

# A program that allocates, leaks, and runs long enough to be sampled.
write_app() {
    cat >app.c <<'END'
#include <stdlib.h>
void *volatile kept;
int main(void)
{
    for (volatile int i = 0; i < 3000000; i++)
        continue;
    kept = malloc(100);
    kept = malloc(20);
    free(kept);
    return 0;
}
END
    compile app.c
}

# mandoc looks in the working directory for the pages that a page refers to.
test_the_manual_is_clean() {
    need mandoc
    cp "$ROOT/src/callsift.1" "$ROOT/src/callsift.5" "$ROOT/src/callsift-ci.7" .
    succeeds mandoc -Tlint callsift.1 callsift.5 callsift-ci.7
    expect_empty "$OUT"
}

test_the_first_page_of_the_manual_stays_under_6000_words() {
    need mandoc col
    succeeds mandoc -Tascii "$ROOT/src/callsift.1"
    words=$(col -b <"$OUT" | wc -w)
    [ "$words" -lt 6000 ] || fail "callsift.1 has $words words"
}

test_the_manual_and_the_option_table_list_the_same_options() {
    for command in $(commands); do
        callsift "$command" --help | sed -n 's/^  \(-., \)\{0,1\}--\([a-z-]*\).*/\2/p'
    done | sort -u >table
    sed -n 's/^\.It .*Fl -\([a-z-]*\).*/\1/p' "$ROOT/src/callsift.1" | sort -u >manual
    expect_line threshold table
    expect_same table manual
}

test_the_manual_groups_the_options_as_the_help_does() {
    for command in $(commands); do
        callsift "$command" --help | awk '
            /^[A-Z].*:$/ { heading = $0 }
            /^  -/ && match($0, /--[a-z-]+/) { print heading, substr($0, RSTART, RLENGTH) }'
    done | sort -u >table
    awk '/^\.Ss / { heading = substr($0, 5) ":" }
        /^\.It / && match($0, /Fl -[a-z-]+/) {
            print heading, "-" substr($0, RSTART + 3, RLENGTH - 3)
        }' "$ROOT/src/callsift.1" | sort -u >manual
    expect_line 'Filters: --root' table
    expect_same table manual
}

test_the_manual_describes_every_command() {
    commands >table
    sed -n '/^\.Sh COMMANDS/,/^\.Sh OPTIONS/s/^\.It Cm //p' "$ROOT/src/callsift.1" >manual
    expect_line top table
    expect_same table manual
}

test_help_fits_eighty_columns() {
    for command in $(commands); do
        succeeds callsift "$command" --help
        expect_text "usage: callsift $command"
        expect_no_match '.{81}'
    done
}

test_the_readme_shows_real_output() {
    need script
    script -qec true /dev/null </dev/null || skip 'needs the script of util-linux'
    readme_blocks console
    sed -n 's/^\$ //p' block.02 | while read -r command; do
        echo "\$ $command"
        (cd "$ROOT" && NO_COLOR=1 script -qec "stty cols 80; $command" /dev/null </dev/null) |
            tr -d '\r'
    done >actual
    expect_same block.02 actual
}

# The counts depend on the compiler, but the calls of the demo's own functions do not.
test_the_first_screen_of_the_readme_runs() {
    need valgrind cc
    readme_blocks console
    mkdir build
    ln -s "$ROOT/tests" tests
    sed -n 's/^\$ //p' block.01 >commands
    run sh -e commands
    expect_status 0
    sed -n '/^The profile is in/,$p' block.01 >expected
    sed -n '/^The profile is in/,$p' "$ERR" | expect_output expected
    expect_match "$(awk '$NF == "distance" { print $(NF - 1) }' block.01) +distance" "$ERR"
}

# The job's steps, in a shallow clone of the branch of a pull request. The program under test stands
# in for a fresh build.
# shellcheck disable=SC2317,SC2034 # run calls it, and the steps call its functions and read its variables
readme_job() (
    rm -rf clone
    git clone -q --depth=1 --branch=topic "file://$PWD/origin" clone
    mkdir -p build clone/tools
    cp "$(command -v callsift)" build
    ln -s "$ROOT" clone/tools/callsift
    HOME=$PWD GITHUB_STEP_SUMMARY=$PWD/summary.md GITHUB_BASE_REF=main PR=7
    make() { MAKEFLAGS='' command make -o "$HOME/build/callsift" BUILD="$HOME/build" LDFLAGS= "$@"; }
    gh() { cat >"$HOME/comment.$3"; }
    cd clone || exit
    status=0
    while read -r step <&3; do
        eval "$step" || status=$?
    done 3<../steps
    exit $status
)

test_the_workflow_of_the_readme_gates() {
    need valgrind make
    use git
    readme_blocks yaml
    sed -n 's/^ *- run: //p' block.01 >steps
    readme_blocks text
    repository origin
    (cd origin && write_app && rm app && mv ../block.01 bench.suite && commit && commit &&
        git checkout -qb topic && lines words >README && commit)
    run readme_job
    expect_status 0
    expect_match '^\*\*Passed' comment.7
    (cd origin && edit app.c s/3000000/3300000/ && commit)
    run readme_job
    expect_status 1
    # shellcheck disable=SC2016 # Markdown
    expect_text 'Cause: `main`, `app.c:5`' comment.7
    expect_text 3300000 summary.md
}

test_the_workflow_of_the_readme_is_sound() {
    need actionlint
    readme_blocks yaml
    succeeds actionlint - <block.01
}

test_the_readme_tour_runs() {
    need valgrind dot make
    use git
    write_app
    readme_blocks text
    mv block.01 bench.suite
    repository . && git add app.c bench.suite && git commit -qm first
    git update-ref refs/remotes/origin/main HEAD
    readme_blocks sh
    for block in block.*; do
        if ! grep -q '^perf ' "$block"; then
            run sh -e "$block"
            expect_status 0
            cat "$OUT" >>tour
        fi
    done
    expect_text 'Passed: within the limits' tour
    expect_match '^Total: 100 DB' tour
    expect_match '^Total: 120 Bytes' tour
    expect_match '^Total: 42 Samples' tour
    for picture in flame change graph heap; do
        expect_text '</svg>' $picture.svg
    done
}

test_the_readme_reads_perf() {
    need perf
    perf record -o probe.data true >/dev/null 2>&1 || skip 'perf may not record here'
    write_app
    readme_blocks sh
    run sh -e "$(grep -l '^perf ' block.*)"
    expect_status 0
    expect_text main samples.svg
}

test_the_leak_recipe_of_the_manual_works_with_and_without_a_leak() {
    need valgrind
    sed -n '/^valgrind .*--leak-check/,/^\.Ed/{/^\./d;s/\\e/\\/g;p;}' "$ROOT/src/callsift.1" >recipe
    lines 'int main(void) { return 0; }' >app.c
    compile app.c
    sed 1q recipe | sh
    mv after.log before.log
    run sh recipe
    expect_status 0
    write_app
    run sh recipe
    expect_status 1
    expect_match '\+100 .* main'
}

test_the_worked_example_of_the_architecture_is_real() {
    awk '/^```/ { count++; next } count == 3 { print >"p.out" } count == 5 { print >"rows" }' \
        "$ROOT/src/README.md"
    succeeds callsift top --root=a --format=csv p.out
    expect_same rows
}
