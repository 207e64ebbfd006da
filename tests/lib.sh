# What every test in cli/ can use. Tests run under `set -eu`, and sh has no local variables, so
# those of the helpers start with an underscore.

OUT=$CAPTURE/stdout
ERR=$CAPTURE/stderr

# ---- Ending a test

fail() {
    {
        printf '%s\n' "$@"
        if [ -f "$CAPTURE/command" ]; then
            printf 'last command: %s\n' "$(cat "$CAPTURE/command")"
            sed 's/^/stderr| /;20q' "$ERR" | cut -c 1-200
            sed 's/^/stdout| /;40q' "$OUT" | cut -c 1-200
        fi
    } >&2
    exit 1
}

skip() {
    echo "$*" >&2
    exit 77
}

# need PROGRAM...
need() {
    for _program; do
        command -v "$_program" >/dev/null || skip "needs $_program"
    done
}

# use NAME: loads the helpers in support/NAME.sh.
use() {
    # shellcheck source=/dev/null
    . "$ROOT/tests/support/$1.sh"
}

# ---- Running a command. Its output goes to the files $OUT and $ERR.

# run COMMAND...: accepts any outcome.
run() {
    printf '%s\n' "$*" >"$CAPTURE/command"
    _status=0
    "$@" >"$OUT" 2>"$ERR" || _status=$?
    echo "$_status" >"$CAPTURE/status"
}

# succeeds COMMAND...: exit 0, and nothing on stderr.
succeeds() {
    run "$@"
    expect_status 0
    expect_empty "$ERR"
}

# warns REGEX COMMAND...: exit 0, and a warning that matches.
warns() {
    _wanted=$1
    shift
    run "$@"
    expect_status 0
    expect_match "^callsift: warning: .*($_wanted)" "$ERR"
}

# refuses REGEX COMMAND...: exit 2, nothing on stdout, and one line on stderr, which matches.
refuses() {
    _wanted=$1
    shift
    run "$@"
    expect_status 2
    expect_empty "$OUT"
    expect_match "^callsift: .*($_wanted)" "$ERR"
    [ "$(wc -l <"$ERR")" -eq 1 ] || fail "expected one line on stderr"
}

# limit_memory KIB: for the rest of this shell. Sanitizers reserve terabytes, and go unlimited.
limit_memory() {
    # shellcheck disable=SC3045 # not in POSIX before 2024, hence the skip
    [ -n "$SANITIZED" ] || ulimit -v "$1" 2>/dev/null || skip "needs ulimit -v"
}

# ---- Expectations. FILE is $OUT unless given, and a REGEX is an extended one.

expect_status() {
    read -r _status <"$CAPTURE/status"
    [ "$_status" -eq "$1" ] || fail "expected exit status $1, got $_status"
}

# expect_equal EXPECTED ACTUAL [WHAT]
expect_equal() {
    [ "$1" = "$2" ] || fail "${3:-value}: expected '$1', got '$2'"
}

# expect_empty FILE
expect_empty() {
    [ ! -s "$1" ] || fail "expected nothing in ${1##*/}"
}

# expect_same EXPECTED-FILE [FILE]
expect_same() {
    cmp -s "$1" "${2:-$OUT}" ||
        fail "differs (- expected, + actual):" "$(diff -u "$1" "${2:-$OUT}" | sed '1,2d;30q')"
}

# expect_output [FILE] <<END: exactly these bytes.
expect_output() {
    cat >"$CAPTURE/expected"
    expect_same "$CAPTURE/expected" "${1:-$OUT}"
}

# expect_text TEXT [FILE], expect_no_text TEXT [FILE]
expect_text() {
    grep -qF -e "$1" "${2:-$OUT}" || fail "expected the text: $1"
}

expect_no_text() {
    [ -e "${2:-$OUT}" ] || fail "no file ${2:-$OUT}"
    ! grep -qF -e "$1" "${2:-$OUT}" || fail "did not expect the text: $1"
}

# expect_match REGEX [FILE], expect_no_match REGEX [FILE]
expect_match() {
    grep -qE -e "$1" "${2:-$OUT}" || fail "expected a line that matches: $1"
}

