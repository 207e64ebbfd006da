# With a diff, the cause is an edit. The profiles and patches here are written by hand.
use json
use graphs

# profile LINE...: each is "FUNCTION LINE COST" or "FUNCTION LINE CALLEE CALLS COST", in src/a.c.
profile() {
    lines "$@" | awk '
        BEGIN { print "events: Ir\nob=app\nfl=/build/src/a.c" }
        { print "fn=" $1 }
        NF == 3 { print $2, $3 }
        NF == 5 { print "cfn=" $3 "\ncalls=" $4 " 1\n" $2, $5 }'
}

# patch_of LINE...: the file p.diff, with those lines under the names of src/a.c.
patch_of() {
    lines '--- a/src/a.c' '+++ b/src/a.c' "$@" >p.diff
}

# changes LINE [HEADING]: a hunk that replaces one line.
changes() {
    lines "@@ -$1 +$1 @@ ${2:-}" '-    before();' '+    after();'
}

expect_edit() {
    passes --patch=p.diff
    expect_json "$1" '.causes[0] | .function, .delta, .edit.line'
}

# main calls f, which calls h. Only h costs more.
costlier_helper() {
    profile 'main 2 1' 'main 3 f 1 110' 'f 12 10' 'f 13 h 5 100' 'h 22 100' >old
    profile 'main 2 1' 'main 3 f 1 310' 'f 12 10' 'f 13 h 5 300' 'h 22 300' >new
}

test_the_edited_one_of_a_caller_and_its_callee_is_the_cause() {
    costlier_helper
    patch_of "$(changes 13)"
    expect_edit 'f 200 13'
    expect_json 'src/a.c null h' '.causes[0] | .edit.file, .inlined_in, .callees[]'
    patch_of "$(changes 22)"
    expect_edit 'h 200 22'
}

test_an_edited_caller_gets_only_what_an_edited_callee_leaves() {
    costlier_helper
    patch_of "$(changes 3)" "$(changes 13)" "$(changes 22)"
    expect_edit 'h 200 22'
    patch_of "$(changes 3)" "$(changes 13)"
    expect_edit 'f 200 13'
}

test_an_edited_callee_keeps_what_its_calls_do_not_explain() {
    profile 'f 12 10' 'f 13 h 10 100' 'h 22 100' >old
    profile 'f 12 10' 'f 13 h 20 1000' 'h 22 1000' >new
    patch_of "$(changes 13)" "$(changes 22)"
    passes --patch=p.diff
    expect_json 'h 800 f 100' '.causes[] | .function, .delta'
}

test_a_callee_is_the_cause_where_no_caller_was_edited() {
    profile 'main 3 find 1 110' 'find 12 100' 'find 13 hash 5 10' 'hash 22 10' >old
    profile 'main 3 find 1 510' 'find 12 500' 'find 13 hash 5 10' 'hash 22 10' >new
    patch_of "$(changes 22)"
    expect_edit 'hash 400 22'
    expect_json 400 '.causes[0].indirect'
    succeeds callsift diff --patch=p.diff old new
    expect_line '+400 find costs more, but was not edited'
    patch_of "$(changes 3)" "$(changes 22)"
    expect_edit 'main 400 3'
}

test_a_line_that_ran_outweighs_one_that_did_not() {
    profile 'main 2 1' 'main 4 find 1 110' 'find 12 100' 'find 13 hash 5 10' 'hash 22 10' >old
    profile 'main 2 1' 'main 4 find 1 510' 'find 12 500' 'find 13 hash 5 10' 'hash 22 10' >new
    patch_of "$(changes 3)" "$(changes 22)"
    expect_edit 'hash 400 22'
    patch_of "$(changes 3)"
    expect_edit 'main 400 3'
}

test_a_function_that_fills_what_another_reads_is_found() {
    profile 'main 2 load 1 10' 'main 3 find 1 100' 'load 12 10' 'find 22 100' >old
    profile 'main 2 load 1 10' 'main 3 find 1 400' 'load 12 10' 'find 22 400' >new
    patch_of "$(changes 12)"
    expect_edit 'load 300 12'
}

test_a_function_that_replaces_another_counts_for_its_caller() {
    profile 'f 12 quick 1 1000' 'quick 22 1000' >old
    profile 'f 12 exact 2 1300' 'exact 22 1300' >new
    patch_of "$(changes 12)" "$(changes 22)"
    expect_edit 'f 300 12'
}

