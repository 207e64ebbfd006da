# What a limit judges under --root and --leaf: a share where it is exact, and else the whole cost.
use json
use graphs

# stacks A B: x costs A when a calls it, and B when b does.
stacks() {
    lines 'main;a 1000' "main;a;x $1" "main;b;x $2" "main;b;y ${3:-500}"
}

# The same without stacks. Both reach x through via, so its share under a can only be estimated.
calls() {
    graph 'main 1' "main a 1 $((1000 + $1))" "main b 1 $((1 + $2))" 'a 1000' "a via 1 $1" 'b 1' \
        "b via 1 $2" "via x 2 $(($1 + $2))" "x $(($1 + $2))"
}

test_an_exact_share_is_judged() {
    stacks 1000 9000 >old
    stacks 1300 9000 >new
    passes --fail-function=10%
    fails --root=a --fail-function=10%
    expect_json 'x 1000 1300' '.failures[] | .function, .change.old, .change.new'
    fails --root=a --fail-inclusive=x=10%
    stacks 1000 18000 >new
    passes --root=a --fail-function=10% --fail-inclusive=x=10% --fail-total=0
}

test_an_estimated_share_is_not_judged() {
    calls 1000 9000 >old
    calls 1000 18000 >new
    fails --root=a --fail-function=10%
    expect_json 'x 10000 19000' '.failures[] | .function, .change.old, .change.new'
    passes --root=a --fail-total=0
}

test_a_named_function_outside_the_root_is_judged_whole() {
    stacks 1000 9000 500 >old
    stacks 1000 9000 5000 >new
    passes --root=a --fail-function=10%
    fails --root=a --fail-inclusive=y=10%
    expect_json 'y 500 5000' '.failures[] | .function, .change.old, .change.new'
}

test_the_total_under_a_leaf_is_the_cost_of_the_leaf() {
    for write in stacks calls; do
        $write 1000 9000 >old
        $write 1000 9100 >new
        passes --leaf=x --fail-total=100
        expect_json '10000 10100' '.total[] | .old, .new'
        fails --leaf=x --fail-total=99
    done
}

test_a_gate_must_not_ignore_its_leaf() {
    stacks 1000 9000 >old
    stacks 9000 9000 >new
    refuses x callsift diff --leaf=x --ignore='^x$' --fail-total=1% old new
}

test_the_calls_from_under_the_root_are_an_exact_share() {
    calls 1000 9000 >old
    calls 1300 9000 >new
    fails --root=a --fail-inclusive=via=10%
    expect_json 'via 1000 1300' '.failures[] | .function, .change.old, .change.new'
    json top --root=a new
    expect_json '1 1300 true' 'row("via") | .calls, .inclusive.Ir, .exact'
    expect_json 'null false' 'row("x") | .calls, .exact'
}

test_estimates_must_not_decide_a_total() {
    calls 1000 9000 >old
    calls 1300 9000 >new
    refuses 'only an estimate of the total' callsift diff --root=a --match='^x$' --fail-total=10% old new
    # a has 1,000 on each side, and x between 0 and 20.
    calls 10 10 >old
    calls 10 10 >new
    passes --root=a --ignore=via --fail-total=20
    refuses 'only an estimate' callsift diff --root=a --ignore=via --fail-total=19 old new
    sed 's/^1 1000$/1 2000/; s/^1 1010$/1 2010/' old >new
    fails --root=a --ignore=via --fail-total=50%
}

test_an_estimated_way_to_the_leaf_is_refused() {
    calls 1000 9000 >old
    calls 1300 9000 >new
    refuses 'only an estimate of a,' callsift diff --leaf=x --fail-inclusive=a=10% old new
    json top --leaf=x new
    expect_json 'null 2' '(row("via"), row("x")) | .calls'
    run callsift list '^(a|via)$' --leaf=x --format=json new
    expect_json 'via null x 2' '.rows | sort_by(.target)[] | select(.kind == "call") | .target, .count'
}

test_a_leaf_that_is_new_has_grown_from_nothing() {
    lines 'main;a 1000' >old
    stacks 10 20 >new
    fails --leaf=x --fail-total=0
    expect_json '0 30' '.total[] | .old, .new'
    refuses "no function is named 'x'" callsift diff --leaf=x --fail-total=0 new old
}

# by_callgrind LINE...: a graph in which f'2 is a nested f.
by_callgrind() {
    echo 'creator: callgrind-3.19.0'
    graph "$@"
}

test_a_way_to_the_leaf_through_hidden_code_is_no_certain_one() {
    for side in old:10 new:1000; do
        k=${side#*:}
        by_callgrind 'main 1' 'main b 1 30' "main a 1 $((k + 2))" 'b 10' 'b c 1 20' 'c 10' 'c a 1 10' \
            'a 11' "a a'2 1 $((k + 1))" "a'2 1" "a'2 b 1 $k" "b $k" >"${side%:*}"
    done
    run callsift diff --leaf=b --hide='^a$' --fail-inclusive=main=5% old new
    expect_status 2
}

test_what_lies_beside_the_root_or_under_the_leaf_gets_no_exact_cost() {
    by_callgrind 'main 24' 'main e 1 106' 'main b 1 110' 'e 33' 'e a 1 80' 'a 123' 'b 23' 'b a 1 43' \
        'b e 1 44' "e b'2 1 37" "b'2 37" >p.out
    run callsift top --root=e --leaf=a --format=json p.out
    expect_json '' 'row("b") | select(.exact)'
    by_callgrind 'main 42' 'main b 1 228' 'b 96' 'b e 1 132' 'e 53' 'e b.part.0 1 79' 'b.part.0 79' >p.out
    run callsift top --leaf=b --format=json p.out
    expect_json '228' '(row("e") | select(.exact)), .total.Ir'
}
