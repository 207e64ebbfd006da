# record: one profile of the whole run, in which every cost counts once.
use recording

# recorded_family ARGUMENT...: into p.out.
recorded_family() {
    [ -f family ] || compile family.c
    run callsift record -o p.out "$@"
    expect_no_temporary_files
}

# expect_steps COUNT [OPTION...]: the calls of step, and its cost, which is known from Valgrind alone.
expect_steps() {
    count=$1
    shift
    if [ ! -f one.out ]; then
        record one.out --toggle-collect=step ./family step
        one=$(collected)
    fi
    json top "$@" p.out
    expect_json "$count $((count * one))" 'row("step") | .calls, .self.Ir'
}

test_a_plain_run_is_what_valgrind_counts() {
    need callgrind_annotate
    recorded_family ./family step step
    expect_status 0
    expect_empty "$OUT"
    expect_text '  callsift list step p.out' "$ERR"
    expect_no_text warning "$ERR"
    expect_steps 2
    total=$(query .total.Ir)
    succeeds callgrind_annotate --auto=no --show-percs=no p.out
    tr -d , <"$OUT" >plain
    expect_line "$total PROGRAM TOTALS" plain
    json list --asm step p.out
    expect_json 2000 '[.rows[] | select(.kind == "jump") | .count] | max'
}

test_input_output_and_options_are_the_programs() {
    echo hello >input
    # shellcheck disable=SC2016 # for the program's shell
    run callsift record sh -c 'cat; echo "$1" >&2' sh --rows=5 <input
    expect_status 0
    expect_same input
    expect_line --rows=5 "$ERR"
    warns 'newest was read: callgrind.out.[0-9]' callsift total
}

test_threads_are_told_apart() {
    recorded_family ./family step thread thread
    expect_steps 3
    expect_steps 2 --thread=2
}

test_cost_before_a_fork_counts_once() {
    for how in fork spawn; do
        recorded_family ./family step step $how step
        expect_status 0
        expect_steps 3
        json top --by=process p.out
        expect_json 2 '.rows | length'
    done
}

test_a_thread_before_a_fork_counts_once() {
    recorded_family ./family thread fork step fork step
    expect_steps 3
}

test_a_thread_of_a_child_counts() {
    recorded_family ./family step fork thread
    expect_steps 2
}

test_what_may_count_twice_is_said() {
    for deeds in 'thread fork thread' 'step raw-fork step'; do
        # shellcheck disable=SC2086 # a list of words
        recorded_family ./family $deeds
        expect_text twice "$ERR"
        warns twice callsift total p.out
    done
    recorded_family --valgrind=--separate-threads=no ./family thread fork thread
    expect_steps 2
}

# Each of these programs would write over the first dump of the one before it.
test_cost_before_an_exec_is_kept() {
    recorded_family ./family step exec step exec step fork step exec step
    expect_status 0
    expect_steps 5
}

test_threads_that_an_exec_loses_are_said() {
    recorded_family ./family thread exec step
    expect_text 'its other threads were lost' "$ERR"
    refuses incomplete callsift diff --fail-total=1% p.out p.out
}

test_an_exec_need_not_be_followed() {
    recorded_family --valgrind=--trace-children=no ./family step exec step
    expect_status 0
    expect_steps 1
}

test_labels_keep_the_cost_around_an_exec() {
    recorded_family ./family step step one step exec step step two step
    expect_steps 2 --part=one
    expect_steps 3 --part=two
    json top --by=part p.out
    expect_json 'one two Program termination' '.rows[].label'
    run callsift diff --by=part --fail-total=0 p.out p.out
    expect_status 0
}

test_a_child_that_outlives_the_program_is_waited_for() {
    [ "$(uname)" = Linux ] || skip 'needs Linux'
    recorded_family ./family step leave step
    expect_status 0
    expect_steps 2
}

test_a_killed_child_makes_the_profile_incomplete() {
    recorded_family ./family kill-child
    expect_status 0
    expect_match 'warning: a child of process [0-9]+ was killed' "$ERR"
    refuses incomplete callsift diff --fail-total=1% p.out p.out
}

