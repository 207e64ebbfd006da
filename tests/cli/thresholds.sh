# Each threshold of the analyses, with a profile just on either side of it.
use json
use graphs

# expect_cause FUNCTION: the first.
expect_cause() {
    passes
    expect_json "$1" '.causes[0].function'
}

# numbered COUNT TEXT: that many lines of the text, with 1, 2, ... in place of each @.
numbered() {
    awk -v count="$1" -v text="$2" 'BEGIN {
        for (i = 1; i <= count; i++) { line = text; gsub(/@/, i, line); print line }
    }'
}

# ---- analysis/blame.c

# one_call CALLS COST
one_call() {
    graph 'f 1' "f h $1 $2" "h $2"
}

# FEW_CALLS
test_up_to_5_percent_more_calls_do_not_explain_a_threefold_cost() {
    one_call 1000 10000 >old
    one_call 1049 30000 >new
    expect_cause h
    one_call 1051 30000 >new
    expect_cause f
}

# OUT_OF_PROPORTION
test_1_percent_more_calls_explain_less_than_4_percent_more_cost() {
    one_call 1000 100000 >old
    one_call 1010 103900 >new
    expect_cause f
    one_call 1010 104100 >new
    expect_cause h
}

# two_callers COST-FOR-F COST-FOR-G: f's own cost changes a little with the first.
two_callers() {
    graph "f $(($1 % 7 + 1))" 'g 1' "f h 10 $1" "g h 10 $2" "h $(($1 + $2))"
}

# OTHERS_SHARE
test_other_callers_clear_a_helper_if_they_have_5_percent_of_it() {
    two_callers 9490 510 >old
    two_callers 20000 510 >new
    expect_cause f
    two_callers 9510 490 >old
    two_callers 20000 490 >new
    expect_cause h
}

# OTHERS_CHANGE
test_other_callers_may_change_by_a_thousandth_of_their_cost() {
    two_callers 100000 100000 >old
    two_callers 200000 100099 >new
    expect_cause f
    two_callers 200000 100101 >new
    expect_cause h
}

# OTHERS_PART
test_other_callers_may_change_by_a_tenth_as_much_as_the_one() {
    two_callers 1000000 1000000 >old
    two_callers 1010000 1000999 >new
    expect_cause f
    two_callers 1009000 1000999 >new
    expect_cause h
}

# workload CALLS-OF-A-AND-B CALLS-OF-C COST-OF-C: a call of a or b costs 10.
workload() {
    graph 'main 1' "main a $1 ${1}0" "main b $1 ${1}0" "main c $2 $3" "a ${1}0" "b ${1}0" "c $3"
}

# SAME_RATIO. The workload doubles, so 1,940 to 2,060 calls of c go with it.
test_calls_within_3_percent_of_the_workload_explain_only_their_part() {
    workload 1000 1000 1000 >old
    for case in 1939:main 1941:c 2059:c 2061:main; do
        workload 2000 "${case%:*}" 100000 >new
        expect_cause "${case#*:}"
    done
}

# MANY_CALLS and MANY_FUNCTIONS
test_a_workload_shows_in_three_functions_with_ten_calls() {
    workload 10 10 100 >old
    workload 20 20 9000 >new
    expect_cause c
    workload 10 9 100 >old
    workload 20 18 9000 >new
    expect_cause main
}

# Together, a and b cost 2,000. Their calls double, and those of c treble.
test_the_workload_is_that_of_half_the_cost() {
    for case in 1999:main 2001:c; do
        workload 100 100 "${case%:*}" >old
        workload 200 300 100000 >new
        expect_cause "${case#*:}"
    done
}

# ---- view/causes.c

# MOST_CAUSES
test_ten_causes_are_listed() {
    graph 'main 1' >old
    graph 'main 1' "$(numbered 11 'f@ 100')" >new
    passes
    expect_json 10 '.causes | length'
}

# MOST_EFFECTS
test_three_callees_of_a_cause_are_listed() {
    graph 'main 1' >old
    graph 'main 1' "$(numbered 4 'main f@ 1 100')" "$(numbered 4 'f@ 100')" >new
    passes
    expect_json 'f1 f2 f3' '.causes[0].callees[]'
}

# MINOR
test_a_cause_has_a_twentieth_of_the_largest() {
    graph 'main 1' >old
    graph 'main 1' 'a 2000' 'b 100' 'c 99' >new
    passes
    expect_json 'a b' '.causes[].function'
}

# SLIGHT. The cause has 9,799 + 101 + 100 = 10,000.
test_a_callee_has_more_than_a_hundredth_of_its_cause() {
    graph 'main 1' >old
    graph 'main 9800' 'main a 1 101' 'main b 1 100' 'a 101' 'b 100' >new
    passes
    expect_json '10000 a' '.causes[0] | .delta, .callees[]'
}

# CLEAR
test_a_clear_cause_has_a_fifth_of_all_blame() {
    graph 'main 1' >old
    for case in 1:true 6:false; do
        graph "main ${case%:*}" "$(numbered 5 'f@ 100')" >new
        passes
        expect_json "${case#*:}" '.causes[0].clear'
    done
}

# ---- analysis/renames.c and canonical.c

