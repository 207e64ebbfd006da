# diff's report: the totals, and the rows that changed.
use json
use calls

# malloc is called once more from parse, through alloc, for 90 Ir; render does 30 Ir less.
write_shops() {
    shop >old
    sed 's/^100 450/100 540/; s/^21 450/21 540/; s/^calls=5/calls=6/; s/^8 100/8 190/
         s/^4 400/4 490/; s/^11 300/11 270/; s/^5 580/5 550/' old >new
}

test_all_totals_come_and_then_functions_by_size_of_change() {
    write_shops
    succeeds callsift diff old new
    squeeze | sed '1,/ total$/d;/^self/d;/^$/d' >rows
    expect_output rows <<'END'
+60 +6.00% 1,000 1,060 Ir
0 0.00% 100 100 Dr
+90 +20.00% 450 540 +1 malloc malloc.c libc.so.6
-30 -7.89% 380 350 render main.c app
END
}

test_json() {
    { flat main=40 && call f 1 1 60 && lines fn=f '1 60'; } >old
    sed 's/ 60$/ 99/' old >new
    run callsift diff --fail-function=10% --format=json old new
    expect_status 1
    expect_json '1 false {"Ir":{"old":100,"new":139,"delta":39}}' '.schema, .passed, .total'
    expect_json 'f a.c app changed {"old":1,"new":1,"delta":0}' \
        '.rows[0] | .function, .file, .object, .status, .calls'
    expect_json '{"old":60,"new":99,"delta":39} true' '.rows[0] | .self.Ir, .self == .inclusive'
    expect_json 'f Ir 10%' '.failures[] | .function, .event, .limit'
}

test_inclusive_shows_the_callers_that_paid() {
    write_shops
    json diff --inclusive=yes old new
    expect_json 'alloc 90 malloc 90 parse 90 main 60 render -30' \
        '(.rows[:3] | sort_by(.function)) + .rows[3:] | .[] | .function, .inclusive.Ir.delta'
}

test_files_and_objects() {
    write_shops
    json diff --by=file old new
    expect_json 'malloc.c 90 src/main.c -30' '.rows[] | .file, .self.Ir.delta'
    json diff --by=object old new
    expect_json '/lib/libc.so.6 90 /bin/app -30' '.rows[] | .object, .self.Ir.delta'
}

test_a_change_in_calls_alone_or_in_any_shown_event_is_a_row() {
    shop >old
    sed 's/^calls=5/calls=6/; s/^7 100 25/7 100 28/' old >new
    json diff old new
    expect_json 'malloc 1' '.rows[] | .function, .calls.delta'
    json diff --show=Ir,Dr old new
    expect_json '3 3' '.total.Dr.delta, row("parse").self.Dr.delta'
}

test_rows_beyond_the_limit_are_summed_in_a_line() {
    flat a=10 b=10 c=10 >old
    flat a=110 b=30 c=5 >new
    succeeds callsift diff --rows=1 old new
    expect_match '^ *\+15 .*\(2 more\)'
}

test_vs_sums_each_side() {
    flat f=1 >a
    flat f=10 >b
    flat f=100 >c
    json diff a b --vs c c a
    expect_json '11 201' '.total.Ir | .old, .new'
    refuses --vs callsift diff a b c
    refuses --vs callsift diff a b --vs
    refuses --vs callsift diff a
}

test_one_side_may_be_standard_input() {
    write_shops
    json diff old - <new
    expect_json 60 .total.Ir.delta
    refuses '' callsift diff --fail-total=0 - - <new
}

test_a_profile_against_itself_shows_no_change() {
    recorded p.out containers.cc
    for view in --by=function --by=file --by=object --inclusive=yes; do
        json diff $view --fail-function=0 --noise=0 p.out p.out
        expect_json '0 []' '.total.Ir.delta, .rows'
    done
    succeeds callsift diff p.out p.out
    expect_text 'No change'
}

test_the_changes_between_unrelated_programs_sum_to_that_of_the_total() {
    recorded old calls.c
    before=$(collected)
    recorded new containers.cc
    growth=$(($(collected) - before))
    for by in function file object; do
        json diff --by=$by old new
        expect_json "$growth $growth" '.total.Ir.delta, ([.rows[].self.Ir.delta] | add)'
    done
}

test_markdown_is_a_table_and_a_verdict() {
    write_shops
    run callsift diff --format=markdown --fail-total=5% old new
    expect_status 1
    expect_text '| +60 | +6.00% | 1,000 | 1,060 | Ir |'
    expect_match '^\| \+90 \| \+20.00% \| 450 \| 540 \| \+1 \| .malloc. \|'
    expect_match '^\*\*FAILED'
}
