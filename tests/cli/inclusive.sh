# Inclusive cost under recursion. The truth is what Valgrind collects in a second run, with
# --toggle-collect=FUNCTION.
use json

# truths PROGRAM FUNCTION...: writes "FUNCTION COST" lines to the file `truths`.
truths() {
    program=$1
    shift
    for name; do
        record toggled.out --toggle-collect="$name" "$program"
        [ "$(collected)" -gt 0 ] || fail "Valgrind collected nothing in $name"
        echo "$name $(collected)"
    done >truths
}

# expect_truths PROFILE...: from top and from total --root, and marked as exact.
expect_truths() {
    while read -r name truth; do
        json top "$@"
        expect_json "$truth true" "row(\"$name\") | .inclusive.Ir, .exact"
        succeeds callsift total --root="$name" "$@"
        expect_line "$truth"
    done <truths
}

# expect_bounds PROFILE...: the truth, or else more than that and not marked as exact.
expect_bounds() {
    json top "$@"
    while read -r name truth; do
        expect_json true "row(\"$name\") |
            if .exact then .inclusive.Ir == $truth else .inclusive.Ir >= $truth end"
    done <truths
    expect_json true '.total.Ir >= ([.rows[].inclusive.Ir] | max)'
}

# expect_truths_however_recorded PROGRAM FUNCTION-TO-DUMP-BEFORE
expect_truths_however_recorded() {
    record plain.out "$1"
    expect_truths plain.out
    record callers.out --separate-callers=2 "$1"
    expect_truths callers.out
    record levels.out --separate-recs=5 "$1"
    expect_truths levels.out
    record dumps.out --dump-before="$2" "$1"
    [ -s dumps.out.2 ] || fail 'Valgrind made too few dumps'
    expect_truths dumps.out*
    succeeds callsift merge --compact callers.out -o merged.out
    expect_truths merged.out
    record unmarked.out --separate-recs=1 "$1"
    expect_bounds unmarked.out
}

# Static, so that threads do not race to pay for lazy binding.
build_recursion() {
    compile recursion.c -foptimize-sibling-calls -static
}

test_direct_mutual_and_tail_recursion() {
    build_recursion
    truths ./recursion direct ping pong is_even is_odd
    expect_truths_however_recorded ./recursion pong
}

test_longjmp() {
    build_recursion
    truths ./recursion dive leap
    expect_truths_however_recorded ./recursion dive
}

test_threads() {
    build_recursion
    truths ./recursion in_threads work
    expect_truths_however_recorded ./recursion in_threads
    record threads.out --separate-threads=yes ./recursion
    expect_truths threads.out*
}

test_swapcontext() {
    build_recursion
    truths ./recursion yielding schedule
    expect_truths_however_recorded ./recursion yielding
}

test_exceptions() {
    compile exceptions.cc -static
    truths ./exceptions descend attempt
    expect_truths_however_recorded ./exceptions descend
}

test_dumps_in_the_middle_of_recursion() {
    build_recursion
    truths ./recursion direct ping pong
    record parts.out --combine-dumps=yes --dump-after=work ./recursion
    expect_line 'part: 100' parts.out
    expect_truths parts.out
}

test_without_levels_only_mutual_recursion_is_a_bound() {
    build_recursion
    record p.out --separate-recs=1 ./recursion
    json top p.out
    expect_json 'true false false' 'row("direct", "ping", "pong").exact'
    succeeds callsift top p.out
    expect_match '<=[0-9,]+ .* ping '
    expect_no_match '<=.* direct '
    warns 'only an upper bound' callsift total --root=ping p.out
}

test_calls_count_every_level() {
    build_recursion
    record p.out --separate-callers=2 ./recursion
    json top p.out
    # The ninth Fibonacci number takes 2 * 55 - 1 calls; ping(6) and pong(3) take 7 and 4.
    expect_json '109 6 5' 'row("direct", "ping", "pong").calls'
}

# cost_under NAME: the sum of the lines under fn=NAME in p.out, which has its names in full.
# --toggle-collect cannot give it: it misses a handler, and what a handler enters again.
cost_under() {
    awk -v wanted="fn=$1" '/^fn=/ { inside = $0 == wanted }
        inside && /^[0-9+*-]/ { sum += $2 }
        END { print sum; exit !sum }' p.out
}

