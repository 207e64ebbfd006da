# tree, top --root, and ratios.
use json
use graphs

stacks() {
    lines 'main 5' 'main;parse 20' 'main;parse;read 300' 'main;draw 600' 'main;draw;read 70' \
        'main;draw;tiny 5' >p.folded
}

test_a_tree_is_costliest_first() {
    stacks
    json tree p.folded
    expect_json 'true 0 main 5 1000 1 draw 600 675 2 read 70 70 1 parse 20 320 2 read 300 300' \
        '.exact, (.rows[] | .depth, .function, .self.Samples, .inclusive.Samples)'
    succeeds callsift tree p.folded
    expect_match '[0-9]  main'
    expect_match '[0-9]      read'
    expect_no_text estimate
    json tree --min=0.5 --root=draw p.folded
    expect_json 'draw read tiny' '.rows[].function'
    json tree --min=0.5 p.folded
    expect_json 5 'row("tiny").self.Samples'
    json tree --depth=1 p.folded
    expect_json 'main draw parse' '.rows[].function'
}

test_a_reversed_tree_goes_on_to_the_callers() {
    stacks
    json tree --reverse --min=10 p.folded
    expect_json 'draw 600 600 main 0 600 read 370 370 parse 0 300 main 0 300' \
        '.rows[] | .function, .self.Samples, .inclusive.Samples'
}

test_a_tree_shows_changes_and_what_is_gone() {
    stacks
    lines 'main 5' 'main;parse 20' 'main;parse;read 400' >new.folded
    json tree --base=p.folded new.folded
    expect_json 'main -575 draw -675 read -70 parse 100 read 100' '.rows[] | .function, .change.Samples.delta'
}

test_an_estimate_says_so_and_children_never_exceed_their_parent() {
    recorded p.out recursion.c
    json tree --min=0 p.out
    expect_json "false $(collected)" '.exact, ([.rows[].self.Ir] | add)'
    query '.rows[] | "\(.depth) \(.inclusive.Ir) \(.self.Ir)"' |
        awk '{ if ($1 > 0 && (room[$1 - 1] -= $2) < 0) exit 1; room[$1] = $2 - $3 }' ||
        fail 'children exceed their parent'
    succeeds callsift tree p.out
    expect_text '~ marks an estimate'
}

test_a_deep_tree_needs_no_deep_stack() {
    use generate
    chain 200000 >p.out
    succeeds callsift tree --min=99.9 p.out
    succeeds callsift tree --min=0 --format=csv p.out
    expect_equal 200001 "$(grep -c . "$OUT")" lines
}

test_the_rows_under_a_root_sum_to_its_inclusive_cost() {
    compile recursion.c
    record truth.out --toggle-collect=ping ./recursion
    expected=$(collected)
    for option in --separate-callers=0 --separate-callers=100; do
        record p.out $option ./recursion
        for by in function file; do
            json top --root=ping --by=$by p.out
            expect_json "$expected $expected" '.total.Ir, ([.rows[].self.Ir] | add)'
        done
    done
}

test_under_a_root_a_shared_function_is_an_estimate() {
    graph 'main 1' 'main f 1 130' 'main shared 3 60' 'f 10' 'f own 2 100' 'f shared 1 20' 'own 100' \
        'shared 40' 'shared deep 4 40' 'deep 40' >p.out
    json top --root=f p.out
    expect_json 'own 100 2 true true deep 10 null false false f 10 1 true true shared 10 1 true false' \
        '.rows | sort_by(-.self.Ir, .function)[] | .function, .self.Ir, .calls, .exact, .self_exact'
    stacks
    json top --root=draw p.folded
    expect_json 'draw 600 true read 70 true tiny 5 true' '.rows[] | .function, .self.Samples, .exact'
    json top --root=f --by=line p.out
    expect_json '130 false' '.rows[] | .self.Ir, .exact'
}

test_ratios() {
    lines 'events: Ir Dr D1mr' fn=main '1 10 0 0' cfn=f 'calls=4 1' '1 90 40 5' fn=f '1 90 40 5' >p.out
    json top --show=Ir,D1mr/Dr,Ir/calls p.out
    expect_json '0.125 22.5 null 0.125' \
        '(row("f").self | .["D1mr/Dr"], .["Ir/calls"]), (row("main") | .self, .inclusive)["D1mr/Dr"]'
    succeeds callsift top --show=D1mr/Dr p.out
    expect_match '12.50% .* f'
    json calls --show=Ir/calls main p.out
    expect_json 22.5 'row("f").cost["Ir/calls"]'
    succeeds callsift total --show=Ir/Dr p.out
    echo 2.50000 | expect_output
    refuses 'needs rows that are called' callsift total --show=Ir/calls p.out
    refuses 'is a ratio' callsift diff --show=Ir/Dr p.out p.out
    refuses 'is a ratio' callsift flame --show=Ir/Dr p.out
    refuses Dx callsift top --show=Ir/Dx p.out
}
