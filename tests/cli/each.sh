# --each: a benchmark for each function that matches.
use json
use graphs

# run_of NAME:COST...: main calls each of those once, and they spend that in a shared helper.
run_of() {
    total=0
    graph 'main 5'
    for one; do
        graph "main ${one%:*} 1 ${one##*:}" "${one%:*} helper 1 ${one##*:}" | sed 1,2d
        total=$((total + ${one##*:}))
    done
    graph "helper $total" | sed 1,2d
}

test_a_small_function_cannot_hide_beside_a_large_one() {
    run_of BM_big:100000 BM_small:100 >old
    run_of BM_big:100000 BM_small:1000 >new
    passes --fail-total=2%
    fails --fail-total=2% '--each=BM_*'
    expect_json 'null true BM_big true BM_small false' '.rows[] | .part, .passed'
    expect_json '100 1000' '.failures[].change | .old, .new'
}

test_a_pattern_fits_the_functions_own_name() {
    run_of 'ns::BM_a(State&):10' 'void~BM_b<int>(State&):20' 'BM_c(int):30' 'BM_c(long):40' \
        'BM_d(State&)::{lambda()#1}::operator()():50' 'Fixture::Case(State&):60' | tee old >new
    passes '--each=BM_*' '--each=Fixture::*'
    expect_json 'BM_b<int> 20 BM_c(int) 30 BM_c(long) 40 Fixture::Case 60 ns::BM_a 10' \
        '.rows[1:][] | .part, .total.Ir.new'
    run callsift diff '--each=BM_*' '--each=typo*' old new
    expect_status 2
    expect_text "--each='typo*' matches no function" "$ERR"
}

test_labels_and_functions_do_not_mix() {
    run_of BM_a:10 | tee old >new
    run callsift diff --by=part '--each=BM_*' old new
    expect_status 2
    expect_text 'leave one out' "$ERR"
}

test_a_function_that_is_gone_fails() {
    run_of BM_a:1000 BM_b:10 >old
    run_of BM_a:1000 >new
    fails --fail-total=2% '--each=BM_*'
    expect_json missing '.rows[] | select(.part == "BM_b") | .status'
}

test_the_google_benchmark_of_the_guide() {
    need c++
    use recording
    use git
    cat >micro.cc <<'END'
#include <benchmark/benchmark.h>
static volatile int sink;
static void BM_big(benchmark::State &state)
{
    for (auto _ : state)
        for (int i = 0; i < 200000; i++)
            sink++;
}
static void BM_small(benchmark::State &state)
{
    for (auto _ : state)
        for (int i = 0; i < 200; i++)
            sink++;
}
BENCHMARK(BM_big);
BENCHMARK(BM_small);
BENCHMARK_MAIN();
END
    echo '#include <benchmark/benchmark.h>' | c++ -E -x c++ - >/dev/null 2>&1 || skip 'needs Google Benchmark'
    lines "* '--build=c++ -O2 -gdwarf-4 micro.cc -lbenchmark -pthread -o micro'" >suite
    sed -n "/^micro /s/\\\\(aq/'/gp" "$ROOT/src/callsift-ci.7" >>suite
    repository . && git add micro.cc suite && git commit -qm first
    edit micro.cc 's/i < 200;/i < 2000;/; s/^BENCHMARK_MAIN/static void BM_new(benchmark::State \&s) { for (auto _ : s) for (int i = 0; i < 90000; i++) sink++; } BENCHMARK(BM_new); &/'
    run callsift check --against=main --format=json suite
    expect_status 1
    expect_json 'BM_big true BM_new true BM_small false null true' '.rows[] | .part, .passed'
    expect_json 12 '.causes[0].edit.line'
}