test_other_arguments_keep_a_change_from_an_edit_elsewhere() {
    costlier_helper
    { lines 'cmd: app small' && cat old; } >both && mv both old
    { lines 'cmd: app large' && cat new; } >both && mv both new
    patch_of "$(changes 2)"
    run callsift diff --patch=p.diff old new
    expect_match '^Cause: h \(a.c\)'
    expect_line 'No edited function explains this change. What else differs: the arguments.'
}

test_another_version_of_a_library_is_named() {
    graph 'f 1' 'f /usr/lib/libz.so.1.2:deflate 1 100' '/usr/lib/libz.so.1.2:deflate 100' >old
    sed 's/1\.2/1.3/; s/^1 100/1 300/' old >new
    : >p.diff
    warns 'different versions of libz.so' callsift diff --patch=p.diff old new
    expect_text 'What else differs: libz.so.'
    for size in 100 200; do
        graph 'f 1' "/usr/lib/libz.so.1:deflate $size" |
            sed "1a\\
#: callsift annex 1\\
#: library $size /usr/lib/libz.so.1" >"size.$size"
    done
    warns 'different versions of libz.so' callsift diff size.100 size.200
}

test_a_comment_is_no_edit() {
    costlier_helper
    patch_of '@@ -13 +13,3 @@' '-// old' '+/* new' '+   and long' '+*/'
    expect_edit 'h 200 null'
    patch_of '@@ -13,2 +13,2 @@' '-h(); // old' '-h();' '+h(); // new' '+    h();'
    expect_edit 'h 200 null'
    patch_of '@@ -13,2 +13,2 @@' '-g();' '-h();' '+h();' '+g();'
    expect_edit 'f 200 13'
}

test_a_guess_is_marked_and_the_other_files_are_listed() {
    costlier_helper
    patch_of "$(changes 13)" '--- a/the input' '+++ b/the input' "$(changes 1)" \
        'diff --git a/x.h b/y.h' 'similarity index 100%' 'rename from x.h' 'rename to y.h'
    passes --patch=p.diff
    expect_json 'f true' '.causes[0] | .function, .guess'
    succeeds callsift diff --format=markdown --patch=p.diff old new
    # shellcheck disable=SC2016 # code spans
    expect_match '^This is a guess: .* What else differs: `the input`, `y.h`\.$'
    patch_of "$(changes 22)"
    passes --patch=p.diff
    expect_json 'h null' '.causes[0] | .function, .guess'
}

test_a_slight_function_is_a_far_fetched_cause() {
    profile 'main 2 1000' 'main 3 sum 9 900' 'main 4 say 1 10' 'sum 12 900' 'say 22 10' >old
    profile 'main 2 9000' 'main 3 sum 9 900' 'main 4 say 1 12' 'sum 12 900' 'say 22 12' >new
    patch_of "$(changes 11 'int sum(list all)')" "$(changes 22)"
    expect_edit 'sum 8000 11'
    patch_of "$(changes 22)"
    expect_edit 'say 8002 22'
}

test_of_two_edits_as_near_the_one_whose_cost_moved_more_wins() {
    profile 'main 2 100' 'main 3 a 1 100' 'main 4 b 1 100' 'a 12 100' 'b 22 100' >old
    profile 'main 2 900' 'main 3 a 1 101' 'main 4 b 1 150' 'a 12 101' 'b 22 150' >new
    patch_of "$(changes 12)" "$(changes 22)"
    expect_edit 'b 850 22'
}

test_a_profile_without_files_asks_for_debug_information() {
    lines 'events: Ir' 'fl=???' 'fn=f' '0 100' >old
    lines 'events: Ir' 'fl=???' 'fn=f' '0 300' >new
    patch_of "$(changes 13)"
    succeeds callsift diff --patch=p.diff old new
    expect_text 'build with -g'
}

test_brackets_before_a_functions_name_are_passed_over() {
    costlier_helper
    for heading in 'pub(crate) fn f(' 'func (t *T) f(a int) (int, error) {' 'decltype(auto) f()' \
        'std::function<void(int)> f(' 'API(int) f(int x)' 'void f(int) LOCKS(mutex)' \
        'void f() noexcept(true)' 'function f(x) result(y)' 'func f(x int) func(int) int' \
        'template <class T = int> T *f(T x)'; do
        patch_of "$(changes 15 "$heading")"
        expect_edit 'f 200 15'
        expect_json null '.causes[0].inlined_in'
    done
}

test_a_condition_between_functions_edits_the_next() {
    costlier_helper
    patch_of '@@ -9 +9 @@' '-#if 0' '+#if 1'
    expect_edit 'f 200 9'
}

