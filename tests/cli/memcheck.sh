# Memcheck's text log.
use heap

EVENTS=RB,PB,IB,DB,DIB,RBk,PBk,IBk,DBk
# What leaks.cc leaves behind.
LEAKS='1000 64 128 2160 128 1 1 4 2'

# memcheck LOG OPTION... PROGRAM [ARGUMENT]: the program's own output goes to the log too.
memcheck() {
    _log=$1
    shift
    env -i "$(command -v valgrind)" "$@" >"$_log" 2>&1 || :
}

# expect_lost EXPECTED LOG: the functions that definitely lost something.
expect_lost() {
    json top "$2"
    expect_json "$1" '.rows[] | select(.self.DB > 0) | .function, .self.DB'
}

# said PROCESS LINE...
said() {
    _process=$1
    shift
    printf '%s\n' "$@" | sed "s/^/==$_process== /"
}

begins() {
    said "$1" 'Memcheck, a memory error detector' 'Command: ./app' 'HEAP SUMMARY:'
}

# sums_up PROCESS BYTES
sums_up() {
    said "$1" 'LEAK SUMMARY:' "definitely lost: $2 bytes in 1 blocks"
    for _kind in 'indirectly lost' 'possibly lost' 'still reachable' suppressed; do
        said "$1" "$_kind: 0 bytes in 0 blocks"
    done
}

test_a_log_agrees_with_the_xtree_of_the_same_program() {
    compile_leaks
    memcheck log --leak-check=full --show-leak-kinds=all ./leaks
    expect_text 'definitely lost: 2,032 bytes in 2 blocks' log
    expect_totals "$LEAKS" $EVENTS log
    memcheck other --xtree-leak=yes --xtree-leak-file=p.kcg ./leaks
    json diff --show=$EVENTS --inclusive=yes --fail-total=0 p.kcg log
    expect_json '[]' .rows
    expect_every_command_works log chain 2160
    succeeds callsift list lose log
    expect_match '2,000 .*malloc\(2000\)'
}

test_what_has_no_record_is_one_row() {
    compile_leaks
    memcheck log ./leaks
    expect_totals "$LEAKS" $EVENTS log
    expect_lost '(no stack recorded) 2160' log
    expect_merge_reads_back log
    memcheck log --leak-check=full ./leaks
    expect_totals "$LEAKS" $EVENTS log
    json top --show=$EVENTS log
    expect_json '1000 0 128 0 0 1 0 4 0' 'row("(no stack recorded)").self[]'
}

test_the_form_of_the_log_does_not_matter() {
    compile_leaks
    memcheck log -v --time-stamp=yes --fullpath-after= --num-callers=2 --gen-suppressions=all \
        --leak-check=full ./leaks
    sed 's/^/2031-01-02T03:04:05Z ===/; s/$/\r/' log >from-ci
    for file in log from-ci; do
        expect_lost 'lose() 2000 chain() 160' $file
    done
}

test_errors_output_and_earlier_checks_do_not_count() {
    compile_leaks
    for what in error check; do
        memcheck $what --leak-check=full ./leaks $what
        expect_totals "$LEAKS" $EVENTS $what
        expect_lost 'lose() 2000 chain() 160' $what
    done
    expect_match 'no line end==.*Invalid free' error
    sed '/HEAP SUMMARY/,$d' check >killed
    expect_text 'LEAK SUMMARY' killed
    refuses unfinished callsift total killed
}

test_suppressed_leaks_count_as_in_the_xtree() {
    compile_leaks
    for kinds in definite indirect all; do
        lines '{' chain Memcheck:Leak "match-leak-kinds: $kinds" ... 'fun:*chain*' '}' >known
        memcheck log --suppressions=known --leak-check=full ./leaks
        memcheck other --suppressions=known --xtree-leak=yes --xtree-leak-file=p.kcg ./leaks
        expect_totals "$(sed -n 's/^totals: //p' p.kcg | cut -d ' ' -f 1-9)" $EVENTS log
    done
}

test_a_growing_leak_fails_a_gate_and_is_named() {
    compile_leaks
    memcheck old --leak-check=full --read-inline-info=no ./leaks
    memcheck new --leak-check=full --read-inline-info=no ./leaks more
    run callsift diff --fail-function=DB:0 --format=json old new
    expect_status 1
    expect_json 'lose() 2000' '.rows[0] | .function, .self.DB.delta'
    warns arguments callsift diff --fail-total=DB:0 new old
}

test_all_blocks_freed_is_a_valid_zero() {
    cp "$DATA/heap/all-freed.log" none
    expect_totals '0 0 0 0 0 0 0 0 0' $EVENTS none
    expect_merge_reads_back none
    for old in none merged.out; do
        run callsift diff --fail-total=DB:0 $old "$DATA/heap/memcheck.log"
        expect_status 1
    done
    succeeds callsift diff --fail-total=DB:0 "$DATA/heap/memcheck.log" none
}

test_a_log_without_totals_says_how_to_record_them() {
    compile_leaks
    memcheck log --leak-check=no ./leaks
    refuses 'check was off.*--leak-check=full' callsift total log
    memcheck log -q --leak-check=full ./leaks
    refuses '--leak-check=full.*without -q' callsift total log
    memcheck log -q ./leaks error
    refuses 'without -q' callsift total log
}

# Each process then writes over the text of the other.
test_a_log_file_that_processes_shared_is_refused() {
    compile_leaks
    memcheck other --trace-children=yes --leak-check=full --log-file=log ./leaks spawn
    refuses 'no leak summary.*%p' callsift total log
}

