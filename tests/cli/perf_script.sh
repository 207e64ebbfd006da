# The text of perf script, written by hand. perf_recorded.sh runs perf itself.
use json
use samples

S=$DATA/samples

# with_events EVENT...: a sample of each, with the periods 1, 10, 100 and so on.
with_events() {
    period=1
    for event; do
        sample "app 7 1.0: $period $event:" 'f (/app)'
        period=${period}0
    done
}

# ---- Events

test_samples_are_weighed_by_their_period() {
    expect_self cycles 'grind 2000000 wake 8' "$S/periods.perf"
    expect_json 2000008 .total.cycles
    expect_self Samples 'wake 8 grind 2' "$S/periods.perf"
}

test_the_rate_of_sampling_is_no_change() {
    succeeds callsift diff --show=cpu-clock --fail-total=cpu-clock:0 "$S/rate-old.perf" "$S/rate-new.perf"
    expect_match '40,000,000 +40,000,000'
    expect_text 'No change'
}

test_each_event_is_its_own() {
    expect_events 'Samples cycles cache-misses' "$S/two-events.perf"
    expect_self cycles 'grind 3000' "$S/two-events.perf"
    expect_self cache-misses 'scatter 5000' "$S/two-events.perf"
    succeeds callsift diff --fail-total=cache-misses:0 "$S/two-events.perf" "$S/two-events.perf"
}

test_the_cores_of_a_hybrid_cpu_count_one_event() {
    expect_events 'Samples cycles' "$S/hybrid.perf"
    expect_self cycles 'grind 6000 wake 2000' "$S/hybrid.perf"
}

test_events_have_plain_names() {
    with_events cycles:ppp cpu_core/branches/u cpu-clock/period=9,no-inherit/k cpu/mem-loads,ldlat=30/P \
        cpu/event=0x3c,umask=1/ sched:sched_switch ibs_op// Samples >p
    expect_events 'Samples cycles branches cpu-clock mem-loads cpu_event_0x3c_umask_1 sched:sched_switch ibs_op Samples.2' p
    mv "$OUT" merged
    expect_self sched:sched_switch 'f 100000' merged
    succeeds callsift diff --fail-total=sched:sched_switch:0 p merged
}

test_events_with_one_plain_name_stay_apart() {
    with_events cpu_core/cycles/u cpu_atom/cycles/u cycles:k cycles cycles/period=5/ >p
    expect_events 'Samples cycles:u cycles:k cycles cycles.2' p
    expect_line 'totals: 5 11 100 1000 10000'
}

test_text_without_periods_has_only_samples() {
    expect_events Samples "$S/no-time.perf"
    expect_self Samples 'grind 3 wake 1' "$S/no-time.perf"
    expect_threads '700 4' "$S/no-time.perf"
}

test_events_that_cannot_be_kept_apart_get_a_warning() {
    { with_events cycles && sample 'app 7 1.0: sched:sched_switch: prev_pid=7' 'f (/app)'; } >p
    succeeds callsift total --show=sched:sched_switch p
    expect_line 1
    { with_events cycles && sample 'app 7 1.0: cycles:' 'f (/app)'; } >p
    warns 'no period.*-F \+period' callsift total --show=Samples p
    expect_line 2
    run callsift total --show=cycles p
    expect_status 2
}

test_an_event_that_one_file_lacks_is_partial() {
    warns 'only some.*cache-misses' callsift total --show=cycles "$S/periods.perf" "$S/two-events.perf"
    expect_line 2003008
}

test_periods_and_events_have_limits() {
    for period in 9223372036854775807 99999999999999999999; do
        lines 'app 7 1.0: 1 cycles:' "app 7 1.0: $period cycles:" >p
        refuses 'p:2: .*64 bits' callsift total p
    done
    awk 'BEGIN { for (i = 0; i < 256; i++) print "app 7 1.0: 1 e" i ":" }' >p
    refuses 'p:256: more than 255 events' callsift total p
}

# ---- Heads

