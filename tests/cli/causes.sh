# diff names the function that was edited, not those in which the cost shows.
use json
use graphs

MALLOC=/lib/libc.so.6:malloc

# expect_causes EXPECTED [OPTION...]: each function and its part of the change.
expect_causes() {
    expected=$1
    shift
    passes "$@"
    expect_json "$expected" '.causes[] | .function, .delta'
}

test_nothing_changed_has_no_cause() {
    graph 'main 5' | tee old >new
    json diff old new
    expect_json '[] []' '.causes, .warnings'
}

test_a_change_within_the_noise_has_no_cause_unless_it_fails() {
    graph 'f 100000' >old
    graph 'f 100100' >new
    expect_causes ''
    expect_causes 'f 100' --noise=99
    fails --fail-total=50
    expect_json f '.causes[].function'
}

test_more_calls_to_a_helper_are_the_callers_doing() {
    graph 'main 1' 'main f 1 110' 'main g 1 110' 'f 10' 'g 10' 'f h 10 100' 'g h 10 100' 'h 200' >old
    graph 'main 1' 'main f 1 412' 'main g 1 110' 'f 12' 'g 10' 'f h 40 400' 'g h 10 100' 'h 500' >new
    expect_causes 'f 302'
    expect_json 'a.c app Ir 100 2 h true' \
        '.causes[0] | .file, .object, .event, .share, .self, .callees[], .clear'
    succeeds callsift diff old new
    squeeze | sed 2q >first
    lines 'Cause: f (a.c) +302 Ir, called as often as before' '+300 h 30 more calls, at a.c:1' |
        expect_output first
    succeeds callsift diff new old
    expect_line '-300 h 30 fewer calls'
}

test_a_helper_that_costs_more_for_all_its_callers_is_the_cause() {
    graph 'f 1' 'g 1' 'f h 10 100' 'g h 10 100' 'h 200' >old
    graph 'f 2' 'g 1' 'f h 10 190' 'g h 10 110' 'h 300' >new
    expect_causes 'h 100'
    succeeds callsift diff old new
    expect_line '+100 (self) does more itself'
}

test_a_helper_that_costs_more_for_one_changed_caller_was_given_more_work() {
    graph 'f 1' 'g 1' 'f h 10 100' 'g h 10 100' 'h 200' >old
    graph 'f 1' 'g 1' 'f h 10 200' 'g h 10 100' 'h 300' >new
    expect_causes 'h 100'
    graph 'f 3' 'g 1' 'f h 10 200' 'g h 10 100' 'h 300' >new
    expect_causes 'f 102'
    succeeds callsift diff old new
    expect_text 'as many calls, but costlier'
}

test_a_caller_that_hardly_uses_a_helper_is_no_witness() {
    graph 'f 1' 'g 1' 'f h 10 1000' 'g h 1 5' 'h 1005' >old
    graph 'f 2' 'g 1' 'f h 10 2000' 'g h 1 5' 'h 2005' >new
    expect_causes 'h 1000'
}

test_the_users_function_goes_before_a_librarys() {
    for helper in /usr/lib/libz.so:deflate 'void~std::sort<int*>(int*)' core::fmt::write \
        '<alloc::vec::Vec<T>~as~core::clone::Clone>::clone' '<&T~as~core::fmt::Debug>::fmt' malloc; do
        graph 'f 1' "f $helper 1 100" "$helper 100" >old
        graph 'f 1' "f $helper 1 300" "$helper 300" >new
        expect_causes 'f 200'
    done
    for helper in /build/libz.so:deflate 'std::string~shop::name()' 'core::parse()' \
        '<shop::Cart~as~core::fmt::Debug>::fmt' '<u8~as~shop::Price>::get'; do
        graph 'f 1' "f $helper 1 100" "$helper 100" >old
        graph 'f 1' "f $helper 1 300" "$helper 300" >new
        passes
        expect_json false '.causes[0].function == "f"'
    done
}

test_a_library_that_calls_back_does_not_pass_the_blame_on() {
    sort=/lib/libc.so.6:qsort
    graph 'f 1' "f $sort 1 150" "$sort 50" "$sort less 10 100" 'less 100' >old
    graph 'f 1' "f $sort 1 350" "$sort 50" "$sort less 10 300" 'less 300' >new
    expect_causes 'less 200'
}

