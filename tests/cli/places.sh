# Wherever the work grows, a gate must see it. data/programs/places.c has the places.
use shop

# triple PLACE: the file has the same length for each, so that reading it costs the same.
triple() {
    [ -f places ] || compile places.c -Wl,-z,now
    printf %-31s "$1" | tr ' ' '\0' >tripled
}

# check_places PLACE...: with each kind of limit beside the default ones.
check_places() {
    link_statically
    triple nowhere
    cat >suite <<'END'
defaults                                                      -- ./places
total     --valgrind=--collect-bus=yes --fail-total=Ge:5000   -- ./places
drop      --fail-drop=30%                                     -- ./places
stale     --fail-stale=30%                                    -- ./places
above     --fail-above=1000000000                             -- ./places
inclusive --fail-inclusive=bystander=50%                      -- ./places
calls     --fail-calls=malloc=0                               -- ./places
function  --fail-function=1000%                               -- ./places
END
    succeeds callsift check --accept suite
    checked 0 suite
    for place; do
        triple "$place"
        checked 1 suite
        expect_json 'defaults total drop stale above inclusive calls function' \
            '.rows[] | select(.part == null and (.passed | not)) | .benchmark'
    done
}

test_tripled_work_in_a_thread_or_child_fails_under_every_kind_of_limit() {
    check_places thread fork program
}

test_tripled_work_in_the_first_thread_fails_under_every_kind_of_limit() {
    check_places main exec label region
}

# recorded_places NAME PLACE [OPTION...]
recorded_places() {
    triple "$2"
    name=$1
    shift 2
    run callsift record --stable --valgrind=--separate-threads=no -o "$name" "$@" ./places
    expect_status 0
}

# A tripled place does the work of two more, give or take a comparison of strings.
expect_growth_of_work() {
    expect_json true "$1 - 2 * $one_place | fabs < 200"
}

test_a_function_answers_for_what_it_starts() {
    triple nowhere
    record one.out --toggle-collect=work ./places one
    one_place=$(collected)
    recorded_places old nowhere
    succeeds callsift merge --compact old -o compact
    for place in thread fork program; do
        recorded_places new $place
        for base in old compact; do
            for limit in "--root=in_$place --fail-total=5%" "--fail-inclusive=in_$place=5%"; do
                # shellcheck disable=SC2086 # a list of words
                run callsift diff --format=json $limit $base new
                expect_status 1
                expect_growth_of_work '.failures[0].change.delta'
            done
        done
        succeeds callsift diff --root=bystander --fail-total=0 old new
    done
    run callsift diff --root=in_program --fail-total=5% --format=json old new
    expect_growth_of_work .other_programs.Ir.delta
    expect_json true '.failures[0].other_programs'
    run callsift diff --root=in_program --fail-above=200000 --format=json old new
    expect_json false '.failures[0].exact'
    grep -v '^desc: Cost in other programs' compact >older
    refuses 'stored without the cost of its child' callsift diff --fail-inclusive=in_program=5% older new
}

test_work_that_was_not_measured_is_in_the_verdict() {
    for case in thread:threads 'program:child processes'; do
        recorded_places p.out nowhere "--valgrind=--toggle-collect=in_${case%:*}"
        warns "${case#*:} were not measured" callsift diff --fail-total=1% p.out p.out
        expect_line "Passed: within the limits, but ${case#*:} were not measured"
    done
    recorded_places p.out nowhere --valgrind=--toggle-collect=in_fork
    succeeds callsift diff --fail-total=1% p.out p.out
}

# threads OWN SHARED STARTER [CALLEE]: f costs OWN and calls CALLEE, and STARTER makes threads that
# cost SHARED.
threads() {
    graph 'main 1' "main f 1 $(($1 + 1))" "f $1" "f ${4:-pthread_create} 1 1" 'main g 1 2' 'g 1' \
        "g $3 1 1" "$3 1" "${4:-pthread_create} 1" "start_thread worker 1 $2" "worker $2"
}

test_the_threads_of_other_functions_do_not_dilute_growth() {
    use graphs
    threads 1000 100000 idle >old
    threads 1000 101000 idle >new
    succeeds callsift diff --fail-inclusive=f=2% old new
    for callee in pthread_create thrd_create pthread_cond_signal pthread_cond_wait pthread_join \
        sem_post syscall GOMP_parallel __kmpc_fork_call; do
        threads 1000 100000 pthread_create $callee >old
        threads 1000 101000 pthread_create $callee >new
        run callsift diff --fail-inclusive=f=2% old new
        expect_status 1
        expect_text 'other threads of f'
        expect_text 'Other functions start some of that work too'
    done
    threads 1000 100000 pthread_create idle >old
    threads 1000 900000 pthread_create idle >new
    succeeds callsift diff --fail-inclusive=f=2% old new
}

