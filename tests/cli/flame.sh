# The stacks of callsift flame, as it folds them. flame_svg.sh has the picture.
use pictures

folded() {
    run callsift flame --format=folded "$@"
    expect_status 0
    ! grep -v 'some of the stacks are estimates' "$ERR" || fail 'an unexpected warning'
}

# inside FUNCTION: what Callgrind collects in that function of ./paths.
inside() {
    record inside.out "--toggle-collect=$1" ./paths
    collected
}

# expect_any_order PROFILE OPTION...: with each option, shuffling or merging changes no stack.
expect_any_order() {
    profile=$1
    shift
    for order in 1 2 3; do
        shuffled "$order" "$profile" >"order$order.out"
    done
    ! cmp -s order1.out order2.out || fail "$profile was not shuffled"
    callsift merge order3.out -o merged.out
    for option; do
        callsift flame --format=folded "$option" "$profile" >first.folded 2>/dev/null
        for other in order1.out order2.out order3.out merged.out; do
            run callsift flame --format=folded "$option" "$other"
            expect_same first.folded
        done
    done
}

test_a_function_is_shared_among_its_callers_by_call_cost() {
    calls_profile 'main 5' 'main a 110' 'main b 920' 'a 10' 'a c 100' 'b 20' 'b c 900' \
        'c 600' 'c d 400' 'd 400' >p.out
    folded p.out
    expect_output <<'END'
main 5
main;a 10
main;a;c 60
main;a;c;d 40
main;b 20
main;b;c 540
main;b;c;d 360
END
}

test_a_function_entered_without_a_call_also_stands_at_the_base() {
    calls_profile 'main 50' 'main handler 30' 'handler 100' >p.out
    folded p.out
    lines 'handler 70' 'main 50' 'main;handler 30' | expect_output
}

test_a_cycle_that_nothing_enters_is_kept() {
    calls_profile 'a 10' 'a b 30' 'b 10' 'b a 20' 'c 7' 'c d 9' 'd 0' 'd c 9' >p.out
    expect_faithful p.out
    expect_equal 27 "$(stacks_cost . stacks.folded)"
}

test_mutual_recursion_keeps_self_costs_and_the_total() {
    recorded p.out paths.c
    expect_faithful p.out
    expect_equal "$(collected)" "$(stacks_cost . stacks.folded)"
}

test_the_ways_into_a_recursion_have_their_true_widths() {
    compile paths.c
    record p.out ./paths
    folded p.out
    for way in deep shallow; do
        # Each stack is rounded to a whole count.
        expect_near "$(inside "$way")" "$(grep -c ";$way;" "$OUT")" \
            "$(stacks_cost ";${way}[; ]")" "$way"
    done
}

# Both run and import call the loop, which calls import too.
test_a_costly_call_into_a_cycle_is_not_dropped() {
    calls_profile 'main run 6000' 'main start 4000' 'run loop 6000' 'start import 4000' \
        'import loop 7000' 'loop import 3000' 'loop 10000' >p.out
    expect_faithful p.out
    expect_equal 6000 "$(stacks_cost '^main;run;' stacks.folded)" run
    expect_equal 4000 "$(stacks_cost '^main;start;import;loop' stacks.folded)" start
}

# Without the call from b to a, costs alone would make x 75,000 wide.
test_calls_into_a_cycle_get_their_due() {
    calls_profile 'main x 60000' 'main y 40000' 'x a 60000' 'y b 40000' 'a b 40000' 'b a 30000' \
        'a 50000' 'b 50000' >p.out
    folded p.out
    expect_near 60000 500 "$(stacks_cost '^main;x;')" x
    expect_near 40000 500 "$(stacks_cost '^main;y;')" y
}

# main calls b for more than a, but that is 3/5 of the calls to b, and 20/21 of those to a.
test_a_cycle_is_broken_at_its_least_missed_call() {
    for self in 2000 3000 4000 5000; do
        calls_profile 'main a 200000' 'main b 300000' 'a b 200000' 'b a 10000' 'a 10000' \
            'b 490000' "main $self" >p.out
        folded p.out
        lines "main $self" 'main;a 10000' 'main;a;b 190000' 'main;b 300000' | expect_output
    done
}