test_a_macro_may_give_an_array_its_size() {
    mkdir src
    lines '#define SLOTS 900' 'struct table {' '    int slots[SLOTS];' '};' \
        'int f(void) { clear(t->slots); }' >src/a.c
    profile 'f 5 100' >old
    profile 'f 5 900' >new
    patch_of '@@ -1 +1 @@' '-#define SLOTS 100' '+#define SLOTS 900'
    passes --patch=p.diff -I src
    expect_json 'f 1' '.causes[0] | .function, .edit.line'
}

test_an_edited_inlined_function_is_not_the_cause_of_a_new_call() {
    profile 'f 12 10' 'f 13 h~[inlined] 0 100' 'g 32 10' 'h~[inlined] 22 100' | tr '~' ' ' >old
    profile 'f 12 10' 'f 13 h~[inlined] 0 100' 'g 32 10' 'g 33 h~[inlined] 0 900' 'h~[inlined] 22 1000' |
        tr '~' ' ' >new
    patch_of "$(changes 22)" "$(changes 33)"
    expect_edit 'g 900 33'
}

test_a_constant_on_a_line_without_cost_is_found() {
    mkdir src
    lines 'const int ROUNDS = 6;' 'int f(void) {' '    for (i = 0; i < ROUNDS; i++)' '        go();' >src/a.c
    profile 'f 2 10' 'f 4 400' >old
    profile 'f 2 10' 'f 4 600' >new
    patch_of '@@ -1 +1 @@' '-const int ROUNDS = 4;' '+const int ROUNDS = 6;'
    passes --patch=p.diff -I src
    expect_json 'f 1' '.causes[0] | .function, .edit.line'
}

test_a_line_without_cost_belongs_to_its_definition() {
    costlier_helper
    patch_of '@@ -10,2 +10,2 @@' ' static int f(void)' '-{   int size = 1;' '+{   int size = 3;'
    expect_edit 'f 200 11'
    patch_of "$(changes 15 'int f(void)')"
    expect_edit 'f 200 15'
    patch_of "$(changes 15 'int unused(void)')"
    expect_edit 'h 200 null'
    patch_of '@@ -1 +1 @@' '-int f(void);' '+static int f(void);'
    expect_edit 'h 200 null'
}

test_an_inlined_function_is_named_by_its_definition() {
    profile 'f 12 10' 'f 22 100' >old
    profile 'f 12 10' 'f 22 300' >new
    patch_of "$(changes 22 'static int weigh(int item)')"
    passes --patch=p.diff
    expect_json 'weigh f' '.causes[0] | .function, .inlined_in'
    succeeds callsift diff --patch=- old new <p.diff
    expect_line 'Cause: weigh (inlined in f), a.c:22 +181.8% (+200 Ir)'
    expect_line '+ 22 | after();'
    patch_of "$(changes 22 'DEFINE(f)')"
    expect_edit 'f 200 22'
}

test_a_table_or_a_type_touches_the_functions_that_name_it() {
    mkdir src
    lines 'static int SIZES[] = {' '3 };' 'struct node {' '    long depth;' '};' \
        'int f(void) { return SIZES[0]; }' 'int h(void) { return n->depth; }' >src/a.c
    profile 'f 6 10' 'h 7 100' >old
    profile 'f 6 30' 'h 7 300' >new
    patch_of '@@ -1,2 +1,2 @@' ' static int SIZES[] = {' '-1 };' '+ 3 };'
    passes --patch=p.diff -I src
    expect_json 'h null f 2' '.causes[] | .function, .edit.line'
    patch_of '@@ -4 +4 @@ struct node {' '-    int depth;' '+    long depth;'
    passes --patch=p.diff -I src
    expect_json 'h 4 f null' '.causes[] | .function, .edit.line'
}

test_the_hunk_whose_cost_moved_most_is_shown() {
    profile 'f 12 500' 'f 15 10' 'f 19 10' >old
    profile 'f 12 505' 'f 15 10' 'f 16 200' 'f 20 10' >new
    patch_of "$(changes 12)" '@@ -15,0 +16 @@' '+	added();'
    expect_edit 'f 205 16'
    patch_of '@@ -12 +12 @@' '-before();' '+after();' '@@ -16 +15,0 @@' '-added();'
    mv old swapped && mv new old && mv swapped new
    expect_edit 'f -205 16'
}

test_a_file_of_the_same_name_in_another_folder_is_not_the_one() {
    costlier_helper
    lines '--- a/tests/a.c' '+++ b/tests/a.c' "$(changes 13)" >p.diff
    expect_edit 'h 200 null'
    lines '--- /tmp/v1/src/a.c' '+++ /tmp/v2/src/a.c' "$(changes 13)" >p.diff
    expect_edit 'f 200 13'
    lines 'fl=/build/a.c' 'fn=top' '13 1' | tee -a old >>new
    lines '--- a/a.c' '+++ b/a.c' "$(changes 13)" >p.diff
    expect_edit 'h 200 null'
}

