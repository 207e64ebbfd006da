# --hide charges functions to their callers.
use json
use calls
use pictures

test_a_hidden_function_is_charged_to_its_callers() {
    shop >p.out
    json top --hide='^malloc$' p.out
    expect_json 'alloc 500 500 render 380 580 parse 100 400 main 20 1000' \
        '.rows[] | .function, .self.Ir, .inclusive.Ir'
    json top --hide=alloc p.out
    expect_json 'render 580 580 parse 400 400 main 20 1000' \
        '.rows[] | .function, .self.Ir, .inclusive.Ir'
}

test_the_callees_of_a_hidden_function_pass_to_its_callers() {
    shop >p.out
    json calls --hide='^render$' alloc p.out
    expect_json '2 200' 'row("main") | .calls, .cost.Ir'
    json top --hide='^alloc$' p.out
    expect_json false '[.rows[].self_exact] | all'
    expect_json '450 400 130 20' '.rows[].self.Ir'
}

test_hiding_loses_no_cost_of_a_recorded_run() {
    recorded p.out containers.cc
    for hidden in libc 'std::' '^main$' 'lib|ld-' .; do
        for by in function file object; do
            run callsift top --hide="$hidden" --by=$by --format=json p.out
            expect_status 0
            expect_json "$(collected) true" '([.rows[].self.Ir] | add),
                all(.rows[]; 0 <= .self.Ir and .self.Ir <= .inclusive.Ir)'
        done
    done
}

test_hiding_a_recursive_function_charges_it_once() {
    compile recursion.c -static
    record toggled.out --toggle-collect=direct ./recursion
    truth=$(collected)
    record p.out ./recursion
    json top --hide='^work$' p.out
    expect_json "$truth $truth" 'row("direct") | .self.Ir, .inclusive.Ir'
    before=$(query 'row("main").self.Ir')
    json top --hide='^(work|direct)$' p.out
    expect_json $((before + truth)) 'row("main").self.Ir'
}

test_hiding_in_recorded_stacks_is_exact() {
    lines 'main;a;wrap 1' 'main;a;wrap;leaf 10' 'main;b;wrap 100' 'main;b;wrap;leaf 1000' >p.out
    json top --hide=wrap p.out
    expect_json 'leaf 1010 b 100 a 1 main 0' '.rows[] | .function, .self.Samples'
    json calls --hide=wrap leaf p.out
    expect_json '10 1000' 'row("a", "b").cost.Samples'
}

# selves OPTION... PROFILE: "NAME SELF ..." by name, whatever warning there is.
selves() {
    run callsift top --format=json "$@"
    expect_status 0
    query '.rows | sort_by(.function)[] | .function, .self[]' | paste -sd ' ' -
}

test_a_cycle_without_levels_charges_the_caller_that_paid() {
    calls_profile 'main 1' 'main a 1002' 'main b 2' 'a 2' 'a h 1001' 'b 1' 'b h 1' 'h 1001' \
        'h a 1' >p.out
    expect_equal 'a 1002 b 2 main 1' "$(selves --hide='^h$' p.out)"
}

# deep runs 10 itself and 90 in h, but its 20 nested calls of h sum to 1,000.
test_nested_calls_do_not_outweigh_what_their_caller_spent() {
    lines 'creator: callgrind-3.19.0' 'events: Ir' fl=a.c fn=main >p.out
    {
        call deep 1 1 100 && call flat 1 1 910
        lines fn=deep '1 1' && call "deep'2" 1 1 99
        lines "fn=deep'2" '1 9' && call k 20 1 1000
        lines fn=k && call h 20 1 1000
        lines fn=flat '1 10' && call h 1 1 900
        lines fn=h '1 990' && call "deep'2" 19 1 910
    } >>p.out
    expect_equal 'deep 100 flat 910 main 0' "$(selves --hide='^[hk]$' p.out)"
}

test_cost_that_nothing_visible_called_for_stays() {
    calls_profile 'start 5' 'start main 80' 'main 50' 'main handler 30' 'handler 100' >p.out
    expect_equal 'handler 70 main 80 start 5' "$(selves --hide='start|handler' p.out)"
    warns 'stays on hidden' callsift top --format=json --hide='start|handler' p.out
    expect_json '85 100' 'row("start", "handler").inclusive.Ir'
    json calls --hide=start start p.out
    expect_json 80 'row("main").cost.Ir'
}

