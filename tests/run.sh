#!/bin/sh
# Runs the tests, each in a process and a scratch folder of its own. See README.md.
set -eu

usage() {
    cat <<END
usage: tests/run.sh [OPTION...] [FILE[:TEST]...]
  FILE            tests/cli/NAME.sh or tests/unit/NAME_test.c; all of them by default
  :TEST           only the tests whose names contain this
  --except=FILE[:TEST]
                  leave these out; may be repeated
  --build=DIR     where the program and the unit tests were built (build)
  --profiles=DIR  also read the profiles that DIR/SOURCES.tsv lists
  --large=DIR     also compare with callgrind_annotate on the benchmark's profiles in DIR
  --cache=DIR     share what tests compile and record with other runs of the same tests and tools
  --no-skip       count a skipped test as failed
  --sanitized     the build has sanitizers or counters: no memory limits, shorter streams
  --jobs=N        tests to run at a time (one more than the processors, as some tests wait)
  --keep          keep the scratch folders
END
}

absolute() {
    (CDPATH='' cd -- "$1" && pwd -P)
}

ROOT=$(absolute "$(dirname "$0")/..")
BUILD=$ROOT/build OUTSIDE_PROFILES='' LARGE_PROFILES='' SANITIZED='' CACHE=''
may_skip=yes keep='' exceptions='' jobs=$(($(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 1) + 1))
while [ $# -gt 0 ]; do
    case $1 in
    --except=*) exceptions="$exceptions ${1#*=}" ;;
    --cache=*) CACHE=$(absolute "${1#*=}") ;;
    --build=*) BUILD=$(absolute "${1#*=}") ;;
    --profiles=*) OUTSIDE_PROFILES=$(absolute "${1#*=}") ;;
    --large=*) LARGE_PROFILES=$(absolute "${1#*=}") ;;
    --no-skip) may_skip='' ;;
    --sanitized) SANITIZED=yes ;;
    --jobs=*) jobs=${1#*=} ;;
    --keep) keep=yes ;;
    --help) usage && exit 0 ;;
    -*) usage >&2 && exit 2 ;;
    *) break ;;
    esac
    shift
done
[ $# -gt 0 ] || set -- "$ROOT"/tests/unit/*_test.c "$ROOT"/tests/cli/*.sh

work=$(absolute "$(mktemp -d "${TMPDIR:-/tmp}/callsift-tests.XXXXXX")")
workers=''
trap '[ -n "$keep" ] || rm -rf "$work"' EXIT
trap 'kill $workers 2>/dev/null || :; exit 130' HUP INT TERM
mkdir "$work/bin" "$work/cache"
ln -s "$BUILD/callsift" "$work/bin/callsift"

CALLSIFT=$BUILD/callsift DATA=$ROOT/tests/data CACHE=${CACHE:-$work/cache} PATH=$work/bin:$PATH LC_ALL=C
XDG_CACHE_HOME=$work/user-cache
export XDG_CACHE_HOME ROOT BUILD CALLSIFT DATA CACHE PATH LC_ALL OUTSIDE_PROFILES LARGE_PROFILES SANITIZED
unset CDPATH COLUMNS NO_COLOR VALGRIND_OPTS MAKEFLAGS MAKELEVEL MFLAGS
# A sanitizer's report must not pass for one of the program's own exit statuses.
export ASAN_OPTIONS=exitcode=99 TSAN_OPTIONS=exitcode=99:halt_on_error=1
export UBSAN_OPTIONS=exitcode=99:halt_on_error=1:print_stacktrace=1

# Only so that a hang ends: no test passes or fails by its speed.
watchdog=''
if timeout 5 true 2>/dev/null; then watchdog='timeout 900'; fi

# Prints "SUITE TEST" for each test that an operand selects.
list_tests() {
    file=${1%%:*} wanted=''
    case $1 in *:*) wanted=${1#*:} ;; esac
    name=${file##*/}
    case $name in
    *.sh)
        suite=cli/$name
        names=$(sed -n 's/^test_\([A-Za-z0-9_]*\) *().*/\1/p' "$ROOT/tests/$suite")
        ;;
    *)
        suite=unit/${name%.c}.c
        names=$("$BUILD/tests/unit/${name%.c}" --list)
        ;;
    esac
    printf '%s\n' "$names" | sed -n "/^.*$wanted/s|^.|$suite &|p" | grep . ||
        { echo "tests/run.sh: $1 selects no test" >&2 && exit 2; }
}

# start_test SUITE TEST
start_test() {
    # shellcheck disable=SC2016 # the inner shell expands its own arguments
    case $1 in
    cli/*) $watchdog sh -euc '. "$0"; . "$1"; "$2"' "$ROOT/tests/lib.sh" "$ROOT/tests/$1" "test_$2" ;;
    *) $watchdog "$BUILD/tests/${1%.c}" "$2" ;;
    esac
}

# run_test SUITE TEST FOLDER
run_test() {
    mkdir "$3/scratch"
    status=0
    (cd "$3/scratch" && export CAPTURE="$3" && start_test "$1" "$2") </dev/null >"$3/log" 2>&1 ||
        status=$?
    case $status:$may_skip in
    0:*) verdict=passed report="ok    $1:$2" ;;
    77:yes) verdict=skipped report="skip  $1:$2 ($(tail -n 1 "$3/log"))" ;;
    *) verdict=failed report=$(echo "FAIL  $1:$2 (status $status)" && sed 's/^/      /;80q' "$3/log") ;;
    esac
    printf '%s\n' "$report"
    echo "$verdict $1:$2" >>"$work/verdicts"
    [ -n "$keep" ] || { chmod -R u+rwx "$3/scratch" && rm -rf "$3/scratch"; }
}

# Every worker goes through the whole list; the one that makes a test's folder runs that test.
work_through_list() {
    while read -r suite name; do
        folder=$work/${suite#*/}-$name
        if mkdir "$folder" 2>/dev/null; then run_test "$suite" "$name" "$folder"; fi
    done <"$work/list"
}

for operand in $exceptions; do list_tests "$operand"; done >"$work/exceptions"
for operand; do list_tests "$operand"; done >"$work/selected"
awk 'FILENAME == ARGV[1] { out[$0]; next } !($0 in out)' "$work/exceptions" "$work/selected" >"$work/list"
: >"$work/verdicts"
while [ "$jobs" -gt 0 ]; do
    work_through_list &
    workers="$workers $!" jobs=$((jobs - 1))
done
wait

[ -z "$keep" ] || echo "the scratch folders are in $work"
# A test with no verdict has failed too, as has the second of two with one name.
awk -v listed="$(wc -l <"$work/list")" '
    { count[$1]++ }
    $1 == "failed" { print "failed: tests/" $2 }
    END {
        failed = listed - count["passed"] - count["skipped"]
        printf "%d passed, %d failed, %d skipped\n", count["passed"], failed, count["skipped"]
        exit failed > 0
    }' "$work/verdicts"