# Only under f does g call f.
test_a_nested_call_is_not_taken_for_a_way_in() {
    {
        echo 'creator: callgrind-3.19.0'
        calls_profile 'main f 100' 'main g 900' 'f 10' 'f g 90' 'g 910' "g f'2 80" "f'2 80"
        echo 'totals: 1000'
    } >p.out
    folded p.out
    expect_line 'main;f 90'
    expect_no_text 'g;f'
    # Here it is the only way.
    folded --root=g p.out
    lines 'g 910' 'g;f 80' | expect_output
}

# In the last two runs, f2 leads to both a plain and a nested call between two functions.
test_the_order_of_records_does_not_matter() {
    for seed in 1 2 3 71 73; do
        tangled_profile "$seed" >p.out
        expect_any_order p.out --show=Ir --root=f1 --root=f2 '--hide=^f[24]$'
    done
}

test_the_order_of_equal_costs_does_not_matter() {
    ladder_profile 16 >p.out
    expect_any_order p.out --show=Ir --root=f2_1 --hide=f3_0
}

test_the_order_of_a_real_profile_does_not_matter() {
    for callers in 0 2; do
        recorded p.out recursion.c --compress-strings=no --compress-pos=no \
            "--separate-callers=$callers"
        expect_any_order p.out --show=Ir --root=ping --hide=^_dl_
    done
}

test_the_order_of_files_and_parts_does_not_matter() {
    tangled_profile 1 >a.out
    tangled_profile 2 >b.out
    callsift flame --format=folded a.out b.out >first.folded
    folded b.out a.out
    expect_same first.folded
    {
        sed '1!d' a.out
        echo 'part: 1' && sed 1d b.out
        lines 'part: 2' 'desc: Trigger: Program termination' && sed 1d a.out
    } >parts.out
    folded parts.out
    expect_same first.folded
}

# hub_profile: a hundred functions call hub for 5,000 each, and wide calls it for 500,000. Hub
# spends 10,002 of that in leaf.
hub_profile() {
    calls_profile 'main wide 500000' 'wide hub 500000' 'hub 989998' 'hub leaf 10002' 'leaf 10002'
    awk 'BEGIN { for (i = 0; i < 100; i++)
        printf "fn=main\ncfn=f%d\ncalls=1 1\n1 5000\nfn=f%d\ncfn=hub\ncalls=1 1\n1 5000\n", i, i }'
}

test_a_wide_stack_gets_its_exact_share_beside_thin_ones() {
    hub_profile >p.out
    folded p.out
    expect_line 'main;wide;hub;leaf 5001'
}

# The other 5,001 make 25 pieces of a 5,000th of the total.
test_thin_shares_are_spread_over_many_stacks() {
    hub_profile >p.out
    folded p.out
    expect_equal 25 "$(grep -cE '^main;f[0-9]+;hub;leaf 20[01]$' "$OUT")"
}

test_a_very_thin_call_stays_where_it_was_made() {
    calls_profile 'main 1000000' 'main a 10' 'main b 10' 'a 1' 'a f 6' 'a g 3' 'b 1' 'b f 3' \
        'b g 6' 'f 9' 'g 9' >p.out
    folded p.out
    lines 'main 1000000' 'main;a 1' 'main;a;f 6' 'main;a;g 3' 'main;b 1' 'main;b;f 3' 'main;b;g 6' |
        expect_output
    expect_empty "$ERR"
}

test_thin_calls_do_not_swell_the_widest_stack() {
    {
        calls_profile 'main wide 800000' 'main narrow 200000' 'wide hub 800000' 'narrow hub 200000'
        awk 'BEGIN { for (i = 0; i < 10000; i++)
            printf "fn=f%d\n1 100\nfn=hub\ncfn=f%d\ncalls=1 1\n1 100\n", i, i }'
    } >p.out
    expect_faithful p.out
    expect_near 200000 1000 "$(stacks_cost '^main;narrow;' stacks.folded)" narrow
}

