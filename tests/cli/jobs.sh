# Output, errors and exit status are the same for any number of threads. Only a file of over
# 512 KiB starts one.
use classic
use generate

# same_for_any_jobs ARGUMENT...: leaves the outcome of the last run to be looked at.
same_for_any_jobs() {
    run callsift --jobs=1 "$@"
    cat "$OUT" "$ERR" "$CAPTURE/status" >expected
    for jobs in 2 3 8; do
        run callsift --jobs=$jobs "$@"
        cat "$OUT" "$ERR" "$CAPTURE/status" >actual
        expect_same expected actual
    done
}

# About 2 MB, of cost 825,000.
write_profile() {
    for part in 1 2 3; do callgrind_part $part 5000; done >p.out
    [ "$(wc -c <p.out)" -gt 1048576 ] || fail 'too small to start a thread'
}

# spoil LINE-NUMBER TEXT: puts the text before that line of p.out.
spoil() {
    awk -v at="$1" -v text="$2" 'NR == at { print text } 1' p.out >spoiled
    mv spoiled p.out
}

test_reports() {
    awk 'BEGIN { for (i = 1; i <= 60; i++) print "line " i }' >file3
    write_profile
    for options in --threshold=100 '--inclusive=yes --tree=both' '--auto=no --sort=Dr'; do
        # shellcheck disable=SC2086 # several options
        same_for_any_jobs $options p.out file3
        expect_status 0
        expect_total 825000
    done
}

test_a_chosen_part() {
    write_profile
    same_for_any_jobs --part=2 --tree=both p.out
    expect_total 275000
}

test_several_files() {
    write_profile
    same_for_any_jobs --tree=both p.out "$DATA/cases/negative.out" p.out
    expect_total 1650030
}

test_a_compressed_file() {
    need gzip
    write_profile
    gzip -1 p.out
    same_for_any_jobs --tree=both p.out.gz
    expect_total 825000
}

test_a_pipe() {
    write_profile
    callsift --jobs=1 --tree=both - <p.out >expected
    dd if=p.out bs=1000 2>/dev/null | succeeds callsift --jobs=2 --tree=both -
    expect_same expected
}

test_the_first_of_two_errors_is_reported() {
    write_profile
    spoil 150000 '1 1 oops'
    spoil 100000 '1 1 2.5'
    same_for_any_jobs p.out
    expect_status 2
    expect_text 'p.out:100000: ' "$ERR"
}

test_an_early_error_stops_the_other_thread() {
    write_profile
    spoil 20 '1 1 99999999999999999999'
    same_for_any_jobs p.out
    expect_status 2
    expect_text 'p.out:20: ' "$ERR"
}

test_a_cut_with_and_without_partial() {
    write_profile
    dd if=p.out of=cut.out bs=1000001 count=1 2>/dev/null
    same_for_any_jobs cut.out
    expect_status 2
    same_for_any_jobs --partial cut.out
    expect_status 0
    expect_text 'cut off' "$ERR"
}

test_a_recorded_profile() {
    recorded p.out containers.cc --dump-instr=yes --collect-jumps=yes --cache-sim=yes \
        --separate-callers=3
    cat p.out p.out >twice.out
    same_for_any_jobs --threshold=100 --tree=both twice.out
    expect_status 0
    same_for_any_jobs --threshold=100 --auto=no twice.out
    expect_equal $((2 * $(collected))) "$(sum_of_rows)"
}