test_an_unfinished_log_is_never_zero() {
    compile_leaks
    memcheck log ./leaks exec
    for option in --partial --part=1 --rows=0; do
        refuses 'unfinished.*--trace-children' callsift diff $option --fail-total=DB:0 log log
    done
    memcheck log --trace-children=yes ./leaks exec
    expect_totals "$LEAKS" $EVENTS log
}

test_a_crash_does_not_pass_a_gate() {
    compile_leaks
    memcheck log ./leaks crash
    warns 'died of signal 6' callsift total log
    expect_line 2160
    run callsift diff --fail-total=DB:0 log log
    expect_status 2
}

test_processes_are_summed() {
    compile_leaks
    memcheck log --trace-children=yes --leak-check=full ./leaks spawn
    expect_lost 'lose() 4000 chain() 320' log
    memcheck log ./leaks spawn
    expect_totals 2160 DB log
    memcheck log ./leaks fork
    warns 'before the fork again' callsift total log
    expect_line 4320
}

test_the_lines_of_processes_may_be_mixed() {
    {
        begins 1 && begins 2
        said 1 '7 bytes in 1 blocks are definitely lost in loss record 1 of 1'
        said 2 '5 bytes in 1 blocks are definitely lost in loss record 1 of 1'
        printf 'no line end' && said 1 '   at 0x1: f (a.c:1)'
        said 2 '   at 0x2: g (a.c:2)' ''
        sums_up 1 7
    } >one-ended
    { cat one-ended && sums_up 2 5; } >log
    expect_lost 'f 7 g 5' log
    refuses 'process 2 has no leak summary' callsift total one-ended
    warns 'process 2' callsift total --partial one-ended
    expect_line 12
}

test_a_forked_child_that_only_reports_an_error_owes_no_summary() {
    { begins 1 && said 2 'Invalid read of size 4' '   at 0x1: f (a.c:1)' && sums_up 1 7; } >log
    expect_totals 7 DB log
}

test_what_the_program_prints_does_not_change_the_format() {
    { echo 'version: 3' && begins 1 && lines 'a;b 1' 'a;c 2' && sums_up 1 7; } >log
    expect_totals 7 DB log
    { begins 1 && cat "$DATA/recorded/callgrind.out"; } >profile
    expect_totals 5183 Ir profile
}

test_indirect_bytes_count_once_in_db() {
    {
        begins 1
        said 1 '5 (2 direct, 3 indirect) bytes in 1 blocks are indirectly lost in loss record 1 of 2' 'at 0x1: f (a.c:1)'
        said 1 '12 (7 direct, 5 indirect) bytes in 1 blocks are definitely lost in loss record 2 of 2' 'at 0x1: f (a.c:1)'
        sums_up 1 7 | sed 's/indirectly lost: 0 bytes in 0/indirectly lost: 5 bytes in 2/'
    } >log
    expect_totals '12 5 5' DB,DIB,IB log
}

test_joined_logs_may_repeat_a_process_number() {
    { begins 1 && sums_up 1 1,234,567; } >whole
    cat whole whole >log
    expect_totals 2469134 DB log
    { begins 1 && cat whole; } >log
    refuses 'no leak summary' callsift total log
}

test_records_beyond_the_summary_are_damage() {
    { begins 1 && said 1 '9 bytes in 1 blocks are definitely lost in loss record 1 of 1' 'at 0x1: f (a.c:1)'; } >log
    sums_up 1 7 >>log
    refuses 'more than the leak summary' callsift total log
}

test_a_lost_line_of_the_summary_is_damage() {
    { begins 1 && sums_up 1 7; } | sed '/definitely/d' >log
    refuses 'no leak summary' callsift total log
    { begins 1 && sums_up 1 9,223,372,036,854,775,808; } >log
    refuses 'no leak summary' callsift total log
}

test_a_limit_on_one_function_needs_the_stacks() {
    compile_leaks
    valgrind --leak-check=full --log-file=old.log ./leaks >/dev/null
    valgrind --log-file=new.log ./leaks >/dev/null
    refuses 'no stack.*--leak-check=full' callsift diff --match=leaks.cc --fail-total=0 old.log new.log
    succeeds callsift diff --fail-total=0 old.log new.log
}

test_stacks_that_are_cut_short_pass_no_gate_on_main() {
    need valgrind
    lines '#include <stdlib.h>' 'void *volatile kept;' \
        'void dive(int n) { if (n) dive(n - 1); else kept = malloc(90); kept = 0; }' \
        'int main(void) { kept = malloc(10); dive(20); }' >deep.c
    compile deep.c -O0
    valgrind --leak-check=full --log-file=cut.log ./deep
    valgrind --leak-check=full --num-callers=50 --log-file=whole.log ./deep
    refuses 'lower bound.*--num-callers' callsift diff --root=main --fail-total=0 whole.log cut.log
    # On the cut stack, dive does not seem to be under main. Its 90 bytes have grown to 95.
    sed 's/90 bytes/95 bytes/; s/100 bytes/105 bytes/' cut.log >grown.log
    run callsift diff --root=main --fail-function=4 cut.log grown.log
    expect_status 1
    succeeds callsift total --root=main whole.log
    expect_line 100
}

test_the_logs_of_a_parent_and_its_forked_child_warn_when_summed() {
    need valgrind
    lines '#include <unistd.h>' '#include <sys/wait.h>' 'int main(void) { fork(); wait(0); }' >f.c
    compile f.c
    mkdir logs
    valgrind --log-file=logs/%p.log ./f
    warns 'before the fork twice' callsift total logs
}
