# Every filter means the same in every command, alone and in pairs.
use json

FILTERS='--root=a --leaf=x --match=^(x|a|sort)$ --ignore=^(y|a)$ --hide=fetch --mine --demangle'

# Each cost is a power of two, so no two sums are alike. `sort` is the C library's, and calls back.
stacks() {
    awk -v times="$1" '{ print $1, $2 * times }' <<'END'
main 1
main;a 2
main;a;x 4
main;a;x;y 8
main;a;sort 16
main;a;sort;x 32
main;a;_Z5fetchv 64
main;a;_Z5fetchv;x 128
main;a;_Z5fetchv;sort 256
main;b 512
main;b;x 1024
main;b;x;y 2048
main;b;sort 4096
main;b;_Z5fetchv 8192
END
}

# From folded stacks to what valgrind --separate-callers would write.
as_callgrind() {
    awk '
        function context(frames, depth,    name) {
            for (name = frames[depth]; --depth > 0;) name = name "\047" frames[depth]
            return name
        }
        function place(prefix, name) {
            print prefix "ob=" (name == "sort" ? "/lib/libc.so.6" : "/bin/app")
            print (prefix ? "cfi=" : "fl=") (name == "sort" ? "sort.c" : "app.c")
        }
        BEGIN { print "events: Ir\ncreator: callgrind-3.19.0" }
        {
            count = split($1, frames, ";")
            for (i = 1; i <= count; i++) {
                place("", frames[i])
                print "fn=" context(frames, i)
                if (i < count) {
                    place("c", frames[i + 1])
                    print "cfn=" context(frames, i + 1) "\ncalls=1 1"
                }
                print length(frames[i]) * 100 + i, $2
            }
        }'
}

# And to what perf script would.
as_perf() {
    awk '{
        print "app 1 " NR ".000000: " $2 " Ir:"
        for (i = split($1, frames, ";"); i > 0; i--)
            print "\t1000 " frames[i] "+0x1 (" (frames[i] == "sort" ? "/lib/libc.so.6" : "/bin/app") ")"
        print ""
    }'
}

# With --mine, --hide may mean inlined code too, and this warns that the profile has no addresses.
succeeds() {
    run "$@"
    expect_status 0
    sed '/inlined code stays with its function/d' "$ERR" >warnings
    expect_empty warnings
}

# Each filter, and each pair of them, on a line.
combinations() {
    set -f
    # shellcheck disable=SC2086 # a filter to a word
    set -- $FILTERS
    while [ $# -gt 0 ]; do
        first=$1
        shift
        echo "$first"
        for second; do echo "$first $second"; done
    done
}

# work_out FILTERS: writes what the filters leave of the old stacks, and sets $total and $whole.
work_out() {
    stacks 1 | awk -f "$ROOT/tests/support/filter.awk" -v filters="$1" | sort >left
    stacks 1 | awk -f "$ROOT/tests/support/filter.awk" -v filters="$1" -v whole=1 >undropped
    awk '{ sub(/.*;/, ""); self[$1] += $2 } END { for (f in self) print f, self[f] }' left |
        sort >self
    awk 'NR == FNR { kept[$1]; next }
        { for (i = split($1, frames, ";"); i > 0; i--) inclusive[frames[i]] += $2 }
        END { for (f in kept) print f, inclusive[f] }' self undropped | sort >inclusive
    total=$(awk '{ sum += $2 } END { print sum + 0 }' left)
    whole=$(awk '{ sum += $2 } END { print sum }' undropped)
}

# expect_sums FILE JQ-FILTER: the filter's [name, cost] pairs, summed by name, are those in the file.
expect_sums() {
    query "[$2] | group_by(.[0])[] | [.[0][0], (map(.[1]) | add)] | select(.[1] > 0) | join(\" \")" |
        sort >sums
    expect_same "$1" sums
}

expect_in_tables() {
    json top "$@" old
    expect_sums self '.rows[] | [.function, .self.Ir]'
    expect_sums inclusive '.rows[] | select(.self.Ir > 0) | [.function, .inclusive.Ir]'
    expect_json "$whole true" '.total.Ir, all(.rows[]; .exact and .self_exact != false)'
    for by in file object line thread; do
        json top --by=$by "$@" old
        expect_json "$total" '[.rows[].self.Ir] | add'
    done
    succeeds callsift total "$@" old
    expect_line "$total"
    json list . "$@" old
    expect_sums self '.rows[] | select(.kind == "line") | [.function, .cost.Ir]'
    # The calls to x, from each caller that is kept.
    awk -v kept=" $(cut -d ' ' -f 1 kept | paste -sd ' ') " '{
        for (i = split($1, frames, ";"); i > 1; i--)
            if (frames[i] == "x" && index(kept, " " frames[i - 1] " ")) calls[frames[i - 1]] += $2
    } END { for (f in calls) print f, calls[f] }' undropped | sort >callers
    json calls x "$@" old
    expect_sums callers '.rows[] | select(.relation == "caller") | [.function, .cost.Ir]'
}

