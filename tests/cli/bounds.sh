# What a gate cannot vouch for does not pass, and a sum that may count cost twice is marked.
use json
use graphs

# Two processes of one command that both name fork, as plain Valgrind leaves them.
forked() {
    for pid in 7 8; do
        lines 'creator: callgrind-3.19.0' "pid: $pid" 'cmd: ./a' 'events: Ir' fl=a.c fn=main '1 10' \
            cfn=fork 'calls=1 1' '2 5' fn=fork '1 5' 'totals: 15' >"run.$pid"
    done
    run callsift merge run.7 run.8 -o sum
}

test_a_sum_over_a_fork_is_a_bound_in_every_format() {
    forked
    for command in top 'top --by=line' 'top --by=process' 'calls main' 'list main' tree total \
        'diff one' 'diff --by=line one' 'trend one'; do
        sed 's/^1 10/1 11/; s/^totals: 15/totals: 16/' run.7 >one
        for case in 'text:<=|at most|^30$' 'markdown:&lt;=|at most' 'json:exact":false' 'csv:,false'; do
            # shellcheck disable=SC2086 # a list of words
            warns 'upper bounds' callsift $command sum "--format=${case%%:*}"
            expect_match "${case#*:}"
        done
    done
    for command in flame graph; do
        warns 'upper bounds' callsift $command run.7 run.8
        expect_text 'All costs are upper bounds'
    done
}

test_no_gate_passes_on_a_sum_over_a_fork() {
    forked
    refuses 'upper bounds' callsift diff --fail-total=1% run.7 run.8 --vs run.7 run.8
    refuses 'upper bounds' callsift diff --fail-calls=fork=0 sum run.7
    warns 'upper bounds' callsift diff --partial --root=main --fail-total=1% sum sum
}

# differs OLD-HEADER NEW-HEADER COST: two profiles, of which the old one costs 100.
differs() {
    lines "$1" 'events: Ir D1mr' fn=main '1 100 1' >old
    lines "$2" 'events: Ir D1mr' fn=main "1 $3 1" >new
}

test_runs_under_other_conditions_can_fail_but_not_pass() {
    differs 'creator: tool-1' 'creator: tool-2' 100
    refuses 'cannot pass: .*different versions' callsift diff --fail-total=1% old new
    warns 'different versions' callsift diff --partial --fail-total=1% old new
    differs 'creator: tool-1' 'creator: tool-2' 200
    run callsift diff --fail-total=1% old new
    expect_status 1
    differs 'desc: D1 cache: 32 B' 'desc: D1 cache: 64 B' 100
    warns 'cache settings' callsift diff --fail-total=1% old new
    refuses 'cannot pass: .*cache settings' callsift diff --fail-total=D1mr:1% old new
    graph 'main 90' 'main exit 1 10' 'exit 10' >old
    graph 'main 90' >new
    refuses 'may have crashed' callsift diff --fail-total=1% old new
    refuses 'all are gone' callsift diff --match=exit --fail-total=1% old new
}

test_a_cheaper_cpu_variant_does_not_pay_for_a_regression() {
    graph 'main 100' 'main __strlen_sse2 1 100' '__strlen_sse2 100' >old
    graph 'main 104' 'main __strlen_avx2 1 50' '__strlen_avx2 50' >new
    warns 'CPU variants' callsift diff --fail-total=2% old new
    graph 'main 105' 'main __strlen_avx2 1 50' '__strlen_avx2 50' >new
    refuses 'CPU variants' callsift diff --fail-total=2% old new
}

test_a_profile_with_lines_that_were_skipped_does_not_pass() {
    lines 'main;a 5' 'main;b 5' 'main;c five' 'main;d 5' >p.folded
    refuses incomplete callsift diff --fail-total=1% p.folded p.folded
    lines 'creator: tool' 'events: Ir' fn=main '1 5' 'totals: 9' >p.out
    refuses 'at odds with its own total' callsift diff --fail-total=1% p.out p.out
}

# labelled LABEL:COST...
labelled() {
    lines 'creator: callgrind-3.19.0' 'pid: 7' 'cmd: ./a'
    number=0
    for dump; do
        lines "part: $((number += 1))" "desc: Trigger: Client Request: ${dump%:*}" 'events: Ir' \
            fn=main "1 ${dump#*:}" "totals: ${dump#*:}"
    done
    lines "part: $((number + 1))" 'desc: Trigger: Program termination' 'events: Ir' 'totals: 0'
}

test_a_choice_of_dump_belongs_to_its_side() {
    labelled small:10 large:500 9:30 >p
    while IFS=@ read -r words totals; do
        # shellcheck disable=SC2086 # a list of words
        json diff $words
        expect_json "$totals" '.total.Ir | .old, .new'
    done <<'END'
--part=small p --vs --part=large p@10 500
p --part=2 --vs p --part=9@500 30
--part=large p --vs p@500 500
p --vs p --part=large@500 500
p --vs --part=large p@540 500
END
    run callsift diff --fail-total=2% --part=small p --vs --part=large p
    expect_status 1
    refuses 'the other side is a whole one' callsift diff --fail-total=2% p --vs --part=large p
    sed 's/^part: .*/&\nthread: 1/' p >q
    refuses 'only part of a run' callsift diff --fail-total=2% --thread=1 q --vs --part=large q
    json diff q --vs --thread=1 q --part=small
    expect_json '10 10' '.total.Ir | .old, .new'
}

