# Massif's snapshots, and the xtree files of Memcheck, through the same commands.
use json

# snapshot NUMBER HEAP KIND [TREE-LINE...]
snapshot() {
    lines '#-----------' "snapshot=$1" '#-----------' "time=$((100 * $1))" "mem_heap_B=$2" \
        mem_heap_extra_B=8 mem_stacks_B=16 "heap_tree=$3"
    shift 3
    [ $# -eq 0 ] || lines "$@"
}

massif_header() {
    lines 'desc: (none)' 'cmd: ./app' 'time_unit: i'
}

ALLOCATORS='(heap allocation functions) malloc/new/new[], --alloc-fns, etc.'

# only_main NUMBER HEAP KIND
only_main() {
    snapshot "$@" "n1: $2 $ALLOCATORS" " n0: $2 0x1190: main (a.c:9)"
}

write_massif() {
    massif_header
    snapshot 0 0 empty
    only_main 1 300 detailed
    snapshot 2 1000 peak "n3: 1000 $ALLOCATORS" ' n1: 700 0x1150: f(int) (a.c:2)' \
        '  n0: 700 0x1190: main (a.c:9)' ' n1: 295 0x1160: f(int) (a.c:3)' \
        '  n0: 295 0x1199: main (a.c:10)' \
        " n0: 5 in 2 places, all below massif's threshold (1.00%)"
    only_main 3 400 detailed
}

# expect_every_command_works PROFILE FUNCTION TOTAL
expect_every_command_works() {
    succeeds callsift total "$1"
    expect_line "$3"
    json calls "$2" "$1"
    expect_json true 'any(.rows[]; .relation == "caller" and .calls == null)'
    succeeds callsift merge --compact "$1" -o merged.out
    json diff --inclusive=yes --fail-total=0 merged.out "$1"
    expect_json "$3 []" '.total[].old, .rows'
    succeeds callsift --auto=no "$1"
    expect_text 'PROGRAM TOTALS'
}

test_the_peak_of_a_recorded_heap() {
    recorded p.out heap.c --tool=massif
    json top p.out
    expect_json '40000 40000 30000 30000 0 30000 0 70000' \
        'row("table", "grab", "nest", "main") | .self.Bytes, .inclusive.Bytes'
    expect_every_command_works p.out grab 70000
}

test_every_snapshot_agrees_with_ms_print() {
    need ms_print
    recorded p.out containers.cc --tool=massif --stacks=yes
    ms_print p.out | tr -d , >theirs
    awk 'NF == 6 && /^[ 0-9]+$/ { print $1, $2, $4, $5, $6 }' theirs >expected
    json top --by=part p.out
    query '.rows[] | "\(.part) \(.time) \(.self.Bytes) \(.extra) \(.stacks)"' >ours
    expect_same expected ours
    peak=$(sed -n 's/.*[[ ]\([0-9]*\) (peak).*/\1/p' theirs)
    bytes=$(awk -v peak="$peak" '$1 == peak { print $3 }' expected)
    json top p.out
    expect_json "$bytes $bytes" '.total.Bytes, ([.rows[].self.Bytes] | add)'
}

test_frames_are_keyed_by_function_and_the_rest_is_one_row() {
    write_massif >p.out
    json top p.out
    expect_json "f(int) 995 (below Massif's threshold) 5 main 0" '.rows[] | .function, .self.Bytes'
    sed 's/0x11/0x22/; s/a\.c:/a.c:10/' p.out >moved.out
    json diff --inclusive=yes p.out moved.out
    expect_json '[]' .rows
}

test_snapshots_are_chosen_and_not_summed() {
    write_massif >p.out
    for choice in 1:300 2:1000 3:400; do
        succeeds callsift total --part="${choice%:*}" p.out
        expect_line "${choice#*:}"
    done
    refuses 'no heap tree' callsift total --part=0 p.out
    refuses 9 callsift total --part=9 p.out
}

test_without_a_peak_the_largest_detailed_snapshot_counts() {
    { massif_header && only_main 0 300 detailed && only_main 1 500 detailed; } >p.out
    only_main 2 400 detailed >>p.out
    succeeds callsift total p.out
    expect_line 500
}

# Massif notes a peak only when a block is freed, so a heap that grows to the end has none.
test_a_larger_snapshot_without_a_tree_is_not_passed_over() {
    { massif_header && only_main 0 900 detailed; } >old
    { cat old && snapshot 1 1001200 empty; } >new
    warns 'snapshot 1' callsift top new
    run callsift diff --fail-total=10% old new
    [ "$(cat "$CAPTURE/status")" -ne 0 ] || fail 'passed, though the heap grew a thousandfold'
}

# Only a cut between two snapshots can pass for a whole file.
test_massif_cut_at_every_byte() {
    write_massif >whole
    size=$(wc -c <whole)
    # Between two snapshots, with or without the last newline, a cut leaves a whole file.
    awk '/^#/ && rules++ % 2 == 0 { print bytes - 1; print bytes } { bytes += length + 1 }
        END { print bytes - 1 }' whole >boundaries
    awk '{ text = text $0 "\n" }
        END {
            for (i = 1; i < length(text); i++) {
                printf "%s", substr(text, 1, i) >("cut" i)
                close("cut" i)
            }
        }' whole
    at=1
    while [ $at -lt "$size" ]; do
        status=0
        callsift total cut$at >/dev/null 2>&1 || status=$?
        [ $status -eq 2 ] || { [ $status -eq 0 ] && grep -qx $at boundaries; } ||
            fail "exit status $status when cut after:" "$(tail -n 1 cut$at)"
        at=$((at + 1))
    done
}

test_partial_reads_the_whole_snapshots_of_a_damaged_file() {
    write_massif | sed '$d' >p.out
    refuses 'cut off' callsift total p.out
    warns 'cut off' callsift total --partial p.out
    expect_line 1000
}

# ---- Memcheck

# memcheck OPTION...
memcheck() {
    need valgrind
    env -i "$(command -v valgrind)" "$@" ./heap 2>valgrind.log
}

test_a_new_leak_fails_and_is_named() {
    compile heap.c -O0
    memcheck --xtree-leak=yes --xtree-leak-file=before.kcg
    { lines '' '' '' && cat "$DATA/programs/heap.c"; } >heap.c
    compile heap.c -O0 -DLEAK
    memcheck --xtree-leak=yes --xtree-leak-file=after.kcg
    expect_every_command_works after.kcg forget 48
    succeeds callsift top after.kcg
    expect_text 'Definitely lost'

    run callsift diff --fail-total=DB:0 --format=json before.kcg after.kcg
    expect_status 1
    expect_json '0 48 forget 48' '.total.DB["old", "new"], (.rows[0] | .function, .self.DB.delta)'
    json diff --show=RB before.kcg after.kcg
    expect_json '40000 0' '.total.RB.old, ([.rows[].self.RB.delta | fabs] | add // 0)'
    succeeds callsift diff --fail-total=DB:0 after.kcg before.kcg
    succeeds callsift diff --fail-total=0 before.kcg before.kcg
    succeeds callsift merge --compact before.kcg -o baseline
    run callsift diff --fail-total=0 baseline after.kcg
    expect_status 1
}

test_a_recursive_function_counts_once_for_each_stack() {
    compile heap.c -O0
    memcheck --xtree-memory=full --xtree-memory-file=p.kcg
    expect_text '70,000 bytes allocated' valgrind.log
    json top p.kcg
    expect_json '{"totB":70000} 40000 30000' '.total, row("table", "grab").self.totB'
    expect_json '30000 true' 'row("nest") | .inclusive.totB, .exact'
    expect_json '' 'row("malloc", "calloc")'
    expect_every_command_works p.kcg grab 70000
    succeeds callsift --auto=no --inclusive=yes --show=totB --sort=totB p.kcg
    expect_match '^30,000 .*:nest'
}

test_a_leak_profile_with_nothing_in_it_is_a_valid_baseline() {
    lines '# callgrind format' 'version: 1' 'creator: xtree-1' 'positions: line' \
        'events: RB DB' >header
    { cat header && lines 'totals: (null)'; } >none
    { cat header && lines fl=a.c fn=f '1 0 8' 'totals: 0 8'; } >leak
    succeeds callsift merge --compact none -o baseline
    for old in none baseline; do
        succeeds callsift diff --fail-total=DB:0 $old none
        run callsift diff --fail-total=DB:0 $old leak
        expect_status 1
    done
    refuses 'cut off' callsift diff --fail-total=DB:0 none header
}
