# The callers that record keeps by default, and the estimates that are left.
use recording
link_statically

# encode and decode each call back through lib_run.
write_codec() {
    cat >codec.c <<'END'
#define APART __attribute__((noinline))
static volatile int sink;
APART void pack(void) { for (int i = 0; i < 1000; i++) sink++; }
APART void unpack(void) { for (int i = 0; i < 9000; i++) sink++; }
APART void lib_run(void (*f)(void)) { f(); sink++; }
APART void encode(void) { lib_run(pack); sink++; }
APART void decode(void) { lib_run(unpack); sink++; }
int main(void) { encode(); decode(); return 0; }
END
    compile codec.c
}

record_codec() {
    _name=$1
    shift
    run callsift record --stable -o "$_name" "$@" ./codec
    expect_status 0
}

test_a_recording_knows_who_called_back() {
    write_codec
    record_codec p.out
    record truth.out --toggle-collect=pack ./codec
    json tree --hide=^lib_ --root=main --min=0 p.out
    expect_json 'main decode unpack encode pack true' '.rows[].function, .exact'
    expect_json "$(collected)" 'row("pack").inclusive.Ir'
}

test_the_classic_report_and_merge_leave_those_callers_out() {
    write_codec
    record_codec six.out
    record_codec none.out --stacks=0
    expect_text "pack'lib_run'encode'main" six.out
    expect_no_text "'main" none.out
    for options in --auto=yes '--inclusive=yes --tree=both'; do
        # shellcheck disable=SC2086 # a list of words
        callsift --threshold=100 $options none.out | sed '1,/^Profiled target/d' >wanted
        # shellcheck disable=SC2086 # a list of words
        callsift --threshold=100 $options six.out | sed '1,/^Profiled target/d' | expect_output wanted
    done
    callsift merge six.out -o merged.out
    expect_no_text "'main" merged.out
}

test_the_user_chooses_how_many() {
    write_codec
    record_codec p.out --stacks=1
    expect_match "pack'lib_run$" p.out
    succeeds callsift --auto=no p.out
    expect_no_text "'lib_run"
    for option in --stacks --valgrind=--separate-callers=2; do
        record_codec p.out $option
        succeeds callsift --auto=no p.out
        expect_text "unpack'lib_run'decode"
    done
    refuses 'up to 1000' callsift record --stacks=1001 ./codec
    refuses 'whole number' callsift record --stacks=many ./codec
}

test_the_default_is_six() {
    {
        echo 'static volatile int sink; __attribute__((noinline)) void f0(void) { sink++; }'
        for n in 1 2 3 4 5 6 7; do echo "__attribute__((noinline)) void f$n(void) { f$((n - 1))(); sink++; }"; done
        echo 'int main(void) { f7(); return 0; }'
    } >codec.c
    compile codec.c
    record_codec p.out
    expect_match "f0'f1'f2'f3'f4'f5'f6$" p.out
}

test_a_side_with_callers_is_compared_as_the_other_must_be() {
    write_codec
    record_codec six.out
    record_codec none.out --stacks=0
    record_codec one.out --stacks=1
    record_codec all.out --stacks
    json trend --by=function --root=encode none.out six.out
    expect_json '[true]' '[.rows[] | .values | .[0] == .[1]] | unique'
    for sides in 'six.out none.out' 'none.out six.out' 'one.out six.out' 'all.out one.out'; do
        # shellcheck disable=SC2086 # two words
        json diff --hide=^lib_ --fail-function=0 --noise=0 $sides
        expect_json '[]' .rows
    done
}

test_only_the_rows_that_are_guesses_are_marked() {
    write_codec
    record_codec p.out --stacks=0
    json tree --root=main --min=0 p.out
    expect_json 'decode lib_run encode lib_run' '.rows[] | select(.exact and .depth > 0) | .function'
    expect_json 'lib_run lib_run' '.rows[] | select(.exact and (.self_exact | not)) | .function'
    succeeds callsift tree --root=main p.out
    expect_match '^ *~[0-9,]+ .* unpack '
    expect_match '^ *[0-9,]+ .* decode '
    succeeds callsift flame --root=main p.out
    expect_text '>~unpack<'
    expect_text '>decode<'
    warns estimates callsift flame --root=main --format=folded p.out
    json tree --reverse --min=0 --depth=2 --match='^pack$' p.out
    expect_json 'true false' '.rows[0].exact, .rows[-1].exact'
}

