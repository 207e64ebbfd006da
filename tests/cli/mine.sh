# --mine: whose code it is, and the lines that libraries are charged to.
use inlined

# expect_line_cost TEXT...: of the line that has each.
expect_line_cost() {
    any_json top --mine --by=line p.out
    expect_json "$(collected)" '[.rows[].self.Ir] | add'
    for text; do
        line=$(line_of "$text")
        expected=$(cost_by_addr2line "$line")
        [ "$expected" -gt 100000 ] || fail "next to nothing is inlined at $text"
        expect_json "$expected" ".rows[] | select((.file | endswith(\"$SOURCE\")) and .line == $line) | .self.Ir"
    done
    expect_json '' ".rows[] | select(.line > 0) | .file | select(endswith(\"$SOURCE\") | not)"
}

test_a_line_of_gcc_has_what_addr2line_gives_it() {
    inlined g++
    expect_line_cost std::find 'a.name < b.name' 'sums[o.name]'
}

test_a_line_of_clang_has_what_addr2line_gives_it() {
    inlined clang++
    expect_line_cost std::find 'a.name < b.name' 'sums[o.name]'
}

test_a_line_of_rust_has_what_addr2line_gives_it() {
    inlined rustc
    expect_line_cost e.contains lists.entry
}

test_every_report_keeps_the_total() {
    inlined g++
    for command in top 'top --by=file' 'top --by=object' 'top --by=part' 'top --inlines' 'tree --min=0'; do
        # shellcheck disable=SC2086 # a list of words
        any_json $command --mine p.out
        expect_json "$(collected)" '[.rows[].self.Ir] | add'
        expect_json '' '.rows[].function // empty | select(test("^std::|malloc"))'
    done
    any_json top --mine p.out
    rank=$(query '.rows[] | select(.function | startswith("shop::rank(")) | .self.Ir')
    any_json list --mine shop::rank p.out
    expect_json "$rank" '[.rows[] | select(.kind == "line") | .cost.Ir] | add'
    for command in 'calls rank' flame graph 'diff p.out' 'diff --by=line p.out' 'trend p.out'; do
        # shellcheck disable=SC2086 # a list of words
        run callsift $command --mine p.out
        expect_status 0
        expect_no_text _int_malloc
    done
}

test_without_addresses_inlined_code_stays_with_its_function() {
    built_once g++
    record p.out ./app
    warns 'no addresses; make it with callsift record' callsift top --mine --by=line --format=json p.out
    expect_equal 1 "$(grep -c 'no addresses' "$ERR")" 'times said'
    expect_json "$(collected)" '[.rows[].self.Ir] | add'
    expect_json 'true 0 true' \
        '.rows[0] | (.file | endswith("orders.cc")), .line, (.function | startswith("shop::rank"))'
}

test_a_baseline_and_a_new_run_agree_on_whose_code_it_is() {
    inlined g++
    callsift merge --compact p.out -o baseline.out
    for option in --mine --hide=/usr/include; do
        any_json diff $option baseline.out p.out
        expect_json '[]' .rows
    done
}

test_heap_profiles_need_no_pattern() {
    for compiler in g++ rustc; do
        built_once $compiler
        record heap.out --tool=dhat ./app
        any_json top --mine heap.out
        expect_json '' ".rows[] | select(.self.totB > 0 and .file != \"???\") | .file | select(. != \"$SOURCE\")"
        total=$(query .total.totB)
        any_json top --mine --by=line heap.out
        expect_json "$total $SOURCE" '([.rows[].self.totB] | add), .rows[0].file'
    done
}

test_the_c_library_in_a_heap_profile_is_known_by_its_names() {
    lines '#include <stdio.h>' '#include <stdlib.h>' '#include <string.h>' 'void *volatile kept;' \
        'int order(const void *a, const void *b) { kept = malloc(7); return 0; }' \
        'int main(void) { int two[2]; kept = strdup("abc"); kept = fopen("/dev/null", "r");' \
        'qsort(two, 2, sizeof *two, order); }' >app.c
    compile app.c -fno-builtin
    record heap.out --tool=dhat ./app
    any_json top --mine heap.out
    expect_json 'main order 7' '.rows[] | select(.self.totB > 0) | .function, (select(.function == "order") | .self.totB)'
}