test_many_thin_calls_stay_with_their_callers() {
    {
        calls_profile 'main 980000' 'main many 10000' 'main hub 10000' 'hub 20000'
        awk 'BEGIN { for (i = 0; i < 2000; i++)
            printf "fn=many\ncfn=f%d\ncalls=1 1\n1 5\nfn=f%d\ncfn=hub\ncalls=1 1\n1 5\n", i, i }'
    } >p.out
    folded p.out
    expect_line 'main;hub 10000'
    expect_equal 10000 "$(stacks_cost '^main;many;')"
}

test_separate_callers_give_exact_widths() {
    compile paths.c
    record p.out --separate-callers=100 ./paths
    expect_faithful p.out
    for path in cheap dear; do
        record part.out "--toggle-collect=$path" ./paths
        truth=$(facts part.out | awk '$1 == "self" && $2 == "work" { print $3 }')
        expect_equal "$truth" "$(stacks_cost ";main;$path;middle;work " stacks.folded)" "$path"
    done
    expect_match ';main;shallow;odd;even;odd;even [0-9]+$' stacks.folded
    succeeds callsift flame p.out
    expect_text '>Exact: '
    folded --root=odd p.out
    expect_match '^odd;even;odd;even [0-9]+$'
}

test_lazy_binding_and_direct_recursion_are_still_exact() {
    compile calls.c -Wl,-z,lazy
    record p.out --separate-callers=100 --cache-sim=yes ./calls
    expect_text _dl_runtime_resolve p.out
    succeeds callsift flame p.out
    expect_text '>Exact: '
}

test_too_few_callers_are_not_called_exact() {
    recorded p.out paths.c --separate-callers=1
    expect_faithful p.out
    succeeds callsift flame p.out
    expect_text 'partly estimated'
    expect_no_text 'Exact:'
}

test_root_has_its_inclusive_cost() {
    compile paths.c
    record calls.out ./paths
    record callers.out --separate-callers=100 ./paths
    for root in dear middle shallow odd even; do
        truth=$(inside "$root")
        for profile in calls.out callers.out; do
            folded "--root=$root" "$profile"
            expect_equal "$truth" "$(stacks_cost "^${root}[; ]")" "$root in $profile"
            expect_equal "$truth" "$(stacks_cost .)" "all of $root in $profile"
        done
    done
}

test_root_takes_its_share_of_a_callee() {
    calls_profile 'main a 110' 'main b 900' 'a 10' 'a c 100' 'b c 900' 'c 600' 'c d 400' \
        'd 400' >p.out
    folded --root=a p.out
    lines 'a 10' 'a;c 60' 'a;c;d 40' | expect_output
    refuses nothing callsift flame --root=nothing p.out
}

# Only r leads to f and g, whose calls to each other cost far more than r does.
test_root_takes_all_of_a_recursion_that_only_it_calls() {
    {
        echo 'creator: callgrind-3.19.0'
        calls_profile 'main r 1100' 'main h 900' 'r h 100' 'h 1000' 'r f 1000' 'f 100' 'f g 900' \
            'g 100' "g f'2 800" "f'2 400" "f'2 g'2 2000" "g'2 400" "g'2 f'2 1600"
        echo 'totals: 2000'
    } >p.out
    folded --root=r p.out
    lines 'r;f 500' 'r;f;g 500' 'r;h 100' | expect_output
}

test_a_root_on_a_cycle_keeps_the_costs_of_its_calls() {
    {
        echo 'creator: callgrind-3.19.0'
        calls_profile 'main r 1000' 'r a 900' 'r b 100' 'a c 900' 'b c 100' 'c 990' "c r'2 10" \
            "r'2 10"
        echo 'totals: 1000'
    } >p.out
    folded --root=r p.out
    lines 'r 10' 'r;a;c 891' 'r;b;c 99' | expect_output
}