test_a_function_that_also_runs_uncalled_passes_on_only_its_share() {
    calls_profile 'main 50' 'main thread 100' 'thread 40' 'thread work 360' 'work 360' |
        sed '/^cfn=work/{n;s/=1 /=4 /;}' >p.out
    expect_equal 'main 60 thread 30 work 360' "$(selves --hide=thread p.out)"
    warns 'no call accounts' callsift calls --hide=thread --format=json work p.out
    expect_json '90 false' 'row("main") | .cost.Ir, .exact'
}

test_several_ways_from_one_visible_function_are_no_estimate() {
    calls_profile 'main a 30' 'main b 10' 'a hub 30' 'b hub 10' 'hub 4' 'hub leaf 36' 'leaf 36' >p.out
    json calls --hide='^(a|b|hub)$' leaf p.out
    expect_json '36 4' 'row("main") | .cost.Ir, .self.Ir'
}

test_every_command_and_format_gives_the_same_self_costs() {
    calls_profile 'start 3' 'start main 1111' 'main a 11' 'main b 1100' 'a wrap 11' 'b wrap 1100' \
        'wrap 101' 'wrap leaf 1010' 'leaf 1010' | sed '/^cfn=leaf/{n;s/=1 /=2 /;}' >calls.out
    lines 'start 3' 'start;main;a;wrap 1' 'start;main;a;wrap;leaf 10' 'start;main;b;wrap 100' \
        'start;main;b;wrap;leaf 1000' >stacks.out
    hide='--hide=^(start|wrap)$'
    for profile in calls.out stacks.out; do
        expect_equal 'a 1 b 100 leaf 1010 main 0 start 3' "$(selves "$hide" $profile)" $profile
        run callsift flame --format=folded "$hide" $profile
        lines 'main;a 1' 'main;a;leaf 10' 'main;b 100' 'main;b;leaf 1000' 'start 3' | expect_output
        run callsift diff --format=json "$hide" $profile --vs $profile $profile
        expect_json '1010 100 3 1' '.rows[].self[].delta | select(. != 0)'
        run callsift calls --format=json "$hide" leaf $profile
        expect_json 'b 1000 a 10' '.rows[1:][] | .function, .cost[]'
    done
}

test_former_callers_are_visible_ones() {
    calls_profile 'main wrap 9' 'wrap 1' 'wrap leaf 8' 'leaf 8' >old
    calls_profile 'main wrap 9' 'wrap 9' >new
    json diff --hide=wrap old new
    expect_json main 'row("leaf").former_callers[]'
}

test_the_root_is_never_hidden() {
    shop >p.out
    succeeds callsift total --root=render --hide='^render$' p.out
    expect_line 580
}

test_a_hidden_chain_with_visible_leaves_takes_little_memory() {
    awk -v n=40000 'BEGIN {
        printf "events: Ir\nfn=main\ncfn=h1\ncalls=1 1\n1 %d\n", 3 * n
        for (i = 1; i <= n; i++) {
            printf "fn=leaf%d\n1 2\nfn=h%d\n1 1\ncfn=leaf%d\ncalls=1 1\n1 2\n", i, i, i
            if (i < n) printf "cfn=h%d\ncalls=1 1\n1 %d\n", i + 1, 3 * (n - i)
        }
    }' >p.out
    limit_memory 100000
    succeeds callsift calls --jobs=1 --hide='^h' --format=csv main p.out
    expect_equal 40000 "$(grep -c '^callee,1,leaf[0-9]*,,,2,1,' "$OUT")" leaves
    expect_match '^function,0,main,,,120000,0,,40000,'
}

