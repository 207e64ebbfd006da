# diff of two folders: a row for each benchmark, and limits on each.
use json
use calls
use classic

write_folders() {
    mkdir old new
    flat parse=100 same=5 >old/parse.out
    flat parse=120 same=5 >new/parse.out
    flat sort=10000 >old/sort.out
    flat sort=5000 >new/sort.out
}

# expect_error_in BENCHMARK OPTION...: exit 2, and parse.out is reported all the same.
expect_error_in() {
    name=$1
    shift
    run callsift diff --format=json "$@" old new
    expect_status 2
    expect_match "^callsift: old/$name" "$ERR"
    expect_json "false error true changed" ".passed, (.rows[] | select(.benchmark == \"$name\") |
        .status, (.error | test(\"$name\"))), (.rows[] | select(.benchmark == \"parse.out\").status)"
}

test_each_benchmark_has_a_row() {
    write_folders
    json diff old new
    expect_json 'parse.out 105 125 sort.out 10000 5000' \
        '.rows[] | .benchmark, .total.Ir["old", "new"]'
    succeeds callsift diff old/ new/
    expect_line '-5,000 -50.00% 10,000 5,000 sort.out sort'
}

test_a_gain_in_one_benchmark_does_not_pay_for_another() {
    write_folders
    for limit in --fail-total=5% --fail-function=5%; do
        run callsift diff $limit --format=json old new
        expect_status 1
        expect_json 'false false true' '.passed, .rows[].passed'
        expect_json 'parse.out' '.failures[].benchmark'
        expect_json 'parse.out parse 20' '.culprits[] | .benchmark, .function, .self.Ir.delta'
    done
    run callsift diff --fail-total=5% old new
    expect_status 1
    expect_match '^ *\+20 .* parse '
    succeeds callsift diff --fail-total=20 old new
}

test_a_missing_benchmark_fails_a_gate() {
    write_folders
    rm new/sort.out
    run callsift diff --fail-total=50% --format=json old new
    expect_status 1
    expect_json 'sort.out missing' '.rows[] | select(.passed | not) | .benchmark, .status'
    succeeds callsift diff old new
    expect_line 'sort.out missing'
    rm new/parse.out
    run callsift diff --fail-total=50% old new
    expect_status 1
}

test_a_new_benchmark_is_only_listed() {
    write_folders
    flat f=1 >new/extra.out
    json diff --fail-total=50% old new
    expect_json 'true extra.out new' '.passed, (.rows[0] | .benchmark, .status)'
}

test_no_baseline_is_no_pass() {
    write_folders
    mkdir none
    refuses 'no profile' callsift diff --fail-total=5% none new
    refuses 'no profile' callsift diff --fail-total=5% none none
    refuses 'old holds several runs' callsift diff --fail-total=5% old new/sort.out
}

test_logs_are_skipped_but_a_log_in_place_of_a_profile_is_an_error() {
    write_folders
    echo 'all went well' | tee old/notes.txt >new/notes.txt
    succeeds callsift diff --fail-total=50% old new
    cp new/notes.txt new/sort.out
    run callsift diff --fail-total=50% old new
    expect_status 2
}

test_a_benchmark_that_is_empty_or_damaged_on_both_sides_is_an_error() {
    write_folders
    : >old/killed.out
    : >new/killed.out
    expect_error_in killed.out --fail-total=50%
    valgrind_profile 100 fl=a.c fn=f '1 60' | sed '$d' | tee old/killed.out >new/killed.out
    expect_error_in killed.out --fail-total=50%
}

test_the_dumps_and_threads_of_a_run_are_one_benchmark() {
    compile workers.c -static
    mkdir old new
    record old/workers.out ./workers
    before=$(collected)
    record new/workers.out --separate-threads=yes --dump-before=second_worker ./workers
    json diff old new
    expect_json "workers.out $before $(collected)" \
        '.rows[] | .benchmark, .total.Ir["old", "new"]'
}

# Each is a whole run, though its name could be that of a thread or a dump of `sort`.
test_benchmarks_with_numbers_in_their_names_stay_apart() {
    mkdir old new
    for name in sort sort-10 sort-1000 sort.2; do
        valgrind_profile 100 fl=a.c fn=f '1 100' | tee "old/$name" >"new/$name"
    done
    valgrind_profile 150 fl=a.c fn=f '1 150' >new/sort-10
    rm new/sort-1000
    run callsift diff --fail-total=5% --format=json old new
    expect_status 1
    expect_json 'sort-10 sort-1000' '.failures[].benchmark'
}

test_benchmarks_in_folders_below_are_not_passed_over() {
    write_folders
    mkdir old/io new/io
    flat read=100 >old/io/read.out
    flat read=900 >new/io/read.out
    run callsift diff --fail-total=50% old new
    [ "$(cat "$CAPTURE/status")" -ne 0 ] || fail 'passed, though io/read.out grew ninefold'
}

test_root_applies_to_each_benchmark() {
    write_folders
    expect_error_in sort.out --root=parse --fail-total=50%
}

test_a_compressed_baseline_pairs_with_a_plain_profile() {
    need gzip
    write_folders
    gzip old/parse.out
    json diff --fail-total=50% old new
    expect_json 'parse.out 105 sort.out 10000' '.rows[] | .benchmark, .total.Ir.old'
}

test_causes_are_named_without_limits() {
    write_folders
    json diff old new
    expect_json 'parse.out parse 20 sort.out sort -5000' '.causes[] | .benchmark, .function, .delta'
    succeeds callsift diff old new
    expect_line 'Cause: parse (a.c) +20 Ir'
    expect_line '2 of 2 benchmarks changed'
}

test_each_benchmark_has_its_own_default_event() {
    mkdir old new
    lines 'main 5' | tee old/a.folded >new/a.folded
    cp "$DATA/samples/rate-old.perf" old/b.perf
    sed 's/ 10000000 / 20000000 /' old/b.perf >new/b.perf
    run callsift diff --fail-total=1% --format=json old new
    expect_status 1
    expect_json 'true 0 false 40000000' \
        '.rows[] | .passed, (.total["cpu-clock"].delta // .total.Samples.delta)'
}

test_a_guarded_function_need_not_run_in_every_benchmark() {
    write_folders
    run callsift diff --fail-inclusive=sort=1% old new
    expect_status 0
    run callsift diff --fail-inclusive=parse=1% old new
    expect_status 1
    refuses "no function is named 'prase'" callsift diff --fail-inclusive=prase=1% old new
}

test_the_log_of_memcheck_is_a_benchmark_beside_others() {
    write_folders
    cp "$DATA/heap/all-freed.log" old/leaks.log
    cp "$DATA/heap/memcheck.log" new/leaks.log
    run callsift diff --fail-total=50% old new
    expect_status 1
    expect_text 'leaks.log is over the limit'
}

test_a_suite_file_gives_each_benchmark_its_limits() {
    mkdir before after
    for name in parse parse.big other; do
        lines 'events: Ir' fn=f '1 100' >before/$name.out
    done
    for name in callgrind.out.parse parse.big.out other.out; do
        lines 'events: Ir' fn=f '1 105' >after/$name
    done
    lines '* --fail-total=4%' 'parse --fail-total=5%' 'parse.big --fail-total=1% -- ./app' >limits
    run callsift diff --format=json --suite=limits before after
    expect_status 1
    expect_json 'parse.big 1% other.out 4%' '.failures[] | .benchmark, .limit'
    echo absent >>limits
    run callsift diff --suite=limits before after
    expect_status 2
    expect_text 'limits:4: neither folder has' "$ERR"
    lines 'parse --fail-inclusive=typo=1%' 'other' >limits
    refuses 'both .* are named after parse' callsift diff --suite=limits before after
    echo parse.big >>limits
    refuses "no function is named 'typo'" callsift diff --suite=limits before after
    refuses 'two folders' callsift diff --suite=limits before/parse.out after/other.out
}
