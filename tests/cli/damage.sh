# Damaged profiles and files of other kinds. unit/cut_test.c cuts real profiles at every byte.
use classic

# with_body LINE...: a profile of nobody's in which these are lines 5 and on.
with_body() {
    lines 'events: Ir' fl=a.c fn=f '1 5' "$@" >p.out
}

test_a_cut_says_where_and_how_much_is_there() {
    valgrind_profile 7106301 fl=a.c fn=f '1 3553414' '2 3552887' | sed 13q >p.out
    refuses 'p.out:13: cut off at line 13: 3,553,414 of 7,106,301 Ir present.*--partial' \
        callsift p.out
}

test_partial_reports_the_sum_of_what_is_there() {
    valgrind_profile 12 fl=a.c fn=f '1 5' '2 7' | sed 13q >p.out
    warns 'cut off' callsift --partial --auto=no --show-percs=no p.out
    expect_total 5
    expect_rows '5 a.c:f'
}

test_partial_is_silent_on_a_whole_profile() {
    valgrind_profile 5 fl=a.c fn=f '1 5' >p.out
    report --partial p.out
    expect_total 5
}

test_totals_must_be_the_sum_for_every_event() {
    for creator in callgrind-3.19.0 xtree-1; do
        for totals in '5 3' '6 2' '5'; do
            lines 'version: 1' "creator: $creator" 'events: A B' fl=a.c fn=f '1 5 2' \
                "totals: $totals" >p.out
            refuses 'p.out:7: .*totals' callsift p.out
        done
    done
}

test_other_creators_need_no_totals() {
    lines 'version: 1' 'creator: xdebug 3.1' 'events: Time' 'summary: 9' fl=a.php fn=f '1 5' >p.out
    report p.out
    expect_rows '5 a.php:f'
}

test_an_xtree_with_nothing_in_it_is_whole() {
    lines 'version: 1' 'creator: xtree-1' 'pid: 7' 'events: curB' 'totals: (null)' >p.out
    report p.out
    expect_total 0
}

test_damage_in_an_earlier_part_is_found() {
    {
        valgrind_header
        valgrind_part 1 --dump-every-bb=1 12 fl=a.c fn=f '1 5' | sed '$d'
        valgrind_part 2 'Program termination' 7 fl=a.c fn=f '1 7'
    } >p.out
    refuses 'cut off' callsift p.out
}

test_one_damaged_profile_among_whole_ones_is_named() {
    valgrind_profile 5 fl=a.c fn=f '1 5' >whole.out
    sed '$d' whole.out >cut.out
    refuses 'cut.out:13: ' callsift whole.out cut.out whole.out
}

test_a_line_lost_from_the_middle_is_found() {
    for tool in callgrind cachegrind; do
        awk '!done && /^[0-9]+ [1-9]/ { done = 1; next } 1' "$DATA/recorded/$tool.out" >p.out
        refuses 'p.out:[0-9]+: damaged' callsift p.out
    done
}

test_cachegrind_must_end_in_its_summary() {
    sed '$d' "$DATA/recorded/cachegrind.out" >p.out
    refuses 'cut off' callsift p.out
}

test_a_malformed_cost_line_is_damage_from_any_creator() {
    for line in '2 x' '2 3x' '2 1e3' '2 --3' '2 3 4' '2x 3' '+ 3' '0x 3' 'what is this'; do
        with_body "$line" '3 7'
        refuses 'p.out:5: ' callsift p.out
        warns 'p.out:5: ' callsift --partial --auto=no p.out
        expect_total 12
    done
}

test_a_call_needs_its_cost_line() {
    with_body cfn=g 'calls=1 1'
    refuses 'p.out:[67]: ' callsift p.out
    with_body cfn=g 'calls=1 1' fn=g '1 7'
    refuses 'p.out:[67]: ' callsift p.out
    warns 'p.out:[67]: ' callsift --partial --auto=no p.out
    expect_total 12
}

test_a_tail_of_zero_bytes_is_damage() {
    with_body
    dd if=/dev/zero bs=512 count=1 2>/dev/null >>p.out
    refuses 'p.out:5: ' callsift p.out
}

test_costs_before_any_events_line() {
    lines 'version: 1' fl=a.c fn=f '1 5' >p.out
    refuses 'events:' callsift p.out
}

test_warnings_of_one_kind_are_few() {
    with_body
    awk 'BEGIN { for (i = 0; i < 1000; i++) print "1 x" }' >>p.out
    warns 'p.out:5: ' callsift --partial --auto=no p.out
    [ "$(wc -l <"$ERR")" -le 10 ] || fail 'too many warnings'
}

# ---- Not a profile

test_a_missing_file() {
    refuses 'missing.out: No such file' callsift missing.out
}

test_a_directory() {
    mkdir folder
    refuses 'folder: .*no profile' callsift folder
}

test_an_elf_binary() {
    printf '\177ELF\2\1\1\0\0\0\0\0\0\0\0\0' >app
    refuses 'app: .*ELF.*valgrind --tool=callgrind' callsift app
}

test_perf_data() {
    printf 'PERFILE2h\0\0\0\0\0\0\0' >perf.data
    refuses 'perf.data: .*perf script' callsift perf.data
}

test_a_pprof_protobuf() {
    need gzip
    # As Go starts a profile of the heap, and one of the CPU.
    printf '\132\4\10\1\20\2\140\200\200\40\12\4\10\3\20\4' >heap.pb
    printf '\110\200\221\242\263\304\325\346\367\27\12\4\10\1\20\2' | gzip >cpu.pb.gz
    for file in heap.pb cpu.pb.gz; do
        refuses "$file: .*go tool pprof -callgrind" callsift top $file
    done
}

test_other_binary_data() {
    printf '\1\2\3\0\377\376\0\0' >data
    refuses 'data: .*binary' callsift data
}

test_prose() {
    lines 'Dear reader,' 'this is no profile.' >letter
    refuses 'letter: not a profile' callsift letter
}

test_the_log_of_callgrind() {
    recorded p.out calls.c
    refuses 'valgrind.log: .*log.*callgrind.out' callsift valgrind.log
}

test_the_output_of_callgrind_annotate() {
    need callgrind_annotate
    callgrind_annotate "$DATA/recorded/callgrind.out" >annotated
    refuses 'annotated: .*output of callgrind_annotate' callsift annotated
}

test_a_line_break_in_an_argument_is_no_damage() {
    compile calls.c
    argument=$(lines one '2 b' 3 x=4)
    record g.out --tool=cachegrind ./calls "$argument"
    succeeds callsift total g.out
    expect_line "$(awk '$1 == "summary:" { print $2 }' g.out)"
    record m.out --tool=massif ./calls "$argument"
    run callsift top --by=part m.out
    expect_status 0
}
