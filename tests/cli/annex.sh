# What record stores of a program, so that the profile answers once the program is gone.
use edit

test_inlined_calls_need_neither_the_program_nor_addr2line() {
    write_app
    build_and_record p.out
    find=$(true_cost 8) sort=$(true_cost 9) weigh=$(true_cost 4)
    rm app
    without addr2line llvm-addr2line objdump c++filt
    succeeds env PATH="$LESS_PATH" callsift top --mine --by=line --format=json p.out
    expect_json "$find" '.rows[] | select(.line == 8) | .self.Ir'
    expect_json "$sort" '.rows[] | select(.line == 9) | .self.Ir'
    succeeds env PATH="$LESS_PATH" callsift top --inlines --format=json p.out
    expect_json "$weigh" 'row("weigh [inlined]").inclusive.Ir'
    # The lambda is all on line 9, and runs only inside the sort.
    json top --mine --by=line --inclusive p.out
    expect_json "$sort true" '.rows[] | select(.line == 9) | .inclusive.Ir, .exact'
}

# From one file, only the lines of some functions are read. Any other way gets all of them.
test_every_way_of_reading_gives_the_same_functions() {
    write_app
    build_and_record p.out
    rm app
    succeeds callsift top --mine --format=csv p.out
    expect_match '^operator.*\[inlined\]'
    cp "$OUT" wanted
    succeeds callsift top --mine --format=csv - <p.out
    expect_same wanted
    { sed '/^#: /d' p.out && grep '^#: ' p.out; } >late.out
    succeeds callsift top --mine --format=csv late.out
    expect_same wanted
    json top --mine --by=line p.out
    query '[.rows[].self.Ir] | add' >total
    callsift merge p.out -o merged.out
    json top --mine --by=line merged.out
    expect_json "$(cat total) 0" '([.rows[].self.Ir] | add), ([.rows[] | select(.line == 0 and (.file | endswith("app.cc")))] | length)'
    callsift merge merged.out | expect_output merged.out
}

test_a_recording_keeps_its_annex_however_it_is_saved() {
    write_app
    build_and_record p.out
    rm app
    succeeds callsift top --mine --by=line --format=csv p.out
    cp "$OUT" wanted
    { printf '\357\273\277' && sed "s/\$/$(printf '\r')/" p.out; } >windows.out
    gzip -c p.out >p.out.gz
    for file in windows.out p.out.gz; do
        succeeds callsift top --mine --by=line --format=csv $file
        expect_same wanted
    done
}

# GCC moves the handler out of main, and a template's code is a weak symbol.
test_each_side_of_a_comparison_has_its_own_symbols() {
    need strip objdump
    write_app
    edit 's/sink = weigh(v);/try { v.insert(v.begin(), count, 1); sink = weigh(v); } catch (...) { sink = 0; }/'
    for side in old new; do
        g++ -O2 -gdwarf-4 app.cc -o $side
        cp $side app
        record $side-named.out ./app
        strip app
        record $side.out ./app
        edit 's/i % 7/i % 7 + i % 11/'
    done
    json diff old-named.out new-named.out
    named=$(query 'row("main").self.Ir | .old, .new' | paste -sd ' ')
    any_json diff --symbols=old old.out --vs --symbols=new new.out
    expect_json "$named" 'row("main").self.Ir | .old, .new'
}

test_a_sum_of_two_builds_believes_neither() {
    write_app
    build_and_record old.out
    edit 's/i % 7/i % 7 + i % 11/; s/a ^ 5/a * 3/; s/v(2000 /v(4000 + count * count * /'
    edit 's/\* \* count/* count/'
    build_and_record new.out
    rm app
    warns 'app was not found' callsift top --mine old.out new.out
    sed '/^#: /d' new.out >bare.out
    warns 'app was not found' callsift top --mine new.out bare.out
    grep -v '^desc: Children' bare.out | cat new.out - >joined.out
    warns 'app was not found' callsift top --mine joined.out
}

test_with_gnu_addr2line_alone_no_library_is_the_users() {
    need llvm-addr2line
    write_app
    build_and_record llvm.out -gdwarf-5
    without llvm-addr2line
    run env PATH="$LESS_PATH" callsift record --stable -o gnu.out ./app
    expect_no_text warning "$ERR"
    json top --mine --by=line llvm.out
    query '.rows[] | select(.line > 0) | [.file, .line, .self.Ir]' >wanted
    json top --mine --by=line gnu.out
    query '.rows[] | select(.line > 0) | [.file, .line, .self.Ir]' | expect_output wanted
}

