# DHAT's JSON, and what the heap formats share: which frames are one function, and whose the
# allocator's cost is.
use heap

# summary LABEL: the numbers on that line of DHAT's own summary.
summary() {
    sed -n "s/^==[0-9]*== $1: *//p" valgrind.log | tr -cd '0-9 ' | awk '{ $1 = $1; print }'
}

# dhat MODE POINTS FRAME...: a file without lifetimes.
dhat() {
    printf '{"dhatFileVersion":2,"mode":"%s","bklt":false,"bkacc":false,"pps":[%s],' "$1" "$2"
    shift 2
    printf '"ftbl":["[root]"'
    printf ',"%s"' "$@"
    echo ']}'
}

# point BYTES FRAMES
point() {
    printf '{"tb":%s,"tbk":1,"fs":[%s]}' "$1" "$2"
}

# expect_self EXPECTED PROFILE: the name, file and cost of each function that has one.
expect_self() {
    json top "$2"
    expect_json "$1" '.rows[] | select(.self[] > 0) | .function, .file, .self[]'
}

test_a_heap_agrees_with_dhats_summary() {
    compile_leaks
    record p.json --tool=dhat ./leaks
    expect_totals "$(summary Total)" totB,totBk p.json
    expect_totals "$(summary 'At t-gmax')" peakB,peakBk p.json
    expect_totals "$(summary 'At t-end')" curB,curBk p.json
    expect_totals "$(summary Reads) $(summary Writes)" readB,writeB p.json
    json top --show=totB,totBk,curB p.json
    expect_json '4000 100 0 160 5 160' 'row("churn(int)", "chain()").self[]'
    expect_json '' 'row("malloc", "calloc", "operator new(unsigned long)")'
    expect_every_command_works p.json churn "$(summary Total | cut -d ' ' -f 1)"
    succeeds callsift list churn p.json
    expect_match '4,000 .*malloc\(40\)'
    succeeds callsift --auto=no p.json
    expect_match ':malloc'
}

test_short_lived_blocks_fail_a_gate() {
    compile_leaks
    record old --tool=dhat ./leaks
    record new --tool=dhat ./leaks more
    run callsift diff --fail-total=totBk:10% --show=totBk --format=json old new
    expect_status 1
    expect_json 'churn(int) 900' '.rows[0] | .function, .self.totBk.delta'
}

test_a_heap_can_be_compared_with_an_xtree() {
    compile heap.c -O0
    record p.json --tool=dhat ./heap
    env -i "$(command -v valgrind)" -q --xtree-memory=full --xtree-memory-file=p.kcg ./heap
    json diff --show=totB,totBk,curB,curBk p.kcg p.json
    expect_json '70000 []' '.total.totB.new, .rows'
}

test_copies_agree_with_dhats_summary() {
    compile_leaks
    record p.json --tool=dhat --mode=copy ./leaks
    expect_totals "$(summary Total)" copyB,copyBk p.json
    json top p.json
    expect_json 700 'row("copy(unsigned long)").self.copyB'
    expect_every_command_works p.json copy "$(summary Total | cut -d ' ' -f 1)"
}

test_ad_hoc_events_agree_with_dhats_summary() {
    compile_leaks
    record p.json --tool=dhat --mode=ad-hoc ./leaks
    expect_equal '300 100' "$(summary Total)"
    expect_totals '300 100' Units,Events p.json
    expect_every_command_works p.json churn 300
    refuses 'no event' callsift diff --fail-total=0 "$DATA/heap/dhat.json" p.json
}

test_an_ad_hoc_event_in_ones_own_malloc_stays_there() {
    dhat ad-hoc "$(point 7 1,2)" '0x1: malloc (pool.c:1)' '0x2: main (a.c:1)' >p.json
    expect_self 'malloc pool.c 7' p.json
}

test_the_dhat_crate() {
    cp "$DATA/heap/rust-heap.json" p.json
    expect_self 'shop::grow shop/src/main.rs 1008 shop::boxed shop/src/main.rs 100' p.json
    expect_totals '7 612 100' totBk,peakB,curB p.json
    refuses "no event 'readB'" callsift total --show=readB p.json
    json top --by=line p.json
    expect_json 4 '.rows[0].line'
    expect_every_command_works p.json shop::grow 1108
    dhat rust-ad-hoc "$(point 7 1,3),$(point 2 2,3)" '0x1: dhat::ad_hoc_event (???:0:0)' \
        '0x2: ad_hoc_event (dhat-0.3.3/src/lib.rs:9:1)' '0x3: run (dhat-demo/src/lib.rs:1:1)' >p.json
    expect_self 'run dhat-demo/src/lib.rs 9' p.json
}

test_rusts_allocator_under_valgrind() {
    dhat heap "$(point 8 1,2,3,4,5,6),$(point 4 1,7,6)" '0x1: malloc (vg_replace_malloc.c:1)' \
        '0x2: alloc (unix.rs:14)' '0x2: __rustc::__rdl_alloc (alloc.rs:4)' \
        '0x3: allocate (library/alloc/src/alloc.rs:9)' '0x3: alloc::boxed::box_new_uninit (x.rs:2)' \
        '0x4: shop::main (main.rs:1)' '0x5: allocate (pool.rs:1)' >p.json
    expect_self 'shop::main main.rs 8 allocate pool.rs 4' p.json
}

test_memory_without_a_caller_is_not_lost() {
    dhat heap "$(point 8 1),$(point 4 '')" '0x1: malloc (m.c:1)' >p.json
    expect_self 'malloc m.c 8 (no stack recorded) ??? 4' p.json
}