test_patches_as_people_save_them() {
    costlier_helper
    for names in 'old/src/a.c	2020-01-01|new/src/a.c	2020-01-02' 'src/a.c|src/a.c' \
        '"a/src/\141.c"|"b/src/\141.c"' 'a.c.orig|a.c'; do
        lines 'Subject: a commit' '---' ' src/a.c | 2 +-' "--- ${names%|*}" "+++ ${names#*|}" \
            '@@ -12,2 +12,2 @@' '' '-before();' '\ No newline at end of file' '+after();' '-- ' >p.diff
        expect_edit 'f 200 13'
    done
    { printf '\357\273\277' && sed 1,3d p.diff | awk '{ printf "%s\r\n", $0 }'; } >saved && mv saved p.diff
    expect_edit 'f 200 13'
}

test_a_line_of_a_patch_may_hold_a_carriage_return() {
    costlier_helper
    patch_of '@@ -13 +13 @@' "$(printf -- '-a\rb')" '+after();'
    expect_edit 'f 200 13'
}

test_a_patch_that_cannot_be_trusted_is_refused() {
    costlier_helper
    lines 'some words' >p.diff
    refuses 'not a unified diff' callsift diff --patch=p.diff old new
    patch_of '@@ -1,3 +1,3 @@' ' one'
    refuses 'p.diff:4: the diff is cut off' callsift diff --patch=p.diff old new
    patch_of '@@ -1,2 +1 @@' '+one' '+two'
    refuses 'p.diff:5: the hunk does not have' callsift diff --patch=p.diff old new
    patch_of "$(changes 3)" '--- a/src/a.c' '+++ b/src/a.c' "$(changes 13)"
    refuses 'changes src/a.c twice' callsift diff --patch=p.diff old new
    refuses 'both a profile and the patch' callsift diff --patch=- - new
    refuses 'would overwrite the input' callsift diff --patch=p.diff -o p.diff old new
}

test_source_stays_text_in_a_hunk() {
    costlier_helper
    patch_of '@@ -12,2 +12,2 @@' ' ```' '-x' "+@team $(printf '\033')[2J \`\`\`"
    succeeds callsift diff --patch=p.diff --format=markdown old new
    expect_equal 2 "$(grep -c '^ *```' "$OUT")" fences
    expect_text '@team \x1b[2J'
}

test_two_recordings_know_their_diff() {
    use recording
    link_statically
    cat >app.c <<'END'
static volatile int sink;
__attribute__((noipa)) void print_object(int slowly)
{
    for (int i = 0; i < (slowly ? 9000 : 1000); i++)
        sink++;
}
__attribute__((noipa)) void print(void)
{
    print_object(0);
}
int main(void) { print(); }
END
    for side in old new; do
        compile app.c -Wno-attributes
        run callsift record --stable -o $side ./app
        sed 's/print_object(0)/print_object(1)/' app.c >edited && mv edited app.c
    done
    json diff old new
    expect_json 'print 9' '.causes[0] | .function, .edit.line'
    # shellcheck disable=SC2002 # a pipe cannot be read twice
    cat new | json diff old -
    expect_json 'print 9' '.causes[0] | .function, .edit.line'
}

# ---- Without a diff

# inlined OLD-FLAG NEW-FLAG: recordings of one source, in which weigh is inlined in tally.
inlined() {
    use recording
    link_statically
    cat >app.c <<'END'
static volatile int sink;
static inline __attribute__((always_inline)) void weigh(void)
{
    for (volatile int k = 0; k < INNER; k++)
        sink++;
}
__attribute__((noinline)) void tally(void)
{
    for (volatile int i = 0; i < OUTER; i++)
        weigh();
}
int main(void) { tally(); }
END
    compile app.c -DINNER=10 -DOUTER=1000
    run callsift record --stable -o old ./app
    compile app.c "$@"
    run callsift record --stable -o new ./app
    json diff old new
}

test_an_inlined_function_that_does_more_is_the_cause() {
    inlined -DINNER=20 -DOUTER=1000
    expect_json 'weigh tally null' '.causes[0] | .function, .inlined_in, .edit'
}

test_an_inlined_function_that_runs_more_often_is_not() {
    inlined -DINNER=10 -DOUTER=2000
    expect_json 'tally null' '.causes[0] | .function, .inlined_in'
}
