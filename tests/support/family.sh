# For the tests of record: data/programs/family.c, whose calls of step can be counted.
use recording

# recorded_family ARGUMENT...: into p.out.
recorded_family() {
    [ -f family ] || compile family.c
    run callsift record -o p.out "$@"
    expect_no_temporary_files
}

# expect_steps COUNT [OPTION...]: the calls of step, and its cost, which is known from Valgrind alone.
expect_steps() {
    count=$1
    shift
    if [ ! -f one.out ]; then
        record one.out --toggle-collect=step ./family step
        one=$(collected)
    fi
    json top "$@" p.out
    expect_json "$count $((count * one))" 'row("step") | .calls, .self.Ir'
}
