# Which files of a folder are one run, and which runs of two folders are one benchmark.
use json

# dump PID COMMAND COST [PART THREAD TRIGGER]
dump() {
    lines 'version: 1' 'creator: callgrind-3.19.0' "pid: $1" "cmd: $2" "part: ${4:-1}" \
        "thread: ${5:-1}" "desc: Trigger: ${6:-Program termination}" 'events: Ir' 'fl=a.c' fn=main \
        "1 $3" "totals: $3"
}

expect_pairs() {
    any_json diff old new
    expect_json "$1" '.rows[] | .benchmark, .total.Ir.old, .total.Ir.new'
}

test_runs_that_are_named_by_pid_pair_by_their_commands() {
    mkdir old new
    dump 12 '/old/app parse' 100 >old/callgrind.out.12
    dump 13 '/old/app render' 200 >old/callgrind.out.13
    dump 13 '/new/app parse' 101 >new/callgrind.out.13
    dump 9 '/new/app render' 202 >new/callgrind.out.9
    dump 14 '/new/app other' 300 >new/callgrind.out.14
    expect_pairs 'callgrind.out.13 100 101 callgrind.out.14 null null callgrind.out.9 200 202'
    json trend old new
    expect_json '100 101' '.rows[] | select(.benchmark == "callgrind.out.%p (app parse)") | .values[]'
}

test_runs_of_one_command_pair_in_the_order_of_their_pids() {
    mkdir old new
    dump 99 app 100 >old/99.out
    dump 100 app 5 >old/100.out
    dump 100 app 101 >new/100.out
    dump 101 app 6 >new/101.out
    expect_pairs '100.out 100 101 101.out 5 6'
}

test_a_number_that_is_no_pid_is_part_of_the_name() {
    mkdir old new
    dump 12 app 100 >old/size.1.out
    dump 13 app 200 >new/size.2.out
    expect_pairs 'size.1.out null null size.2.out null null'
}

test_valgrinds_default_names_need_no_pid_in_the_file() {
    mkdir old new
    lines 'cmd: app' 'events: Ir' fn=f '1 5' 'summary: 5' | tee old/cachegrind.out.12 >new/cachegrind.out.34
    expect_pairs 'cachegrind.out.34 5 5'
}

test_the_threads_and_parts_of_gungraun_are_one_benchmark() {
    mkdir old new
    dump 12 app 100 >old/callgrind.b1.out
    dump 13 app 1 1 1 'Client Request: a' >new/callgrind.b1.t1.p1.out
    dump 13 app 20 2 1 >new/callgrind.b1.t1.p2.out
    dump 13 app 300 2 2 >new/callgrind.b1.t2.p2.out
    dump 11 app 4000 >new/callgrind.b1.t1.p1.out.old
    expect_pairs 'callgrind.b1.out 100 321'
    expect_text 'passed over new/callgrind.b1.t1.p1.out.old' "$ERR"
}

test_a_tag_that_the_header_denies_is_part_of_the_name() {
    mkdir old new
    dump 12 app 100 | tee old/sort.p50.out old/sort.p99.out new/sort.p50.out >new/sort.p99.out
    expect_pairs 'sort.p50.out 100 100 sort.p99.out 100 100'
}

test_an_earlier_run_is_not_summed() {
    mkdir d
    dump 12 app 100 >d/b.out
    for ending in .old .base@main .bak '~'; do
        dump 11 app 7 >"d/b.out$ending"
    done
    warns 'passed over d/b.out.old' callsift total d
    expect_line 100
    succeeds callsift total d/b.out d/b.out.old
    expect_line 107
}