test_an_estimated_call_that_was_never_made_is_not_shown() {
    write_codec
    record_codec p.out --stacks=0
    json calls --hide=^lib_ 'code$' p.out
    expect_json '1 false 1 false' '.rows[] | select(.relation == "callee") | .calls, .exact'
    succeeds callsift calls --hide=^lib_ unpack p.out
    expect_match ' ~1 +< '
    expect_text 'Some calls by way of hidden code have no row'
}

test_each_line_that_calls_by_way_of_hidden_code_has_its_count() {
    cat >sites.c <<'END'
#define APART __attribute__((noinline))
static volatile int sink;
APART void work(void) { sink++; }
APART void lib_each(int n) { while (n-- > 0) work(); }
APART void lib_other(int n) { while (n-- > 0) { work(); sink++; } }
int main(void) {
    work();
    lib_each(500);
    lib_other(10);
    lib_other(30);
    return 0;
}
END
    compile sites.c -O0
    run callsift record -o p.out ./sites
    json calls --hide=^lib_ work p.out
    expect_json '541 sites.c:8 500 sites.c:10 ~30 sites.c:9 ~10 sites.c:7 1' \
        'row("main") | .calls, ([.sites, .site_calls] | transpose[] | (.[0] | sub(".*/"; "")), .[1])'
    succeeds callsift calls --hide=^lib_ work p.out
    expect_text 'sites.c:8 (500x), sites.c:10 (~30x)'
}

test_a_cause_names_no_line_that_is_a_guess() {
    for calls in 1 3; do
        lines 'events: Ir' fl=a.c fn=main cfn=h 'calls=1 1' '6 900' cfn=h 'calls=1 1' "7 ${calls}00" fn=h '1 900' \
            cfn=work "calls=${calls}0 1" "1 ${calls}00" fn=work "1 ${calls}00" >$calls.out
    done
    succeeds callsift diff --hide=^h 1.out 3.out
    expect_match 'work +20 more calls$'
}

# Line 1 leads to leaf through a chain of hidden functions, and line 2 to something else.
test_a_line_is_a_guess_behind_more_than_500_hidden_functions() {
    for case in '500 1' '501 2'; do
        awk -v n="${case% *}" 'BEGIN {
            print "events: Ir\nfl=a.c\nfn=main\ncfn=h1\ncalls=1 1\n1 9\ncfn=hx\ncalls=1 1\n2 9"
            print "fn=hx\ncfn=other\ncalls=1 1\n1 9\nfn=other\n1 9\nfn=leaf\n1 9"
            for (i = 1; i <= n; i++) printf "fn=h%d\ncfn=%s\ncalls=8 1\n1 9\n", i, i < n ? "h" (i + 1) : "leaf"
        }' >p.out
        json calls --hide=^h leaf p.out
        expect_json "${case#* }" 'row("main").sites | length'
    done
}

test_a_line_is_counted_once_under_recursion() {
    cat >deep.c <<'END'
static volatile int sink;
__attribute__((noinline)) void leaf(void) { for (int i = 0; i < 100; i++) sink++; }
void descend(int n) {
    leaf();
    if (n > 0)
        descend(n - 1);
}
int main(void) { descend(9); return 0; }
END
    compile deep.c -O0
    record p.out ./deep
    record leaf.out --toggle-collect=leaf ./deep
    leaf=$(collected)
    json calls descend p.out
    whole=$(query '.rows[0].cost.Ir')
    json top --by=line --inclusive --match=deep.c p.out
    expect_json "$leaf true" '.rows[] | select(.line == 4) | .inclusive.Ir - .self.Ir, .exact'
    expect_json 'true true' ".rows[] | select(.line == 6) | .inclusive.Ir > 0.85 * $whole and .inclusive.Ir < 0.91 * $whole, .exact"
}

