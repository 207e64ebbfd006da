# Helpers for tests of folded stacks and of perf's text. They need those of json.sh.

# sample HEAD FRAME...: as perf prints a sample with its stack; the innermost frame comes first.
sample() {
    lines "$1"
    shift
    printf '\t    55d0c0de1150 %s\n' "$@"
    echo
}

# expect_self EVENT EXPECTED PROFILE...: each function with a self cost, and that cost, in order.
expect_self() {
    _event=$1 _expected=$2
    shift 2
    json top --show="$_event" "$@"
    expect_json "$_expected" '.rows[] | select(.self[] > 0) | .function, .self[]'
}

# expect_threads EXPECTED PROFILE: each thread and its samples, by number.
expect_threads() {
    json top --by=thread --show=Samples "$2"
    expect_json "$1" '.rows | sort_by(.thread)[] | .thread, .self.Samples'
}

# expect_events EXPECTED PROFILE...: the names of all recorded events.
expect_events() {
    _expected=$1
    shift
    succeeds callsift merge "$@"
    expect_line "events: $_expected"
}
