# Several parts, threads and profiles: how they are summed, chosen, and known to be unfinished.
use classic

# Two dumps of two threads, of cost 1, 2, 4 and 8: any sum tells which were chosen.
write_threads() {
    cost=1
    for part in 1 2; do
        for thread in 1 2; do
            lines "part: $part" "thread: $thread" 'events: Ir' fl=a.c fn=f "1 $cost" \
                >"p.out.$part-0$thread"
            cost=$((cost * 2))
        done
    done
}

write_early_dump() {
    valgrind_header
    valgrind_part "$1" --dump-every-bb=1 5 fl=a.c fn=f '1 5'
}

# A row that two objects share is labelled with the one that came last in the files.
costs_without_objects() {
    costs | sed 's/ \[[^]]*\]$//'
}

# expect_same_costs_as_one_dump PROFILE...: in the table, the trees and the annotated source.
expect_same_costs_as_one_dump() {
    for view in --inclusive=no --inclusive=yes; do
        succeeds callsift --threshold=100 --tree=both $view once.out
        costs_without_objects >expected
        succeeds callsift --threshold=100 --tree=both $view "$@"
        costs_without_objects >actual
        expect_same expected actual
    done
}

test_a_run_dumped_in_several_files_costs_the_same() {
    compile calls.c
    record once.out ./calls
    record callgrind.out.7 --dump-every-bb=1 --dump-before=checksum --dump-after=fill ./calls
    [ -s callgrind.out.7.2 ] || fail 'Valgrind made too few dumps'
    expect_same_costs_as_one_dump callgrind.out.*
    expect_total "$(collected)"
}

test_a_run_dumped_in_one_file_of_several_parts_costs_the_same() {
    compile calls.c
    record once.out ./calls
    record parts.out --combine-dumps=yes --dump-before=checksum --dump-after=fill ./calls
    expect_line 'part: 3' parts.out
    expect_same_costs_as_one_dump parts.out
}

test_recorded_threads_are_summed_or_chosen() {
    compile workers.c
    record p.out --separate-threads=yes ./workers
    expect_empty p.out
    report p.out*
    expect_total "$(collected)"
    report --thread=3 p.out*
    expect_total "$(sed -n 's/^totals: //p' p.out-03)"
    expect_text second_worker
    expect_no_text first_worker
}

test_parts_and_threads_are_chosen() {
    write_threads
    cat p.out.* >combined.out
    for choice in 15: 3:--part=1 12:--part=2 5:--thread=1 10:--thread=2 '4:--part=2 --thread=1'; do
        # shellcheck disable=SC2086 # none, one or two options
        report ${choice#*:} p.out.*
        expect_total "${choice%%:*}"
        # shellcheck disable=SC2086
        report ${choice#*:} combined.out
        expect_total "${choice%%:*}"
    done
}

test_a_chosen_part_knows_the_names_of_earlier_ones() {
    lines 'part: 1' 'events: Ir' 'fl=(1) a.c' 'fn=(1) f' '1 5' 'fn=(2) g' '1 1' \
        'part: 2' 'events: Ir' 'fl=(1)' 'fn=(1)' '1 7' >p.out
    report --part=2 p.out
    expect_rows '7 a.c:f'
}

test_a_part_or_thread_that_is_not_there() {
    write_threads
    refuses 'no part 3' callsift --part=3 p.out.*
    refuses 'no thread 3' callsift --thread=3 p.out.*
    refuses 'separate-threads' callsift --thread=1 "$DATA/cases/multipart.out"
}

test_profiles_are_summed_by_event_name() {
    lines 'events: A B' fl=a.c fn=f '1 1 20' >first.out
    lines 'events: B A' fl=a.c fn=f '1 300 4000' >second.out
    report first.out second.out
    expect_line 'Events recorded: A B'
    expect_rows '4,001 320 a.c:f'
}

test_ids_belong_to_their_file() {
    lines 'events: Ir' 'fl=(1) a.c' 'fn=(1) f' '1 5' >first.out
    lines 'events: Ir' 'fl=(1) b.c' 'fn=(1) g' '1 7' >second.out
    report first.out second.out
    expect_rows '7 b.c:g' '5 a.c:f'
}

test_an_event_that_only_some_have_is_warned_of() {
    lines 'events: A' fl=a.c fn=f '1 1' >first.out
    lines 'events: B A' fl=a.c fn=f '1 20 300' >second.out
    warns ' B[ ,]' callsift --auto=no --show-percs=no first.out second.out
    expect_rows '301 20 a.c:f'
}

test_profiles_with_no_event_in_common_are_refused() {
    lines 'events: A' fl=a.c fn=f '1 1' >first.out
    lines 'events: B' fl=a.c fn=f '1 1' >second.out
    refuses 'second.out.*no event in common.*first.out' callsift first.out second.out
}

# ---- Empty files and unfinished runs

test_an_empty_file_alone() {
    : >p.out
    refuses 'p.out: .*empty' callsift p.out
    refuses 'empty' callsift - <p.out
}

test_an_empty_file_alone_names_its_siblings() {
    write_threads
    : >p.out
    refuses 'empty.*p.out.1-01.*p.out.2-02' callsift p.out
}

test_an_empty_file_beside_its_threads_is_skipped() {
    : >p.out
    valgrind_profile 5 fl=a.c fn=f '1 5' >p.out-01
    valgrind_profile 7 fl=a.c fn=f '1 7' >p.out-02
    report p.out*
    expect_total 12
}

test_an_empty_file_beside_a_stranger_is_an_error() {
    : >p.out
    refuses 'p.out: .*empty' callsift "$DATA/cases/negative.out" p.out
}

test_an_empty_file_beside_numbered_dumps_is_an_unfinished_run() {
    : >p.out
    write_early_dump 1 >p.out.1
    write_early_dump 2 >p.out.2
    warns unfinished callsift --auto=no p.out*
    expect_total 10
}

test_parts_without_a_termination_are_an_unfinished_run() {
    write_early_dump 1 >p.out
    valgrind_part 2 --dump-every-bb=1 7 fl=a.c fn=f '1 7' >>p.out
    warns unfinished callsift --auto=no p.out
    expect_total 12
    report --part=2 p.out
    expect_total 7
}

test_one_dump_named_alone_gets_no_warning() {
    : >p.out
    write_early_dump 1 >p.out.1
    report p.out.1
    expect_total 5
}
