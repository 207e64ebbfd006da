# callsift graph.
use pictures

# outline OPTION...: the graph in $OUT as "NAME|LINE|..." and "CALLER -> CALLEE|LINE|...", sorted.
outline() {
    succeeds callsift graph "$@"
    awk -F '"' '
        { split($1, words, " "); label = $2; gsub(/\\[nl] ?/, "|", label); gsub(/^ |\|$/, "", label) }
        /^  n[0-9]+ \[/ { print label; sub(/\|.*/, "", label); names[words[1]] = label }
        /^  n[0-9]+ -> / { print names[words[1]] " -> " names[words[3]] "|" label }' "$OUT" |
        sed 's/×/x/g' | LC_ALL=C sort >outline
    cp outline "$OUT"
}

# expect_nodes NAME...: exactly these, in byte order.
expect_nodes() {
    expect_equal "$*" "$(sed '/ -> /d;s/|.*//' "$OUT" | LC_ALL=C sort | paste -s -d ' ' -)" nodes
}

# uncalled: how many nodes of the DOT in $OUT have no arrow from another.
uncalled() {
    awk '/^  n[0-9]+ \[/ { nodes[$1] = 1 } $2 == "->" && $1 != $3 { called[$3] = 1 }
        END { for (node in nodes) count += !(node in called); print count }' "$OUT"
}

write_diamond() {
    calls_profile 'main 100' 'main a 3000' 'main b 6900' 'a 1000' 'a c 2000' 'b 860' 'b c 6000' \
        'b small 40' 'small 40' 'c 5000' 'c d 3000' 'd 3000' >p.out
}

test_nodes_and_edges_show_shares_and_counts() {
    write_diamond
    outline p.out
    expect_output <<'END'
a -> c|20.00%|1x
a|30.00% (self 10.00%)|1x
b -> c|60.00%|1x
b|69.00% (self 8.60%)|1x
c -> d|30.00%|1x
c|80.00% (self 50.00%)|2x
d|30.00% (self 30.00%)|1x
main -> a|30.00%|1x
main -> b|69.00%|1x
main|100.00% (self 1.00%)
END
}

test_thresholds() {
    write_diamond
    outline --node-threshold=0.4 p.out
    expect_nodes a b c d main small
    outline --node-threshold=50 p.out
    expect_nodes b c main
    outline --edge-threshold=50 p.out
    expect_no_text 'a -> c'
    expect_text 'main -> a' # a would float without it
}

test_root_leaf_and_depth() {
    write_diamond
    outline --root=a p.out
    expect_nodes a c d
    expect_line 'a -> c|66.67%|1x'
    expect_match '^c\|~?66.67% \(self ~41.67%\)' # a quarter of 5,000, in 3,000
    outline --root=b p.out
    expect_nodes b c d small
    outline --leaf=c p.out
    expect_nodes a b c main
    outline --leaf=small p.out
    expect_nodes b main small
    outline --root=a --leaf=c p.out
    expect_nodes a c
    outline --depth=1 p.out
    expect_nodes a b main
    outline --root=a --depth=1 p.out
    expect_nodes a c
    outline --leaf=d --depth=1 p.out
    expect_nodes c d
    refuses 'no calls lead from a to b' callsift graph --root=a --leaf=b p.out
}

test_hide_charges_the_callers() {
    write_diamond
    outline --hide='^d$' p.out
    expect_nodes a b c main
    expect_line 'c|80.00% (self 80.00%)|2x'
    succeeds callsift graph --hide='^d$' --leaf=d p.out
    expect_text '"d\n100.00% (self 100.00%)'
    expect_text 'all 3,000 Ir on the way to d'
}

test_a_node_whose_callers_are_cut_stays_joined() {
    calls_profile 'main 9880' 'main a 40' 'main b 41' 'main c 39' 'a shared 40' 'b shared 41' \
        'c shared 39' 'shared 120' >p.out
    outline p.out
    expect_nodes main shared
    expect_line 'main -> shared|0.41%|via b'
}

test_inclusive_cost_is_exact_under_mutual_recursion() {
    compile paths.c
    record p.out ./paths
    total=$(collected)
    outline p.out
    for name in even odd; do
        record inside.out "--toggle-collect=$name" ./paths
        expect_match "^$name\\|$(awk "BEGIN { printf \"%.2f\", 100 * $(collected) / $total }")% "
    done
    expect_match '^even -> odd\|[0-9.]+%\|1x\|10x recursive$'
}

test_a_bound_is_marked() {
    calls_profile 'main a 100' 'a 50' 'a b 150' 'b 50' 'b a 100' >p.out
    outline p.out
    expect_line 'b|≤ 100.00% (self 50.00%)|1x'
    expect_line 'a -> b|1x recursive'
}

test_recorded_stacks() {
    lines 'main;a;b;a 30' 'main;b 70' >p.folded
    outline p.folded
    expect_output <<'END'
a -> b|30.00%
a|30.00% (self 30.00%)
b -> a|recursive
b|100.00% (self 70.00%)
main -> a|30.00%
main -> b|70.00%
main|100.00% (self 0.00%)
END
}

test_namesakes_show_their_files() {
    lines 'events: Ir' fl=x/a.c fn=helper '1 1' fl=b.c fn=helper '1 3' >p.out
    outline p.out
    lines 'helper|a.c|25.00% (self 25.00%)' 'helper|b.c|75.00% (self 75.00%)' | expect_output
}

test_a_large_graph_is_cut_to_what_can_be_read() {
    ladder_profile 60 >ladder.out
    chain_profile 200000 >chain.out
    for profile in ladder.out chain.out ${LARGE_PROFILES:+"$LARGE_PROFILES/compiler.out"}; do
        succeeds callsift graph "$profile"
        expect_at_most 45 "$(grep -c '^  n[0-9]* \[' "$OUT")" nodes
        expect_at_most 120 "$(grep -c -e '->' "$OUT")" edges
        expect_equal 1 "$(uncalled)" "nodes without a caller"
        expect_text '--node-threshold=0.5 draws all'
    done
    succeeds callsift graph --node-threshold=0.5 ladder.out
    expect_equal 121 "$(grep -c '^  n[0-9]* \[' "$OUT")" nodes
}

test_dot_accepts_the_graph_of_every_profile() {
    need dot
    drawn=0
    for profile in "$DATA"/*/*.out; do
        # These two are there to be refused.
        case ${profile##*/} in float-cost.out | negative.out) continue ;; esac
        run callsift graph --partial "$profile" -o p.dot
        expect_status 0
        succeeds dot -Tsvg p.dot
        drawn=$((drawn + 1))
    done
    expect_at_most "$drawn" 30 "graphs drawn"
}

