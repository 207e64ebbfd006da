# check: a suite file, its baselines, and the gate.
use shop
link_statically

test_a_gate_from_three_lines() {
    link_dynamically
    shop 1000
    lines '* --fail-total=2%' 'idle -- ./shop' "busy -- ./shop 'a b'" >suite
    refuses 'no baseline in baseline.*--accept' callsift check suite
    succeeds callsift check --accept suite
    expect_match '^Wrote baseline/busy.out: [0-9,]+ Ir'
    checked 0 suite
    expect_json 'idle unchanged busy unchanged' '.rows[] | .benchmark, .status'
    shop 1500
    checked 1 suite
    expect_json 'true false' '.rows[].passed'
    expect_json 'busy tally' '.causes[0] | .benchmark, .function'
    expect_json 500 '.culprits[] | select(.function == "add") | .calls.delta'
    checked 0 suite idle
    expect_json idle '.rows[].benchmark'
    succeeds callsift check --accept suite
    expect_text 'Cause: tally'
    expect_no_text 'Wrote baseline/idle'
    checked 0 suite
}

test_a_baseline_is_the_same_from_another_folder_and_environment() {
    link_dynamically
    mkdir -p first/bench "second=%p/and deeper/bench"
    for project in first "second=%p/and deeper"; do
        mkdir "$project/.git"
        (cd "$project" && shop 1000)
        lines 'busy --root=main -- ../shop 1' >"$project/bench/suite"
        NOISE=$project succeeds callsift check --accept "$project/bench/suite"
    done
    expect_same first/bench/baseline/busy.out "$project/bench/baseline/busy.out"
    expect_line fl=../shop.c first/bench/baseline/busy.out
    expect_no_text "$PWD" first/bench/baseline/busy.out
}

test_a_baseline_holds_no_path_of_the_folder_even_if_the_suite_does() {
    link_dynamically
    accepted "busy -- '$(pwd -P)/shop' '--in=$(pwd -P)/data'"
    expect_no_text "$(pwd -P)" baseline/busy.out
    succeeds callsift check suite
}

