# What a limit judges under --root and --leaf: a share where it is exact, and else the whole cost.
use json
use graphs

# stacks A B: x costs A when a calls it, and B when b does.
stacks() {
    lines 'main;a 1000' "main;a;x $1" "main;b;x $2" "main;b;y ${3:-500}"
}

# The same without stacks, where the share of x under a can only be estimated.
calls() {
    graph 'main 1' "main a 1 $((1000 + $1))" "main b 1 $((1 + $2))" 'a 1000' "a x 1 $1" 'b 1' \
        "b x 1 $2" "x $(($1 + $2))"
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