test_mine_with_a_pattern_has_only_that_code() {
    lines 'events: Ir' ob=/opt/python fl=/src/eval.c fn=eval '1 100' cob=/usr/lib/ext.so cfi=/src/ext.c cfn=crunch \
        'calls=1 1' '2 37' ob=/usr/lib/ext.so fl=/src/ext.c fn=crunch '1 10' cob=/opt/python cfi=/src/list.c \
        cfn=append 'calls=1 1' '2 20' cfi=/usr/include/c++/12/vector 'cfn=std::vector<int>::clear()' 'calls=1 1' '3 7' \
        fl=/usr/include/c++/12/vector 'fn=std::vector<int>::clear()' '1 7' \
        ob=/opt/python fl=/src/list.c fn=append '1 20' >p.out
    for pattern in 'ext\.so' 'ext\.c' ^crunch; do
        any_json top "--mine=$pattern" p.out
        expect_json 'eval 100 crunch 37' '.rows[] | .function, .self.Ir'
    done
    any_json top --mine=ext --own=append p.out
    expect_json 'eval 100 append 20 crunch 17' '.rows[] | .function, .self.Ir'
    refuses 'matches no function' callsift diff --mine=nothing --fail-function=0 p.out p.out
    lines 'events: Ir' ob=/opt/python fl=/src/eval.c fn=eval '1 100' >later.out
    warns 'nothing that ran matches' callsift diff --mine=crunch --fail-total=0 p.out later.out
    # A bare --mine takes no word after it.
    any_json top --mine p.out
    expect_json 'eval 117 append 20' '.rows[] | .function, .self.Ir'
}

# ---- Servers

# start_server [WORD]: it spins for each line that it gets, after it has run a thread if there is a word.
start_server() {
    need callgrind_control vgdb
    [ "$(id -u)" -ne 0 ] && pipes=$TMPDIR || pipes=/tmp
    cat >server.c <<'END'
#include <pthread.h>
#include <stdio.h>
static volatile int sink;
__attribute__((noinline)) void *spin(void *p) { for (int i = 0; i < 1000; i++) sink++; return p; }
int main(int count, char **words) {
    pthread_t thread;
    if (count > 1 && words[1] && pthread_create(&thread, NULL, spin, NULL) == 0)
        pthread_join(thread, NULL);
    for (int c; (c = getchar()) != EOF; fflush(stdout))
        if (c == '\n' && !spin(NULL))
            puts("done");
    return 0;
}
END
    compile server.c
    cp server "server-$$" # other tests may run one too
    mkfifo requests replies
    callsift record -o p.out "./server-$$" "$@" <requests >replies 2>said &
    exec 3>requests 4<replies
}

ask() {
    echo >&3
    read -r _ <&4
}

control() {
    TMPDIR=$pipes callgrind_control "$1" "server-$$" >>controlled 2>&1
}

stop_server() {
    exec 3>&-
    wait $! || fail 'record failed:' "$(cat said)"
    expect_no_temporary_files
}

test_callgrind_control_cuts_a_run_into_phases() {
    start_server thread
    ask && control --dump=start
    ask && ask && control --dump=two
    ask && ask && ask && control --dump=three
    stop_server
    expect_no_text warning said
    json diff --fail-calls=spin=1 --part=two p.out --vs --part=three p.out
    expect_json '2 3' 'row("spin").calls | .old, .new'
    json top p.out
    expect_json 7 'row("spin").calls'
}

test_a_remote_zero_is_exact_unless_a_thread_came_before() {
    start_server
    ask && control --zero && ask
    stop_server
    json top p.out
    expect_json '1 true' 'row("spin") | .calls, .exact'
    rm requests replies
    start_server thread
    ask && control --zero && ask
    stop_server
    warns 'upper bounds: callgrind_control --zero' callsift top p.out
}
