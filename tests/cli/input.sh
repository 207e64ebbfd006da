# The ways a profile arrives: through pipes, compressed, and as editors and mail save it.
use classic

# each_recording FUNCTION: calls it with the original as `original`, and its costs as `expected`.
each_recording() {
    for tool in callgrind cachegrind; do
        cp "$DATA/recorded/$tool.out" original
        report --tree=both original
        costs >expected
        "$@"
    done
}

# reads_the_same COMMAND...: once the original has gone through that filter.
reads_the_same() {
    "$@" <original >saved
    ! cmp -s original saved || fail "$* changed nothing"
    report --tree=both saved
    expect_costs expected
    "$@" <original | report --tree=both -
    expect_costs expected
}

# with_prefix FORMAT
with_prefix() {
    # shellcheck disable=SC2059 # the argument is a format
    printf "$1"
    cat
}

test_standard_input() {
    report - <"$DATA/cases/no-summary.out"
    expect_total 45
}

test_a_named_pipe_beside_a_file() {
    mkfifo pipe
    cat "$DATA/cases/negative.out" >pipe &
    report "$DATA/cases/no-summary.out" pipe
    expect_total 75
}

test_process_substitution() {
    need bash
    # shellcheck disable=SC2016 # for bash to expand
    succeeds bash -c 'callsift --auto=no <(cat "$0") <(cat "$0")' "$DATA/cases/no-summary.out"
    expect_total 90
}

test_a_pipe_that_brings_one_byte_at_a_time() {
    dd bs=1 <"$DATA/cases/no-summary.out" 2>/dev/null | report -
    expect_total 45
}

# ---- Saved files

test_crlf() {
    each_recording reads_the_same awk -v 'ORS=\r\n' 1
}

test_cr() {
    each_recording reads_the_same tr '\n' '\r'
}

test_mixed_line_ends() {
    each_recording reads_the_same awk '{ ORS = NR % 3 == 0 ? "\r\n" : NR % 3 == 1 ? "\n" : "\r" } 1'
}

test_a_byte_order_mark() {
    each_recording reads_the_same with_prefix '\357\273\277'
}

test_trailing_blanks() {
    each_recording reads_the_same awk -v 'ORS= \t \n' 1
}

test_blank_lines_at_the_end() {
    each_recording reads_the_same awk '1; END { print "\n \n" }'
}

test_no_final_newline() {
    each_recording reads_the_same awk -v ORS= 'NR > 1 { print "\n" } 1'
}

test_a_title_above_the_header() {
    each_recording reads_the_same with_prefix 'Profile of the nightly build, 3 March\n\n'
}

test_log_lines_above_the_header() {
    each_recording reads_the_same with_prefix '==123== Callgrind\n==123== \n--123-- warning: L3\n'
}

test_line_numbers_count_what_stands_above_the_header() {
    with_prefix 'A title\r\n\r\n' <"$DATA/cases/float-cost.out" >p.out
    refuses 'p.out:6: ' callsift p.out
}

utf16() {
    with_prefix '\357\273\277' | iconv -f UTF-8 -t "UTF-16$1"
}

test_utf16_with_a_byte_order_mark_is_read() {
    need iconv
    each_recording reads_the_same utf16 LE
    each_recording reads_the_same utf16 BE
}

test_utf16_without_one_is_named() {
    need iconv
    iconv -f UTF-8 -t UTF-16LE "$DATA/cases/negative.out" >p.out
    refuses 'UTF-16' callsift p.out
}

# ---- Compression

check_compression() {
    need "$1"
    each_recording reads_the_same "$1" -c

    # Far more than a pipe holds, in both directions.
    awk 'BEGIN { print "events: Ir"; for (i = 1; i <= 60000; i++) print "fn=" i * 7919 % 65521 "\n1 2" }' |
        "$1" -1 -c >large
    report --threshold=0 large
    expect_total 120000

    size=$(wc -c <large)
    dd if=large of=cut bs=$((size - 3)) count=1 2>/dev/null
    refuses "cut.*$1.*(broken|cut off)" callsift cut

    mkdir nothing
    refuses "large: .*'$1'" env PATH="$PWD/nothing" "$CALLSIFT" large
}

test_gzip() {
    check_compression gzip
}

test_zstd() {
    check_compression zstd
}

test_xz() {
    check_compression xz
}

test_bzip2() {
    check_compression bzip2
}

test_compression_is_told_by_content_and_not_by_name() {
    need gzip
    cp "$DATA/cases/negative.out" plain.gz
    # shellcheck disable=SC2016 # a name that a shell would expand
    odd='-$(touch touched); x'
    gzip -c plain.gz >"./$odd"
    report -- plain.gz "$odd"
    expect_total 60
    [ ! -e touched ] || fail 'the name went through a shell'
}

test_partial_reads_a_broken_stream() {
    need gzip
    gzip -c "$DATA/cases/no-summary.out" >whole.gz
    dd if=whole.gz of=cut.gz bs=$(($(wc -c <whole.gz) - 4)) count=1 2>/dev/null
    warns 'gzip' callsift --partial --auto=no cut.gz
    expect_total 45
}

test_a_decompressor_that_fails_is_quoted() {
    mkdir bin
    # It says more than a pipe holds.
    lines '#!/bin/sh' 'printf "\ngzip: no room;\n\ttry --big\n\n" >&2' \
        'dd if=/dev/zero bs=1024 count=500 >&2' 'exit 1' >bin/gzip
    chmod +x bin/gzip
    printf '\37\213\10' >p.gz
    refuses 'p.gz: .* \(gzip: no room; try --big\)$' env PATH="$PWD/bin:$PATH" callsift total p.gz
}