test_split_dwarf_needs_llvm_and_gnu_says_so() {
    need llvm-addr2line
    write_app
    build_and_record p.out
    find=$(true_cost 8)
    build_and_record p.out -gsplit-dwarf
    json top --mine --by=line p.out
    expect_json "$find" '.rows[] | select(.line == 8) | .self.Ir'
    without llvm-addr2line
    warns 'GNU addr2line cannot see' env PATH="$LESS_PATH" callsift record -o gnu.out ./app
    warns 'GNU addr2line cannot see' callsift top --mine --by=line --format=json gnu.out
    expect_json '' '.rows[] | select(.line > 11 or (.function | startswith("void std::"))) | .function'
    refuses 'cannot be compared: GNU' callsift diff --inlines p.out gnu.out
}

test_without_addr2line_a_recording_is_resolved_later() {
    write_app
    build_and_record p.out
    without addr2line llvm-addr2line
    warns 'could not be stored: addr2line is not' env PATH="$LESS_PATH" callsift record --stable -o late.out ./app
    json top --mine p.out
    query '.rows[] | select(.file | endswith("app.cc"))' >wanted
    json top --mine late.out
    query '.rows[] | select(.file | endswith("app.cc"))' | expect_output wanted
}

test_a_comparison_puts_a_change_on_the_line_that_was_edited() {
    write_app
    build_and_record old.out
    before=$(true_cost 8)
    edit '1s/^/\n\n/; s/v.end(), -count) - v/v.begin() + 500, -count) - v/'
    build_and_record new.out
    after=$(true_cost 10)
    rm app
    json diff --mine --by=line old.out new.out
    expect_json "10 $before $after true" '.rows[0] | .line, .self.Ir.old, .self.Ir.new, .exact'
    # If one side has no inlined calls, the other does without its own.
    sed '/^#: /d' old.out >bare.out
    json diff --mine --fail-function=0 --noise=0 bare.out old.out
    expect_json '[]' .rows
    refuses 'bare.out: inlined calls cannot be compared' callsift diff --inlines bare.out old.out
}

test_a_function_is_one_however_it_is_inlined() {
    write_app
    build_and_record old.out
    edit 's/static inline long/static __attribute__((noinline)) long/'
    build_and_record new.out
    for option in --inlines --mine --rows=0; do
        json diff $option --fail-function=10% old.out new.out
        json diff $option --fail-function=10% new.out old.out
    done
    json diff --inlines --mine old.out new.out
    expect_json changed '.rows[] | select(.function | startswith("weigh")) | .status'
    json trend --inlines --by=function old.out new.out
    edit 's/i % 7/i % 7 + i % 11 + i % 13/'
    build_and_record slow.out
    run callsift diff --inlines --mine --fail-function=10% --format=json old.out slow.out
    expect_status 1
    expect_json true '[.failures[].function | startswith("weigh")] | length == 1 and all'
}

test_an_inlined_function_is_not_taken_for_a_namesake() {
    write_app
    edit '4s/$/ namespace other { __attribute__((noinline)) long weigh(int n) { for (int i = 0; i < n; i++) sink = i; return n; } }/'
    edit 's/sink = weigh(v);/sink = weigh(v) + other::weigh(200000 * count);/'
    build_and_record old.out
    edit 's/i % 7/i % 7 + i % 11 + i % 13/'
    build_and_record new.out
    run callsift diff --inlines --mine --fail-function=10% --format=json old.out new.out
    expect_status 1
    expect_json 'weigh [inlined]' '.failures[].function'
    refuses 'weigh was inlined' callsift diff --inlines --match=^weigh --fail-calls=weigh=0 old.out new.out
}

# Debug information calls the inlined copy just "step".
test_a_limit_holds_for_a_static_function_that_is_partly_inlined() {
    for scope in '' 'namespace own'; do
        for work in 1 3; do
            lines 'static volatile int sink;' "${scope:+$scope {}" \
                'static inline __attribute__((always_inline)) void step(int n) { while (n-- > 0) sink++; }' \
                "${scope:+\} using own::step;}" 'void (*volatile later)(int) = step;' \
                "int main(int count, char **) { step(${work}0000 * count); later(100); }" >app.cc
            build_and_record $work.out
        done
        json diff --inlines --fail-inclusive=step=10% 1.out 1.out
        run callsift diff --inlines --fail-inclusive=step=10% 1.out 3.out
        expect_status 1
        refuses 'step was inlined' callsift diff --inlines --match=step --fail-calls=step=0 1.out 1.out
        [ -n "$scope" ] || json diff --inlines --match=step 1.out 3.out
        [ -n "$scope" ] || expect_json 'step(int)' '.rows[].function'
    done
    refuses 'add --inlines' callsift diff --by=line --inclusive --fail-total=5% 1.out 3.out
}