test_a_change_touches_few_lines_and_each_hunk_names_its_function() {
    link_dynamically
    need callgrind_annotate
    accepted 'busy -- ./shop 1'
    cp baseline/busy.out before
    sed 's/^static volatile.*/& __attribute__((noinline)) void aaa(void) { sink++; }/
        s/^    stock();/    aaa(); stock();/' shop.c >edited
    mv edited shop.c
    compile shop.c
    succeeds callsift check --accept suite
    diff -U3 before baseline/busy.out >hunks || :
    [ "$(grep -c '^[-+]' hunks)" -lt 60 ] || fail 'too many lines changed:' "$(cat hunks)"
    expect_text +fn=aaa hunks
    awk '/^@@/ { if (NR > 3 && !named) exit 1; named = 0 }
        /^.(fn=.|# in .|summary:|totals:)/ { named = 1 }' hunks || fail 'a hunk has no name'
    succeeds callgrind_annotate --auto=no --show-percs=no baseline/busy.out
    tr -d , <"$OUT" >plain
    expect_line "$(callsift total baseline/busy.out) PROGRAM TOTALS" plain
}

test_the_default_limits_and_what_replaces_them() {
    accepted 'plain -- ./shop 1' 'loose --fail-total=90% -- ./shop 1'
    shop 1500
    checked 1 suite
    expect_json 'plain 2%' '.failures[] | .benchmark, .limit'
    checked 0 --fail-total=80% suite
    lines '* --fail-total=3% --fail-calls=add=10' 'plain -- ./shop 1' \
        'loose --fail-total=90% -- ./shop 1' >suite
    checked 1 suite
    expect_json 'plain 3% plain 10 loose 10' '.failures[] | .benchmark, .limit'
    shop 100000
    lines 'plain -- ./shop 1' >suite
    succeeds callsift check --accept suite
    shop 1
    checked 1 suite
    expect_json 'drop 50% stale 2%' '.failures[] | .kind, .limit'
}

test_a_failing_benchmark_shows_its_output_and_keeps_its_baseline() {
    accepted 'good -- ./shop' 'bad -- ./shop 1'
    cp baseline/bad.out before
    lines 'good -- ./shop' "bad -- ./shop 1 'last words'" >suite
    for option in --jobs=1 --accept; do
        checked 2 $option suite
        expect_json 'unchanged error' '.rows[].status'
        expect_line 'last words' "$ERR"
        expect_text 'bad: ./shop exited with status 1' "$ERR"
    done
    expect_same before baseline/bad.out
}

test_two_suites_in_one_folder_keep_their_baselines() {
    accepted 'idle -- ./shop'
    lines 'busy -- ./shop 1' >other
    succeeds callsift check --accept other
    checked 0 suite
    lines 'idle -- ./shop 1' >other
    refuses 'is a baseline of suite' callsift check --accept other
    succeeds callsift check --accept --baseline=a/b other
    checked 0 --baseline=a/b other
}

test_a_damaged_baseline_is_an_error_until_it_is_replaced() {
    accepted 'idle -- ./shop'
    sed '$d' baseline/idle.out >short
    mv short baseline/idle.out
    checked 2 suite
    expect_match 'cut off.*--accept' "$ERR"
    succeeds callsift check --accept suite
    checked 0 suite
}

test_what_no_gate_would_take_is_not_accepted() {
    shop 1000
    lines 'idle --valgrind=--toggle-collect=typo -- ./shop' >suite
    checked 2 --accept suite
    expect_text 'no cost at all' "$ERR"
    [ ! -e baseline/idle.out ] || fail 'it was accepted'
}

test_kept_profiles_have_lines_and_instructions() {
    accepted "'odd name%p' -- ./shop 1"
    checked 0 --keep=new/ones suite
    succeeds callsift list --asm add 'new/ones/odd name%p.out'
    run callsift diff --suite=suite baseline new/ones
    expect_status 0
    refuses 'would overwrite the baseline' callsift check --keep=baseline/. suite
}

test_two_checks_at_once() {
    accepted 'idle -- ./shop' 'busy -- ./shop 1'
    cp -R baseline before
    rm baseline/*
    callsift check --accept --keep=kept suite >first 2>&1 &
    succeeds callsift check --accept --keep=kept suite
    wait $! || fail "$(cat first)"
    diff -r before baseline || fail 'the baselines differ'
    expect_no_temporary_files
}

test_an_interrupt_ends_all_benchmarks_and_accepts_nothing() {
    [ "$(uname)" = Linux ] || skip 'needs Linux'
    write_sleeper
    lines 'done -- true' 'first --env=PATH -- ./sleeper' 'second -- true' >suite
    interrupt INT check --jobs=1 --accept --format=json suite
    expect_json 'done new first error' '.rows[] | .benchmark, .status'
    expect_json 'These had not begun: second. Nothing was accepted.' '.notes[]'
    expect_match "first: ./sleeper was interrupted .still running: .*sleeper" "$ERR"
    expect_line 'callsift: interrupted' "$ERR"
    expect_equal '' "$(ls -A baseline)"
}

test_a_process_that_is_left_running_cannot_hang_the_check() {
    [ "$(uname)" = Linux ] || skip 'needs Linux'
    write_sleeper
    sed 's/^wait$//' sleeper >leaver
    lines 'first --env=PATH -- sh leaver' >suite
    checked 2 --accept suite
    expect_text 'left a process running' "$ERR"
    expect_sleeper_gone
}

test_progress_shows_on_a_terminal() {
    need script
    script -qec true /dev/null </dev/null || skip 'needs the script of util-linux'
    accepted 'idle -- ./shop' 'busy -- ./shop 1'
    run script -qec 'callsift check --jobs=1 suite' /dev/null </dev/null
    expect_text '1 of 2 recorded; running busy'
}

test_words_are_quoted_as_in_a_shell() {
    lines '#!/bin/sh' 'printf "[%s]" "$@" >words' >show
    chmod +x show
    cat >line <<'END'
 a\ b 'c "d' "e \" \\ \n 'f" '' g#h i'j'"k" \
    '$*' -- --rows # the end
END
    # shellcheck disable=SC1091 # made just now
    { printf ./show && cat line; } >script && . ./script && mv words expected
    { printf 'show -- ./show' && cat line; } >suite
    succeeds callsift check --accept suite
    expect_same expected words
}

test_a_suite_file_from_windows() {
    need iconv
    accepted 'idle -- ./shop'
    printf '\357\273\277# note\r\n\r\nidle \\\r\n -- ./shop\r\n' >suite
    checked 0 suite
    expect_json unchanged '.rows[].status'
    { printf '\377\376' && printf 'idle -- ./shop\r\n' | iconv -t UTF-16LE; } >suite
    checked 0 suite
}

test_an_error_names_the_line_before_anything_runs() {
    while IFS=@ read -r line message; do
        lines 'first -- touch ran' '# note' "$line" >suite
        refuses "suite:3: .*$message" callsift check --accept suite
    done <<'END'
a --fail-totl=2% -- true@did you mean '--fail-total'
a --fail-total=fast -- true@takes growth
a --match=( -- true@--match
a --format=json -- true@on the command line
a --by=line -- true@two profiles
a true@put -- before the command
a@has no command
a --@no command follows
a -- echo 'b@not closed
a -- true >log@no shell runs
a -- echo $HOME@no shell runs
a -- ./nothing@no such program
a/b -- true@no slash
First -- true@earlier benchmark
--cache -- true@begins with the benchmark's name
* -- true@takes no command
* --rows=x@whole number
END
    [ ! -e ran ] || fail 'a benchmark ran'
    lines '# nothing' >suite
    refuses 'lists no benchmark' callsift check suite
    lines 'parse -- true' >suite
    refuses "did you mean 'parse'" callsift check suite prase
    refuses 'not a suite file' callsift check "$DATA/recorded/callgrind.out"
    refuses 'nothing' callsift check nothing
}

test_options_that_cannot_be_applied_are_not_accepted() {
    accepted 'busy -- ./shop 1'
    cp baseline/busy.out before
    shop 1500
    for option in --root=typo --fail-total=Dr:1%; do
        checked 2 --accept "$option" suite
        expect_same before baseline/busy.out
    done
}

test_a_renamed_suite_answers_for_its_old_baselines() {
    accepted 'idle -- ./shop' 'busy -- ./shop 1'
    rm suite
    lines 'idle -- ./shop' >renamed
    checked 1 renamed
    expect_json 'unchanged missing' '.rows[].status'
    succeeds callsift check --accept --baseline=baseline renamed
    expect_text 'baseline/busy.out is the baseline of no benchmark; remove it'
}

test_a_command_can_run_in_another_folder() {
    link_dynamically
    shop 1000
    mkdir sub
    mv shop sub
    lines "idle --chdir=sub -- ./shop '--in=$(pwd -P)'" >suite
    succeeds callsift check --accept suite
    expect_line 'cmd: ./shop --in=.' baseline/idle.out
}