test_a_failure_keeps_a_profile_that_no_gate_takes() {
    for case in 'crash:was killed by signal 11' 'fail:exited with status 3'; do
        recorded_family ./family step "${case%:*}"
        expect_status 2
        expect_match "^callsift: ./family ${case#*:}.*kept in p.out" "$ERR"
        warns "${case#*:}" callsift top --format=json p.out
        expect_json 1 'row("step").calls'
        refuses "${case#*:}" callsift diff --fail-total=1% p.out p.out
    done
    recorded_family --expect-exit=3 ./family step fail
    expect_status 0
    expect_steps 1
    recorded_family --expect-exit=3 ./family step
    expect_text 'exited with status 0 instead of 3' "$ERR"
}

test_a_signal_reaches_the_program_and_leaves_nothing_behind() {
    [ "$(uname)" = Linux ] || skip 'needs Linux'
    write_sleeper
    for case in INT:2 TERM:15; do
        interrupt "${case%:*}" record -o p.out ./sleeper
        expect_text "killed by signal ${case#*:}" "$ERR"
        warns killed callsift total p.out
    done
}

test_ctrl_c_reaches_the_program_once() {
    need script
    script -qec true /dev/null </dev/null || skip 'needs the script of util-linux'
    cat >count.c <<'END'
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
static volatile sig_atomic_t count;
static void note(int number) { count++; }
int main(void)
{
    signal(SIGINT, note);
    FILE *ready = fopen("ready", "w");
    fputs("yes", ready);
    fclose(ready);
    while (count == 0)
        usleep(10000);
    sleep(1);
    return count;
}
END
    compile count.c
    { await ready && printf '\003' && await p.out; } |
        run script -qec 'exec callsift record --expect-exit=1 -o p.out ./count' /dev/null
    expect_status 0
    expect_no_temporary_files
}

test_the_program_inherits_no_ignored_signal_and_no_descriptor() {
    cat >look.c <<'END'
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
int main(void)
{
    for (int i = 1; i < 32; i++)
        if (signal(i, SIG_DFL) == SIG_IGN)
            printf("signal %d\n", i);
    for (int i = 3; i < 100; i++)
        if (fcntl(i, F_GETFD) >= 0)
            printf("descriptor %d\n", i);
}
END
    compile look.c
    trap '' USR1
    run callsift record -o p.out ./look /dev/fd/8 7</dev/null 8</dev/null
    echo 'descriptor 8' | expect_output
}

test_stable_counts_repeat_in_any_folder_and_environment() {
    cat >words.c <<'END'
#include <string.h>
int main(int argc, char **argv)
{
    char a[5000], b[5000];
    int sum = 0;
    memset(a, 'a', sizeof a);
    memset(b, 'a', sizeof b);
    for (int i = 0; i < 40; i++)
        a[4999 - i] = b[4999 - i] = 0, sum += strcmp(a + 4000, b + 4000);
    return sum;
}
END
    compile words.c -fno-builtin
    for folder in a a_longer_one/with_%p_in_it "$(printf %0200d 0)"; do
        mkdir -p "$folder"
        cp words "$folder"
        (cd "$folder" && NOISE=$folder run callsift record --stable --cache -o p.out ./words)
        callsift total --root=main --show=Ir,Dr "$folder/p.out" | paste -s - >>counts
        expect_line 'desc: D1 cache: 32768 B, 64 B, 8-way associative' "$folder/p.out"
    done
    expect_equal 1 "$(sort -u counts | wc -l | tr -d ' ')" "kinds of count in $(cat counts)"
}

test_a_stable_environment_has_only_what_was_asked_for() {
    SECRET=1 WANTED=2 run callsift record --stable --env=WANTED --env=SET=3 --env=UNSET -o p.out env
    expect_no_match 'SECRET|UNSET|^PATH='
    expect_line WANTED=2
    expect_line SET=3
    SECRET=1 run callsift record --env=SET=3 -o p.out env
    expect_line SECRET=1
    expect_line SET=3
}

test_stacks_make_a_flame_graph_exact() {
    recorded_family --stacks ./family step
    succeeds callsift flame p.out
    expect_no_match '[Ee]stimated from'
    expect_text "step'main" p.out
}

test_odd_names_of_files() {
    compile family.c
    mkdir "$TMPDIR/100%p"
    mv family "it's a %p"
    TMPDIR=$TMPDIR/100%p run callsift record -o "a %p's.out" -- "./it's a %p" step
    expect_status 0
    sed -n 's/^  callsift list/callsift list/p' "$ERR" >next
    succeeds sh next
    expect_text 'sink += i'
}

