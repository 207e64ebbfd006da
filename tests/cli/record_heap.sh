# --heap: allocations, recorded with DHAT.
use recording

# allocator EXPRESSION [FLAG...]: ./app holds 100 blocks at once.
allocator() {
    cat >app.c <<END
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
void *volatile blocks[100];
__attribute__((noinline)) void fill(void) { for (int i = 0; i < 100; i++) blocks[i] = $1; }
__attribute__((noinline)) void spin(void) { for (volatile int i = 0; i < 900000; i++) continue; }
int main(int argc, char **argv)
{
    fill();
    spin();
    if (argc > 1 && argv[1][0] == 'f' && fork() > 0)
        wait(NULL);
    return argc > 1 && argv[1][0] == 'x';
}
END
    shift
    compile app.c "$@"
}

checked() {
    _wanted=$1
    shift
    run callsift check --format=json "$@" suite
    expect_status "$_wanted"
    expect_no_temporary_files
}

test_record_keeps_the_file_of_dhat() {
    allocator 'malloc(2000)'
    run callsift record --heap -o heap.json ./app
    expect_status 0
    expect_match '^Total: 200,000 totB' "$ERR"
    expect_no_text '==' "$ERR"
    expect_equal 200000 "$(jq '[.pps[].tb] | add' heap.json)"
    expect_no_temporary_files
}

test_child_programs_are_summed_and_a_fork_is_a_bound() {
    allocator 'malloc(2000)'
    run callsift record --heap -o heap.out sh -c './app; ./app'
    json total --match=^fill$ heap.out
    expect_json '400000 true' '.total.totB, .exact'
    run callsift record --heap -o heap.out ./app fork
    refuses 'upper bounds.*forked child' callsift diff --fail-total=0 heap.out heap.out
    run callsift record --heap --single-process -o heap.out ./app fork
    json total heap.out
    expect_json '200000 true' '.total.totB, .exact'
}

test_a_run_that_failed_passes_no_gate() {
    allocator 'malloc(2000)'
    run callsift record --heap -o heap.out ./app x
    expect_status 2
    refuses 'exited with status 1' callsift diff --fail-total=0 heap.out heap.out
}

test_a_static_program_is_refused() {
    allocator 'malloc(2000)' -static
    refuses 'linked statically' callsift record --heap -o heap.out ./app
}

test_a_limit_on_the_heap_stands_beside_that_on_instructions() {
    allocator 'malloc(2000)'
    lines 'm --heap --fail-total=peakB:5% --valgrind=--collect-bus=yes -- ./app' >suite
    succeeds callsift check --accept suite
    expect_no_text "$(pwd -P)" baseline/m.heap.out
    allocator 'malloc(2080)'
    checked 0
    allocator 'malloc(2200)'
    checked 1 --keep=kept
    expect_json 'm true m.heap false' '.rows[] | .benchmark, .passed'
    expect_json 'peakB 200000 220000' '.failures[] | .event, .change.old, .change.new'
    expect_json 'fill 20000' '.causes[] | select(.benchmark == "m.heap") | .function, .delta'
    run callsift diff --suite=suite baseline kept
    expect_status 1
}

test_the_first_allocation_under_a_root_fails_by_default() {
    allocator 0
    lines 'm --heap --root=fill --fail-total=none -- ./app' >suite
    succeeds callsift check --accept suite
    checked 0
    allocator 'calloc(1, 8)'
    checked 1
    expect_json 'peakB 800 totB 800 totBk 100' '.failures[] | .event, .change.new'
}

test_a_ceiling_on_the_heap_leaves_the_default_limits() {
    allocator 0
    lines 'm --heap --root=fill --fail-total=none --fail-above=peakB:1000000 -- ./app' >suite
    succeeds callsift check --accept suite
    allocator 'calloc(1, 8)'
    checked 1
}

test_mistakes_are_named() {
    lines 'm --fail-total=peakB:5% -- true' >suite
    refuses 'suite:1: .*add --heap' callsift check --accept suite
    lines 'm --heap -- true' 'm.heap -- true' >suite
    refuses 'needs the name m.heap' callsift check --accept suite
    refuses 'choose one' callsift record --heap --cache true
}
