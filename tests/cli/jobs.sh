# Output, errors and exit status are the same for any number of threads. Only input of over
# 512 KiB is read by several.
use classic
use generate

# same_for_any_jobs ARGUMENT...: leaves the outcome of the last run to be looked at.
same_for_any_jobs() {
    run callsift "$@" --jobs=1
    cat "$OUT" "$ERR" "$CAPTURE/status" >expected
    for jobs in 2 3 8; do
        run callsift "$@" --jobs=$jobs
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

# dumps COUNT: d.1 and so on, each of about 100 KB, and of cost 27,500.
dumps() {
    callgrind_part 1 500 >d.1
    for n in $(seq 2 "$1"); do cp d.1 "d.$n"; done
}

test_many_files_of_every_kind_in_any_order() {
    need gzip
    dumps 9
    gzip -1 d.5
    lines 'events: Dr Ir' fl=a.c fn=f '1 2 3' >plain
    same_for_any_jobs top d.1 d.2 d.3 d.4 d.6 d.7 plain d.5.gz plain plain d.8 d.9
    expect_text "Total: 247,509 Ir"
    lines 'a;b 1' >folded
    same_for_any_jobs top d.1 d.2 d.3 d.4 d.6 d.7 folded d.8
    expect_status 2
    expect_text 'folded: ' "$ERR"
}

# The next file is opened, and scanned, while the one before is still being read.
test_the_error_of_the_earlier_file_is_reported() {
    dumps 8
    sed '$s/totals: 2/totals: 3/' d.1 >d.7
    lines 'events: Ir' '1 oops' >bad
    for next in missing bad; do
        same_for_any_jobs total d.1 d.2 d.3 d.4 d.5 d.6 d.7 $next
        expect_status 2
        expect_text 'd.7:' "$ERR"
    done
    same_for_any_jobs total d.1 d.2 d.3 d.4 d.5 d.6 d.8 missing
    expect_text 'missing: No such file' "$ERR"
}

test_a_pipe_among_files_is_not_opened_early() {
    dumps 7
    sed '$s/totals: 2/totals: 3/' d.1 >d.7
    mkfifo pipe
    refuses 'd.7:' callsift total --jobs=2 d.1 d.2 d.3 d.4 d.5 d.6 d.7 pipe
}

test_an_id_of_one_file_means_nothing_in_the_next() {
    lines 'events: Ir' fl=a.c 'fn=(1) f' '1 5' >a.out
    lines 'events: Ir' fl=a.c 'fn=(1)' '1 7' >b.out
    run callsift top --format=csv a.out b.out
    expect_text '(unnamed 1),a.c,,0,7,7'
    expect_text 'b.out:3: id (1) is used but never given a name' "$ERR"
}

test_long_tables_many_sources_and_comparisons() {
    write_profile
    for n in $(seq 1 40); do seq 1 $((n % 7 * 10 + 20)) >"file$n"; done
    touch -t 200001010000 file*
    same_for_any_jobs --threshold=100 p.out
    expect_equal 40 "$(grep -c '^-- Auto-annotated source' "$OUT")"
    expect_text 'ends before lines that have costs' "$ERR"
    same_for_any_jobs top p.out
    expect_equal 5000 "$(grep -c ' function[0-9]' "$OUT")"
    callgrind_part 1 5200 >q.out
    same_for_any_jobs diff --hide='function.*7$' p.out q.out
    same_for_any_jobs diff p.out q.out
    expect_text '825,000  286,000'
}

test_a_source_that_must_not_be_read_ends_the_report_there() {
    write_profile
    for n in $(seq 1 40); do seq 1 60 >"file$n"; done
    same_for_any_jobs --threshold=100 -o file30 p.out
    expect_status 2
    expect_text 'would overwrite the input file30' "$ERR"
}

test_every_scanner() {
    recorded p.out containers.cc --dump-instr=yes --collect-jumps=yes --cache-sim=yes
    for command in --auto=no top 'list main --format=json' 'top --by=line'; do
        # shellcheck disable=SC2086 # several words
        CALLSIFT_SCANNER=plain "$CALLSIFT" $command p.out >expected
        for scanner in sse2 avx2 neon; do
            # shellcheck disable=SC2086
            CALLSIFT_SCANNER=$scanner "$CALLSIFT" $command p.out >actual
            expect_same expected actual
        done
    done
    expect_equal "$(collected)" "$(callsift total p.out)"
}

test_a_pattern_that_needs_a_deep_stack() {
    { chain 1100 && lines "fn=$(printf '%03000d' 0)" '1 1'; } >p.out
    same_for_any_jobs diff --hide='^(0)\1+$' p.out p.out
    expect_status 0
}

test_the_new_side_has_no_warnings_if_the_old_cannot_be_read() {
    mkdir old new
    write_profile
    cp p.out old/p.out
    lines '1 oops' >>old/p.out
    { cat p.out && lines 'fn=(99999)'; } >new/p.out
    same_for_any_jobs diff old new
    expect_status 2
    expect_equal 0 "$(grep -c 'never given a name' "$ERR")"
}

test_small_files_among_large_ones() {
    dumps 6
    callgrind_part 1 2 >s
    same_for_any_jobs total d.1 d.2 d.3 d.4 d.5 d.6 s s s d.1 s d.2 d.3 s s
    expect_line $((9 * 27500 + 6 * 110))
}
