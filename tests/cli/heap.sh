# Massif's snapshots, and the xtree files of Memcheck, through the same commands.
use heap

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
    json top --rows=0 --part="$peak" p.out
    expect_json "$bytes $bytes" '.total.Bytes, ([.rows[].self.Bytes] | add)'
    succeeds callsift top p.out
    shown=$(sed -n 's/.*; Snapshot: \([0-9]*\) .*/\1/p' "$OUT")
    bytes=$(awk -v shown="$shown" '$1 == shown { print $3 }' expected)
    json top --rows=0 p.out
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
    succeeds callsift top new
    expect_text 'Snapshot: 1 (no tree), with the tree of snapshot 0'
    json top new
    expect_json '(no stack recorded) 1000300 main 900' '.rows[] | .function, .self.Bytes'
    succeeds callsift diff --fail-total=0 new new
    succeeds callsift merge new -o merged
    for side in new merged; do
        run callsift diff --fail-total=10% old $side
        expect_status 1
    done
}

test_a_tree_within_massifs_own_inaccuracy_stands_for_the_heap() {
    for case in 1010:1000 1011:1011; do
        { massif_header && only_main 0 1000 peak && snapshot 1 "${case%:*}" empty; } >p.out
        expect_totals "${case#*:}" Bytes p.out
    done
}

test_the_largest_useful_heap_counts_and_not_the_peak_of_overhead() {
    cp "$DATA/heap/overhead-peak.massif" p.out
    succeeds callsift top p.out
    expect_text 'Total: 20,008 Bytes; Snapshot: 16 (detailed)'
    succeeds callsift diff --fail-total=0 p.out p.out
}

test_massifs_peak_settles_a_tie() {
    { massif_header && only_main 0 300 detailed && only_main 1 300 peak; } >p.out
    only_main 2 300 detailed >>p.out
    succeeds callsift top p.out
    expect_text 'Snapshot: 1 (peak)'
}

test_a_peak_of_the_stack_does_not_hide_the_heap() {
    lines '#include <stdlib.h>' 'void *volatile block;' \
        'int dive(int n) { volatile char room[1000] = {0}; return n ? dive(n - 1) + room[0] : 0; }' \
        'int main(void) { dive(500); block = malloc(5000); free(block); return 0; }' >deep.c
    compile deep.c -O0
    record p.out --tool=massif --stacks=yes --time-unit=B --detailed-freq=1 --max-snapshots=1000 \
        ./deep
    json top --by=part p.out
    most=$(query '[.rows[].self.Bytes] | max')
    expect_totals "$most" Bytes p.out
    succeeds callsift diff --fail-total=0 p.out p.out
}

test_a_file_without_trees_has_a_total_and_a_timeline() {
    { massif_header && snapshot 0 0 empty && snapshot 1 700 empty && snapshot 2 40 empty; } >p.out
    expect_totals 700 Bytes p.out
    json top --by=part p.out
    expect_json '0 700 40' '.rows[].self.Bytes'
    succeeds callsift total --part=2 p.out
    expect_line 40
    expect_merge_reads_back p.out
}

test_a_program_that_allocates_nothing_is_a_valid_baseline() {
    { massif_header && snapshot 0 0 empty; } >none
    write_massif >some
    expect_merge_reads_back none
    run callsift diff --fail-total=0 none some
    expect_status 1
}

test_pages_agree_with_massifs_own_figure() {
    recorded p.out heap.c --tool=massif --pages-as-heap=yes --peak-inaccuracy=0
    expect_totals "$(sed -n 's/^mem_heap_B=//p' p.out | sort -n | tail -n 1)" Bytes p.out
}

test_names_and_places_may_have_brackets() {
    massif_header >p.out
    snapshot 0 21 peak "n6: 21 $ALLOCATORS" ' n0: 6 0x1: a (my (copy).c:4)' \
        ' n0: 5 0x2: b(void (*)(int)) (in /opt/x (2/b:1)' ' n0: 4 0x3: (below main) (s.h:7)' \
        ' n0: 3 0x4: void (anonymous namespace)::c() (odd).c:1)' ' n0: 2 0x5: d (/lib/d.so)' \
        ' n0: 1 0x6: e (???)' >>p.out
    json top p.out
    query '.rows[] | [.function, .file, .object // ""] | join("|")' >rows
    expect_output rows <<'END'
a|my (copy).c|
b(void (*)(int))|???|/opt/x (2/b:1
(below main)|s.h|
void (anonymous namespace)::c()|odd).c|
d|???|/lib/d.so
e|???|
END
}

