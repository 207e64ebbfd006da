# Which event of a profile of samples is shown and compared when the user names none.
use json
use classic

SAMPLES=$DATA/samples

test_samples_of_one_period_are_counted() {
    json top "$SAMPLES/rate-old.perf"
    expect_json Samples '.total | keys_unsorted[]'
    json diff "$SAMPLES/rate-old.perf" "$SAMPLES/rate-old.perf"
    expect_json Samples '.total | keys_unsorted[]'
    report "$SAMPLES/rate-old.perf"
    expect_line 'Events shown: Samples'
}

test_samples_of_several_periods_are_weighed() {
    succeeds callsift merge "$SAMPLES/periods.perf" -o merged.out
    for profile in "$SAMPLES/periods.perf" merged.out; do
        succeeds callsift total "$profile"
        lines 2000008 | expect_output
        json top "$profile"
        expect_json 'cycles grind 2000000' \
            '(.total | keys_unsorted[]), (.rows[0] | .function, .self.cycles)'
        succeeds callsift top --format=csv "$profile"
        expect_match '^function,file,object,calls,self_cycles,inclusive_cycles,'
        json top --show=Samples "$profile"
        expect_json "$(grep -c ' cycles:' "$SAMPLES/periods.perf")" .total.Samples
        succeeds callsift flame --format=folded "$profile"
        expect_match 'grind 2000000$'
        report "$profile"
        expect_line 'Events shown: cycles Samples'
    done
}

test_the_first_of_several_events_is_the_default() {
    succeeds callsift total "$SAMPLES/two-events.perf"
    expect_line 3000
}

test_two_rates_are_compared_and_summed_by_weight() {
    succeeds callsift merge --compact "$SAMPLES/rate-old.perf" -o baseline.out
    json top baseline.out
    expect_json Samples '.total | keys_unsorted[]'
    for old in "$SAMPLES/rate-old.perf" baseline.out; do
        json diff --fail-total=0 --fail-function=0 "$old" "$SAMPLES/rate-new.perf"
        expect_json '40000000 0 []' '(.total[] | .old, .delta), .rows'
    done
    succeeds callsift total baseline.out "$SAMPLES/rate-new.perf"
    expect_line 80000000
    mkdir old new
    cp "$SAMPLES/rate-old.perf" old/a.perf
    cp "$SAMPLES/rate-new.perf" new/a.perf
    json diff --fail-total=0 old new
    expect_json unchanged '.rows[].status'
}

test_a_baseline_without_weights_is_compared_by_samples() {
    lines 'main;grind 1' 'main;wake 4' >old.folded
    warns 'only Samples' callsift diff --format=json old.folded "$SAMPLES/periods.perf"
    expect_json Samples '.total | keys_unsorted[]'
    json diff old.folded "$SAMPLES/rate-old.perf"
}

test_fractions_are_compared_exactly() {
    lines 'grind 1' >whole.folded
    lines 'grind 1.25' >fine.folded
    succeeds callsift merge fine.folded -o merged.out
    for new in fine.folded merged.out; do
        run callsift diff --fail-total=20% whole.folded $new
        expect_status 1
        succeeds callsift diff --fail-total=25% whole.folded $new
    done
}

test_a_diff_takes_an_event_that_both_sides_have() {
    grep -A1 -e cache-misses "$SAMPLES/two-events.perf" | grep -v '^--' >one.perf
    json diff "$SAMPLES/two-events.perf" one.perf
    expect_json cache-misses '.total | keys_unsorted[0]'
    sed 's/cpu-clock/task-clock/' "$SAMPLES/rate-old.perf" >task.perf
    warns 'different events' callsift diff "$SAMPLES/rate-old.perf" task.perf
    refuses 'do not weigh the same' callsift diff --fail-total=0 "$SAMPLES/rate-old.perf" task.perf
}