test_a_line_has_the_cost_of_the_calls_that_were_inlined_there() {
    write_app
    build_and_record p.out
    sort=$(true_cost 9) weigh=$(($(true_cost 4) + $(true_cost 10)))
    for option in --mine --rows=0; do
        json top --by=line --inclusive $option --match=app.cc p.out
        expect_json "$sort $weigh" '.rows[] | select(.line == 9 or .line == 10) | .inclusive.Ir'
    done
}

# Valgrind makes one entry of neighbouring instructions with the same line, whatever their files.
test_the_same_line_of_two_files_is_two_lines() {
    need llvm-addr2line
    lines 'static inline int twist(int x) { return x * x % 7; }' >twist.h
    lines '#include "twist.h"' 'static volatile int sink;' '#line 1' \
        'int main(void) { for (int i = 0; i < 1000; i++) sink = twist(sink) + i; return 0; }' >app.cc
    build_and_record p.out
    json top --mine --by=line p.out
    expect_json "$(true_cost 1 twist.h)" '.rows[] | select(.file | endswith("twist.h")) | .self.Ir'
}

test_a_series_says_when_a_run_lacks_its_inlined_calls() {
    write_app
    build_and_record 1.out
    sed 's/^#: object resolved/#: object unresolved/' 1.out >2.out
    warns '2.out lacks the inlined calls' callsift trend --mine --by=function 1.out 2.out
}

test_a_baseline_keeps_inlined_functions_if_it_is_asked_to() {
    write_app
    g++ -O2 -gdwarf-4 -static app.cc -o app
    lines 'one --mine --fail-total=none --fail-function=10% -- ./app' >bench.suite
    succeeds callsift check --accept bench.suite
    expect_no_match "^#: (source|scope)|^fn=.*'main" baseline/one.out
    run callsift check --inlines bench.suite
    expect_status 2
    expect_text 'made without --inlines' "$ERR"
    succeeds callsift check --accept --inlines bench.suite
    expect_no_text "$PWD" baseline/one.out
    json check --inlines --keep=kept bench.suite
    expect_json unchanged '.rows[].status'
    expect_text '#: source' kept/one.out
    json check bench.suite
    expect_json unchanged '.rows[].status'
    edit 's/i % 7/i % 7 + i % 11 + i % 13/'
    g++ -O2 -gdwarf-4 -static app.cc -o app
    run callsift check --inlines --format=json bench.suite
    expect_status 1
    expect_json 'weigh [inlined]' '.failures[].function'
}

# annex LINE...: a profile in which main costs 5 at the address 16.
annex() {
    lines 'positions: instr line' 'events: Ir' '#: callsift annex 1' '#: object resolved app' \
        '#: name main' '#: name a.c' '#: name f' '#: scope 0 1 2 9' "$@" ob=app fl=a.c fn=main '0x10 3 5' >p.out
}

test_a_malformed_annex_is_damage() {
    annex '#: scope 1 3 2 0' '#: later kind of line' '#: code 1 2 @2 16'
    json top --inlines p.out
    expect_json 5 'row("f [inlined]").self.Ir'
    for line in 'scope 2 1 2 0' 'scope 0 4 2 0' 'scope 0 1 2' 'code 1 2 16' 'code 1 2 @2 16' 'code 1 2 @1 x' \
        'object odd app' 'source ../../etc/passwd a.c' "source --$(printf %038d 0) a.c"; do
        annex "#: $line"
        refuses 'p.out:9: cut off or malformed line' callsift top --inlines p.out
    done
    annex '#: callsift annex 2' '#: scope of another kind'
    succeeds callsift top --mine p.out
    # Any other comment is just that.
    lines 'events: Ir' '#: scope 7' fn=f '1 5' >p.out
    succeeds callsift total p.out
}

test_scopes_nest_256_deep() {
    annex "$(awk 'BEGIN { while (++i < 256) print "#: scope", i, 3, 2, i }')" '#: code 1 2 @256 16'
    json tree --inlines p.out
    expect_json 255 '.rows[-1].depth'
    annex "$(awk 'BEGIN { while (++i < 257) print "#: scope", i, 3, 2, i }')"
    refuses malformed callsift top --inlines p.out
}
