# For the tests of record and check, which must leave nothing in their temporary folder.
need valgrind
use json
mkdir tmp
TMPDIR=$PWD/tmp
export TMPDIR

expect_no_temporary_files() {
    expect_equal '' "$(ls -A "$TMPDIR")" 'temporary files'
}

# await FILE: until something is in it.
await() {
    _tries=0
    until [ -s "$1" ]; do
        [ $((_tries += 1)) -lt 3000 ] || fail "$1 never came"
        sleep 0.1
    done
}

# A script that writes to the file pids its own id and that of a child, and then waits for ever.
write_sleeper() {
    cat >sleeper <<'END'
#!/bin/sh
sh -c 'echo $PPID $$ >pids; exec sleep 1000' &
wait
END
    chmod +x sleeper
}

expect_sleeper_gone() {
    read -r _parent _child <pids
    for _pid in "$_parent" "$_child"; do
        ! kill -0 "$_pid" 2>/dev/null || fail "process $_pid is still there"
    done
}

# interrupt SIGNAL ARGUMENT...: runs callsift, and signals it once the sleeper is there.
interrupt() {
    _signal=$1
    shift
    rm -f pids
    callsift "$@" >"$OUT" 2>"$ERR" &
    await pids
    kill -s "$_signal" $!
    _status=0
    wait $! || _status=$?
    expect_equal 2 "$_status" 'exit status'
    expect_sleeper_gone
    expect_no_temporary_files
}
