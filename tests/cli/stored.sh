# What earlier releases of merge wrote must keep its meaning: see data/stored/README.md. The costs
# are those that callgrind_annotate shows for the profiles that were merged.
use json

FORMAT_1=$DATA/stored/format-1

test_format_1_compact() {
    json top "$FORMAT_1/compact.out"
    query '.rows[] | [.function, .file, .object, .calls, .self.Ir, .inclusive.Ir, .exact]' >rows
    expect_output rows <<'END'
["fib","./bare.c","./bare",178,2504,2504,true]
["scramble","./bare.c","./bare",43,1548,1548,true]
["fill","./bare.c","./bare",1,1127,5143,true]
["(below main)","./bare.c","./bare",0,4,5183,true]
END
}

test_format_1_compact_is_a_baseline_that_knows_its_valgrind() {
    json diff --inclusive=yes --fail-total=0 "$FORMAT_1/compact.out" "$DATA/recorded/callgrind.out"
    expect_json 'true 5183 []' '.passed, .total.Ir.old, .rows'
    sed s/3.19.0/3.22.0/ "$DATA/recorded/callgrind.out" >newer
    warns '3.19.0' callsift diff "$FORMAT_1/compact.out" newer
}

test_format_1_full() {
    json top --show=Ir,Dr,Bcm "$FORMAT_1/full.out"
    expect_json "$((2 * 5183)) $((2 * 582)) $((2 * 109))" '.total[]'
    expect_json "$((2 * 1127)) $((2 * 5143)) 2" 'row("fill") | .self.Ir, .inclusive.Ir, .calls'
    json calls scramble "$FORMAT_1/full.out"
    expect_json "84 $((2 * 1512)) ./bare.c:23" 'row("fill") | .calls, .cost.Ir, .sites[]'
    json diff "$FORMAT_1/full.out" --vs "$DATA/recorded/instructions.out" \
        "$DATA/recorded/instructions.out"
    expect_json '[]' .rows
}

# scramble is called 86 times, and goes round its loop 8 times.
test_format_1_full_has_instructions_and_jumps() {
    warns 'not found' callsift list --asm --format=json scramble "$FORMAT_1/full.out"
    expect_json "11 $((86 * 8))" '.rows[] | select(.address == "0x401007") | .line, .cost.Ir'
    expect_json "0x401007 $((86 * 7)) $((86 * 8))" \
        '.rows[] | select(.kind == "jump") | .target, .taken, .count'
}

test_format_1_stacks() {
    json top "$FORMAT_1/stacks.out"
    expect_json 'read 77 77 walk 20 25 parse 3 75 main 0 100' \
        '.rows[] | .function, .self.Samples, .inclusive.Samples'
    succeeds callsift flame --format=folded "$FORMAT_1/stacks.out"
    sort "$OUT" >stacks
    lines 'main;parse 3' 'main;parse;read 72' 'main;walk;read 5' 'main;walk;walk;walk 20' |
        expect_output stacks
}

test_format_1_leaks() {
    json top "$FORMAT_1/leaks.out"
    expect_json 'g 40 40 main 0 40' '.rows[] | .function, .self.DB, .inclusive.DB'
}

test_format_1_that_is_cut_off_is_damaged() {
    for name in compact full stacks leaks; do
        sed '$d' "$FORMAT_1/$name.out" >short
        refuses 'cut off' callsift total short
    done
}

test_format_1_frames_with_places_pair_with_their_recording() {
    lines 'main (shop.py:3);grind (shop.py:12) 100' 'main (shop.py:3);Foo.bar_[j] 50' >p.folded
    json diff --fail-function=0 "$FORMAT_1/frames.out" p.folded
    expect_json '[] 150' '.rows, .total.Samples.old'
    sed 's/^fl=(1) ???/ob=inlined\n&/' "$FORMAT_1/frames.out" >perf.out
    warns 'merge the recording anew' callsift total perf.out
}

# Valgrind counts 6,002 instructions for one call of step.
test_format_1_baseline_and_its_suite_file() {
    json total --part='first label' "$FORMAT_1/baseline.out"
    expect_json 6002 .total.Ir
    mkdir old new
    cp "$FORMAT_1/baseline.out" old/steps.out
    sed 's/^calls=2 /calls=3 /' old/steps.out >new/steps.out
    run callsift diff --format=json --suite="$FORMAT_1/bench.suite" old new
    expect_status 1
    expect_json "6002 $((2 * 6002))" '.rows[].total.Ir.old'
    expect_json 'steps: Program termination step 1' '.failures[] | .benchmark, .function, .change.delta'
}

test_format_1_recording_of_a_program_that_forked() {
    run callsift top --by=process --format=json "$FORMAT_1/recorded.out"
    expect_json "$((2 * 6002)) 6002 null" '.rows[].self.Ir, .warnings'
}

RELEASE=$DATA/stored/84ea5f3

test_84ea5f3_recordings() {
    json top "$RELEASE/whole.out"
    expect_json "4 $((4 * 6002))" 'row("step").calls, .total.Ir'
    json top --by=thread "$RELEASE/whole.out"
    expect_json "1 $((3 * 6002)) 2 6002" '.rows[] | .thread, .self.Ir'
    json total --part=second "$RELEASE/whole.out"
    expect_json 6002 .total.Ir
    warns twice callsift total --format=json "$RELEASE/twice.out"
    expect_json "$((3 * 6002)) false" '.total.Ir, .exact'
}

test_84ea5f3_baselines_and_their_suite_file() {
    need valgrind
    cp -R "$RELEASE/bench.suite" "$RELEASE/baseline" .
    compile family.c
    run callsift check --format=json bench.suite
    expect_status 1
    expect_json "plain $((3 * 6002)) labels $((3 * 6002))" \
        '.rows[] | select(.part == null) | .benchmark, .total.Ir.old'
    expect_json 'first new second new' '.rows[] | select(.part) | .part, .status'
    run callsift check --accept bench.suite
    succeeds callsift check bench.suite
}

test_annex_1_and_its_callers() {
    json top --inlines "$DATA/stored/annex-1/recorded.out"
    expect_json "$((13 * 100)) $((6 * 100 + 3))" 'row("weigh [inlined]").self.Ir, row("step").self.Ir'
    succeeds callsift merge "$DATA/stored/annex-1/recorded.out"
    expect_line '#: source 42fcaf4e3718e4244302b7e47e585cd96ad2fdb4 ./weigh.c'
    expect_no_text "'main"
}