expect_no_match() {
    [ -e "${2:-$OUT}" ] || fail "no file ${2:-$OUT}"
    ! grep -qE -e "$1" "${2:-$OUT}" || fail "did not expect a line that matches: $1"
}

# squeeze [FILE]: prints it with one space between words, and none around them.
squeeze() {
    awk '{ $1 = $1; print }' "${1:-$OUT}"
}

# expect_line LINE [FILE]: a whole line, however its columns are padded.
expect_line() {
    squeeze "${2:-$OUT}" >"$CAPTURE/squeezed"
    grep -qxF -e "$1" "$CAPTURE/squeezed" || fail "expected the line: $1"
}

# ---- Making profiles

# lines LINE...: prints each on a line of its own.
lines() {
    printf '%s\n' "$@"
}

# compile SOURCE [FLAG...]: builds ./NAME from NAME.c or NAME.cc, which is copied from
# data/programs unless it is here. $CC is not used: it may be one that Valgrind cannot follow.
compile() {
    _source=$1 _compiler=cc
    shift
    case $_source in *.cc) _compiler=c++ ;; esac
    need "$_compiler"
    [ -f "$_source" ] || cp "$DATA/programs/$_source" .
    "$_compiler" -O1 -gdwarf-4 -pthread "$_source" -o "${_source%.*}" ${_link:+"$_link"} "$@"
}

# link_statically, link_dynamically: what `compile` does from here on. With no debug information of
# shared libraries to read, Valgrind starts four times as fast.
link_statically() {
    _link=-static
}

link_dynamically() {
    _link=''
}

# record PROFILE [VALGRIND-OPTION...] PROGRAM [ARGUMENT...]: with Callgrind, unless an option is
# --tool=cachegrind or --tool=massif. The environment is empty, so that counts repeat. What
# Valgrind says goes to valgrind.log.
record() {
    need valgrind
    _profile=$1 _tool=callgrind
    shift
    for _option; do
        case $_option in --tool=*) _tool=${_option#*=} ;; esac
    done
    env -i "$(command -v valgrind)" --tool="$_tool" "--$_tool-out-file=$_profile" "$@" \
        >/dev/null 2>valgrind.log || fail "valgrind $* failed:" "$(cat valgrind.log)"
}

# collected: the first event's total in valgrind.log, as Callgrind itself counted it.
collected() {
    awk '$2 == "Collected" { print $4; found = 1 } END { exit !found }' valgrind.log
}

# once COMMAND...: runs it in an empty folder, once for all tests, and sets $MADE to that folder.
# What is there must not be changed. The command's words alone must decide what it makes.
once() {
    MADE=$CACHE/$(printf '%s\n' "${_link:-}" "$@" | cksum | tr -c '0-9\n' _)
    until [ -f "$MADE.done" ]; do
        if mkdir "$MADE" 2>/dev/null; then
            (
                # After a failure or a skip, the next test finds out for itself.
                trap '[ -f "$MADE.done" ] || rm -rf "$MADE"' EXIT
                trap 'exit 1' HUP INT TERM
                cd "$MADE" || exit
                "$@"
                : >"$MADE.done"
            )
            return
        fi
        sleep 0.1
    done
}

# recorded PROFILE SOURCE [VALGRIND-OPTION...]: compiles and records a program of data/programs
# once for all tests, and copies its one profile and valgrind.log here.
recorded() {
    need valgrind
    _copy=$1
    shift
    once compile "$1"
    _made=$MADE/${1%.*}
    shift
    record_once "$_copy" "$_made" "$@"
}

# record_once PROFILE PROGRAM [VALGRIND-OPTION...]: the same, for a program that `once` has made.
record_once() {
    _copy=$1
    shift
    once record_from_here "$@"
    cp "$MADE/profile.out" "$_copy"
    cp "$MADE/valgrind.log" .
}

record_from_here() {
    ln -s "$1" .
    _program=./${1##*/}
    shift
    record profile.out "$@" "$_program"
}
