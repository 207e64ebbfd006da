# A file with many dumps, which is read in pieces where it can be.
use json

# dumps FACTOR LABEL...: one run, in which dump N costs N times the factor.
dumps() {
    factor=$1 part=0
    shift
    lines 'version: 1' 'creator: callgrind-3.19.0' 'pid: 7' 'cmd: app'
    for label in "$@" ''; do
        part=$((part + 1))
        lines "part: $part" "desc: Trigger: ${label:+Client Request: }${label:-Program termination}" \
            'events: Ir' 'fl=(1) a.c' "fn=(1) f$part" "1 $((part * factor))" "totals: $((part * factor))"
    done
}

expect_labels() {
    json diff --by=part old new
    expect_json 'a 40 80 b 20 40 Program termination 40 80' '.rows[] | .part, .total.Ir.old, .total.Ir.new'
}

test_each_label_has_its_own_dumps_however_the_file_is_saved() {
    dumps 10 a b a >old
    dumps 20 a b a >plain
    cp plain new && expect_labels
    awk '{ printf "%s\r\n", $0 }' plain >new && expect_labels
    { lines 'a line of a log' && cat plain; } >new && expect_labels
    need gzip
    gzip <plain >new && expect_labels
}

test_a_dump_may_use_the_names_of_an_earlier_one() {
    dumps 10 a b a >old
    dumps 20 a b a | sed 's/^fn=(1) f2/fn=(1)/' >new
    expect_labels
    expect_json 'f1 f2' '[.causes[] | select(.benchmark == "b") | .function] | sort[]'
}

test_a_dump_may_rest_on_one_of_another_label() {
    dumps 10 a b a >old
    dumps 20 a b a | sed 's/^fn=(1) f3/fn=(1)/' >new
    expect_labels
    expect_json true 'any(.causes[]; .benchmark == "a" and .function == "f2")'
    dumps 10 a b | sed 's/^part: 1/&\nevent: X = 2 Ir/' | tee old >new
    json diff --by=part --show=X old new
    expect_json '20 40 60' '.rows[].total.X.new'
}

test_every_label_of_a_recording_has_its_inlined_calls() {
    use recording
    use git
    lines '#include <valgrind/callgrind.h>' 'static volatile int sink;' \
        'static void inner(void) { for (int i = 0; i < 1000; i++) sink++; }' \
        'int main(void) { CALLGRIND_DUMP_STATS_AT("first"); inner(); CALLGRIND_DUMP_STATS_AT("second"); }' >app.c
    for side in old new; do
        cc -O2 -gdwarf-4 -static app.c -o app
        run callsift record --stable -o $side ./app
        expect_status 0
        edit app.c 's/i < \([0-9]*\)/i < \10/'
    done
    json diff --by=part old new
    expect_json 'inner main' '.causes[] | select(.benchmark == "second") | .function, .inlined_in'
}

test_many_runs_share_a_mark_that_shows_the_highest() {
    awk 'BEGIN { for (p = 1; p <= 300; p++)
        printf "part: %d\nevents: Ir\nfl=a.c\nfn=f\n1 7\n%s", p, p == 5 ? "fn=g\n1 9\n" : "" }' >p.out
    succeeds callsift trend p.out
    expect_text " ▁█$(printf '▁%.0s' $(seq 98)) "
    json trend p.out
    expect_json '300 9 0' '.rows[] | select(.function == "g") | .values | length, .[4], .[5]'
}