# owned 'OBJECT|FILE|NAME'...: the names that --mine leaves, of functions that main calls.
owned() {
    lines "$@" | awk -F'|' 'BEGIN { print "events: Ir" } {
        print "ob=/p/app\nfl=/p/main.c\nfn=main\n1 1\ncob=" $1 "\ncfi=" $2 "\ncfn=" $3 "\ncalls=1 1\n1 5"
        print "ob=" $1 "\nfl=" $2 "\nfn=" $3 "\n1 5" }' >p.out
    any_json top --mine p.out
    query '.rows[].function | select(. != "main")' | sort | paste -sd ' ' -
}

test_the_rules_of_ownership() {
    std=/usr/include/c++/12/bits/stl_vector.h
    expect_equal 'docker plugin' "$(owned '/p/libp.so|/p/p.c|plugin' '/usr/lib/libz.so.1|/b/z.c|inflate' \
        '/p/app|???|from_archive' '/p/app|/usr/src/app/a.c|docker' '/p/app|/usr/include/zlib.h|inline_one' \
        '/p/app|/home/u/.cargo/registry/src/regex/lib.rs|regex::find' \
        '/p/app|/rustc/1/library/core/src/a.rs|core::mem::swap' '/p/app|/z/lib/std/mem.zig|mem.eql' \
        '/p/app|/p/build/_deps/fmt/a.h|fmt::print(int)' '/p/app|/p/main.c|std::sort(int)')"
    expect_equal 'lone::f() mine() shop::a() shop::b()' "$(owned "/p/app|$std|mine()" "/p/app|$std|lone::f()" \
        '/p/app|/p/shop.cc|shop::a()' '/p/app|/usr/include/json/json.hpp|shop::b()' \
        "/p/app|$std|json::parse()" '/p/app|/usr/include/json/json.hpp|json::dump()' \
        "/p/app|$std|__gthread_lock(int)")"
    expect_equal stripped "$(owned '/p/libq.so|???|stripped')"
}

test_hide_adds_to_it_and_own_takes_back() {
    inlined g++
    any_json top --mine --by=line --hide='^weigh' p.out
    expect_json '' ".rows[] | select(.line == $(line_of 'w += i')) | .file | select(endswith(\"orders.cc\"))"
    any_json top --own='^malloc$' p.out
    mine=$(query 'row("malloc").self.Ir')
    json top p.out
    expect_json "$mine" 'row("malloc").inclusive.Ir'
    any_json top --own=stl_algobase --by=line p.out
    expect_json true 'any(.rows[]; .file | endswith("stl_algobase.h"))'
}

test_a_function_that_begins_with_inlined_code_is_still_the_users() {
    lines 'events: Ir' ob=app fl=a.cc fn=main '1 1' cfi=/usr/include/c++/12/vector 'cfn=mine()' \
        'calls=1 1' '1 30' fl=/usr/include/c++/12/vector 'fn=mine()' '9 10' fi=a.cc '5 20' >p.out
    for option in --mine --hide=/usr/include; do
        any_json top $option p.out
        expect_json 'a.cc 30' 'row("mine()") | .file, .self.Ir'
    done
}

test_hidden_cost_goes_to_the_lines_that_call() {
    lines 'events: Ir' fl=a.c fn=main '1 1' cfn=sort 'calls=1 1' '2 30' cfn=sort 'calls=1 1' '3 90' \
        fn=sort '7 40' cfn=order 'calls=4 1' '8 80' fn=order '9 80' >p.out
    json top --hide='^sort$' --by=line p.out
    expect_json '9 80 3 30 2 10 1 1' '.rows[] | .line, .self.Ir'
    json list --hide='^sort$' main p.out
    expect_json '20 60' '.rows[] | select(.kind == "call") | .cost.Ir'
    lines 'main (a.py:3);join (b.py:8) 5' 'main (a.py:4) 2' >p.folded
    json top --hide=join --by=line p.folded
    expect_json '3 5 4 2' '.rows[] | .line, .self.Samples'
}

test_code_without_lines_has_a_row_for_each_function() {
    lines 'events: Ir' 'fl=???' fn=f '0 5' fn=g '0 3' >p.out
    json top --by=line p.out
    expect_json 'f 5 g 3' '.rows[] | .function, .self.Ir'
}

