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
    dump 12 app 100 | tee old/s.t1.p50.out old/s.t2.p1.out new/s.t1.p50.out >new/s.t2.p1.out
    expect_pairs 's.t1.p50.out 100 100 s.t2.p1.out 100 100'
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

test_programs_of_one_name_pair_by_their_folders() {
    mkdir old new
    dump 10 parse/bench 1000 >old/10.out
    dump 11 render/bench 100 >old/11.out
    dump 20 render/bench 900 >new/20.out
    dump 21 parse/bench 99 >new/21.out
    expect_pairs '20.out 100 900 21.out 1000 99'
}

test_a_number_may_be_the_pid_by_chance() {
    mkdir old new
    dump 8 app 8 >old/size.8.out
    dump 9 app 16 >old/size.16.out
    dump 15 app 8 >new/size.8.out
    dump 16 app 16 >new/size.16.out
    expect_pairs 'size.16.out 16 16 size.8.out 8 8'
}

test_one_tag_is_part_of_the_name() {
    mkdir old new
    dump 12 app 100 | tee old/sort.out old/sort.t1.out old/sort.p1.out new/sort.out new/sort.p1.out >new/sort.t1.out
    expect_pairs 'sort.out 100 100 sort.p1.out 100 100 sort.t1.out 100 100'
}

test_the_newer_of_two_layouts_counts() {
    mkdir d
    dump 11 app 100 >d/b.out
    dump 12 app 900 >d/b.t1.p1.out
    touch -t 202001010000 d/b.out
    warns 'passed over d/b.out' callsift total d
    expect_line 900
    touch -t 201901010000 d/b.t1.p1.out
    warns 'passed over d/b.t1.p1.out' callsift total d
    expect_line 100
}

test_an_earlier_run_under_another_name_is_not_summed() {
    mkdir d
    dump 10 app 7 >d/b.10.out.old
    succeeds callsift total d
    expect_line 7
    dump 20 app 100 >d/b.20.out
    warns 'passed over d/b.10.out.old' callsift total d
    expect_line 100
}

test_memchecks_files_pair_by_their_commands_too() {
    mkdir old new
    cp "$DATA/heap/memcheck.xml" old/7.xml
    sed 's/<pid>7/<pid>8/' old/7.xml >new/8.xml
    sed 's/^==[0-9]*==/==11==/' "$DATA/heap/memcheck.log" >old/11.log
    sed 's/^==11==/==12==/' old/11.log >new/12.log
    json diff old new
    expect_json '12.log unchanged 8.xml unchanged' '.rows[] | .benchmark, .status'
}
