# record: one profile of the whole run, in which every cost counts once.
use family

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
    expect_match 'warning: process [0-9]+ was killed' "$ERR"
    refuses incomplete callsift diff --fail-total=1% p.out p.out
    # Now the child says nothing at all.
    recorded_family --valgrind=--vgdb=no ./family kill-child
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
    refuses "reads Valgrind's log" callsift record --valgrind=--log-file=log ./app
    refuses 'takes an option' callsift record --valgrind=fast ./app
    refuses 'set TMPDIR' env TMPDIR=/nowhere callsift record ./app
    echo old >p.out
    run callsift record -o p.out --valgrind=--no-such-option ./app
    expect_status 2
    expect_text 'before it wrote a profile' "$ERR"
    expect_line old p.out
    expect_no_temporary_files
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
for word; do case $word in --log-fd=*) log=/dev/fd/${word#*=} ;; esac; done
[ -z "${LOG:-}" ] || echo "--$$-- $LOG" >"$log"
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
END
    DUMP="cmd: true\npart: 1\ndesc: Trigger: --dump-before=execve$rest" PATH=$PWD/bin:$PATH \
        run callsift record -o p.out true
    expect_text 'was killed before Valgrind could write all' "$ERR"
    refuses incomplete callsift diff --fail-total=0 p.out.partial p.out.partial
    DUMP='cmd: tr' LOG='Start dumping at BB 9 (Prg.Term.)...' PATH=$PWD/bin:$PATH \
        refuses 'cut off in its header' callsift record true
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

test_a_child_that_crashes_leaves_a_profile_that_no_gate_takes() {
    for option in --quiet --toggle-collect=step --instr-atstart=no; do
        recorded_family --valgrind=$option ./family start step stop zero fork crash
        expect_status 0
        expect_match 'warning: the child process [0-9]+ was killed by signal 11' "$ERR"
        expect_match '^==[0-9]+== +by .* main ' "$ERR"
        refuses 'whose child was killed' callsift diff --fail-total=1% p.out p.out
    done
    recorded_family ./family fork spawn step
    expect_no_match 'warning|^(==|--)[0-9]' "$ERR"
    # shellcheck disable=SC2016 # for the program's shell
    for command in 'yes | head -n 1' 'sh -c "kill \$\$"; :'; do
        run callsift record -o p.out sh -c "$command"
        expect_no_match 'warning: .*child|^(==|--)[0-9]' "$ERR"
    done
}

test_a_program_that_ends_well_on_a_signal_has_not_finished() {
    [ "$(uname)" = Linux ] || skip 'needs Linux'
    for signal in TERM INT; do
        rm -f ready
        callsift record -o p.out sh -c 'trap "exit 0" TERM INT; echo >ready; while :; do :; done' \
            2>"$ERR" &
        await ready
        kill -s $signal $!
        wait $! || fail 'record failed'
        expect_match 'warning: the run was interrupted .still running: .sh -c trap' "$ERR"
        refuses interrupted callsift diff --fail-total=1% p.out p.out
        warns interrupted callsift diff --partial --fail-total=1% p.out p.out
    done
}

test_a_timeout_stops_the_program_and_keeps_its_profile() {
    run callsift record --timeout=3 -o p.out sh -c 'trap "exit 0" TERM; while :; do :; done'
    expect_status 2
    expect_text 'ran past its --timeout of 3 s' "$ERR"
    refuses timeout callsift diff --fail-total=1% p.out p.out
    expect_no_temporary_files
}

test_a_profile_that_valgrind_could_not_finish_replaces_nothing() {
    recorded_family ./family step
    cp p.out before
    blocks=$(($(wc -c <p.out) / 512 - 20))
    (ulimit -f $blocks && run callsift record -o p.out ./family step)
    expect_status 2
    expect_same before p.out
    expect_text 'is the disk of the temporary folder full' "$ERR"
    # shellcheck disable=SC2016 # for the program's shell
    run callsift record -o p.out sh -c '(kill -9 $$); :'
    expect_status 2
    expect_same before p.out
    expect_text 'what is left is in p.out.partial' "$ERR"
    warns 'killed by signal 9' callsift total p.out.partial
}

test_stable_counts_are_the_same_on_a_terminal() {
    need script
    script -qec true /dev/null </dev/null || skip 'needs the script of util-linux'
    lines '#include <stdio.h>' 'int main(void) { for (int i = 0; i < 200; i++) printf("%d\n", i);' \
        'fputs("apart\n", stderr); }' >rows.c
    compile rows.c
    run callsift record --stable -o file.out ./rows
    expect_equal 200 "$(wc -l <"$OUT" | tr -d ' ')" lines
    expect_line apart "$ERR"
    run script -qec 'callsift record --stable -o terminal.out ./rows' /dev/null </dev/null
    expect_text 199
    expect_equal "$(callsift total file.out)" "$(callsift total terminal.out)"
    callsift record --stable -o p.out yes 2>"$ERR" | head -n 1 >first
    expect_text 'signal 13' "$ERR"
    [ ! -e /dev/full ] || ! callsift record --stable -o p.out ./rows >/dev/full 2>"$ERR" ||
        fail 'the output was lost without a word'
}

test_a_stable_stack_stays_in_its_place_after_a_cd() {
    lines '#include <stdio.h>' 'int main(void) { int here; printf("%p\n", (void *)&here); }' >at.c
    compile at.c
    for command in 'cd sub && ../at' "cd '/' && $PWD/at" ./at; do
        for folder in a "$(printf %0200d 0)"; do
            mkdir -p "$folder/sub"
            cp at "$folder"
            (cd "$folder" && run callsift record --stable -o p.out sh -c "$command")
            cat "$OUT"
        done | uniq -c >places
        expect_match '^ *2 0x' places
    done
}

test_a_program_that_becomes_another_user() {
    compile family.c
    # Only root can; for anyone else the call fails, and the count is the same.
    for threads in yes no; do
        recorded_family --valgrind=--separate-threads=$threads ./family step setuid step fork step
        expect_status 0
        expect_steps 3
    done
}

test_options_that_valgrind_takes_by_itself_are_known() {
    compile family.c
    echo --leak-check=full >.valgrindrc
    recorded_family ./family step
    expect_match 'from .valgrindrc or VALGRIND_OPTS: --leak-check=full' "$ERR"
    expect_no_text gdwarf "$ERR"
    echo -q >.valgrindrc
    recorded_family ./family step system zero step
    expect_no_match '^(==|--)[0-9]' "$ERR"
    expect_steps 1
    VALGRIND_OPTS='--trace-children-skip=*/sh' recorded_family ./family step system
    expect_no_text killed "$ERR"
    expect_steps 1
    VALGRIND_OPTS=--separate-threads=no recorded_family ./family thread zero step
    expect_steps 1
    rm .valgrindrc
    recorded_family env VALGRIND_OPTS=-q ./family step
    expect_text 'take -q out' "$ERR"
}

test_a_followed_child_that_is_killed_is_missed_whatever_else_is_skipped() {
    # shellcheck disable=SC2016 # for the program's shell
    run callsift record '--valgrind=--trace-children-skip=*/kill' -o p.out \
        sh -c 'sh -c "echo >ready; while :; do :; done" & until [ -s ready ]; do :; done; kill -9 $!; wait'
    refuses incomplete callsift diff --fail-total=1% p.out p.out
}

test_an_exec_that_is_not_followed_says_so() {
    recorded_family --single-process ./family exec
    expect_status 2
    expect_text 'the options say not to follow it' "$ERR"
    recorded_family --single-process ./family one exec
    expect_text 'lost when it ran another program' "$ERR"
    refuses incomplete callsift diff --fail-total=1% p.out p.out
}

test_a_total_of_zero_says_why() {
    while IFS=@ read -r option reason; do
        recorded_family "--valgrind=$option" ./family step
        expect_match "warning: nothing was counted: .*$reason" "$ERR"
    done <<'END'
--toggle-collect=stpe@--toggle-collect=stpe matches
--instr-atstart=no@never ran CALLGRIND_START_INSTRUMENTATION
--collect-atstart=no@never ran CALLGRIND_TOGGLE_COLLECT
END
}

test_code_outside_the_text_section_gets_advice_that_fits() {
    lines 'volatile int s;' '__attribute__((noinline, section("hot"))) void odd(void) { s++; }' \
        'int main(void) { odd(); }' >odd.c
    compile odd.c
    run callsift record -o p.out ./odd
    succeeds callsift list odd p.out
    expect_text 'outside a .text section'
    warns 'outside a .text section' callsift list --asm odd p.out
}
