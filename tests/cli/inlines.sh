# Inlined code in list and under --inlines, and the programs that tell about it.
use inlined

# only_programs NAME...: a PATH with nothing else on it.
only_programs() {
    mkdir -p bin
    for name in callsift "$@"; do ln -sf "$(command -v "$name")" bin; done
}

test_list_shows_inlined_cost_on_the_line_that_asked_for_it() {
    inlined rustc
    line=$(line_of e.contains)
    succeeds callsift list "index.rs:$line" p.out
    expect_equal "$(cost_by_addr2line "$line")" "$(awk '/e.contains/ { print $1 }' "$OUT" | tr -d ,)"
    expect_no_text 'Inlined from'
    json list Index::add p.out
    expect_json true 'any(.rows[]; .source | test("slice/"))'
}

# GNU addr2line gives the first address of weigh the name of the function around it.
test_an_inlined_function_of_the_users_has_its_lines_and_a_call() {
    inlined g++
    any_json top --inlines p.out
    weigh=$(query '.rows[] | select(.function | startswith("weigh")) | .inclusive.Ir')
    expect_json '' '.rows[].function | select(test("^shop::rank\\(.*\\) \\[inlined"))'
    succeeds callsift list rank p.out
    tr -d , <"$OUT" >plain
    expect_match "^ *$weigh .*=> weigh.* \\[inlined]" plain
    expect_match '^ *[0-9]+ .* w \+= i' plain
}

