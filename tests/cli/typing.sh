# What people type without looking it up, and --base in the commands that show one profile.
use json

# main calls parse and, more often, tiny. parse has a clone, and both lie in blocks.c.
profile() {
    cat <<END
events: Ir
fl=main.c
fn=main
3 1
cfi=blocks.c
cfn=parse
calls=2 600
4 $(($1 + 20))
cfi=tiny.c
cfn=tiny
calls=9 1
5 9
fl=blocks.c
fn=parse
602 $1
cfn=parse.part.0
calls=1 700
603 20
fn=parse.part.0
701 20
fl=tiny.c
fn=tiny
1 9
END
}

test_n_limits_the_rows_of_top_and_tree() {
    profile 100 >p.out
    for rows in '-n 2' -n2 --rows=2; do
        # shellcheck disable=SC2086 # one or two words
        json top $rows p.out
        expect_json 'parse parse.part.0' '.rows[].function'
    done
    json tree --rows=2 p.out
    expect_json 'main 130 parse 120' '.rows[] | .function, .inclusive.Ir'
}

test_sort_by_calls() {
    profile 100 >p.out
    json top --sort=calls p.out
    expect_json 'tiny 9 parse 2 parse.part.0 1 main 0' '.rows[] | .function, .calls'
}

test_rename_joins_rows_in_any_table() {
    profile 100 >p.out
    json top '--rename=s/\.part\.0//' p.out
    expect_json 'parse 120 tiny 9 main 1' '.rows[] | .function, .self.Ir'
    json tree --rename=s/tiny/small/ p.out
    expect_json 9 'row("small").self.Ir'
    json calls small --rename=s/tiny/small/ p.out
    expect_json 9 'row("main").cost.Ir'
}

test_a_file_or_a_line_names_functions() {
    profile 100 >p.out
    run callsift list blocks.c --format=json p.out
    expect_json '602 100 701 20' '.rows[] | select(.kind == "line" and .cost.Ir > 0) | .line, .cost.Ir'
    json calls blocks.c:602 p.out
    expect_json 120 'row("main").cost.Ir'
    refuses 'blocks.c' callsift calls blocks.c:5 p.out
}

test_the_function_may_follow_the_profile() {
    profile 100 >p.out
    json calls p.out tiny
    expect_json 9 'row("main").cost.Ir'
    run callsift list --format=json p.out tiny
    expect_json 9 '[.rows[].cost.Ir] | add'
}

test_a_clone_counts_as_its_function() {
    profile 100 >p.out
    run callsift list parse --format=json p.out
    expect_json 120 '[.rows[] | select(.kind == "line") | .cost.Ir] | add'
    succeeds callsift total --root=parse p.out
    expect_line 120
    succeeds callsift total --root=parse.part.0 p.out
    expect_line 120
}

test_the_name_of_an_inlined_function_is_found() {
    need valgrind addr2line
    lines 'volatile int sink;' \
        'static inline __attribute__((always_inline)) void bump(void) { sink++; }' \
        'int main(void) { for (int i = 0; i < 1000; i++) bump(); return 0; }' >app.c
    compile app.c
    run callsift record -o p.out ./app
    run callsift top --inlines --format=json p.out
    cost=$(query 'row("bump [inlined]").inclusive.Ir')
    [ "$cost" -ge 1000 ] || fail "bump costs $cost"
    warns 'only inlined code has that name' callsift total --root=bump p.out
    expect_line "$cost"
    warns 'only inlined code has that name' callsift calls bump --format=json p.out
    expect_json "$cost" 'row("main").cost.Ir'
    refuses "no function is named 'bumper'" callsift total --root=bumper p.out
}

test_base_in_top_total_and_graph() {
    profile 100 >old
    profile 165 >new
    json top --base=old new
    expect_json '165 100 65' 'row("parse") | .self.Ir - 20, .change.Ir.old - 20, .change.Ir.delta'
    succeeds callsift total --base=old new
    expect_line '195 +65 +50.00%'
    succeeds callsift graph --base=old new
    expect_match 'label="parse\\n[^"]*\+65'
}