test_records_are_not_samples() {
    succeeds callsift total --show=Samples "$S/task-events.perf"
    expect_line 15
    {
        lines 'app 7 1.0: PERF_RECORD_NAMESPACES 7/7 - nr_namespaces: 7' PERF_RECORD_FINISHED_ROUND
        printf '\t\t[0/net: 7/0xeffffff9]\n'
        with_events cycles
        lines 'a 1 2.5: b: 7 1.0: PERF_RECORD_COMM: a 1 2.5: b::7/7'
    } >p
    expect_self Samples 'f 1' p
    lines 'app 7 1.0: PERF_RECORD_LOST lost 12' >>p
    warns 'p:8: perf lost samples' callsift total p
}

test_threads_with_odd_names() {
    expect_self Samples 'grind 2' "$S/hash-comm.perf"
    for name in 'a 12 3.5: b:' '# x' 123 '' 'x [001] 7' 'Worker: a name that Linux would cut'; do
        sample "$name  4321  1032.934056:         50 cycles: " 'f (/app)' >stacks
        printf '%16s  4321  1032.934056:         50 cycles:      55d0c0de1150 f (/app)\n' "$name" >flat
        for file in stacks flat; do
            expect_self cycles 'f 50' $file
            expect_threads '4321 1' $file
        done
    done
}

test_padding_tells_a_period_from_a_thread() {
    sample 'worker 2     250000 cycles: ' 'f (/app)' >p
    expect_self cycles 'f 250000' p
    expect_threads 'null 1' p
    sample 'worker 2 250000 cycles: ' 'f (/app)' >p
    expect_events Samples p
    expect_threads '250000 1' p
}

test_padding_tells_a_period_from_an_address() {
    lines 'app 7 1.0:      561640570174 LazyCompile: f' >p
    expect_events Samples p
    expect_self Samples 'LazyCompile: f 1' p
    lines '   2000000      561640570174 f' >p
    expect_self Period 'f 2000000' p
}

test_a_name_does_not_add_fields_that_other_heads_lack() {
    { sample 'app cycles: ' 'f (/app)' && sample 'worker 2 cycles: ' 'f (/app)'; } >p
    expect_threads 'null 2' p
}

test_threads_that_take_turns() {
    for thread in 0 7/8 0 7/8 -1/-1 7/8; do
        sample "app $thread [000] 1.0: 5 cycles:" 'f (/app)'
    done >p
    expect_threads 'null 1 0 2 8 3' p
    expect_self cycles 'f 10' --thread=0 p
}

test_comments_are_not_samples() {
    { lines '# app 7 1.0: 5 cycles:' '# cmdline : perf record' '#' && with_events cycles; } >p
    expect_self cycles 'f 1' p
}

# ---- Frames

test_inlined_code_is_in_the_object_of_its_host() {
    json top --show=Samples "$S/inlined.perf"
    expect_json 'helper /app main /app' '.rows[] | .function, .object'
}

test_a_caller_is_not_the_host_of_inlined_code() {
    printf 'app 7 1.0: 1 cycles:\n\t 20 g (inlined)\n\t 20 start (inlined)\n\t 10 _start (/app)\n\n' >p
    sample 'app 7 1.0: 1 cycles:' 'g (inlined)' 'h (/libc.so)' >>p
    json top --show=Samples p
    expect_json '["/libc.so",2] ["",0]' 'row("g", "start") | [.object, .self.Samples]'
}

test_source_lines_do_not_split_a_function() {
    json top --show=cycles "$S/source-lines.perf"
    expect_json 'spin shop.c /app 111 helper util.h /app 1000' \
        'row("spin", "helper") | .function, .file, .object, .self.cycles'
    json top --by=line --show=cycles "$S/source-lines.perf"
    expect_json 'shop.c 8 10' '.rows[] | select(.line == 8) | .file, .line, .self.cycles'
}