test_a_few_more_calls_do_not_explain_a_large_change() {
    graph 'f 1' 'f h 100 1000' 'h 1000' >old
    graph 'f 1' 'f h 102 3000' 'h 3000' >new
    expect_causes 'h 2000'
    graph 'f 1' 'f h 102 1020' 'h 1020' >new
    expect_causes 'f 20'
}

test_an_edit_stands_out_from_a_workload_that_grew() {
    graph 'main 1' 'main a 100 5000' 'main b 100 1100' 'a 5000' 'b 1000' "b $MALLOC 10 100" \
        "$MALLOC 100" >old
    graph 'main 1' 'main a 110 5500' 'main b 110 3300' 'a 5500' 'b 3190' "b $MALLOC 11 110" \
        "$MALLOC 110" >new
    expect_causes 'b 2090 main 610'
    succeeds callsift diff old new
    expect_line '-110 (callers) explained by the calls to it'
    graph 'main 1' 'main a 110 5500' 'main b 110 3210' 'a 5500' 'b 1100' "b $MALLOC 211 2110" \
        "$MALLOC 2110" >new
    passes
    expect_json 'b true' '.causes[0] | .function, (.delta | . > 1990 and . < 2010)'
}

test_an_edit_inside_a_recursion_stays_there() {
    graph 'main 1' 'main a 100 1500' 'a 1000' 'a b 500 2000' 'b 500' 'b a 400 1500' >old
    graph 'main 1' 'main a 101 4010' 'a 2010' 'a b 1000 9000' 'b 2000' 'b a 900 7000' >new
    passes
    expect_json 'b true' '.causes[] | .function, .delta >= 2500'
}

test_a_caller_answers_for_no_more_than_its_calls_cost() {
    graph 'f 1' 'f h 1 10' 'h 1000' >old
    graph 'f 1' 'f h 2 20' 'h 3000' >new
    expect_causes 'h 1990'
}

test_a_change_that_is_spread_out_has_no_clear_cause() {
    for side in old:100 new:110; do
        awk -v cost="${side#*:}" 'BEGIN {
            print "events: Ir"
            for (i = 0; i < 30; i++) print "fn=f" i "\n1 " cost
        }' >"${side%:*}"
    done
    succeeds callsift diff old new
    expect_line 'No clear cause: the change in Ir is spread over 30 functions.'
    expect_no_text Cause:
    json diff old new
    expect_json false '.causes[0].clear'
}

test_under_a_root_what_lies_outside_is_no_cause() {
    graph 'start 10' 'start main 1 100' 'main 100' >old
    graph 'start 900' 'start main 1 150' 'main 150' >new
    expect_causes 'start 890 main 50'
    expect_causes 'main 50' --root=main
}

test_the_event_that_failed_is_explained() {
    lines 'events: Ir D1mr' fn=f '1 100 1' fn=g '1 100 10' >old
    lines 'events: Ir D1mr' fn=f '1 101 1' fn=g '1 100 90' >new
    fails --fail-total=D1mr:5%
    expect_json 'g D1mr' '.causes[0] | .function, .event'
}

test_the_site_is_the_one_that_makes_the_added_calls() {
    lines 'events: Ir' fl=a.c fn=f '1 1' cfn=h 'calls=50 1' '5 500' fn=h '1 500' >old
    lines 'events: Ir' fl=a.c fn=f '1 1' cfn=h 'calls=50 1' '5 500' cfn=h 'calls=7 1' '9 70' \
        fn=h '1 570' >new
    succeeds callsift diff old new
    expect_line '+70 h 7 more calls, at a.c:9'
}

test_a_recorded_program_that_allocates_more() {
    cat >app.c <<'END'
#include <stdlib.h>
void *volatile kept;
__attribute__((noinline)) void scratch(void) { free(kept = malloc(40)); }
__attribute__((noinline)) void steady(void) { scratch(); }
__attribute__((noinline)) void edited(void)
{
    for (volatile int i = 0; i < TIMES; i++)
        scratch();
}
int main(void) { for (int i = 0; i < 500; i++) steady(), edited(); }
END
    compile app.c -DTIMES=1
    record old ./app
    before=$(collected)
    compile app.c -DTIMES=3
    record new ./app
    json diff old new
    expect_json "edited $(($(collected) - before))" '.causes[] | .function, .delta'
    succeeds callsift diff old new
    expect_match ' scratch +1,000 more calls, at app.c:8$'
}