test_a_path_may_have_a_colon_before_a_digit() {
    massif_header >p.out
    snapshot 0 5 peak "n1: 5 $ALLOCATORS" ' n0: 5 0x1: f (/pkg-1:2.3/a.c:12)' >>p.out
    succeeds callsift top --by=line --format=csv p.out
    expect_line /pkg-1:2.3/a.c,12,f,5
}

test_the_snapshots_of_an_xtree_are_events() {
    cp "$DATA/heap/xtree-full.ms" p.ms
    expect_totals '333 1 15605 5 15272 4' curB,curBk,totB,totBk,totFdB,totFdBk p.ms
    expect_every_command_works p.ms alloc 15605
    sed '/^snapshot=3/,$d' p.ms | sed '$d' >cut.ms
    refuses 'cut off before .* totBk' callsift total cut.ms
}

test_both_forms_of_an_xtree_agree() {
    compile heap.c -O0
    for kind in full:curB,curBk,totB,totBk,totFdB,totFdBk allocs:curB,curBk; do
        for form in kcg ms; do
            memcheck --xtree-memory="${kind%:*}" --xtree-memory-file=p.$form
        done
        json diff --inclusive=yes --show="${kind#*:}" p.kcg p.ms
        expect_json '40000 0 []' '.total.curB["new", "delta"], .rows'
    done
}

# ---- heaptrack's export

test_heaptrack_counts_seconds() {
    json top --by=part "$DATA/heap/fractional-time.massif"
    expect_json '26 900' '.rows[] | .time, .self.Bytes'
    succeeds callsift top --by=part "$DATA/heap/fractional-time.massif"
    expect_text 'time (ms)'
}

test_heaptrack_puts_its_header_last_and_miscounts_children() {
    {
        snapshot 0 900 detailed "n4: 900 $ALLOCATORS" ' n2: 600 0x1: f (a.c:2)' \
            '  n0: 600 0x2: main (a.c:9)' ' n0: 300 0x3: g (a.c:3)'
        snapshot 1 500 detailed "n2: 500 $ALLOCATORS"
    } >body
    { cat body && lines 'desc: heaptrack' 'cmd: ./app' 'time_unit: s'; } >p.out
    json top p.out
    expect_json 'f 600 g 300 main 0' '.rows[] | .function, .self.Bytes'
    { massif_header && cat body; } >by-massif
    refuses 'cut off' callsift total by-massif
    only_main 0 900 detailed >headless
    refuses 'cut off' callsift total headless
}

test_a_recording_of_heaptrack() {
    need heaptrack heaptrack_print
    compile heap.c -O0
    heaptrack -o trace ./heap >log 2>&1 || skip 'heaptrack cannot record here'
    for threshold in 0 1; do
        heaptrack_print -f trace.* --massif-threshold=$threshold -M p.out >log
        expect_totals "$(sed -n 's/^mem_heap_B=//p' p.out | sort -n | tail -n 1)" Bytes p.out
    done
}

# ---- Damage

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

test_a_function_of_an_xtree_is_one_whatever_was_inlined_into_it() {
    succeeds callsift merge --compact "$DATA/heap/leak-200.kcg" -o baseline.out
    for old in "$DATA/heap/leak-200.kcg" baseline.out; do
        json top "$old"
        expect_json 'leak.cpp 200' 'row("load(int)") | (.file | sub(".*/"; "")), .self.DB'
        run callsift diff --root=load --fail-total=10% --format=json "$old" "$DATA/heap/leak-1000.kcg"
        expect_status 1
        expect_json '200 1000' '.total.DB | .old, .new'
    done
}

test_main_is_one_function_but_two_static_ones_stay_two() {
    lines 'creator: xtree-1' 'events: DB' fl=a.c fn=main '1 1' fl=b.c fn=main '1 2' \
        fl=a.c fn=helper '1 4' fl=b.c fn=helper '1 8' >p.kcg
    json top p.kcg
    expect_json 'helper 8 helper 4 main 3' '.rows[] | .function, .self.DB'
}

test_one_caller_shows_that_code_of_another_source_file_was_inlined() {
    for file in a.c b.c; do
        lines fl=a.c fn=main "cfi=$file" cfn=load 'calls=0 0' '1 4' "fl=$file" fn=load \
            cfi=libc cfn=posix_memalign 'calls=0 0' '2 4' fl=libc fn=posix_memalign \
            cfn=memalign 'calls=0 0' '0 4' fn=memalign '0 4'
    done >stacks
    lines 'creator: xtree-1' 'events: DB' | cat - stacks >p.kcg
    json top p.kcg
    expect_json 'load 8 main 0' '.rows[] | .function, .self.DB'
}