test_a_function_that_sends_and_receives_answers_for_the_other_threads() {
    use graphs
    for second in idle read; do
        for case in old:1000 new:3000; do
            graph 'main 1' 'main pthread_create 1 2' 'pthread_create 2' 'main f 1 52' 'f 50' \
                'f write 1 1' 'write 1' "f $second 1 1" "$second 1" \
                "start_thread pool 1 ${case#*:}" "pool ${case#*:}" >"${case%:*}"
        done
        if [ $second = read ]; then fails --root=f --fail-total=2%; else passes --root=f --fail-total=2%; fi
    done
}

test_a_root_that_is_less_than_half_of_its_run_gets_a_note() {
    use graphs
    mkdir old
    graph 'main 51' 'main f 1 49' 'f 49' >old/narrow
    graph 'main 50' 'main f 1 50' 'f 50' >old/wide
    json diff --root=f --fail-total=2% old old
    expect_json '51.0% of narrow lies outside its root, f.' '.notes[]'
}

test_a_function_in_a_thread_answers_for_the_pool_that_it_wakes() {
    use graphs
    for case in old:1000 new:3000; do
        graph 'main 1' 'main pthread_create 2 2' 'pthread_create 2' 'start_thread f 1 51' 'f 50' \
            'f sem_post 1 1' 'sem_post 1' "start_thread pool 1 ${case#*:}" "pool ${case#*:}" >"${case%:*}"
    done
    fails --root=f --fail-total=2%
    expect_json '1000 3000' '.other_threads.Ir | .old, .new'
}

# parent ROUNDS-OF-ITS-OWN ROUNDS-OF-THE-CHILD: two programs, of which run() starts the second.
parent() {
    lines '#include <stdio.h>' 'volatile long s;' \
        '__attribute__((noinline)) void run(void) { pclose(popen("./child", "r")); }' \
        "int main(void) { for (long i = 0; i < $1; i++) s += i; run(); }" >parent.c
    lines 'volatile long s;' "int main(void) { for (long i = 0; i < $2; i++) s += i; }" >child.c
    compile parent.c
    compile child.c
}

test_a_child_program_is_held_to_its_own_cost() {
    parent 100000 100000
    lines 'plain --root=run -- ./parent' 'wrapped --root=run -- env ./parent' >suite
    succeeds callsift check --accept suite
    parent 100000 101000
    checked 0 suite plain
    parent 300000 100000
    checked 0 suite
    parent 100000 300000
    checked 1 suite
    expect_json 'plain wrapped' '.failures[] | select(.other_programs).benchmark'
}

test_a_child_that_is_the_same_program_is_judged_behind_a_wrapper() {
    for rounds in 100000 300000; do
        lines '#include <stdlib.h>' '#include <valgrind/callgrind.h>' 'volatile long s;' \
            '__attribute__((noinline)) int run(void) { return system("./own child") != 0; }' \
            "int main(int n, char **v) { for (long i = 0; n > 1 && i < $rounds; i++) s += i;" \
            'if (n > 1) return 0; CALLGRIND_ZERO_STATS; return run(); }' >own.c
        compile own.c
        echo 'own --root=run -- env ./own' >suite
        [ -d baseline ] || succeeds callsift check --accept suite
    done
    checked 1 suite
}

test_children_that_nobody_chose_to_leave_out_keep_a_gate_from_passing() {
    parent 1 1
    record plain.out ./parent
    refuses 'child processes that the profile lacks' callsift diff --fail-total=1% plain.out plain.out
    run callsift record --single-process -o chosen.out ./parent
    warns 'not measured' callsift diff --fail-total=1% chosen.out chosen.out
    run callsift record -o whole.out ./parent
    succeeds callsift diff --fail-total=1% whole.out whole.out
}

test_instrumentation_that_starts_again_keeps_a_function_whole() {
    cat >again.c <<'END'
#include <valgrind/callgrind.h>
volatile long sink;
__attribute__((noinline)) void spin(long n) { for (long i = 0; i < n; i++) sink += i; }
__attribute__((noinline)) void measure(long n)
{
    CALLGRIND_START_INSTRUMENTATION;
    spin(n);
    CALLGRIND_STOP_INSTRUMENTATION;
}
int main(void) { measure(1000); measure(9000); measure(1000); }
END
    compile again.c
    record p.out --instr-atstart=no ./again
    json total --root=measure p.out
    expect_json "$(collected) true" '.total.Ir, .exact'
}
