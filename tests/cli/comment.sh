# The Markdown of diff, as a comment on a pull request.
use json
use graphs

markdown() {
    run callsift diff --format=markdown "$@"
}

# line_of REGEX: the number of the first line that matches.
line_of() {
    grep -nE -m 1 -e "$1" "$OUT" | cut -d : -f 1
}

test_the_verdict_leads_and_the_long_table_is_folded() {
    mkdir old new
    for name in a b c d e; do
        { echo 'cmd: ./app 1' && graph 'std::vector<int>~shop::fill(int,~long) 100'; } |
            tee old/$name.out >new/$name.out
    done
    sed 's/^1 100/1 200/;s/app 1/app 2/' old/c.out >new/c.out
    markdown --fail-total=2% old new
    expect_status 1
    expect_equal 1 "$(line_of '^\*\*FAILED: 1 of 5 benchmarks failed\*\*$')"
    order=$(for mark in Warning:.*arguments Cause: '<details>' 'self Ir' '</details>'; do
        line_of "$mark"
    done)
    expect_equal 5 "$(lines "$order" | sort -n | grep -c .)"
    expect_equal "$(lines "$order" | sort -n)" "$order" order
    expect_no_text 'std::vector'
    markdown --names=full old/c.out new/c.out
    expect_equal 1 "$(line_of '^\*\*Ir grew by 100.00%')"
    expect_text 'std::vector'
}

test_a_report_stays_small_enough_and_says_what_it_left_out() {
    for side in old:1 new:2; do
        awk -v cost="${side#*:}" 'BEGIN {
            for (i = 0; i < 2000; i++) long = long "0123456789"
            print "events: Ir\nfn=" long "\n1 " cost * 1000
            for (i = 0; i < 5000; i++) print "fn=function_" i "\n1 " cost
        }' >"${side%:*}"
    done
    markdown --rows=0 --fail-total=0 old new
    expect_status 1
    [ "$(wc -c <"$OUT")" -lt 65536 ] || fail 'too long for a comment'
    shown=$(grep -c function_ "$OUT")
    [ "$shown" -gt 500 ] || fail "only $shown rows"
    left=$(sed -n 's/,//;s/ lines are left out.*//p' "$OUT")
    [ $((shown + left)) -ge 5000 ] || fail "$shown shown and $left left out"
    expect_equal "$(grep -c '<details>' "$OUT")" "$(grep -c '</details>' "$OUT")" 'folds closed'
}

test_a_report_ends_in_an_empty_line_so_that_another_can_follow() {
    graph 'f 1' >old
    graph 'f 2' >new
    for command in 'diff old' top; do
        # shellcheck disable=SC2086 # a command and its operand
        succeeds callsift $command --format=markdown new
        expect_equal '' "$(tail -n 1 "$OUT")" 'the last line'
    done
}

test_warnings_are_in_the_json_and_the_markdown_of_other_commands_too() {
    lines 'main;f 1' 'main;g 1' 'main;h 1' 'not a stack' >p.folded
    warns skipped callsift top --format=json p.folded
    expect_json true '.warnings[0] | test("skipped a line")'
    warns skipped callsift top --format=markdown p.folded
    expect_match '^- \*\*Warning:\*\* .*skipped a line'
}

test_every_benchmark_that_failed_is_named_however_many() {
    mkdir old new
    number=0
    while [ $((number += 1)) -le 300 ]; do
        lines 'events: Ir' fn=f '1 1' >old/b$number.out
        lines 'events: Ir' fn=f '1 2' >new/b$number.out
    done
    markdown --fail-total=1% old new
    expect_text 'lines are left out'
    expect_equal 300 "$(grep -o 'b[0-9]*\.out' "$OUT" | sort -u | grep -c .)"
}

test_the_headline_says_what_failed() {
    graph 'main 1000' 'start_thread 1000' >old
    graph 'main 1000' 'start_thread 3000' >new
    markdown --root=main --fail-total=2% old new
    expect_equal 1 "$(line_of '^\*\*FAILED: over the limit. Ir in other threads grew by 200.00%')"
}
