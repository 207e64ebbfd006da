# calls: the callers and callees of a function.
use json
use calls

# expect_related RELATION 'FUNCTION CALLS COST ...'
expect_related() {
    expect_json "$2" ".rows[] | select(.relation == \"$1\") | .function, .calls, .cost.Ir"
}

test_callers_and_callees_have_counts_costs_and_sites() {
    shop >p.out
    json calls alloc p.out
    expect_related function 'alloc 5 500'
    expect_related caller 'parse 3 300 render 2 200'
    expect_related callee 'malloc 5 450'
    expect_json 'src/parse.c:8 src/parse.c:9' 'row("parse").sites | sort[]'
    succeeds callsift calls alloc p.out
    expect_line '200 20.0% 2 < render main.c app main.c:12'
    expect_line '50 5.0% = (self)'
    expect_line '450 45.0% 5 > malloc malloc.c libc.so.6 parse.c:21'
}

test_depth_sees_through_a_wrapper() {
    shop >p.out
    json calls malloc p.out
    expect_related caller 'alloc 5 450'
    json calls --depth=2 malloc p.out
    expect_json 'alloc 1 parse 2 render 2' '.rows[1:][] | .function, .depth'
    json calls --depth=2 parse p.out
    expect_json 'alloc 1 malloc 2' '.rows[] | select(.relation == "callee") | .function, .depth'
}

test_depth_sees_through_operator_new() {
    recorded p.out containers.cc
    json calls --depth=2 malloc p.out
    expect_json true '[.rows[] | select(.relation == "caller")] |
        any(.depth == 1 and (.function | startswith("operator new"))) and
        any(.depth == 2 and (.function | contains("std::vector")))'
}

test_a_call_from_inlined_code_has_its_site_in_the_header() {
    { flat f=1 && lines fi=vec.h cfi=a.c && call g 2 30 5 && lines fn=g '1 5'; } >p.out
    json calls g p.out
    expect_json 'a.c vec.h:30' 'row("f") | .file, .sites[]'
}

test_a_recorded_function_agrees_with_valgrind() {
    recorded toggled.out calls.c --toggle-collect=fill
    truth=$(collected)
    recorded p.out calls.c
    json calls fill p.out
    expect_related caller "main 1 $truth"
    expect_json 500 'row("scramble").calls'
    expect_json "$truth" '.rows[0].self.Ir + row("scramble").cost.Ir'
    line=$(grep -n 'scramble(i)' "$DATA/programs/calls.c" | cut -d : -f 1)
    expect_json "calls.c:$line" 'row("scramble").sites[] | sub(".*/"; "")'
}

test_recursion_is_marked_and_ends_at_any_depth() {
    recorded p.out fibonacci.c
    json calls --depth=1000000 fib p.out
    expect_json '57312 true' \
        '.rows[] | select(.relation == "callee" and .function == "fib") | .calls, .recursive'
    # shellcheck disable=SC2016 # jq's variable
    expect_json true '.total.Ir as $total | all(.rows[]; (.cost.Ir // 0) <= $total)'
}

# A call's cost includes the calls below it, so a sum over the levels counts those many times.
test_no_call_on_a_cycle_is_said_to_cost_more_than_its_callee() {
    compile recursion.c -static
    record toggled.out --toggle-collect=pong ./recursion
    truth=$(collected)
    record p.out ./recursion
    json calls pong p.out
    expect_related function "pong 5 $truth"
    expect_json '' ".rows[] | select(.depth == 1 and .cost.Ir > $truth and .exact)"
}

test_an_exact_name_wins_over_a_regular_expression() {
    flat sort=1 sort_all=2 resort=4 'operator[](int)=8' >p.out
    for choice in sort:sort 'sort.*:resort sort_all sort' '^sort_:sort_all' \
        'operator[](int):operator[](int)'; do
        json calls "${choice%:*}" p.out
        expect_json "${choice#*:}" '.rows[].function'
    done
}

test_no_match_suggests_a_near_name() {
    shop >p.out
    for command in calls list; do
        refuses "did you mean 'render'" callsift $command rendr p.out
        refuses 'not a regular expression' callsift $command 'f(' p.out
    done
}

test_rows_limits_each_list() {
    shop >p.out
    succeeds callsift calls --rows=1 alloc p.out
    expect_text '< parse'
    expect_text '> malloc'
    expect_no_text render
    expect_match '^ *200 .*1 more'
}

test_matches_are_chosen_and_ordered_by_the_sort_event() {
    lines 'events: Ir Dr' fl=a.c fn=fetch '1 1 900' fn=fold '2 900 1' >p.out
    for command in calls list; do
        json $command --rows=1 --sort=Dr '^f' p.out
        expect_json fetch '.rows[0].function'
        json $command --rows=1 '^f' p.out
        expect_json fold '.rows[0].function'
    done
}

# Each of the 700 trees has 700 rows.
test_printed_trees_are_not_kept() {
    awk -v n=700 'BEGIN {
        print "events: Ir\nfl=a.c"
        for (i = 1; i < n; i++) printf "fn=f%d\n1 1\ncfn=f%d\ncalls=1 1\n1 %d\n", i, i + 1, n - i
        printf "fn=f%d\n1 1\n", n
    }' >p.out
    limit_memory 40000
    for format in text csv json; do
        callsift calls --jobs=1 --depth=700 --format=$format . p.out | tr '{' '\n' >all
        expect_equal $((700 * 699)) "$(grep -cE 'caller|callee|[<>] f' all)" "rows in $format"
    done
}

# f costs 10 in all, but its call of g, 9, holds the call of k, 7, that a nested f makes.
test_callees_that_run_inside_each_other_get_a_remark() {
    lines 'creator: callgrind-3.19.0' 'events: Ir' fl=a.c fn=main cfn=f 'calls=1 1' '1 10' \
        fn=f '1 1' cfn=g 'calls=1 1' '1 9' fn=g '1 1' "cfn=f'2" 'calls=1 1' '1 8' \
        "fn=f'2" '1 1' cfn=k 'calls=1 1' '1 7' fn=k '1 7' >p.out
    succeeds callsift calls f p.out
    expect_text 'their costs overlap'
    succeeds callsift calls main p.out
    expect_no_text overlap
}

test_the_function_may_follow_a_folder_or_have_the_name_of_one() {
    mkdir runs parse
    lines 'main;parse 30' 'main 5' >runs/p.folded
    for operands in 'parse runs' 'runs parse' 'runs/p.folded parse' 'parse runs/p.folded'; do
        # shellcheck disable=SC2086 # two operands
        succeeds callsift calls $operands
        expect_match '^ *30 .* main'
    done
    refuses 'missing.out: No such file' callsift calls parse missing.out
}
