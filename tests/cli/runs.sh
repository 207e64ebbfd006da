# A run is several files: how they are found, and what is said when some are missing.
use classic
use json

# phases PROFILE [VALGRIND-OPTION...] -- [ARGUMENT...]
phases() {
    [ -x phases ] || compile phases.c
    profile=$1 options=
    while shift && [ "$1" != -- ]; do options="$options $1"; done
    shift
    # shellcheck disable=SC2086 # none or several
    record "$profile" $options ./phases "$@"
}

# sum_of FILE...: by Valgrind's own closing lines.
sum_of() {
    awk '$1 == "totals:" { sum += $2 } END { print sum }' "$@"
}

# dump FILE NUMBER TRIGGER COST [PID]
dump() {
    valgrind_header | sed "s/^pid: .*/pid: ${5:-7}/" >"$1"
    valgrind_part "$2" "$3" "$4" fl=a.c fn=f "1 $4" >>"$1"
}

# write_run NAME: three dumps that cost 1, 2 and 4.
write_run() {
    dump "$1.1" 1 'Client Request: one' 1
    dump "$1.2" 2 --dump-before=parse 2
    dump "$1" 3 'Program termination' 4
}

# ---- With no profile named

test_the_newest_run_is_read_whole() {
    valgrind_profile 1000 fl=a.c fn=f '1 1000' >callgrind.out.5
    touch -t 200001010000 callgrind.out.5
    phases callgrind.out.55 --
    warns 'callgrind.out.55, with the 2 other files' callsift total
    expect_line "$(collected)"
    report
    expect_total "$(collected)"
}

test_the_newest_run_has_its_threads() {
    phases callgrind.out.55 --separate-threads=yes -- 5000 thread
    [ -s callgrind.out.55-02 ] || fail 'Valgrind wrote no file for the thread'
    warns newest callsift total
    expect_line "$(collected)"
    expect_equal 1 "$(wc -l <"$ERR")" warnings
}

test_a_process_id_is_not_the_number_of_a_dump() {
    dump callgrind.out 1 'Program termination' 1
    dump callgrind.out.1 1 'Program termination' 2
    touch -t 200001010000 callgrind.out
    warns 'read: callgrind.out.1$' callsift total
    expect_line 2
}

test_dumps_of_an_earlier_run_under_the_same_name_are_left_out() {
    write_run callgrind.out
    dump callgrind.out.3 3 'Client Request' 8
    dump callgrind.out.2 2 'Client Request' 16 8
    dump callgrind.out 3 'Program termination' 4
    run callsift total
    expect_line 5
    warns 'callgrind.out.3: .*earlier run' callsift total .
    expect_line 5
}

test_a_log_is_not_the_newest_profile() {
    write_run callgrind.out
    touch -t 200001010000 callgrind.out*
    echo '==7== Events    : Ir' >callgrind.out.log
    warns newest callsift total
    expect_line 7
}

# ---- Folders

test_a_folder_means_its_profiles() {
    mkdir -p run/deeper
    phases run/p.out --
    cp valgrind.log run/p.out.log
    cp phases run/a.out
    cp phases.c "$DATA/heap/memcheck.log" run/
    cp run/p.out run/deeper/
    lines 'version: 1' 'name: bench' >run/settings.yaml
    lines 'all passed' >run/notes.txt
    : >run/stderr.txt
    for folder in run run/; do
        succeeds callsift total $folder
        expect_line "$(collected)"
    done
    report run
    expect_total "$(collected)"
}

test_a_folder_of_memcheck_logs() {
    mkdir logs
    cp "$DATA/heap/memcheck.log" logs/
    succeeds callsift total logs/memcheck.log
    cp "$OUT" expected
    succeeds callsift total logs
    expect_same expected
}

test_a_folder_hides_no_damaged_profile() {
    mkdir run
    write_run run/p.out
    : >run/callgrind.out.99
    refuses 'callgrind.out.99: .*empty' callsift total run
    printf '\0\0\0\0' >run/callgrind.out.99
    refuses 'callgrind.out.99: ' callsift total run
    echo 'all went well' >run/callgrind.out.99
    warns 'passed over run/callgrind.out.99' callsift total run
}

test_compressed_files_are_one_run_and_count_once() {
    need gzip
    mkdir run
    write_run run/p.out
    gzip run/p.out run/p.out.1
    succeeds callsift total run
    expect_line 7
    gzip -c run/p.out.2 >run/p.out.2.gz
    touch -t 200001010000 run/p.out.2.gz
    warns 'p.out.2.gz: .*second copy' callsift total run
    expect_line 7
}

