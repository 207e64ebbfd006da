# Output that cannot be delivered.
use generate

test_a_closed_pipe_ends_the_program_silently() {
    chain 50000 >p.out
    {
        status=0
        callsift --threshold=100 p.out 2>errors || status=$?
        echo $status >status
    } | head -n 1 >first
    expect_match '^-{5}' first
    expect_empty errors
    expect_equal 0 "$(cat status)" 'the exit status'
}

test_a_closed_pipe_is_silent_also_where_sigpipe_is_ignored() {
    chain 50000 >p.out
    trap '' PIPE
    { callsift --threshold=100 p.out 2>errors && : >succeeded; } | head -n 1 >first
    expect_empty errors
    [ -e succeeded ] || fail 'the exit status was not 0'
}

test_a_full_disk_is_an_error() {
    [ -c /dev/full ] || skip 'needs /dev/full'
    chain 50000 >large.out
    for argument in "$DATA/cases/negative.out" large.out --help --version; do
        # shellcheck disable=SC2016 # for the inner shell
        refuses 'No space left' sh -c 'callsift "$0" >/dev/full' "$argument"
    done
}

test_a_closed_stdout_is_an_error() {
    # shellcheck disable=SC2016 # for the inner shell
    refuses 'write' sh -c 'callsift "$0" >&-' "$DATA/cases/negative.out"
}
