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

test_the_output_may_not_be_an_input() {
    chain 3 >p.out
    cp p.out kept
    mkdir old new
    cp p.out old && cp p.out new
    ln -s p.out link
    echo 'int f1;' >a.c
    refuses 'overwrite the input' callsift top p.out -o p.out
    refuses 'overwrite the input' callsift flame p.out -o link
    refuses 'overwrite the input' callsift flame --base=p.out kept -o p.out
    refuses 'overwrite the input' callsift diff kept p.out -o ./p.out
    refuses 'overwrite the input' callsift diff old new -o new/p.out
    refuses 'overwrite the input' callsift p.out a.c -o a.c
    refuses 'overwrite the input' callsift p.out -o a.c
    refuses 'overwrite the input' callsift list f1 p.out -o a.c
    # shellcheck disable=SC2094 # that is the slip
    refuses 'overwrite the input' callsift total - -o p.out <p.out
    expect_same kept p.out
    succeeds callsift merge p.out p.out -o p.out
    succeeds callsift total p.out
    expect_line 6
}

test_a_file_that_is_open_already_is_added_to() {
    { [ -e /dev/stderr ] && [ -d /dev/fd ]; } || skip 'needs /dev/stderr and /dev/fd'
    chain 3 >p.out
    echo earlier >log
    # shellcheck disable=SC2129 # each has another descriptor
    callsift total p.out -o /dev/stderr 2>>log
    callsift total p.out -o /dev/stdout >>log
    callsift total p.out -o /dev/fd/3 3>>log
    lines earlier 3 3 3 | expect_output log
}

test_a_link_is_followed_even_where_it_leads_to_no_file_yet() {
    chain 3 >p.out
    mkdir links reports
    ln -s ../reports/total links/second
    ln -s links/second first
    succeeds callsift total p.out -o first
    { [ -L first ] && [ -L links/second ]; } || fail 'a link was replaced'
    expect_line 3 reports/total
    ln -s loop loop
    refuses 'cannot write loop' callsift total p.out -o loop
}

test_the_name_of_the_output_may_be_as_long_as_any() {
    chain 3 >p.out
    name=$(printf '%0255d' 0)
    succeeds callsift total p.out -o "$name"
    expect_line 3 "$name"
}

test_the_program_that_is_disassembled_is_not_overwritten() {
    compile calls.c
    record p.out --dump-instr=yes --collect-jumps=yes ./calls
    cp calls before
    refuses 'overwrite the input' callsift list --asm main p.out -o calls
    expect_same before calls
}

# ---- Reports that are too long to be held in memory

# A report of some 500 KB, and a folder with an earlier one.
prepare_long_report() {
    chain 10000 >p.out
    callsift top p.out >expected
    mkdir saved
    echo earlier >saved/report
}

expect_only_the_earlier_report() {
    expect_equal report "$(ls -A saved)" 'the files'
    echo earlier | expect_output saved/report
}

# Each of the 600 trees has 600 rows, which makes over 30 MB.
test_a_report_may_be_larger_than_the_memory() {
    chain 600 >p.out
    callsift calls --depth=600 . p.out | cksum >expected
    mkdir saved
    (limit_memory 30000 && succeeds callsift calls --jobs=1 --depth=600 . p.out -o saved/report)
    [ "$(wc -c <saved/report)" -gt $((30000 * 1024)) ] || fail 'the report is too short to tell'
    cksum <saved/report | expect_output expected
    expect_equal report "$(ls -A saved)" 'the files'
}

test_a_long_report_follows_links_and_keeps_permissions() {
    prepare_long_report
    chmod 750 saved/report
    ln -s saved/report link
    succeeds callsift top p.out -o link
    [ -L link ] || fail 'the link was replaced'
    expect_same expected saved/report
    expect_equal saved/report "$(find saved -type f -perm 750)" 'the files of mode 750'
    expect_equal report "$(ls -A saved)" 'the files'
    umask 027
    succeeds callsift top p.out -o new
    expect_equal new "$(find new -perm 640)" 'the files of mode 640'
}

test_a_long_report_goes_into_a_pipe_or_an_open_file() {
    prepare_long_report
    mkfifo pipe
    cat pipe >piped &
    succeeds callsift top p.out -o pipe
    wait
    [ -p pipe ] || fail 'the pipe was replaced'
    expect_same expected piped
    # shellcheck disable=SC2094 # it is only written
    callsift top p.out -o saved/report >>saved/report
    { echo earlier && cat expected; } | expect_output saved/report
}

test_a_long_report_that_cannot_be_written_leaves_nothing() {
    prepare_long_report
    refuses 'cannot write missing/report: No such file' callsift top p.out -o missing/report
    refuses 'cannot write saved: Is a directory' callsift top p.out -o saved
    (ulimit -f 200 && refuses 'cannot write saved/report' callsift top p.out -o saved/report)
    expect_only_the_earlier_report
}

# The sources come after the table.
test_an_error_late_in_a_long_report_leaves_nothing() {
    prepare_long_report
    mv saved/report saved/a.c
    refuses 'overwrite the input' callsift --threshold=100 -I saved p.out -o saved/a.c
    mv saved/a.c saved/report
    expect_only_the_earlier_report
}