# Every link of the chain has a caller and a leaf of its own, so each caller reaches many leaves.
test_a_hidden_chain_with_many_callers_takes_bounded_memory() {
    awk -v n=20000 'BEGIN {
        print "events: Ir"
        for (i = 1; i <= n; i++) {
            printf "fn=user%d\ncfn=h%d\ncalls=1 1\n1 3000\n", i, i
            printf "fn=leaf%d\n1 2000\nfn=h%d\n1 1000\ncfn=leaf%d\ncalls=1 1\n1 2000\n", i, i, i
            if (i < n) printf "cfn=h%d\ncalls=1 1\n1 0\n", i + 1
        }
    }' >p.out
    limit_memory 200000
    run callsift total --jobs=1 --hide='^h' --match=user p.out
    expect_line 20000000
}

test_negative_costs_go_to_the_callers_that_caused_them() {
    calls_profile 'a h -30' 'b h -10' 'h -40' >p.out
    expect_equal 'a -30 b -10' "$(selves --hide=h p.out)"
}

test_an_event_that_the_calls_lack_follows_the_first() {
    { lines 'events: Ir Dr' fn=a && call h 1 1 30 && lines fn=b && call h 1 1 10; } >p.out
    lines fn=h '1 40 8' >>p.out
    json top --hide=h --show=Dr p.out
    expect_json 'a 6 false b 2 false' '.rows[] | .function, .self.Dr, .exact'
}

# Each caller spends 20,000 on the callees of h. There are too many pairs to list them all.
test_callers_that_are_left_out_do_not_swell_the_others() {
    awk -v n=2000 'BEGIN {
        print "events: Ir"
        for (i = 0; i < n; i++) {
            printf "fn=user%d\ncfn=h\ncalls=1 1\n1 20000\n", i
            printf "fn=leaf%d\n1 20000\nfn=h\ncfn=leaf%d\ncalls=%d 1\n1 20000\n", i, i, n
        }
    }' >p.out
    json calls --hide='^h$' user0 p.out
    expect_json 20000 '[.rows[1:][].cost.Ir] | add'
    limit_memory 30000
    succeeds callsift total --jobs=1 --hide='^h$' p.out
}

# The calls of a cost more than the whole run, so h1 and h2 compete for what a has room for.
test_the_shares_do_not_depend_on_the_order_of_records() {
    calls_profile 'a h1 100' 'a h2 100' 'b h1 8' 'b h2 8' 'h1 80' 'h2 20' >p.out
    calls_profile 'h2 20' 'h1 80' 'b h2 8' 'b h1 8' 'a h2 100' 'a h1 100' >q.out
    expect_equal "$(selves --hide=h p.out)" "$(selves --hide=h q.out)"
}

# wrap is entered once from other, and from walk, which it calls.
test_a_caller_outside_a_recursion_inherits_no_nested_call() {
    lines 'volatile long sink;' 'void walk(int);' \
        'void wrap(int n) { for (int i = 0; i < 100; i++) sink++; walk(n); }' \
        'void walk(int n) { if (n) { wrap(n - 1); wrap(n - 1); } }' \
        'void other(void) { wrap(3); }' 'int main(void) { walk(7); other(); }' >w.c
    compile w.c -O0
    record stacks.out --separate-callers=100 ./w
    run callsift calls --hide='^wrap$' --format=json other stacks.out
    truth=$(query 'row("walk") | .calls, .cost.Ir' | paste -sd ' ' -)
    record p.out ./w
    run callsift calls --hide='^wrap$' --format=json other p.out
    expect_json "$truth" 'row("walk") | .calls, .cost.Ir'
}

test_the_one_call_of_a_thread_goes_to_where_it_starts() {
    recorded p.out workers.c
    run callsift calls --hide='libc\.so' --format=json start_first p.out
    expect_json 'true 1' '.rows[1] | (.function | test("clone|thread")), .calls'
    expect_no_text 'no call accounts' "$ERR"
}

test_a_share_of_a_call_is_an_estimate_within_its_caller() {
    calls_profile 'main a 30' 'main b 10' 'a h 30' 'b h 10' 'h 4' 'h leaf 400' 'leaf 400' |
        sed '/^cfn=leaf/{n;s/^calls=1/calls=20/;}' >p.out
    warns 'no call accounts' callsift calls --hide='^h$' --format=json a p.out
    expect_json '30 false' 'row("leaf") | .cost.Ir, .exact'
    expect_json true 'row("main").exact'
}
