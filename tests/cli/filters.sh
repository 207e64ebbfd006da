# --match and --ignore keep or drop functions.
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
    for option in --match --ignore --hide; do
        refuses 'not a regular expression' callsift top "$option=(" p.out
    done
}
