# merge: one valid Callgrind file that answers every question as its sources do.
use json
use calls

# expect_same_answers 'PROFILE...' MERGED COMMAND...
expect_same_answers() {
    sources=$1 merged=$2
    shift 2
    for command; do
        # shellcheck disable=SC2086 # lists of words
        json $command $sources
        cp "$OUT" expected
        # shellcheck disable=SC2086
        json $command "$merged"
        expect_same expected
    done
}

test_costs_and_calls_are_summed() {
    shop >p.out
    succeeds callsift merge p.out p.out p.out -o sum.out
    json top --show=Ir,Dr sum.out
    expect_json '3000 300 1140 1740 6' '.total[], (row("render") | .self.Ir, .inclusive.Ir, .calls)'
}

test_a_merged_run_answers_as_its_dumps_do() {
    compile recursion.c -static
    record p.out --separate-threads=yes --dump-before=leap --dump-instr=yes --collect-jumps=yes \
        --cache-sim=yes ./recursion
    succeeds callsift merge p.out* -o sum.out
    expect_same_answers 'p.out*' sum.out 'top --show=Ir,L1m' 'top --by=line' 'calls work' \
        'list ping' 'list --asm ping'
}

test_a_profile_against_its_merge_shows_no_change() {
    recorded p.out containers.cc
    succeeds callsift merge p.out -o full.out
    succeeds callsift merge --compact p.out -o compact.out
    [ "$(wc -c <compact.out)" -lt "$(wc -c <full.out)" ] || fail '--compact saves nothing'
    for merged in full.out compact.out; do
        expect_same_answers p.out $merged top 'top --by=file'
        for view in --inclusive=no --inclusive=yes; do
            json diff $view --fail-function=0 --fail-function=calls:0 --noise=0 "$merged" p.out
            expect_json '0 []' '.total.Ir.delta, .rows'
        done
    done
}

test_callgrind_annotate_reads_it_and_agrees() {
    need callgrind_annotate
    recorded first.out calls.c
    total=$(collected)
    recorded second.out fibonacci.c
    total=$((total + $(collected)))
    for option in --jobs=1 --compact; do
        succeeds callsift merge $option first.out second.out -o sum.out
        succeeds callgrind_annotate --auto=no --show-percs=no --threshold=100 sum.out
        tr -d , <"$OUT" >plain
        expect_line "$total PROGRAM TOTALS" plain
        expect_equal "$total" "$(awk 'rows { sum += $1 } /file:function/ { rows = 1 }
            END { print sum }' plain)" 'sum of the rows'
    done
}

test_the_same_input_gives_the_same_bytes() {
    recorded p.out containers.cc --dump-instr=yes --collect-jumps=yes
    for option in --jobs=1 --compact; do
        succeeds callsift merge $option p.out -o first.out
        succeeds callsift merge $option --jobs=2 - <p.out
        expect_same first.out
        succeeds callsift merge $option first.out
        expect_same first.out
    done
}

test_the_version_and_the_caches_are_kept() {
    recorded p.out calls.c --cache-sim=yes --branch-sim=yes
    succeeds callsift merge --compact p.out
    expect_text "$(sed -n 's/^creator: //p' p.out)"
    expect_line "$(grep '^desc: D1 cache' p.out | squeeze -)"
}

test_every_written_case_survives() {
    for profile in "$DATA"/cases/*.out; do
        callsift top --format=csv "$profile" >expected 2>/dev/null || continue
        callsift merge "$profile" -o merged.out 2>/dev/null
        succeeds callsift top --format=csv merged.out
        expect_same expected
    done
}

test_names_that_look_like_syntax_survive() {
    lines 'events: Ir' 'fl=(1) (2) x.c' 'fn=(1) (3) f' '1 5' 'fn=(2) totals: 9' '1 7' >p.out
    succeeds callsift merge p.out -o merged.out
    expect_same_answers p.out merged.out top
    lines "main;it's;f'2 5" 'main;(4) 7' 'main;g [1/2] 11' >p.folded
    succeeds callsift merge p.folded -o merged.out
    expect_same_answers p.folded merged.out top
}

test_a_merged_file_that_is_cut_off_is_damaged() {
    shop >p.out
    succeeds callsift merge p.out -o whole.out
    sed '$d' whole.out >short.out
    refuses 'cut off' callsift total short.out
    sed 's/^7 100 /7 10 /' whole.out >edited.out
    refuses totals callsift total edited.out
}

test_a_failed_merge_leaves_the_baseline_and_one_into_its_source_works() {
    shop >baseline
    cp baseline before
    refuses absent callsift merge baseline absent -o baseline
    expect_same before baseline
    succeeds callsift merge baseline before -o baseline
    succeeds callsift total baseline
    expect_line 2000
}

test_a_call_keeps_its_target() {
    lines 'events: Ir' fl=a.c fn=main '1 1' cfn=f 'calls=1 20' '2 5' fn=f '20 5' >p.out
    succeeds callsift merge p.out
    expect_line 'calls=1 20'
}

test_a_merge_of_a_merge_has_the_same_bytes() {
    # Both calls mean g.
    lines 'events: Ir' fl=a.c fn=f 'cfn=g [1/2]' 'calls=1 7' '1 5' 'cfn=g [2/2]' 'calls=1 7' '1 6' \
        fn=g '7 11' >redirected.out
    for profile in redirected.out "$DATA"/cases/*.out "$DATA"/recorded/*.out "$DATA/demo/demo.out"; do
        callsift merge "$profile" -o once.out 2>/dev/null || continue
        run callsift merge once.out
        expect_same once.out
    done
}
