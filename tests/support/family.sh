# For the tests of record: data/programs/family.c, whose calls of step can be counted.
use recording

# The cost of one call of step, from Valgrind alone, goes to the file one.
measure_step() {
    [ -f family ] || compile family.c
    record one.out --toggle-collect=step ./family step
    collected >one
}

# recorded_family ARGUMENT...: into p.out.
recorded_family() {
    if [ ! -f family ]; then
        once measure_step
        cp "$MADE/family" "$MADE/one" .
    fi
    run callsift record -o p.out "$@"
    expect_no_temporary_files
}

# expect_steps COUNT [OPTION...]: the calls of step, and its cost.
expect_steps() {
    count=$1
    shift
    [ -f one ] || measure_step
    one=$(cat one)
    json top "$@" p.out
    expect_json "$count $((count * one))" 'row("step") | .calls, .self.Ir'
}
