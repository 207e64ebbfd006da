# The limits beside --fail-total and --fail-function, and gates that must not pass by accident.
use json
use graphs

# run_phases FOLDER [VALGRIND-OPTION] -- ARGUMENT...
run_phases() {
    [ -x phases ] || compile phases.c
    mkdir "$1"
    folder=$1 option=${2#--}
    [ "$2" = -- ] || shift
    shift 2
    record "$folder/p.out" ${option:+"--$option"} ./phases "$@"
}

# ---- Part of a run

test_the_last_dump_alone_passes_no_gate() {
    run_phases old -- 5000
    run_phases new -- 5000
    refuses 'old/p.out: .*only part of a run \(dump 3\)' \
        callsift diff --fail-total=2% old/p.out new/p.out
    cp new/p.out copy.out
    refuses 'only part' callsift diff --fail-total=2% old --vs copy.out
    run callsift merge --compact new/p.out -o baseline.out
    refuses 'only part' callsift diff --fail-total=2% baseline.out baseline.out
    succeeds callsift diff --fail-total=2% --part=3 old/p.out new/p.out
    warns 'last dump' callsift diff --fail-total=2% --partial old/p.out new/p.out
    warns 'last dump' callsift diff old/p.out new/p.out
    succeeds callsift diff --fail-total=2% old new
}

test_the_same_dump_on_both_sides_is_a_choice() {
    run_phases old -- 5000
    succeeds callsift diff --fail-total=2% old/p.out.2 old/p.out.2
    refuses 'dump 1.*dump 2' callsift diff --fail-total=2% old/p.out.1 old/p.out.2
    refuses 'dump 2.*a whole one' callsift diff --fail-total=2% old old/p.out.2
    succeeds callsift merge --part=big old -o baseline.out
    succeeds callsift diff --fail-total=0 baseline.out old/p.out.1
    refuses 'dump 1.*a whole one' callsift diff --fail-total=0 baseline.out old
}

test_the_same_thread_on_both_sides_is_a_choice() {
    compile workers.c
    record p.out --separate-threads=yes ./workers
    succeeds callsift diff --fail-total=2% p.out-02 p.out-02
    refuses 'thread 2.*thread 3' callsift diff --fail-total=2% p.out-02 p.out-03
    refuses 'thread 1.*a whole one' callsift diff --fail-total=2% p.out* --vs p.out-01
    succeeds callsift diff --fail-total=2% --thread=1 p.out* --vs p.out-01
}

test_only_partial_lets_a_damaged_baseline_in() {
    lines 'creator: callgrind-3.19.0' 'pid: 1' 'events: Ir' fn=f '1 5' >cut.out
    run callsift merge --partial cut.out -o baseline.out
    refuses 'damaged.*--partial' callsift diff --part=1 --fail-total=1% baseline.out baseline.out
    warns damaged callsift diff --partial --fail-total=1% baseline.out baseline.out
}

# ---- --by=part

test_dumps_are_paired_by_label_and_judged_one_by_one() {
    run_phases old -- 01000
    run_phases new --combine-dumps=yes -- 03000
    run callsift diff --fail-total=2% old new
    expect_status 0
    run callsift diff --by=part --fail-total=2% --format=json old/p.out* --vs new/p.out
    expect_status 1
    expect_json 'big true small: 2 false Program termination true' '.rows[] | .benchmark, .passed'
    expect_json small '.causes[] | select(.benchmark == "small: 2").function'
    run callsift diff --by=part --fail-total=2% --format=json old new
    expect_json 'p.out: small: 2 small: 2' '.rows[] | select(.passed | not) | .benchmark, .part'
    refuses 'only part' callsift diff --by=part --fail-total=2% old/p.out new/p.out
}

test_a_label_that_is_missing_fails_and_an_empty_dump_is_passed_over() {
    run_phases old --toggle-collect=big --
    mkdir new
    for file in old/*; do
        sed 's/Request: big/Request: large/' "$file" >"new/${file#old/}"
    done
    run callsift diff --by=part --fail-total=2% --format=json old new
    expect_status 1
    expect_json 'big missing large new' '.rows[] | .part, .status'
}

test_labels_need_files_that_have_them() {
    run_phases old --combine-dumps=yes --
    succeeds callsift merge old -o merged.out
    refuses 'merged.out has no labelled dumps' callsift diff --by=part merged.out old/p.out
    cp old/p.out copy.out
    refuses 'must be a file' callsift diff --by=part old/p.out - <copy.out
}

# ---- Threads

test_other_threads_are_held_to_the_limit_under_main() {
    cat >app.c <<'END'
#include <pthread.h>
volatile long sink;
void *work(void *unused) { for (long i = 0; i < STEPS; i++) sink += i; return unused; }
int main(void) { pthread_t t; pthread_create(&t, 0, work, 0); return pthread_join(t, 0); }
END
    compile app.c -DSTEPS=100000
    record old ./app
    record threads --separate-threads=yes ./app
    compile app.c -DSTEPS=300000
    record new ./app
    fails --root=main --fail-total=50%
    expect_json "$(sed -n 's/^totals: //p' threads-02) true work" \
        '.other_threads.Ir.old, .failures[0].other_threads, .causes[0].function'
    run callsift diff --root=main old new
    expect_match '^ *\+[0-9,]+ +\+[0-9.]+% .* Ir in other threads$'
    expect_match '^Outside main: 9[0-9.]+% of the old run'
    run callsift diff --root=main --fail-drop=50% new old
    expect_status 1
}

test_a_thread_that_does_next_to_nothing_is_noise() {
    graph 'main 100000' 'start_thread 50' >old
    graph 'main 100000' 'start_thread 100' >new
    passes --root=main --fail-total=2%
    fails --root=main --fail-total=0
    fails --root=main --fail-total=2% --noise=0
}

test_threads_in_stacks_and_without_a_name() {
    lines 'main;f 100' 'clone;start_thread;f 100' 'kernel 7' >old
    lines 'main;f 100' 'clone;start_thread;f 300' 'kernel 7' >new
    fails --root=main --fail-total=2%
    expect_json '100 107' '.other_threads.Samples.old, .outside.Samples.old'
    graph 'main 90' 'main pthread_create 1 10' 'pthread_create 10' '0x12 1' '0x12 f 1 50' 'f 50' >old
    sed 's/^1 50/1 500/' old >new
    fails --root=main --fail-total=2%
    expect_json f '.causes[0].function'
}

test_any_root_says_what_lies_outside() {
    graph 'main 250' 'main f 1 750' 'f 750' >old
    graph 'main 750' 'main f 1 750' 'f 750' >new
    succeeds callsift diff --root=f --fail-total=0 old new
    expect_line "Outside f: 25.0% of the old run's Ir, and 50.0% of the new one's."
    expect_no_text threads
}

# ---- Other limits

test_a_drop_and_a_ceiling() {
    graph 'main 1000' >old
    graph 'main 700' >new
    passes --fail-drop=30% --fail-drop=Ir:300 --fail-above=700
    fails --fail-drop=29.9% --fail-drop=Ir:299 --fail-above=Ir:699
    expect_json 'drop 29.9% drop 299 above 699' '.failures[] | .kind, .limit'
    succeeds callsift diff --fail-drop=0 new old
    refuses 'fail-above takes a count' callsift diff --fail-above=5% old new
    refuses 'cannot limit calls' callsift diff --fail-drop=calls:5% old new
}

test_different_arguments_get_a_warning_and_different_programs_none() {
    lines 'cmd: ./a/app in.txt' 'events: Time' fn=f '1 1' >old
    sed s/a.app/b.app/ old >new
    succeeds callsift diff old new
    sed s/in.txt/missing.txt/ old >new
    warns "arguments \\('in.txt', then 'missing.txt'" callsift diff old new
}

test_the_inclusive_cost_of_one_function() {
    graph 'main 1' 'main X::operator= 1 100' 'X::operator= 10' 'X::operator= g 1 90' 'g 90' >old
    graph 'main 900' 'main X::operator= 1 110' 'X::operator= 10' 'X::operator= g 1 100' 'g 100' >new
    passes --fail-inclusive=X::operator==10% --fail-inclusive=g=Ir:10
    fails --fail-inclusive=X::operator==9%
    expect_json 'X::operator= inclusive 100 110' '.failures[] | .function, .kind, .change["old", "new"]'
    refuses "no function is named 'h'" callsift diff --fail-inclusive=h=1% old new
    refuses 'takes a function' callsift diff --fail-inclusive=5% old new
    graph 'main 100' >gone
    refuses 'g is gone or was inlined' callsift diff --fail-inclusive=g=1% old gone
    run callsift diff --fail-inclusive=g=1% gone old
    expect_status 1
}

test_a_function_on_a_cycle_without_levels_cannot_be_guarded() {
    graph 'main 1' 'main a 1 9' 'a 5' 'a b 2 7' 'b 4' 'b a 1 3' >old
    refuses 'b .*upper bound' callsift diff --fail-inclusive=b=1% old old
}

test_the_calls_of_one_function() {
    graph 'main 5' >old
    succeeds callsift diff --fail-calls=malloc=0 old old
    expect_line 'Nothing calls malloc on either side.'
    graph 'main 5' 'main /lib/libc.so.6:malloc 3 9' '/lib/libc.so.6:malloc 9' \
        'main /lib/ld.so:malloc 1 1' '/lib/ld.so:malloc 1' >new
    fails --fail-calls=malloc=3
    expect_json 'malloc calls 4' '.failures[] | .function, .kind, .change.new'
    fails --fail-calls=malloc=3 --hide=malloc
    passes --fail-calls=malloc=4
    lines 'main;malloc 5' >stacks
    refuses 'does not count calls' callsift diff --fail-calls=malloc=0 stacks stacks
}

test_a_routine_of_libc_means_the_variant_that_does_the_work() {
    lines '#include <string.h>' 'volatile size_t sink; char *volatile text = "some text";' \
        'int main(void) { for (int i = 0; i < TIMES; i++) sink = strlen(text); }' >app.c
    compile app.c -DTIMES=10
    record old ./app
    compile app.c -DTIMES=5000
    record new ./app
    fails --fail-calls=strlen=4989
    passes --fail-calls=strlen=4990
    graph 'f 1' 'f /lib/libc.so.6:strlen 1 5' '/lib/libc.so.6:strlen 5' >old
    graph 'f /lib/libc.so.6:__strlen_avx2 1 90' '/lib/libc.so.6:__strlen_avx2 90' | cat old - >new
    fails --fail-inclusive=strlen=0
}

test_a_guarded_function_may_be_named_without_its_class() {
    for name in 'xml::Node::parse(int)' 'void~xml::parse<int>(int)'; do
        graph 'main 1' "main $name 1 5" "$name 5" >old
        graph 'main 1' "main $name 2 10" "$name 10" >new
        fails --fail-calls=parse=0
        fails --fail-inclusive=parse=0
        passes --fail-calls=arse=0
    done
}

test_a_ceiling_is_for_all_threads_and_for_new_benchmarks() {
    graph 'main 600' 'start_thread 600' | tee old >new
    fails --root=main --fail-above=1000
    mkdir before after
    graph 'main 5' | tee before/a.out >after/a.out
    cp new after/b.out
    run callsift diff --fail-above=1000 --format=json before after
    expect_status 1
    expect_json 'b.out above' '.failures[] | .benchmark, .kind'
    succeeds callsift diff --fail-above=1200 before after
}

test_growth_before_main_and_a_crash_get_a_warning() {
    cat >app.c <<'END'
#include <stdlib.h>
__attribute__((constructor)) void prepare(void) { for (volatile int i = 0; i < STEPS; i++); }
int main(void) { return LAST; }
END
    compile app.c -DSTEPS=1000 -DLAST=0
    record old ./app
    compile app.c -DSTEPS=90000 -DLAST=0
    record new ./app
    warns 'before and after main' callsift diff --root=main --fail-total=2% old new
    compile app.c -DSTEPS=1000 '-DLAST=(abort(), 0)'
    valgrind -q --tool=callgrind --callgrind-out-file=new ./app 2>/dev/null || true
    warns 'may have crashed' callsift diff old new
}