test_a_function_that_did_not_grow_with_the_workload_is_a_victim() {
    graph 'main 1' 'main a 100 9000' 'main b 100 200' 'a 9000' 'b 100' 'b h 10 100' 'h 100' >old
    graph 'main 1' 'main a 110 9900' 'main b 110 5110' 'a 9900' 'b 110' 'b h 30 5000' 'h 5000' >new
    passes
    expect_json b '.causes[0].function'
}

test_a_function_that_is_called_once_says_nothing_of_the_workload() {
    graph 'main 1' 'main loop 1 93000' 'loop 90000' >old
    cp old new
    for name in a b c; do
        graph "loop $name 100 1000" "$name 1000" >>old
        graph "loop $name 110 1100" "$name 1100" >>new
    done
    sed '$s/1100/3100/' new >edited && mv edited new
    passes
    expect_json 'c 2000' '.causes[0] | .function, .delta'
}

test_one_busy_function_is_no_workload() {
    graph 'f 1' 'f h 100 1000' 'h 1000' >old
    graph 'f 1' 'f h 110 5000' 'h 5000' >new
    expect_causes 'f 4000'
}

test_a_new_thread_is_blamed_on_its_own_function() {
    start=/lib/libc.so.6:start_thread
    graph 'main 10' >old
    graph 'main 10' "main $start 1 5" "$start 5" "$start worker 1 900" 'worker 900' >new
    expect_causes 'worker 900'
    for side in old:900 new:1900; do
        graph 'main 10' "main $start 1 5" "$start 5" "$start std::thread::run() 1 ${side#*:}" \
            "std::thread::run() ${side#*:}" >"${side%:*}"
    done
    expect_causes 'std::thread::run() 1000'
}

test_samples_that_happen_to_be_equal_are_no_witness() {
    lines 'f;h 100' 'g;h 100' >old
    lines 'f;h 200' 'f 1' 'g;h 100' >new
    expect_causes 'h 100'
}

test_a_program_that_is_all_library_has_causes_too() {
    graph '/usr/lib/a.so:start 1' '/usr/lib/a.so:start /usr/lib/a.so:work 1 100' \
        '/usr/lib/a.so:work 100' >old
    sed 's/^1 100/1 300/' old >new
    expect_causes 'work 200'
}

test_a_function_with_a_few_more_calls_may_have_been_edited_to_call_more() {
    graph 'f 1' 'f g 100 1100' 'g 1000' 'g h 10 100' 'h 100' >old
    graph 'f 1' 'f g 102 6120' 'g 1020' 'g h 510 5100' 'h 5100' >new
    expect_causes 'g 5020'
}

test_callers_share_no_more_than_the_library_itself_changed() {
    sort=/lib/libc.so.6:qsort
    graph 'f 1' 'g 1' "f $sort 1 150" "g $sort 1 950" "$sort 100" "$sort less 10 1000" 'less 1000' >old
    graph 'f 1' 'g 1' "f $sort 1 9150" "g $sort 1 0" "$sort 150" "$sort less 10 9000" 'less 9000' >new
    expect_causes 'less 8000'
}

# A recursive call has no cost of its own. By the average, f's ten more would cost far less.
test_recursive_calls_may_cost_far_more_than_the_average() {
    write() {
        lines 'creator: callgrind-3.19.0' 'events: Ir' fn=main '1 1' cfn=h 'calls=98 1' "1 $((1001 + $2))" \
            fn=h '1 1000' cfn=f 'calls=1 1' "1 $((1 + $2))" fn=f '1 1' "cfn=h'2" "calls=$1 1" "1 $2" \
            "fn=h'2" "1 $2" "totals: $((1002 + $2))"
    }
    write 2 20 >old
    write 12 3020 >new
    expect_causes 'f 3000'
}

# f and k each make ten more recursive calls, but k's cost next to nothing.
test_a_recursive_call_costs_no_more_than_its_caller_spent() {
    write() {
        lines 'creator: callgrind-3.19.0' 'events: Ir' fn=main '1 1' cfn=h 'calls=1 1' "1 $((90002 + $2 + $1))" \
            fn=h '1 90000' cfn=f 'calls=1 1' "1 $((1 + $2))" cfn=k 'calls=1 1' "1 $((1 + $1))" \
            fn=f '1 1' "cfn=h'2" "calls=$1 1" "1 $2" fn=k '1 1' "cfn=h'2" "calls=$1 1" "1 $1" \
            "fn=h'2" "1 $(($2 + $1))" "totals: $((90003 + $2 + $1))"
    }
    write 2 20 >old
    write 12 3020 >new
    expect_causes 'f 3000'
}