test_a_repeated_option_drops_no_selection() {
    labelled small:10 large:500 >p
    refuses 'put --vs between' callsift diff --part=small --part=large p p
    for option in thread root noise; do
        refuses "--$option is given twice" callsift diff "--$option=1" "--$option=2" p p
    done
    refuses 'given twice' callsift diff --by=part --by=file p p
    refuses 'given twice' callsift total --part=1 --part=2 p
    succeeds callsift total --part=1 --part=1 p
}

test_a_new_label_in_a_diff_is_held_by_the_whole_run() {
    labelled a:1000 >old
    labelled a:1000 b:20 >new
    succeeds callsift diff --by=part --fail-total=2% old new
    labelled a:1000 b:21 >new
    run callsift diff --by=part --fail-total=2% --format=json old new
    expect_json '(whole run)' '.failures[].benchmark'
}

test_limits_that_are_all_turned_off_give_no_verdict() {
    graph 'main 1' >old
    graph 'main 9' >new
    succeeds callsift diff --fail-total=2% --fail-total=none old new
    expect_no_text Passed
    fails --fail-total=Ir:2% --fail-total=Dr:none
    fails --fail-total=none --fail-total=2%
}

test_a_benchmark_without_an_old_profile_is_in_the_verdict() {
    mkdir old new
    graph 'main 1' | tee old/a.out new/a.out >new/b.out
    succeeds callsift diff --fail-total=2% old new
    expect_line 'Passed: within the limits; 1 of 2 benchmarks had no old profile'
}

# c costs 8,000 in the old run, of which d has half. It costs 2,000 more when a calls it in the new.
shared_callee() {
    graph 'main 100' 'main a 1 3000' 'main b 1 6900' 'a 1000' 'a c 1 2000' 'b 900' 'b c 1 6000' \
        'c 4000' 'c d 1 4000' 'd 4000' >old
    graph 'main 100' 'main a 1 5000' 'main b 1 6900' 'a 1000' 'a c 1 4000' 'b 900' 'b c 1 6000' \
        'c 6000' 'c d 1 4000' 'd 4000' >new
}

# Under a, d has 2/8 of 4,000 and then 4/10 of it.
test_sentences_mark_estimates_under_a_root() {
    shared_callee
    succeeds callsift list d --root=a --base=old new
    expect_text 'self about 1,600 (32.0%, change about +600)'
    succeeds callsift diff --root=a --match='^d$' --format=markdown old new
    expect_text 'Ir in the chosen functions under a grew by about 60.00%.'
    succeeds callsift top --root=a --match='^d$' --base=old new
    expect_line 'Change: about +600 Ir in the chosen functions under a, from about 1,000'
    succeeds callsift flame --root=a --match='^d$' --base=old new
    expect_text '>about 1,600 Ir (13.33% of the profile) under a.'
    expect_text 'from about 1,000 Ir in old to about 1,600.'
    succeeds callsift trend --root=a --match='^d$' old new
    expect_text '~+60.0% at new'
}

# a gets 2/8 of c's 4,000, and then 4/10 of its 6,000.
test_causes_and_tooltips_mark_a_share_of_hidden_code() {
    shared_callee
    succeeds callsift diff --hide='^c$' old new
    expect_match '^Cause: a .* about \+1,400 Ir'
    expect_text '~ marks an estimate'
    succeeds callsift diff --hide='^c$' --format=json old new
    expect_match '"causes":\[\{"function":"a"[^}]*"delta":1400,[^}]*"exact":false'
    succeeds callsift flame --hide='^c$' --base=old new
    expect_text 'Function: self about 3,400 (28.33%), inclusive 5,000'
    expect_text 'Change: self about +1,400, inclusive +2,000'
    expect_text 'Largest changes: a about +1,400'
}

# Only the old side has to share d out, since b no longer calls c.
test_a_row_whose_change_is_an_estimate_is_not_exact() {
    shared_callee
    graph 'main a 1 3000' 'a 1000' 'a c 1 2000' 'c 500' 'c d 1 1500' 'd 1500' >new
    for command in top 'calls d'; do
        # shellcheck disable=SC2086 # a list of words
        succeeds callsift $command --root=a --match='^d$' --base=old --format=csv new
        expect_match ',1000,1500,500'
        expect_no_match ',true'
    done
}

# a has 450 of its own, and 300/700 of b's 450.
test_the_whole_under_a_root_on_a_cycle_is_an_estimate() {
    graph 'main 100' 'main a 1 500' 'main b 1 400' 'a 450' 'a b 1 300' 'b 450' 'b a 1 250' >p.out
    for command in top tree 'calls a' graph flame; do
        # shellcheck disable=SC2086 # a list of words
        succeeds callsift $command --root=a p.out
        expect_text 'about 642 Ir'
    done
    succeeds callsift top --root=a --format=json p.out
    expect_text '"total_exact":false'
}

test_what_is_gone_from_a_flame_graph_obeys_the_filter() {
    lines 'main;a 10' 'main;b 20' 'main;c 40' >old.folded
    lines 'main;a 10' >new.folded
    succeeds callsift flame --ignore='^c$' --base=old.folded new.folded
    expect_text 'not drawn, had 20.'
}

test_a_limit_that_was_turned_off_is_not_said_to_be_met() {
    shared_callee
    succeeds callsift diff --fail-total=Ir:1% --fail-total=none old new
    expect_no_text Passed
}
