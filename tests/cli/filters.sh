# --match and --ignore keep or drop functions; --hide charges them to their callers.
use json
use calls

# expect_kept TOTAL 'FUNCTION ...' OPTION...
expect_kept() {
    total=$1 kept=$2
    shift 2
    json top "$@" p.out
    expect_json "$kept" '.rows[].function'
    succeeds callsift total "$@" p.out
    expect_line "$total"
    json diff "$@" p.out --vs p.out p.out
    expect_json "$total $total $kept" '.total.Ir.old, .total.Ir.delta, .rows[].function'
}

test_names_files_and_objects_are_matched() {
    shop >p.out
    expect_kept 500 'malloc alloc' --match=alloc
    expect_kept 150 'parse alloc' --match='parse\.c$'
    expect_kept 450 malloc --match=libc
    expect_kept 550 'render parse alloc main' --ignore=libc
    expect_kept 480 'render parse' --match=render --match='^parse$'
    expect_kept 50 alloc --match=alloc --ignore=libc
}

test_a_filter_changes_no_cost() {
    shop >p.out
    json top --match='^parse$' p.out
    expect_json '100 400 1' '.rows[] | .self.Ir, .inclusive.Ir, .calls'
}

test_every_kind_of_row_holds_only_what_is_kept() {
    shop >p.out
    for by in function file object line; do
        json top --by=$by --match=render p.out
        expect_json 380 '[.rows[].self.Ir] | add'
    done
}

test_filters_that_cannot_work_are_errors() {
    shop >p.out
    refuses 'no function' callsift total --match=nothing p.out
    refuses 'cannot go with' callsift total --root=main --ignore=libc p.out
    for option in --match --ignore --hide; do
        refuses 'not a regular expression' callsift top "$option=(" p.out
    done
}

test_a_hidden_function_is_charged_to_its_callers() {
    shop >p.out
    json top --hide='^malloc$' p.out
    expect_json 'alloc 500 500 render 380 580 parse 100 400 main 20 1000' \
        '.rows[] | .function, .self.Ir, .inclusive.Ir'
    json top --hide=alloc p.out
    expect_json 'render 580 580 parse 400 400 main 20 1000' \
        '.rows[] | .function, .self.Ir, .inclusive.Ir'
}

test_the_callees_of_a_hidden_function_pass_to_its_callers() {
    shop >p.out
    json calls --hide='^render$' alloc p.out
    expect_json '2 200' 'row("main") | .calls, .cost.Ir'
    warns estimate callsift top --hide='^alloc$' --format=json p.out
    expect_json '450 400 130 20' '.rows[].self.Ir'
}

test_hiding_loses_no_cost_of_a_recorded_run() {
    recorded p.out containers.cc
    for hidden in libc 'std::' '^main$' 'lib|ld-' .; do
        for by in function file object; do
            run callsift top --hide="$hidden" --by=$by --format=json p.out
            expect_status 0
            expect_json "$(collected) true" '([.rows[].self.Ir] | add),
                all(.rows[]; 0 <= .self.Ir and .self.Ir <= .inclusive.Ir)'
        done
    done
}

test_hiding_a_recursive_function_charges_it_once() {
    compile recursion.c -static
    record toggled.out --toggle-collect=direct ./recursion
    truth=$(collected)
    record p.out ./recursion
    json top --hide='^work$' p.out
    expect_json "$truth $truth" 'row("direct") | .self.Ir, .inclusive.Ir'
    before=$(query 'row("main").self.Ir')
    json top --hide='^(work|direct)$' p.out
    expect_json $((before + truth)) 'row("main").self.Ir'
}

test_hiding_in_recorded_stacks_is_exact() {
    lines 'main;a;wrap 1' 'main;a;wrap;leaf 10' 'main;b;wrap 100' 'main;b;wrap;leaf 1000' >p.out
    json top --hide=wrap p.out
    expect_json 'leaf 1010 b 100 a 1 main 0' '.rows[] | .function, .self.Samples'
    json calls --hide=wrap leaf p.out
    expect_json '10 1000' 'row("a", "b").cost.Samples'
}