test_folded_stacks_come_back_the_same() {
    lines 'a 1' 'a;b 20' 'a;b;a 300' 'a;b;a;b 4000' "a;f'2;it's 5" 'c d;e<f, g> 9007199254740993' \
        'r;r;r 7' >p.folded
    folded p.folded
    expect_same p.folded
}

test_recorded_stacks_take_root_hide_and_reverse() {
    lines 'main;a;lib;c 1' 'main;b;a;c 20' 'main;b;a;a 300' 'main;b;lib 4000' >p.folded
    folded --root=a p.folded
    lines 'a;a 300' 'a;c 20' 'a;lib;c 1' | expect_output
    folded --hide='^(lib|a)$' p.folded
    lines 'main;b 4300' 'main;b;c 20' 'main;c 1' | expect_output
    folded --reverse p.folded
    lines 'a;a;b;main 300' 'c;a;b;main 20' 'c;lib;a;main 1' 'lib;b;main 4000' | expect_output
}

test_show_chooses_the_event() {
    lines 'events: Ir Dr' fl=a.c fn=main '1 5 1' cfn=f 'calls=1 1' '1 7 30' fn=f '1 7 30' >p.out
    folded --show=Dr p.out
    lines 'main 1' 'main;f 30' | expect_output
    refuses 'one event' callsift flame --show=Ir,Dr p.out
}

test_a_name_cannot_break_a_line() {
    printf 'events: Ir\nfl=a.c\nfn=[u8; 4]\033\n1 5\n' >p.out
    folded p.out
    lines '[u8: 4]\x1b 5' | expect_output
}

test_negative_costs_are_refused() {
    calls_profile 'a 5' 'b -3' >p.out
    calls_profile 'a 5' >good.out
    refuses 'negative costs' callsift flame p.out
    refuses 'negative costs' callsift flame --base=p.out good.out
    refuses 'negative costs' callsift graph p.out
}

test_two_to_the_sixty_paths_stay_small() {
    ladder_profile 60 >p.out
    limit_memory 400000
    expect_faithful p.out
    expect_equal 120000000 "$(stacks_cost . stacks.folded)"
    expect_at_most 70000 "$(wc -l <stacks.folded)" lines
    succeeds callsift flame p.out
    expect_at_most 3000000 "$(wc -c <"$OUT")" bytes
}

test_a_very_deep_chain_stays_small() {
    chain_profile 200000 >p.out
    limit_memory 1000000
    for option in --show=Ir --root=f2 --hide=7 --base=p.out; do
        succeeds callsift flame "$option" p.out
        expect_text 'highest stacks are cut off'
        expect_at_most 200000 "$(wc -c <"$OUT")" bytes
    done
    succeeds callsift flame --reverse p.out
    expect_at_most 3000000 "$(wc -c <"$OUT")" bytes
    refuses 'more than 1 GiB' callsift flame --format=folded p.out
    refuses 'more than 1 GiB' callsift flame --format=folded --reverse p.out
}

# With --large, the benchmark's compiler and interpreter too.
test_large_profiles_keep_self_costs_in_a_small_file() {
    for profile in "$DATA/demo/demo.out" \
        ${LARGE_PROFILES:+"$LARGE_PROFILES/compiler.out" "$LARGE_PROFILES/interpreter.out"}; do
        expect_faithful "$profile"
        expect_equal "$(awk '$1 == "totals:" { print $2 }' "$profile")" \
            "$(stacks_cost . stacks.folded)"
        succeeds callsift flame "$profile"
        expect_at_most 3000000 "$(wc -c <"$OUT")" bytes
    done
}

test_tangled_runs_keep_self_costs_and_their_base() {
    for seed in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20; do
        tangled_profile "$seed" >p.out
        expect_faithful p.out
        expect_no_match '^f' stacks.folded
        folded --root=f1 p.out
        expect_equal "$(awk '$2 == "f1" { print $3 }' p.out)" "$(stacks_cost '^f1[; ]')" "seed $seed"
        expect_no_match '^(main|f[02-9])'
    done
}