test_inlines_add_functions_and_change_no_real_ones_inclusive_cost() {
    for compiler in g++ rustc; do
        inlined $compiler
        json top p.out
        query '.rows[] | [.function, .object, .inclusive.Ir, .calls, .exact]' | sort >before
        any_json top --inlines p.out
        query '.rows[] | select(.function | endswith(" [inlined]") | not) |
            [.function, .object, .inclusive.Ir, .calls, .exact]' | sort | expect_output before
        expect_json "$(collected)" '[.rows[].self.Ir] | add'
    done
    cost_by_addr2line 0 >/dev/null
    cut -d ' ' -f 1 costs | addr2line -a -i -f -C -e app >chains
    inside=$(awk 'NR == FNR { cost[NR] = $2; next } /^0x/ { at++ } /\[T\]>::contains/ { sum += cost[at] }
        END { printf "%.0f", sum }' costs chains)
    expect_json "null $inside" \
        '.rows[] | select(.function | test("\\[T\\]>::contains")) | .calls, .inclusive.Ir'
    any_json tree --inlines --root=Index::add --depth=1 p.out
    expect_match '::contains[^"]* \[inlined\]'
    for command in 'calls contains' flame graph; do
        # shellcheck disable=SC2086 # a list of words
        run callsift $command --inlines p.out
        expect_text '[inlined]'
    done
}

test_an_inlined_function_that_runs_inside_itself_is_not_counted_twice() {
    cat >nest.c <<'END'
static volatile long sink;
#define INLINE static inline __attribute__((always_inline))
INLINE void each(void (*f)(void)) { for (int i = 0; i < 10; i++) f(); sink++; }
INLINE void tick(void) { for (int i = 0; i < 100; i++) sink++; }
__attribute__((noinline)) void leaf(void) { sink = 1; tick(); }
__attribute__((noinline)) void inner(void) { each(leaf); sink++; }
__attribute__((noinline)) void outer(void) { each(inner); sink++; }
int main(void) { outer(); for (int i = 0; i < 100000; i++) sink++; }
END
    compile nest.c
    record p.out --dump-instr=yes ./nest
    any_json top --inlines --match=nest.c p.out
    expect_json 'false true' '(row("each [inlined]"), row("tick [inlined]")).exact'
    expect_json true 'row("each [inlined]").inclusive.Ir <= row("outer").inclusive.Ir'
}

test_another_build_is_not_believed() {
    inlined_here g++
    sed '1s/^/\n/' orders.cc >moved
    mv moved orders.cc
    built g++
    warns 'app is not the build that was profiled' callsift top --mine --by=line --format=json p.out
    expect_json 0 '.rows[0].line'
    rm app
    warns 'app was not found' callsift top --inlines p.out
    run callsift list rank p.out
    expect_text 'cannot be shown on the lines that call it'
}

test_addr2line_runs_once_for_an_object_and_is_optional() {
    inlined g++
    only_programs
    warns 'addr2line is not on the PATH' env PATH="$PWD/bin" callsift top --inlines p.out
    lines '#!/bin/sh' "echo \"\$*\" >>$PWD/calls" "exec $(command -v addr2line) \"\$@\"" >bin/addr2line
    chmod +x bin/addr2line
    succeeds env PATH="$PWD/bin" callsift list shop:: p.out
    run env PATH="$PWD/bin" callsift top --mine p.out
    expect_equal 2 "$(grep -c . calls)" 'runs of addr2line'
}

test_the_programs_of_llvm_serve_too() {
    need llvm-addr2line llvm-objdump
    inlined g++
    only_programs llvm-addr2line llvm-objdump
    line=$(line_of std::find)
    run env PATH="$PWD/bin" callsift top --mine --by=line --format=json p.out
    expect_json "$(cost_by_addr2line "$line")" ".rows[] | select(.line == $line) | .self.Ir"
    run env PATH="$PWD/bin" callsift list --asm rank p.out
    expect_no_text 'stand bare' "$ERR"
    expect_match ' (ret|bl)'
}

test_fwait_is_no_sign_of_another_build() {
    need objdump
    [ "$(uname -m)" = x86_64 ] || skip 'needs x86'
    lines 'int main(void) { short s; __asm__ volatile("fstcw %0" : "=m"(s)); return 0; }' >fpu.c
    compile fpu.c
    record p.out --dump-instr=yes --collect-jumps=yes ./fpu
    succeeds callsift list --asm main p.out
    expect_text fstcw
}

test_cold_inlined_files_share_a_line() {
    lines 'events: Ir' fl=a.c fn=f '1 100' fi=cold.h '2 3' fi=warm.h '3 50' fi=hot.h '4 845' \
        fi=icy.h '5 2' >p.out
    run callsift list f p.out
    expect_equal 'hot.h warm.h cold.h,' "$(awk '/^Inlined from/ { print $3 }' "$OUT" | paste -sd ' ' -)"
    expect_text 'Inlined from cold.h, icy.h: 5 Ir in all'
    run callsift list --min=0 f p.out
    expect_line 'Inlined from icy.h'
}

test_list_finds_the_function_at_a_line() {
    lines 'events: Ir' fl=/src/a.c fn=f '1 1' '9 1' fn=g '4 1' '6 1' >p.out
    for case in 9:f 5:g 8:f; do
        json list "src/a.c:${case%:*}" p.out
        expect_json "${case#*:}" '[.rows[].function] | unique[]'
    done
    refuses 'no function that ran has code at or around a.c:20' callsift list a.c:20 p.out
}

test_symbols_name_a_stripped_program() {
    need strip objcopy
    inlined g++
    json top --match=/app p.out
    query '.rows[] | select(.function | startswith("shop::")) | [.function, .self.Ir]' >named
    objcopy --only-keep-debug app app.debug
    mv app whole
    strip -o app whole
    record p.out ./app
    for file in whole app.debug; do
        warns 'no tail calls' callsift top --format=json --symbols=$file p.out
        query '.rows[] | select(.function | startswith("shop::")) | [.function, .self.Ir]' | expect_output named
    done
    refuses 'has no symbols' callsift top --symbols=app p.out
    built g++ -O1
    refuses 'another build' callsift top --symbols=app p.out
    refuses 'no file' callsift top --symbols=nothing p.out
}

test_functions_that_share_a_line_keep_their_own_costs() {
    lines 'static inline int sq(int x) { return x * x % 7; } static inline int cu(int x) { return x * x * x % 11; }' \
        'int main(int count, char **) { volatile int sum = 0;' \
        'for (int i = 0; i < 100000; i++) sum += sq(i + count);' \
        'for (int i = 0; i < 1000; i++) sum += cu(i + count); }' >orders.cc
    inlined_here g++
    any_json top --inlines p.out
    expect_json 'true' '[.rows[] | select(.function | test("^(sq|cu)"))] | .[0].self.Ir > 50 * .[1].self.Ir and (.[0].function | startswith("sq"))'
}

test_a_function_that_is_inlined_into_itself_costs_no_more_than_the_whole() {
    lines 'int fib(int n) {' 'return n < 2 ? n : fib(n - 1) + fib(n - 2); }' \
        'int main(int count, char **) { return fib(20 + count) == 0; }' >orders.cc
    inlined_here g++
    run callsift list fib p.out
    tr -d , <"$OUT" | awk '/inclusive/ { whole = $6 } /=>.*inlined/ && $1 > whole { exit 1 }' ||
        fail 'an inlined call costs more than its function'
    expect_match 'inclusive [0-9,]{6}'
}

# Debug information gives a few instructions of app::inner a line of another file.
test_an_inlined_function_with_a_namespace_has_one_row() {
    lines 'positions: instr line' 'events: Ir' ob=app fl=a.rs fn=main '0x10 5 1' '0x11 5 2' fi=b.rs '0x12 9 4' >p.out
    : >app
    mkdir bin
    cat >bin/llvm-addr2line <<'END'
#!/bin/sh
while read -r address; do
    place=a.rs:5
    [ "$address" != 0x12 ] || place=b.rs:9
    printf '%s\n' "$address" app::inner $place main a.rs:1
done
END
    chmod +x bin/llvm-addr2line
    PATH=$PWD/bin:$PATH any_json top --inlines p.out
    expect_json 'a.rs 7' 'row("app::inner [inlined]") | .file, .self.Ir'
}

test_a_line_of_a_long_function_is_shown_with_its_neighbours() {
    awk 'BEGIN { print "events: Ir\nfl=a.c\nfn=f"; while (i++ < 200) print i, i }' >p.out
    succeeds callsift list a.c:100 p.out
    expect_match '^ *110 .* 110$'
    expect_no_match ' (89|111)$'
    succeeds callsift list --min=0 a.c:100 p.out
    expect_match ' 200$'
}

test_demangling_keeps_the_cost_of_a_function_whose_source_is_missing() {
    need c++filt
    lines 'events: Ir' fl=nowhere.c fn=_ZN4shop4rankEv '1 50' >p.out
    succeeds callsift --demangle p.out
    expect_line '50 (100.0%) nowhere.c:shop::rank()'
}

test_a_name_that_only_inlined_code_has_is_tried_with_inlines() {
    inlined c++
    succeeds callsift total --inlines --root=weigh p.out
    cp "$OUT" wanted
    # Of five warnings of a kind, three are shown and two are counted, however often they are read.
    for name in a b c d e; do
        lines 'events: Ir' fn=idle '1 0' 'no such line' >$name.out
    done
    warns 'only inlined code' callsift total --partial --root=weigh p.out [a-e].out
    expect_same wanted
    expect_text 'and 2 more like those' "$ERR"
    refuses "no function is named 'nothing'" callsift total --root=nothing p.out
}