test_a_signal_handler_has_a_cost_though_nothing_calls_it() {
    compile signals.c -static
    truths ./signals only_in_handler
    record p.out --compress-strings=no ./signals
    echo "handler $(cost_under handler)" >>truths
    expect_truths p.out
}

test_a_function_that_a_handler_enters_again_counts_both_activations() {
    compile signals.c -static
    record toggled.out --toggle-collect=interrupted ./signals
    outermost=$(collected)
    record p.out --compress-strings=no ./signals
    nested=$(cost_under "interrupted'2")
    echo "interrupted $((outermost + nested))" >truths
    expect_bounds p.out
}

test_instrumentation_that_starts_inside_recursion() {
    cat >late.c <<'END'
#include <valgrind/callgrind.h>
static volatile unsigned sink;
__attribute__((noinline)) void late(unsigned n) {
    if (n == 5)
        CALLGRIND_START_INSTRUMENTATION;
    for (unsigned i = 0; i < 1000; i++)
        sink += i;
    if (n > 0)
        late(n - 1);
    sink++;
}
int main(void) { late(8); }
END
    need valgrind
    compile late.c -static 2>/dev/null || skip "needs Valgrind's headers"
    record p.out --instr-atstart=no ./late
    json top p.out
    expect_json true 'row("late") | .self.Ir > 6000 and .inclusive.Ir >= .self.Ir'
    # It calls nothing else; the rest of the run is the program's exit.
    expect_json true 'row("late") | .inclusive.Ir == .self.Ir or (.exact | not)'
}

test_cache_simulation_never_puts_a_function_above_the_total() {
    recorded p.out fibonacci.c --cache-sim=yes
    json top --show=Ir,Dr,Dw,I1mr,D1mr p.out
    # shellcheck disable=SC2016 # jq's variables
    expect_json true '.total as $total | [.rows[] | (.self | keys[]) as $event |
        .self[$event] <= .inclusive[$event] and .inclusive[$event] <= $total[$event]] | all'
}

# open_at_exit EXCESS: f and g call each other and spend 70, but f's call says that much more.
open_at_exit() {
    lines 'creator: callgrind-3.19.0' 'events: Ir' fl=a.c fn=main '1 1000' cfn=f 'calls=1 1' \
        "1 $((70 + $1))" fn=f '1 10' cfn=g 'calls=1 1' "1 $((60 + $1))" fn=g '1 20' "cfn=f'2" \
        'calls=1 1' "1 $((40 + $1))" "fn=f'2" '1 40'
}

test_levels_are_trusted_only_if_they_fit_their_cycle_within_a_few_counts() {
    open_at_exit 2 >p.out
    json top p.out
    expect_json true 'row("f").exact'
    open_at_exit 200 >p.out
    json top p.out
    expect_json 'false 70' 'row("f") | .exact, .inclusive.Ir'
}

# interrupted START HANDLER'S-CALLEE: f and g call each other, and a handler runs 107 besides.
interrupted() {
    lines 'creator: callgrind-3.19.0' 'events: Ir' fl=a.c "fn=$1" '1 1000' cfn=f 'calls=1 1' '1 18' \
        fn=f '1 10' cfn=g 'calls=1 1' '1 8' fn=g '1 5' "cfn=f'2" 'calls=1 1' '1 3' "fn=f'2" '1 3' \
        fn=handler "cfn=$2" 'calls=1 1' '1 107' "fn=$2" '1 7'
}

test_levels_are_not_trusted_where_a_handler_enters_the_cycle() {
    { interrupted main g && lines "cfn=f'2" 'calls=1 1' '1 100' "fn=f'2" '1 100'; } >p.out
    json top p.out
    expect_json 'false true' 'row("f") | .exact, .inclusive.Ir >= 118'
}

test_without_a_main_the_costliest_uncalled_function_is_the_start() {
    { interrupted boot other && lines '1 100'; } >p.out
    json top p.out
    expect_json 'true 18' 'row("f") | .exact, .inclusive.Ir'
}