test_advice_on_debug_information() {
    compile family.c -g0
    recorded_family ./family step
    expect_match 'warning: family has no debug information.* -g' "$ERR"
}

test_what_cannot_work_is_refused_before_it_runs() {
    lines '#!/bin/sh' 'echo ran' >app
    refuses 'app: not a program that you may' callsift record ./app
    chmod +x app
    refuses 'name a program' callsift record
    refuses 'nothing: no such program' callsift record ./nothing
    refuses 'write ./app' callsift record app
    refuses 'use --env=A=1' callsift record A=1 ./app
    refuses 'valgrind is not on the PATH' env PATH=/nowhere "$(command -v callsift)" record ./app
    refuses 'cannot write no/p.out' callsift record -o no/p.out ./app
    refuses 'would overwrite' callsift record -o app ./app
    refuses 'regular file' callsift record -o - ./app
    refuses 'callsift sets itself' callsift record --valgrind=--tool=massif ./app
    refuses 'takes an option' callsift record --valgrind=fast ./app
    refuses 'set TMPDIR' env TMPDIR=/nowhere callsift record ./app
    echo old >p.out
    run callsift record -o p.out --valgrind=--no-such-option ./app
    expect_status 2
    expect_text 'before it wrote a profile' "$ERR"
    expect_line old p.out
    expect_no_temporary_files
}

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

test_a_child_that_crashes_gets_a_warning() {
    recorded_family ./family fork crash
    expect_status 0
    expect_match 'warning: the child process [0-9]+ did not reach exit' "$ERR"
    recorded_family ./family fork spawn step
    expect_no_text warning "$ERR"
}

test_a_single_process_needs_no_dumps() {
    recorded_family --single-process ./family step fork step
    expect_steps 1
    expect_equal 1 "$(grep -c '^totals:' p.out)" dumps
}

test_functions_of_the_users_named_clone_and_fork() {
    lines 'static volatile int n;' \
        '__attribute__((noinline)) static void clone(void) { n++; }' \
        '__attribute__((noinline)) static void fork(void) { n--; }' \
        'int main(void) { for (int i = 0; i < 500; i++) clone(), fork(); }' >own.c
    compile own.c -w -fno-builtin
    run callsift record -o p.out ./own
    expect_text '--single-process records it faster' "$ERR"
    json top p.out
    expect_json '500 500' '(row("clone"), row("fork")).calls'
}

# A stand-in for Valgrind leaves the dumps of a run that went wrong.
test_dumps_that_were_lost_or_cut_are_said() {
    mkdir bin
    cat >bin/valgrind <<'END'
#!/bin/sh
for word; do case $word in --callgrind-out-file=*) file=${word#*=} ;; esac; done
printf 'creator: callgrind-3.19.0\npid: %s\n%b' $$ "$DUMP" >"${file%.*}.$$"
END
    chmod +x bin/valgrind
    rest='\nevents: Ir\nfn=f\n1 5\ntotals: 5\n'
    while IFS=@ read -r command part trigger message; do
        DUMP="cmd: $command\npart: $part\ndesc: Trigger: $trigger$rest" PATH=$PWD/bin:$PATH \
            run callsift record -o p.out true
        expect_text "$message" "$ERR"
        refuses incomplete callsift diff --fail-total=0 p.out p.out
    done <<'END'
true@2@Program termination@lost when it ran another program
other@1@Program termination@lost when it ran another program
true@1@--dump-before=execve@was killed before Valgrind could write all
END
    DUMP='cmd: tr' PATH=$PWD/bin:$PATH refuses 'cut off in its header' callsift record true
}

test_a_profile_that_cannot_be_saved_is_rescued() {
    mkdir gone
    run callsift record -o gone/p.out rmdir gone
    expect_status 2
    succeeds callsift total "$(sed -n 's/.*the profile is in \(.*\) instead$/\1/p' "$ERR")"
}

test_many_threads_and_children_lose_nothing() {
    for threads in yes no; do
        recorded_family --valgrind=--separate-threads=$threads ./family step thread thread system \
            step system thread step
        expect_steps 6
    done
}