test_merging_a_folder_into_itself_twice_does_not_double_it() {
    write_run p.out
    succeeds callsift merge . -o sum.out
    succeeds callsift merge . -o sum.out
    succeeds callsift total sum.out
    expect_line 7
}

test_a_folder_is_one_side_of_a_diff() {
    mkdir run
    write_run run/p.out
    succeeds callsift merge --compact run -o baseline.out
    json diff --fail-total=0 baseline.out run
    expect_json '7 7' '.total.Ir | .old, .new'
    json diff run --vs run/p.out run/p.out.1 run/p.out.2
    expect_json '7 7' '.total.Ir | .old, .new'
}

# ---- Part of a run

test_the_base_name_is_read_alone_with_a_warning() {
    phases p.out --
    warns 'p.out holds only the last dump.* p.out p.out.1 p.out.2$' callsift total p.out
    expect_line "$(sum_of p.out)"
    warns 'last dump' callsift top p.out p.out.2
    expect_match '^Total: .*; only dumps 2-3$'
    succeeds callsift total p.out p.out.1 ./p.out.2
    succeeds callsift total --part=3 p.out
    succeeds callsift total p.out.1
    expect_line "$(sum_of p.out.1)"
}

test_the_advice_for_many_files_is_a_pattern_that_names_them() {
    for number in 1 2 3 4 5; do
        dump p.out.$number $number 'Client Request' 1
    done
    dump p.out 6 'Program termination' 1
    echo notes >p.out.txt
    warns 'all 6 files' callsift total p.out
    # shellcheck disable=SC2046 # as the user would paste it
    succeeds callsift total $(sed 's/.*name them: //' "$ERR")
    expect_line 6
}

test_the_last_dumps_of_all_threads_are_not_the_run() {
    phases p.out --separate-threads=yes -- 5000 thread
    warns 'only the last dump' callsift total p.out-*
}

test_merge_records_that_it_had_part_of_a_run() {
    write_run p.out
    warns 'last dump' callsift merge p.out -o last.out
    warns 'last.out: .*only part of a run \(dump 3\)' callsift merge last.out -o again.out
    expect_same last.out again.out
    succeeds callsift merge p.out.2 -o chosen.out
    succeeds callsift top chosen.out
    expect_match '^Total: 2 Ir; only dump 2$'
    succeeds callsift merge p.out* -o whole.out
    succeeds callsift top whole.out
    expect_line 'Total: 7 Ir'
}

# ---- Dumps, threads and processes as rows

test_dumps_come_in_time_order_with_label_and_function() {
    phases p.out -- 5000000
    json top --by=part p.out*
    expect_json '1 big big 2 small: 2 small 3 Program termination' \
        '.rows | (.[:2][] | .part, .label, .function), (.[2] | .part, .label)'
    expect_json "$(sum_of p.out.1) $(sum_of p.out.2) $(sum_of p.out)" '.rows[].self.Ir'
    json top --by=part --sort=Ir p.out*
    expect_json '2 1 3' '.rows[].part'
    json top --by=part --rows=1 p.out*
    expect_json 2 '.rows[].part'
    succeeds callsift top --by=part p.out*
    expect_match ' 2 +small: 2 +small$'
}

test_the_costliest_function_is_a_whole_one_over_all_threads() {
    lines 'creator: callgrind-3.19.0' 'part: 1' 'thread: 1' 'events: Ir' fn=a '1 7' fn=f '1 3' \
        "fn=f'2" '1 3' 'totals: 13' 'part: 1' 'thread: 2' 'events: Ir' fn=b '1 5' fn=f '1 2' \
        'totals: 7' >p.out
    json top --by=part p.out
    expect_json f '.rows[].function'
    json top --by=thread p.out
    expect_json 'a b' '.rows[].function'
}

test_a_dump_is_chosen_by_its_label() {
    write_run p.out
    for choice in one:1 parse:2 --dump-before=parse:2 'Program termination:4' 3:4; do
        succeeds callsift total --part="${choice%:*}" .
        expect_line "${choice#*:}"
    done
    refuses "no dump is labelled 'two'.*--by=part" callsift total --part=two .
}

test_threads_and_processes_have_their_names() {
    lines 'shop 10/10 1.0: 5 cycles:' '	1 main (/bin/shop)' '' \
        'pool worker 10/11 2.0: 7 cycles:' '	2 grind (/bin/shop)' '' \
        'swapper 0/0 3.0: 1 cycles:' '	3 idle ([kernel])' '' >p.perf
    json top --by=thread p.perf
    expect_json '11 pool worker grind 10 shop main 0 swapper idle' \
        '.rows[] | .thread, .name, .function'
    json top --by=process p.perf
    expect_json '10 shop 12 0 swapper 1' '.rows[] | .process, .command, .self.cycles'
    succeeds callsift top --by=thread p.perf
    expect_no_text all
}