expect_gone() {
    passes
    expect_json "$1" '.rows[] | select(.status == "gone") | .function'
}

# calling NAME COST
calling() {
    graph 'main 1' "main $1 1 $2" "$1 $2"
}

# LEAST_COST
test_a_renamed_function_is_known_from_a_cost_of_16() {
    for case in 16: 15:before; do
        calling before "${case%:*}" >old
        calling after "${case%:*}" >new
        expect_gone "${case#*:}"
    done
}

# COST_TOLERANCE
test_a_renamed_function_may_change_by_a_tenth() {
    calling before 1000 >old
    for case in 899:before 900: 1100: 1101:before; do
        calling after "${case%:*}" >new
        expect_gone "${case#*:}"
    done
}

# MOST_ROUNDS. Each round pairs one more of the chain.
test_renames_are_followed_eight_calls_deep() {
    for side in old new; do
        graph 'main 1' "main ${side}1 1 900" "$(numbered 9 "$side@ 100")" \
            "$(for i in 1 2 3 4 5 6 7 8; do echo "$side$i $side$((i + 1)) 1 $((900 - 100 * i))"; done)" >$side
    done
    expect_gone old9
}

# LEAST_CRATE_DIGITS and RUST_HASH_DIGITS
test_a_hash_in_a_name_of_rust_has_its_length() {
    graph 'a[11111111]::f 1' 'b[1111111]::f 1' 'c::h111111111111111 1' 'd::h1111111111111111 1' \
        'e::h11111111111111111 1' >old
    sed '/^fn=/y/1/2/' old >new
    expect_gone 'b[1111111]::f c::h111111111111111 e::h11111111111111111'
}

# ---- analysis/moves.c

# split OTHERS: part is split out of g, whose rest is inlined into b. That many callers of part come
# before g, with calls that cost nothing.
split() {
    graph 'a 10' 'b 10' 'a g 5 500' 'b g 5 500' 'g 1000' >old
    graph 'a 10' 'b 10' 'a g 5 500' "$(numbered "$1" 'c@ part 1 0')" 'g 10' 'g part 5 490' \
        'b part 5 490' 'part 980' >new
}

# MOST_CALLERS
test_what_a_function_was_split_out_of_is_among_its_first_16_callers() {
    split 15
    passes --fail-function=10%
    split 16
    fails --fail-function=10%
}

# ---- analysis/inclusive.c

# EXIT_SLACK. The cycle of f and g costs 30, and f's call to g should cost 20.
test_levels_are_trusted_if_a_call_costs_up_to_16_too_much() {
    for case in 36:true 37:false; do
        lines 'creator: callgrind-3.19.0' 'events: Ir' fn=main '1 100' cfn=f 'calls=1 1' \
            "1 $((10 + ${case%:*}))" fn=f '1 10' cfn=g 'calls=1 1' "1 ${case%:*}" fn=g '1 10' \
            "cfn=f'2" 'calls=1 1' '1 10' "fn=f'2" '1 10' 'totals: 130' >p.out
        run callsift top --format=json p.out
        expect_json "${case#*:}" 'row("f").exact'
    done
}

# ---- symbols/inline_map.c and names.c

# addr2line_says COMMANDS: stands in for addr2line. They print a function and a place for $address.
addr2line_says() {
    : >app
    mkdir -p bin
    lines '#!/bin/sh' "while read -r address; do echo \$address; $1; done" >bin/llvm-addr2line
    chmod +x bin/llvm-addr2line
    PATH=$PWD/bin:$PATH
}

# TOLERATED_LINES
test_an_object_is_another_build_if_more_than_one_line_in_200_differs() {
    addr2line_says 'echo main; echo a.c:5'
    for same in 199 198; do
        lines 'positions: instr line' 'events: Ir' ob=app fl=a.c fn=main "$(numbered $same '@ 5 1')" \
            '999 6 1' >$same.out
    done
    succeeds callsift top --inlines 199.out
    warns 'not the build that was profiled' callsift top --inlines 198.out
}

# nameless COUNT: functions at 0x10, 0x20, ..., 0x90, 0x100, ...
nameless() {
    lines 'events: Ir' ob=app 'fl=???' "$(numbered "$1" 'fn=0x@0\n0 1')" >p.out
}

# TOLERATED_INSIDES. The first address, and the byte before it, lie in one function.
test_symbols_are_of_another_build_if_more_than_one_address_in_20_starts_no_function() {
    # shellcheck disable=SC2016 # the stand-in expands it
    addr2line_says 'case $address in 0x10 | 0xf) echo f ;; *) echo f$address ;; esac; echo a.c:1'
    nameless 20
    warns 'tail calls' callsift top --symbols=app p.out
    nameless 19
    refuses 'another build' callsift top --symbols=app p.out
}

# LEAST_NAMED. Five of the addresses have a symbol, and a quarter is rounded down.
test_symbols_must_name_a_quarter_of_the_functions() {
    # shellcheck disable=SC2016 # the stand-in expands it
    addr2line_says 'case $address in 0x[1-5]0) echo f$address ;; *) echo "??" ;; esac; echo "??:0"'
    nameless 23
    warns 'tail calls' callsift top --symbols=app p.out
    nameless 24
    refuses 'has no symbols' callsift top --symbols=app p.out
}