test_a_line_of_another_file_is_not_merged_into_the_wrong_one() {
    printf 'app 7 1.0: %s cycles:\n\t 20 f (/app)\n  %s\n\n' 1 a.h:3 10 z.c:5 >p
    json top --by=line --show=cycles p
    expect_json 'z.c 5 a.h 3' '.rows[] | .file, .line'
    succeeds callsift merge p -o merged
    json top --by=line --show=cycles merged
    expect_json 'z.c 5 a.h 3' '.rows[] | .file, .line'
}

test_a_function_keeps_its_file_in_a_sum() {
    printf 'app 7 1.0: 1 cycles:\n\t 20 f (/app)\n  %s\n\n' z.c:5 >one
    printf 'app 7 1.0: 1 cycles:\n\t 20 f (/app)\n  %s\n\n' a.h:3 >two
    expect_self cycles 'f 2' one two
}

test_other_fields_around_a_frame() {
    printf 'app 7 1.0: 1 faults: %s\n' \
        '    55f541b8a030 data+0x0 (/app) ffffffff8187cfb8 f+0x2 (/app)' \
        'fd: 0x3, off: 0x0     7f9f2d5bacd3 f (/app)' \
        '     55f541b8a030 f (/app) ABI:2    AX:0x5' \
        '     55f541b8a030 g ilen: 2 insn: 01 c2' \
        '     55f541b8a030 f (/app)        1234abcd 4K' \
        '401000 f (/app)' '401000 h' 'add two words' >p
    expect_self Samples 'f 5 [unknown] 1 g 1 h 1' p
}

test_other_lines_after_a_stack() {
    printf 'app 7 1.0: 1 cycles:\n\t 20 f (/app)\n%s\n' ' ilen: 2 insn: 01 c2' '        1234abcd' \
        '|7        return 0;' >p
    expect_self Samples 'f 3' p
    expect_json f '.rows[].function'
    printf 'app 7 cycles:\n\t    55d0c0de1150 f (/app)\n ilen: 2 insn: 01 c2\n' >p
    expect_self Samples 'f 1' p
}

test_stacks_whose_tabs_became_blanks() {
    sample 'app 7 1.0: 1 cycles:' 'f (/app)' 'main (/app)' | expand >p
    json top --show=Samples p
    expect_json '1 f main' '.total.Samples, .rows[].function'
}

# ---- Damage

test_messages_among_the_samples_are_no_samples() {
    {
        with_events cycles
        lines 'Warning:' 'addr2line lib: could not read first record' 'Error 5 lib: bad'
        printf 'app 7 1.0: 1 cycles:\n\t 20 f (/app)\nOops\n\t 10 main (/app)\n\n'
    } >p
    warns 'p:4: skipped' callsift top --show=Samples --format=json p
    expect_json '2 2 1' '.total.Samples, row("f", "main").inclusive.Samples'
}

test_frames_without_their_head_are_no_sample() {
    { sample '' 'g (/app)' | sed 1d && with_events cycles && sample '' 'g (/app)'; } >p
    warns 'p:1: skipped' callsift total --show=Samples p
    expect_line 1
}

test_text_that_is_cut_off_passes_no_gate() {
    with_events cycles >old
    { cat old && printf 'app 7 1.0: 1 cycles:\n\t 20 gri'; } >new
    warns 'new:5: .*cut off' callsift top new
    run callsift diff --fail-total=Samples:5 old new
    expect_status 2
    printf %s "$(cat old)" >new
    expect_self Samples 'f 1' new
}

test_other_text_is_not_taken_for_perf() {
    lines 'Thread 12345 main: run;f 3' 'Error: 404 c 2' >p
    expect_self Samples 'f 3 Error: 404 c 2' p
    lines ' 0000000000001139 main' ' 0000000000001150 f' >p
    refuses 'not a profile' callsift total p
}

test_memory_does_not_grow_with_the_samples() {
    limit_memory 60000
    awk 'BEGIN { for (i = 0; i < 400000; i++)
        printf "app %d 1.%d: %d cycles:\n\t %x f+0x%x (/app)\n\n", i % 7, i, i, i, i }' |
        succeeds callsift total --show=cycles -
    expect_line 79999800000
}