test_a_function_is_one_whatever_was_inlined_into_it() {
    dhat heap "$(point 100 1),$(point 20 2),$(point 3 3)" '0x1: load(int) (new_allocator.h:137)' \
        '0x2: load(int) (leak.cpp:5)' '0x3: load(int) (/usr/include/vector:9)' >p.json
    expect_self 'load(int) leak.cpp 123' p.json
    succeeds callsift merge p.json -o merged
    json top --by=line merged
    expect_json 20 '.rows[] | select(.file == "leak.cpp" and .line > 0) | .self.totB'
    dhat heap "$(point 100 1),$(point 20 2)" '0x1: f() (b.h:1)' '0x2: f() (a.tcc:5)' >p.json
    expect_self 'f() a.tcc 120' p.json
    dhat heap "$(point 100 1),$(point 20 2)" '0x1: a::f (mod.rs:1)' '0x2: a::f (a.rs:5)' >p.json
    expect_self 'a::f a.rs 120' p.json
}

test_recursion_is_not_taken_for_inlining() {
    dhat heap "$(point 5 1,2,2,3)" '0x1: f (a.c:1)' '0x2: f (b.h:2)' '0x3: main (a.c:9)' >p.json
    json top p.json
    expect_json 'a.c' 'row("f").file'
}

test_functions_that_only_share_a_name_stay_apart() {
    dhat heap "$(point 9 1),$(point 8 2),$(point 7 3,4),$(point 6 5),$(point 5 6)" \
        '0x1: get (a.c:1)' '0x2: get (b.c:1)' '0x3: put (c.h:1)' '0x3: main (a.c:2)' \
        '0x4: put (d.c:1)' '0x5: get (e.h:1)' >p.json
    expect_self 'get a.c 9 get b.c 8 put c.h 7 put d.c 6 get e.h 5' p.json
}

test_members_may_come_in_any_order_on_one_line() {
    json top "$DATA/heap/dhat.json"
    cp "$OUT" expected
    jq -cSa '.later = [{"a": [null, -1.5e3, {}]}, "]"]' "$DATA/heap/dhat.json" >p.json
    json top p.json
    expect_same expected
}

test_a_line_may_be_longer_than_any_other_formats() {
    limit_memory 131072
    {
        printf '{"dhatFileVersion":2,"acc":['
        awk 'BEGIN { for (i = 0; i < 1000000; i++) printf "1000000,2000000,30," }'
        printf '0],'
        dhat heap "$(point 5 1)" '0x1: f (a.c:1)' | cut -d , -f 2-
    } | succeeds callsift total -
    expect_line 5
}

test_escapes_are_decoded_and_a_name_stays_on_one_line() {
    dhat heap "$(point 5 1)" '0x1: \"\u00e9\u20ac\ud83d\ude00\ud800\\\nfn=x\u0000y (a\/b.c:1)' >p.json
    expect_self '"é€😀�\ fn=x y a/b.c 5' p.json
    expect_merge_reads_back p.json
}

test_a_stack_may_be_a_million_frames_deep() {
    dhat heap "$(point 5 @)" '0x1: f (a.c:1)' '0x2: g (a.c:2)' |
        awk -F @ '{ printf "%s", $1; for (i = 0; i < 500000; i++) printf "1,2,"; print 2 $2 }' >p.json
    expect_self 'f a.c 5' p.json
}

test_nesting_and_strings_have_limits() {
    start='{"dhatFileVersion":2,"x":'
    { echo "$start" && tr '\0' '[' </dev/zero; } | refuses ':2: .*32 levels' callsift total -
    { printf '%s"' "$start" && tr '\0' x </dev/zero; } | refuses '16 MiB' callsift total --partial -
    { echo "$start" && tr '\0' 1 </dev/zero; } | refuses '64 characters' callsift total -
}

test_damage_is_refused() {
    dhat heap "$(point 5 1)" '0x1: f (a.c:1)' >whole
    while read -r edit complaint; do
        sed "$edit" whole >p.json
        refuses "$complaint" callsift total p.json
    done <<'END'
s/\[1\]/[2]/ not in the table
s/\[1\]/[4294967297]/ not in the table
s/"tbk":1,// lacks a count
s/"bklt":false/"bklt":true/ lacks a count
s/"pps"/"qqs"/ is missing
s/"tbk"/"tb"/ twice
s/:5,/:-5,/ not a count
s/:5,/:5.5,/ not a count
s/\[1\]/[1,]/ missing
s/:2,/:1,/ version 2
s/heap/cold/ unknown mode
p more follows
END
    dhat heap "$(point 9223372036854775807 1),$(point 1 1)" f >p.json
    refuses '64 bits' callsift total p.json
}

test_partial_reads_the_points_of_a_file_that_lost_its_frames() {
    sed '/"ftbl"/,$d' "$DATA/heap/dhat.json" >p.json
    refuses 'cut off' callsift total p.json
    warns 'cut off' callsift total --partial p.json
    expect_line 70048
}

test_an_inlined_frame_is_one_function_with_or_without_its_folder() {
    lines '{"dhatFileVersion":2,"mode":"heap","bklt":false,"bkacc":false,"pps":[' \
        '{"tb":1,"tbk":1,"fs":[1,2]},{"tb":2,"tbk":1,"fs":[3,4]}],"ftbl":["[root]",' \
        '"0x10: grow (mod.rs:4)","0x10: main (a.rs:1)",' \
        '"0x20: grow (vec/mod.rs:4)","0x20: main (a.rs:2)"]}' >p.json
    json top p.json
    expect_json 'vec/mod.rs 3' 'row("grow") | .file, .self.totB'
}