test_markup_in_a_name_stays_text() {
    need dot
    hostile_profile >p.out
    awk 'BEGIN { printf "fn="; for (i = 0; i < 20000; i++) printf "&"; print "\n1 100" }' >>p.out
    callsift graph --names=full p.out -o p.dot
    succeeds dot -Tsvg p.dot
    expect_equal 7 "$(grep -c 'class="node"' "$OUT")" nodes
    expect_text '>&lt;/text&gt;&lt;script&gt;'
    expect_text '>a&quot;];n9[label=&quot;b\<'
    expect_text '>&amp;lt;\N<'
    expect_no_text '<script'
}

test_a_name_of_combining_marks_stays_within_the_limit_of_dot() {
    need dot
    awk 'BEGIN { printf "events: Ir\nfl=a.c\nfn=e"
                 for (i = 0; i < 20000; i++) printf "\314\201"
                 print "\n1 5" }' >p.out
    for names in short full; do
        succeeds callsift graph --names=$names p.out -o p.dot
        expect_at_most 16000 "$(wc -c <p.dot)" bytes
        run dot -Tcanon p.dot
        expect_status 0
    done
}

test_functions_that_only_pass_their_cost_on_give_way() {
    awk 'BEGIN {
        print "events: Ir\nfl=a.c"
        for (i = 1; i <= 60; i++) printf "fn=w%d\ncfn=w%d\ncalls=1 1\n1 1000\n", i, i + 1
        for (i = 1; i <= 10; i++) printf "fn=w61\ncfn=leaf%d\ncalls=1 1\n1 100\nfn=leaf%d\n1 100\n", i, i
    }' >p.out
    succeeds callsift graph p.out
    expect_equal 10 "$(grep -c 'label="leaf' "$OUT")" leaves
}

test_what_is_costly_only_outside_the_root_is_left_out() {
    calls_profile 'main root 10001' 'main hub 90000' 'root 10000' 'root hub 1' 'hub 1' \
        'hub below 90000' 'below 90000' >p.out
    succeeds callsift graph --root=root p.out
    expect_text 'label="root'
    expect_no_match 'label="(hub|below)'
}

# Of the 41 that b passes on, any part may be for its other caller.
test_a_route_through_a_shared_function_has_only_a_bound() {
    calls_profile 'main 9000' 'main a 40' 'main b 30' 'main big 930' 'big 919' 'big b 11' 'a shared 40' \
        'b shared 41' 'main c 0' 'shared 81' >p.out
    sed 's/^1 40$/1 20/' p.out >q.out
    outline --node-threshold=0.6 q.out
    expect_line 'main -> shared|≤ 0.30%|via b'
}
