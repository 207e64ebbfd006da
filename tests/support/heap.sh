# Helpers for the heap formats.
use json

# expect_every_command_works PROFILE FUNCTION TOTAL
expect_every_command_works() {
    succeeds callsift total "$1"
    expect_line "$3"
    json calls "$2" "$1"
    expect_json true 'any(.rows[]; .relation == "caller" and .calls == null)'
    for _view in --by=file --by=line --by=part; do
        succeeds callsift top $_view "$1"
    done
    for _command in flame graph; do
        succeeds callsift $_command "$1"
        expect_text "$2"
    done
    succeeds callsift --auto=no "$1"
    expect_text 'PROGRAM TOTALS'
    expect_merge_reads_back "$1"
}

# expect_merge_reads_back PROFILE: with the same rows, and the same default event.
expect_merge_reads_back() {
    json top --rows=0 "$1"
    cp "$OUT" "$CAPTURE/top"
    for _form in --compact ''; do
        succeeds callsift merge $_form "$1" -o merged.out
        json top --rows=0 merged.out
        expect_same "$CAPTURE/top"
        json diff --inclusive=yes --fail-total=0 merged.out "$1"
        expect_json '[]' .rows
    done
}

# expect_totals EXPECTED EVENTS PROFILE
expect_totals() {
    succeeds callsift total --show="$2" "$3"
    expect_equal "$1" "$(paste -sd ' ' "$OUT")" "$2 of $3"
}

# compile_leaks: makes ./leaks, a copy of a build that all tests share.
compile_leaks() {
    once build_leaks
    cp "$MADE/leaks" "$MADE/leaks.cc" .
}

build_leaks() {
    need valgrind c++
    echo '#include <valgrind/dhat.h>' | c++ -E -x c++ - >/dev/null 2>&1 ||
        skip "needs Valgrind's headers"
    cp "$DATA/heap/leaks.cc" .
    compile leaks.cc
}
