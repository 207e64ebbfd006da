# trend: costs over runs, and over the moments of one.
use json
use graphs

# version FOLDER CALLS OTHER: format calls malloc so often, at 10 each.
version() {
    mkdir "$1"
    graph 'main 100' "main format 1 $((50 + 10 * $2))" 'format 50' "format malloc $2 $((10 * $2))" \
        "malloc $((10 * $2))" 'start 7' "start main 1 $((150 + 10 * $2))" >"$1/gc.out"
    [ -z "${3:-}" ] || graph "main $3" >"$1/sort.out"
}

versions() {
    version v3 10 400
    version v1 10
    version v2 35 300
    version v4 30 300
}

test_a_row_for_each_benchmark_in_the_order_given() {
    versions
    json trend v3 v1/ v2 ./v4
    expect_json 'v3 v1 v2 v4' '.runs[]'
    expect_json 'gc.out [257,257,507,457] v2 250 format sort.out [400,null,300,300] v2 -100 main' \
        '.rows[] | .benchmark, .values, .step[]'
    succeeds callsift trend v3 v1 v2 v4
    expect_line '457 +77.82% ▁▁█▇ gc.out +97.3% at v2, in format'
    expect_line '300 -25.00% █·▁▁ sort.out -25.0% at v2, in main'
    succeeds callsift trend --format=csv v3 v1
    expect_output <<'END'
benchmark,event,step_run,step_delta,step_cause,exact,values_v3,values_v1
gc.out,Ir,,,,true,257,257
sort.out,Ir,,,,true,400,
END
    succeeds callsift trend --format=markdown v3 v2
    expect_match '^\| 507 \| \+97.28% \| ▁█ \|'
}

test_profiles_are_runs_too() {
    versions
    json trend --root=main v1/gc.out v2/gc.out
    expect_json 'v1 v2 gc.out 250 500' '.runs[], (.rows[] | .benchmark, .values[])'
    cp v2/gc.out today.out
    json trend --match=malloc - today.out <v1/gc.out
    expect_json '- today.out total 100 350' '.runs[], (.rows[] | .benchmark, .values[])'
    json trend today.out today.out
    expect_json null '.rows[].step'
}

test_noise_leaves_the_sparkline_flat() {
    graph 'main 1000000' >a
    graph 'main 1000002' >b
    succeeds callsift trend a b a
    expect_line '1,000,000 0.00% ▁▁▁ total +2 at b, in main'
}

test_functions_are_followed_through_renames_clones_and_absences() {
    graph 'main 5' 'main parse 2 100' 'parse 100' 'main rare 1 9' 'rare 9' >a
    graph 'main 5' 'main read 2 104' 'read 104' >b
    graph 'main 5' 'main read.isra.0 2 300' 'read.isra.0 300' 'main rare 3 27' 'rare 27' >c
    json trend --by=function a b c
    expect_json 'read [100,104,300] rare [9,0,27] main [5,5,5]' '.rows[] | .function, .values'
    versions
    json trend --by=function --rows=2 v3 v1 v2
    expect_json 'malloc [100,100,350] format main [400,null,300] main' \
        '.rows[] | .function, .values, .step.cause'
}

test_a_damaged_run_leaves_a_gap_and_an_error() {
    versions
    echo 'calls=1 1' >>v1/gc.out
    run callsift trend --format=json v3 v1 v2
    expect_status 2
    expect_json '[257,null,507] 1' '.rows[0].values, (.errors | length)'
    refuses "no function is named 'typo'" callsift trend --root=typo v3 v2
    refuses 'only profiles, or only suites' callsift trend v3 v2/gc.out
    refuses 'name the runs' callsift trend
    refuses 'one event' callsift trend --format=svg --show=Ir,Dr v3 v2
    refuses 'would overwrite' callsift trend v3 v2 -o v2/gc.out
}

test_the_dumps_of_one_run() {
    compile phases.c
    record p.out ./phases
    for dump in p.out.1 p.out.2 p.out; do
        sed -n 's/^totals: //p' $dump
    done >totals
    for operands in p.out 'p.out*'; do
        # shellcheck disable=SC2086 # to be expanded
        json trend $operands
        expect_json 'big small: 2 Program termination' '.runs[]'
        expect_json "null $(paste -sd ' ' totals)" '.rows[0] | .function, .values[]'
        expect_json big '.rows[0].step.cause'
    done
    record small.out --toggle-collect=small ./phases
    expect_json "[0,$(collected),0]" 'row("small").values'
    json trend --root=small p.out
    expect_json "[0,$(collected),0]" '.rows[0].values'
    json trend p.out* p.out*
    expect_json 2 '.runs | length'
}

test_the_snapshots_of_a_heap() {
    compile heap.c
    record p.out --tool=massif --time-unit=B --detailed-freq=3 ./heap
    json trend p.out
    expect_json "$(sed -n 's/^mem_heap_B=//p' p.out | paste -sd ' ' -)" '.rows[0].values[]'
    # Where there is a tree, the functions sum to the heap; elsewhere they are unknown.
    expected=$(awk -F= '/^mem_heap_B/ { heap = $2 }
        /^heap_tree/ { print $2 != "empty" || heap == 0 ? heap : "null" }' p.out | paste -sd ' ' -)
    expect_json "$expected" '[.rows[1:][].values] | transpose[] | add'
}

test_charts_are_well_formed_and_drawn_to_scale() {
    need xmllint
    graph 'a<b>&c 100' >one
    graph 'a<b>&c 300' >two
    graph 'a<b>&c 200' >three
    succeeds callsift trend --format=svg --by=function one two three -o c.svg
    succeeds xmllint --noout c.svg
    expect_text 'a&lt;b&gt;&amp;c at two: 300 Ir' c.svg
    sed -n 's/^<circle.* cy="\([0-9.]*\)".*/\1/p' c.svg | paste -sd ' ' - >heights
    awk '{ exit !($2 < $3 && $1 + $2 == 2 * $3) }' heights || fail "heights: $(cat heights)"
    succeeds callsift trend --format=svg "$ROOT/tests/fuzz/seeds/massif.out" -o c.svg
    succeeds xmllint --noout c.svg
    expect_text 'time, in' c.svg
}

test_memory_does_not_grow_with_the_runs() {
    use generate
    callgrind_part 1 3000 >p.out
    set --
    for _ in $(seq 150); do set -- "$@" p.out; done
    limit_memory 60000
    json trend --jobs=1 --by=function --rows=1 "$@"
    expect_json 150 '.rows[0].values | length'
}

test_a_function_need_not_run_in_every_benchmark() {
    versions
    for option in --root=format --match=format; do
        json trend $option v3 v2
        expect_json gc.out '.rows[].benchmark'
    done
}

test_the_dumps_of_several_processes_come_process_by_process() {
    compile family.c
    need valgrind
    run callsift record -o p.out ./family one two fork three
    warns 'process by process' callsift trend --format=json p.out
    expect_json 'one two 3 three 2' '.runs[]'
}