expect_in_pictures() {
    json tree --min=0 "$@" old
    expect_sums self '.rows[] | [.function, .self.Ir]'
    succeeds callsift flame --format=folded "$@" old
    sort "$OUT" | expect_output left
    succeeds callsift flame "$@" old
    expect_match ">$(echo "$total" | sed -E 's/([0-9])([0-9]{3})$/\1,\2/') Ir"
    succeeds callsift graph --node-threshold=0 "$@" old
    sed -n 's/.*label="\([^\\]*\)\\n.*(self \([0-9.]*\)%).*/\1 \2/p' "$OUT" | sed '/ 0.00$/d' |
        sort >shares
    awk -v whole="$whole" '{ printf "%s %.2f\n", $1, 100 * $2 / whole }' self | expect_output shares
}

# The new side has three times each cost.
expect_in_comparisons() {
    json diff "$@" old new
    expect_sums self '.rows[] | [.function, .self.Ir.delta / 2]'
    expect_json "$total $((3 * total))" '.total.Ir | .old, .new'
    json top --base=old "$@" new
    expect_sums self '.rows[] | [.function, .change.Ir.old]'
    json tree --min=0 --base=old "$@" new
    expect_json "$total" '[.rows[] | select(.depth == 0) | .change.Ir.old] | add'
    succeeds callsift total --base=old "$@" new
    expect_line "$((3 * total)) +$((2 * total)) +200.00%"
    succeeds callsift flame --format=folded --base=old "$@" new
    awk '{ print $1, $3 - 2 * $2 }' "$OUT" | sort | expect_output left
    json trend --by=function "$@" old new
    expect_sums self '.rows[] | [.function, .values[0]]'
    json trend "$@" old new
    expect_json "$total $((3 * total))" '.rows[].values[]'
    run callsift diff --fail-total=$((2 * total)) "$@" old new
    expect_status 0
    run callsift diff --fail-total=$((2 * total - 1)) "$@" old new
    expect_status 1
}

# for_each_combination FUNCTION: calls it with the filters, once their figures are worked out.
for_each_combination() {
    need c++filt
    combinations >tried
    expect_equal 28 "$(grep -c . tried)"
    set -f
    while read -r filters <&3; do
        work_out "$filters"
        stacks 1 | tr ';' '\n' | sed 's/ .*//; s/.*/& 1/' | sort -u |
            awk -f "$ROOT/tests/support/filter.awk" \
                -v filters="$(echo "$filters" | sed 's/--root=a//; s/--leaf=x//')" >kept
        # shellcheck disable=SC2086 # a filter to a word
        "$1" $filters
    done 3<tried
}

expect_everywhere() {
    expect_in_tables "$@"
    expect_in_pictures "$@"
    expect_in_comparisons "$@"
}

test_every_filter_and_pair_in_every_report_of_a_callgrind_profile() {
    stacks 1 | as_callgrind >old
    stacks 3 | as_callgrind >new
    for_each_combination expect_everywhere
}

test_every_filter_and_pair_in_every_report_of_samples() {
    stacks 1 | as_perf >old
    stacks 3 | as_perf >new
    for_each_combination expect_everywhere
}

expect_in_browser() {
    browse 100x20 "$(printf "'%s' " "$@") old"
    expect_text "Total: $(grouped "$whole") Ir"
    awk '$2 ~ /%$/ && $1 != 0 { gsub(/,/, ""); print $(NF - 1), $1 }' "$OUT" | sort | expect_output self
}

test_every_filter_and_pair_in_the_browser() {
    use browser
    stacks 1 | as_callgrind >old
    for_each_combination expect_in_browser
}

add_benchmark() {
    count=$((count + 1))
    echo "b$count $(printf "'%s' " "$@") -- ./app" >>suite
    cp old "baseline/b$count.out"
    echo "b$count $total" >>totals
}

# The stacks above are the baseline. Of the program that is recorded, only the names matter.
test_every_filter_and_pair_in_check() {
    need valgrind
    lines 'volatile int sink;' '__attribute__((noinline)) void x(void) { sink++; }' \
        '__attribute__((noinline)) void a(void) { x(); sink++; }' \
        'int main(void) { a(); return 0; }' >app.c
    compile app.c
    stacks 1 | as_callgrind >old
    mkdir baseline
    count=0
    for_each_combination add_benchmark
    run callsift check --format=json suite
    expect_status 1
    query '.rows[] | "\(.benchmark) \(.total.Ir.old)"' | expect_output totals
}