test_a_sum_over_forked_processes_warns() {
    mkdir run
    phases 'run/p.out.%p' -- 5000 fork
    warns 'before the fork twice.*--dump-before=fork' callsift top --by=process --format=json run
    expect_json './phases 5000 fork ./phases 5000 fork' '.rows[].command'
    expect_json "$(awk '$1 == "pid:" { print $2 }' run/* | sort -nu | paste -sd ' ' -)" \
        '[.rows[].process] | sort[]'
}

test_a_dump_before_the_fork_makes_the_sum_right() {
    mkdir run
    phases 'run/p.out.%p' --dump-before=fork -- 5000 fork
    json top run
    expect_json '2 1' '(row("small"), row("aside")) | .calls'
    succeeds callsift top run
    expect_no_text only
}

test_two_runs_that_do_not_fork_get_no_warning() {
    dump a.out 1 'Program termination' 1 7
    dump b.out 1 'Program termination' 2 8
    succeeds callsift total a.out b.out
}

test_the_classic_report_takes_a_program_for_source() {
    need callgrind_annotate
    compile calls.c
    record p.out ./calls
    cp calls a.out
    for program in ./calls a.out; do
        callgrind_annotate --auto=no p.out $program | sed -n '/User-annotated/,$p' >expected
        succeeds callsift --auto=no p.out $program
        expect_total "$(collected)"
        sed -n '/User-annotated/,$p' "$OUT" >actual
        expect_same expected actual
    done
}

test_a_dump_before_another_function_does_not_cure_a_fork() {
    mkdir run
    phases 'run/p.out.%p' --dump-before=work '--dump-before=sm*' -- 5000 fork
    sed 's/before=sm.*/before=work/' run/* >all.out
    warns 'before the fork' callsift merge all.out -o merged.out
    warns 'before the fork' callsift total merged.out
}

test_every_spelling_of_fork_counts() {
    for name in fork vfork __libc_fork "fork'main" fork@@GLIBC_2.2.5 forklift; do
        for pid in 1 2; do
            valgrind_profile 1 "fn=$name" '1 1' | sed "s/^pid: .*/pid: $pid/" >$pid.out
        done
        if [ "$name" = forklift ]; then
            succeeds callsift total 1.out 2.out
        else
            warns fork callsift total 1.out 2.out
        fi
    done
}

test_a_label_may_be_a_number_or_come_from_callgrind_control() {
    dump p.out.1 1 'Client Request: 1024' 1
    dump p.out.2 2 'Dump Command: idle' 2
    dump p.out 3 'Program termination' 4
    succeeds callsift total --part=1024 .
    expect_line 1
    succeeds callsift total --part=idle .
    expect_line 2
    refuses 'no part 9' callsift total --part=9 .
}

test_of_a_file_and_its_compressed_namesake_the_newer_counts() {
    need gzip
    dump callgrind.out 1 'Program termination' 2 8
    gzip callgrind.out
    dump callgrind.out 1 'Program termination' 1
    touch -t 200001010000 callgrind.out
    warns newest callsift total
    expect_line 2
}

test_a_newer_run_that_was_killed_is_mentioned() {
    dump callgrind.out.7 1 'Program termination' 1
    touch -t 200001010000 callgrind.out.7
    : >callgrind.out.8
    warns 'callgrind.out.8, which is newer but empty' callsift total
}

test_a_pattern_that_catches_an_earlier_run_gets_a_warning() {
    write_run p.out
    dump p.out.3 3 'Client Request' 8 6
    warns 'includes p.out.3, .*earlier run' callsift total p.out*
}

test_a_dump_that_is_missing_from_a_folder_gets_a_warning() {
    write_run p.out
    rm p.out.2
    warns 'missing.* only dumps 1, 3' callsift total .
    warns 'missing.* only dumps 1, 3' callsift total p.out*
    write_run p.out
    rm p.out
    warns 'missing.* only dumps 1-2' callsift total .
}

test_the_sum_that_lies_in_its_own_folder() {
    write_run p.out
    callsift merge . >sum.out
    succeeds callsift total sum.out
    expect_line 7
    warns 'merged profiles beside others' callsift total .
}

test_shallow_stacks_need_a_telling_name_in_a_folder() {
    lines 'main 5' 'idle 2' | tee a.collapsed >b.txt
    warns 'passed over ./b.txt' callsift total .
    expect_line 7
}

test_a_program_for_macos_is_source_too() {
    valgrind_profile 1 fn=f '1 1' >p.out
    printf '\317\372\355\376\0\0' >app
    succeeds callsift p.out app
    expect_total 1
}
