# record counts what plain Valgrind does, whatever the program and the options ask of Callgrind.
use family

# counted OPTIONS DEEDS COUNT: a recording that is exact, and has so many calls of step.
counted() {
    # shellcheck disable=SC2086 # lists of words
    recorded_family $1 ./family $2
    expect_status 0
    expect_steps "$3"
}

# bounded OPTIONS DEEDS REASON
bounded() {
    # shellcheck disable=SC2086 # lists of words
    recorded_family $1 ./family $2
    expect_match "upper bounds: .*$3" "$ERR"
    refuses 'upper bounds' callsift diff --fail-total=1% p.out p.out
}

# ---- Options

OPTIONS='--toggle-collect=encode_block --toggle-collect=encode --toggle-collect=f*
    --toggle-collect=find --toggle-collect=fork_all --toggle-collect=clone_tree
    --collect-atstart=no --instr-atstart=no --zero-before=parse --dump-after=parse
    --dump-before=compute --dump-every-bb=20000 --fn-skip=encode'

# compare_pairs PARITY: each option alone and with each later one; half of them for each parity.
compare_pairs() {
    compile chosen.c
    mv chosen dynamic
    compile chosen.c -static
    set -f
    parity=$1
    # shellcheck disable=SC2086 # a list of words
    set -- $OPTIONS
    while [ $# -gt 0 ]; do
        [ $(($# % 2)) -ne "$parity" ] || for second; do compare_with_valgrind "$1" "$second"; done
        shift
    done
}

compare_with_valgrind() {
    program=./chosen
    if [ "$1" = "$2" ]; then
        program=./dynamic
        set -- "$1" --vgdb=no
    fi
    mkdir plain
    env -i PATH="$PATH" valgrind -q --tool=callgrind --callgrind-out-file=plain/p "$@" $program
    run env -i PATH="$PATH" callsift record -o p.out "--valgrind=$1" "--valgrind=$2" $program
    expect_status 0
    expect_equal "$(find plain -type f -exec cat {} + | awk '/^totals:/ { n += $2; parts++ }
        END { print n, parts }')" "$(callsift total p.out) $(grep '^part:' p.out | uniq | wc -l |
        tr -d ' ')" "total and dumps with $*"
    rm -r plain
}

test_options_alone_and_in_pairs_give_valgrinds_total() {
    compare_pairs 0
}

test_more_options_alone_and_in_pairs_give_valgrinds_total() {
    compare_pairs 1
}

test_names_of_the_users_do_not_cancel_our_dumps() {
    for name in find encode clean parse verify _x; do
        options="${options:-} --valgrind=--dump-before=$name"
    done
    counted "$options" 'step thread fork step spawn step vfork step exec step' 6
}

# ---- Zeroing

test_zeroing_drops_the_cost_before_a_thread_or_a_child() {
    for deeds in 'step thread step zero step' 'step system system step zero step'; do
        # shellcheck disable=SC2086 # a list of words
        recorded_family --valgrind=--separate-threads=no ./family $deeds
        expect_steps 1
    done
    recorded_family ./family step kept step system zero step
    expect_steps 2
}

test_a_thread_that_starts_while_collection_is_off_drops_nothing() {
    recorded_family --valgrind=--separate-threads=no ./family step system step toggle system toggle step
    expect_steps 3
}

test_zeroing_drops_the_cost_of_threads_that_have_ended() {
    counted '' 'step thread thread zero step' 1
    record plain.out --toggle-collect=step ./family step thread thread zero step
    expect_equal "$(callsift total --root=step p.out)" "$(collected)"
    json top --by=thread p.out
    expect_json 1 '.rows[].thread'
    counted '' 'thread zero thread one thread zero thread thread two' 3
    expect_steps 1 --part=one
    expect_steps 2 --part=two
}

test_zeroing_reaches_back_over_a_vfork_and_an_exec() {
    counted '' 'step exec step zero step' 1
    counted '' 'step vfork step zero step' 2
}

test_a_thread_that_is_still_running_cannot_be_zeroed_or_labelled() {
    bounded '' 'linger zero step' 'not those of the threads'
    counted --valgrind=--separate-threads=no 'linger zero step' 1
    counted '' 'linger step one' 2
    refuses 'without the threads' callsift diff --part=one --fail-total=1% p.out p.out
    succeeds callsift diff --by=part --fail-total=1% p.out p.out
}

# ---- Forks that take no dump

test_what_may_count_twice_is_said() {
    for deeds in 'thread fork thread' 'step raw-fork step'; do
        # shellcheck disable=SC2086 # a list of words
        recorded_family ./family $deeds
        expect_text twice "$ERR"
        warns twice callsift total p.out
        refuses 'upper bounds' callsift diff --fail-total=1% p.out p.out
    done
    recorded_family --valgrind=--separate-threads=no ./family thread fork thread
    expect_steps 2
}

test_a_second_child_is_not_taken_for_the_first() {
    bounded '' 'step thread raw-fork step' twice
    counted '' 'step raw-fork zero step' 2
}

test_a_fork_while_instrumentation_is_off() {
    off=--valgrind=--instr-atstart=no
    counted $off 'start step stop fork' 1
    counted $off 'start step thread stop fork fork' 2
    counted $off 'system start step stop system' 1
    counted $off 'fork start step stop' 1
    counted $off 'start step one stop zero fork zero start step' 2
    bounded $off 'start step stop fork start step' 'while instrumentation was off'
    bounded "$off --valgrind=--toggle-collect=step" 'start step raw-fork step step' twice
}

test_workers_that_measure_side_by_side_inherit_nothing() {
    [ "$(uname)" = Linux ] || skip 'needs Linux'
    cat >workers.c <<'END'
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/callgrind.h>
volatile int sink;
__attribute__((noinline)) void step(void) { sink++; }
int main(void)
{
    int gate[2], done[2];
    char byte = 0;
    if (pipe(gate) || pipe(done))
        return 1;
    for (int i = 0; i < 3; i++) {
        if (fork() == 0) {
            close(gate[1]);
            CALLGRIND_START_INSTRUMENTATION;
            step();
            CALLGRIND_STOP_INSTRUMENTATION;
            return write(done[1], &byte, 1) != 1 || read(gate[0], &byte, 1) != 0;
        }
        if (read(done[0], &byte, 1) != 1)
            return 1;
    }
    sleep(2);
    close(gate[1]);
    while (wait(0) > 0)
        continue;
}
END
    compile workers.c
    run callsift record --valgrind=--instr-atstart=no -o p.out ./workers
    json top p.out
    expect_json '3 true' 'row("step") | .calls, .exact'
}

test_threads_that_start_while_instrumentation_is_off() {
    recorded_family --valgrind=--instr-atstart=no ./family linger start step exec
    refuses incomplete callsift diff --fail-total=1% p.out p.out
    counted --valgrind=--instr-atstart=no 'start step fork thread' 2
}

test_a_message_of_the_programs_hides_none_of_valgrinds() {
    counted '' 'step step system print zero step print one' 1
    recorded_family ./family print zero
    expect_match '^\*\*[0-9]+\*\* no end of line$' "$ERR"
}

test_a_sum_of_plain_profiles_that_cannot_show_a_fork_is_a_bound() {
    compile family.c
    mkdir forked twice
    record forked/p.%p --toggle-collect=step ./family step fork step
    refuses 'upper bounds' callsift diff --fail-total=1% forked/* --vs forked/*
    record twice/p.%p ./family step
    record twice/p.%p ./family step
    succeeds callsift total twice
}

test_an_exec_while_instrumentation_is_off() {
    recorded_family --valgrind=--instr-atstart=no env A=1 ./family exec start step stop
    expect_no_text warning "$ERR"
    expect_steps 1
    recorded_family --valgrind=--instr-atstart=no ./family start step stop exec start step
    expect_text 'lost when it ran another program' "$ERR"
    refuses incomplete callsift diff --fail-total=1% p.out p.out
}

test_a_program_that_is_linked_with_musl() {
    need musl-gcc objdump
    cp "$DATA/programs/family.c" .
    musl-gcc -O1 -gdwarf-4 -idirafter /usr/include family.c -o family
    counted '' 'step thread zero step' 1
    counted --valgrind=--separate-threads=no 'step thread zero step' 1
    counted '' 'step system step' 2
    counted '' 'step vfork step' 2
    counted '' 'step thread fork step spawn step' 4
}

test_a_label_has_the_children_that_were_started_under_it() {
    lines '#!/bin/sh' './family step' >child
    chmod +x child
    cat >runs.c <<'END'
#include <stdlib.h>
#include <valgrind/callgrind.h>
int main(void)
{
    int status = system("./child");
    CALLGRIND_ZERO_STATS;
    CALLGRIND_DUMP_STATS_AT("none");
    status += system("./child");
    CALLGRIND_DUMP_STATS_AT("one");
    status += system("./child; ./child");
    CALLGRIND_DUMP_STATS_AT("two");
    return status + system("./child");
}
END
    compile runs.c
    recorded_family ./runs
    expect_no_text warning "$ERR"
    expect_steps 5
    expect_steps 1 --part=one
    expect_steps 2 --part=two
    expect_steps 2 --part=3
    expect_steps 2 '--part=Program termination'
    succeeds callsift diff --by=part --fail-total=0 p.out p.out
}

test_simulated_caches_add_nothing_to_stderr() {
    recorded_family --cache ./family step
    expect_no_match '^==[0-9]' "$ERR"
}