# Under a, fetch has 64 + 128 + 256; on the way to x, 128. In all it has 8,192 more.
test_a_limit_on_a_hidden_function_judges_its_whole_cost_in_a_focus() {
    use graphs
    stacks 1 | as_callgrind >old
    stacks 3 | as_callgrind >new
    for form in contexts calls; do
        for focus in --root=a --leaf=x; do
            fails $focus --hide=fetch --fail-inclusive=_Z5fetchv=17279
            passes $focus --hide=fetch --fail-inclusive=_Z5fetchv=17280
        done
        [ $form = calls ] || sed -i "s/'.*//" old new
    done
}

# The calls of a and b nest in some way that the profile does not show.
test_no_limit_judges_a_leaf_whose_cost_is_a_bound() {
    use graphs
    graph 'main 1' 'main a 1 60' 'main b 1 60' 'a 60' 'a b 1 30' 'b 60' 'b a 1 30' >old
    cp old new
    refuses 'cost of a .* upper bound' callsift diff --leaf=a --fail-function=1% old new
}

test_a_cheaper_variant_outside_the_root_fails_no_limit() {
    use graphs
    set -- 'main 1' 'main a 1 10' 'main x 1 5' 'a 5' 'a x 1 5' 'x 10'
    graph "$@" 'main __memcpy_sse2 1 900' '__memcpy_sse2 900' >old
    graph "$@" 'main __memcpy_avx 1 100' '__memcpy_avx 100' >new
    passes --root=a --fail-function=1%
}

# Hidden h costs 40 and calls x. The calls do not say how much of the 40 is a's and how much b's.
test_a_total_of_some_heirs_of_hidden_code_is_an_estimate() {
    use graphs
    graph 'main 1' 'main a 1 52' 'main b 1 54' 'a 2' 'a h 1 50' 'b 4' 'b h 1 50' 'h 40' \
        'h x 2 60' 'x 60' >old
    sed 's/^1 2$/1 9/; s/^1 52$/1 59/' old >new
    run callsift total --format=json --hide='^h$' --match='^a$' old
    expect_json '22 false' '.total.Ir, .exact'
    run callsift total --format=json --hide='^h$' --match='^[ab]$' old
    expect_json '46 true' '.total.Ir, .exact'
    fails --hide='^h$' --match='^a$' --fail-total=6 --fail-function=6
    expect_json '7 false 7 false' '.failures[] | .change.delta, .exact'
}

# The function that is really called memcpy only picks the variant.
test_a_routine_of_libc_means_its_variant_as_a_leaf_of_one_profile_or_two() {
    use graphs
    libc=/lib/libc.so.6
    set -- 'main 1' "main $libc:memcpy 1 2" "$libc:memcpy 2"
    graph "$@" "main $libc:__memcpy_avx 1 10" "$libc:__memcpy_avx 10" >old
    graph "$@" "main $libc:__memcpy_avx 1 30" "$libc:__memcpy_avx 30" >new
    for hiding in --demangle --mine; do
        succeeds callsift total --leaf=memcpy $hiding old
        expect_line 10
        fails --leaf=memcpy $hiding --fail-function=19
        passes --leaf=memcpy $hiding --fail-function=20
    done
}

# In the first dump a spends 10 and its callee 100. In the second only the callee runs, for 1,000.
test_what_a_function_takes_over_is_an_estimate_in_each_dump() {
    lines 'events: Ir' 'part: 1' fn=a '1 10' cfn=x 'calls=1 1' '1 100' fn=x '1 100' \
        'part: 2' fn=a cfn=x 'calls=0 1' '1 1000' fn=x '1 1000' >dumps
    json top --by=part --root=a dumps
    expect_json '110 1000 true' '.rows[].self.Ir, all(.rows[]; .exact)'
    for filter in --leaf=a '--root=a --hide=^x' '--match=^a --hide=^x'; do
        # shellcheck disable=SC2086 # a filter to a word
        json top --by=part $filter dumps
        expect_json '1110 false false' '([.rows[].self.Ir] | add), .rows[].exact'
    done
}

# Line 1 calls x for 6 in each of two contexts, and line 2 for 10 in one.
test_the_sites_of_a_call_are_ordered_by_their_cost_in_all_contexts() {
    lines 'events: Ir' fl=a.c "fn=a'p" "cfn=x'a'p" 'calls=1 1' '1 6' "cfn=x'a'p" 'calls=1 1' '2 10' \
        "fn=a'q" "cfn=x'a'q" 'calls=1 1' '1 6' "fn=x'a'p" '9 16' "fn=x'a'q" '9 6' >contexts
    json calls x contexts
    expect_json 'a.c:1 a.c:2' '.rows[] | select(.relation == "caller") | .sites[]'
}