test_hiding_something_else_moves_no_function() {
    lines 'events: Ir' ob=app fl=a.cc fn=main '1 1' fl=/usr/include/c++/12/vector 'fn=mine()' '9 10' fi=a.cc '5 20' >p.out
    any_json top --hide=malloc p.out
    expect_json /usr/include/c++/12/vector 'row("mine()") | .file'
}

# Which of R and S it was for that memo called cb, the profile does not say.
test_a_share_of_hidden_code_is_marked_as_an_estimate() {
    lines 'events: Ir' fl=a.c fn=R '1 10' cfn=memo 'calls=1 1' '2 100' fn=S '3 10' cfn=memo 'calls=1 1' '4 100' \
        fn=memo '5 100' cfn=cb 'calls=1 1' '6 100' fn=cb '7 100' >p.out
    for options in '' --by=line --root=R; do
        # shellcheck disable=SC2086 # it may be empty
        succeeds callsift top --hide=memo $options p.out
        expect_match '^ *~(60|50) .* R( |$)'
    done
    any_json top --hide=memo p.out
    expect_json 'false true' '(row("R"), row("cb")) | .self_exact'
    succeeds callsift list --hide=memo R p.out
    expect_match '~50 .*=> back through memo'
}

test_a_limit_on_a_template_holds_for_its_namesakes_too() {
    for calls in 1 50; do
        lines 'events: Ir' fn=main '1 1' 'cfn=void parse<int>(int)' 'calls=1 1' '1 9' 'cfn=ns::parse(int)' \
            "calls=$calls 1" '1 9' 'fn=void parse<int>(int)' '1 9' 'fn=ns::parse(int)' '1 9' >$calls.out
    done
    run callsift diff --fail-calls=parse=0 1.out 50.out
    expect_status 1
    refuses 'fits 2 functions' callsift diff --fail-inclusive=parse=1% 1.out 50.out
}

# lead begins with code from a header, so that is its file in the profile, and in a compact one
# nothing says otherwise. helper is a namesake in that header, which must stay there.
test_a_compact_side_takes_defining_files_from_the_other() {
    header=/usr/include/c++/12/bits/v.h
    for cost in 100 300; do
        lines 'events: Ir' ob=/src/app fl=/src/app.c fn=main '1 7' \
            cfi=$header cfn=lead 'calls=1 1' "2 $((cost + 2))" \
            cfi=$header cfn=helper 'calls=1 1' '3 40' cfn=helper 'calls=1 1' '4 5' \
            fn=helper '9 5' fl=$header fn=helper '1 40' \
            fn=lead '1 2' fi=/src/app.c "20 $cost" >$cost.out
        callsift merge --compact $cost.out -o $cost.compact
    done
    for sides in '100.out 300.out' '100.compact 300.out' '100.out 300.compact'; do
        # shellcheck disable=SC2086 # two paths
        run callsift diff --mine '--match=app[.]c' --fail-total=2% $sides
        expect_status 1
        expect_match "^ *\+200 .* $((7 + 5 + 102)) +$((7 + 5 + 302)) +Ir"
        # shellcheck disable=SC2086 # two paths
        succeeds callsift diff --hide=/usr/include $sides
        expect_match '^ *\+200 .* 102 +302 +lead'
    done
    succeeds callsift trend --mine '--match=app[.]c' --format=csv 100.out 300.compact 300.out
    expect_equal '114 314 314' "$(grep -oE '[13]14' "$OUT" | xargs)"
    # Nothing guides a first run, and the same costs must not look like a step.
    succeeds callsift trend --mine '--match=app[.]c' 300.compact 300.out
    expect_text ' 0.00%'
}

test_a_compact_side_keeps_namesakes_apart() {
    header=/usr/include/c++/12/bits/v.h
    lines 'events: Ir' ob=/src/app fl=/src/m.c fn=main '1 100' cfl=$header 'cfn=app::f()' 'calls=1 1' \
        '1 5000' cfl=/src/z.cc 'cfn=app::f()' 'calls=1 1' '1 300' fl=$header 'fn=app::f()' '1 10' \
        fi=/src/b.cc '2 4990' fl=/src/z.cc 'fn=app::f()' '1 300' >p.out
    callsift merge --compact p.out -o compact.out
    run callsift diff --mine --fail-function=0 compact.out p.out
    expect_status 0
}
