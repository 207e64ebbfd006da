# Where the classic report differs from callgrind_annotate's on purpose: the right value for each.
# The forms that it misreads are in cases.sh, and the differences in annotation in source.sh.
use classic

test_a_call_with_no_count_is_a_call() {
    lines 'events: Ir' fl=a.c fn=idle '1 0' cfn=work 'calls=0 9' '2 40' fn=work '9 40' >p.out
    report p.out
    expect_total 40
    expect_equal 40 "$(cost_of a.c:work)"
    expect_no_match '40 +a.c:idle'
    report --inclusive=yes p.out
    expect_rows '40 a.c:idle' '40 a.c:work'
}

test_all_parts_are_summed() {
    {
        valgrind_header
        valgrind_part 1 --dump-every-bb=1 30 fl=a.c fn=f '1 30'
        valgrind_part 2 'Program termination' 10 fl=a.c fn=f '1 10'
    } >p.out
    succeeds callsift --auto=no p.out
    expect_line '40 (100.0%) PROGRAM TOTALS'
    expect_line '40 (100.0%) a.c:f'
}

test_content_tells_a_profile_from_a_source_file() {
    lines 'int f;' >notes.txt
    lines 'events: Ir' fl=notes.txt fn=f '1 5' >first
    lines 'events: Ir' fl=notes.txt fn=f '1 7' >second.c
    report first second.c notes.txt
    expect_total 12
    expect_line 'User annotated: notes.txt'
    expect_line '12 int f;'
}

test_calls_to_itself_are_left_out_of_inclusive_cost() {
    recorded p.out fibonacci.c
    report p.out
    nested=$(table | awk "/:fib'2 / { gsub(/,/, \"\"); print \$1 }")
    report --inclusive=yes p.out
    # It calls nothing but itself, so it costs what it costs itself.
    expect_equal "$nested" "$(table | awk "/:fib'2 / { gsub(/,/, \"\"); print \$1 }")"
    [ "$nested" -gt 0 ]
    [ "$(largest_row)" -le "$(collected)" ] || fail 'a row exceeds the total'
}

test_a_row_is_bounded_by_its_cycle() {
    lines 'events: Ir' fl=a.c fn=main '1 100' cfn=a 'calls=1 1' '1 50' \
        fn=a '1 30' cfn=b 'calls=3 1' '1 90' fn=b '1 20' cfn=a 'calls=2 1' '1 60' >p.out
    report --inclusive=yes p.out
    expect_rows '150 a.c:main' '50 a.c:a' '50 a.c:b'
}

test_inclusive_cost_is_never_below_self() {
    # Of the handler's 100, only 10 come from a call; a signal brought the rest.
    lines 'events: Ir' fl=a.c fn=main '1 1' cfn=handler 'calls=1 1' '1 10' \
        fn=handler '1 100' >p.out
    report --inclusive=yes p.out
    expect_rows '100 a.c:handler' '11 a.c:main'
}

test_a_summary_below_the_sum_is_not_trusted() {
    lines 'events: Ir Dr' 'summary: 2 90' fl=a.c fn=f '1 50 45' >p.out
    succeeds callsift --auto=no p.out
    expect_line '50 (100.0%) 90 (100.0%) PROGRAM TOTALS'
    expect_line '50 (100.0%) 45 (50.00%) a.c:f'
}

test_an_unstated_total_is_the_sum_of_self_costs() {
    report --inclusive=yes "$DATA/cases/no-summary.out"
    expect_line '45 PROGRAM TOTALS (calculated)'
}

test_an_event_that_the_summary_lacks_has_its_sum() {
    lines 'events: Ir Dr' 'summary: 5' fl=a.c fn=f '1 5 3' >p.out
    report p.out
    expect_line '5 3 PROGRAM TOTALS'
}

test_a_run_with_no_cost_totals_zero() {
    valgrind_profile 0 >p.out
    report p.out
    expect_total 0
}

test_the_numbers_are_the_same_from_any_directory() {
    here=$(pwd -P)
    lines 'events: Ir' fl=/lib/start.c fn=start '1 1' "cfi=$here/a.c" cfn=main 'calls=1 1' '1 9' \
        "fl=$here/a.c" fn=main '1 9' >p.out
    report --inclusive=yes --tree=caller p.out
    expect_rows '10 * /lib/start.c:start' '9 < /lib/start.c:start (1x)' '9 * a.c:main'
    mkdir elsewhere
    cd elsewhere || exit
    report --inclusive=yes --tree=caller ../p.out
    expect_rows '10 * /lib/start.c:start' '9 < /lib/start.c:start (1x)' "9 * $here/a.c:main"
}

test_ties_in_a_tree_are_in_order_of_name() {
    {
        lines 'events: Ir' fl=a.c fn=main '1 100'
        for name in q c x a m; do lines "cfn=$name" 'calls=1 1' '1 5'; done
        for name in q c x a m; do lines "fn=$name" '1 5'; done
    } >p.out
    report --tree=calling --threshold=50 p.out
    expect_rows '100 * a.c:main' '5 > a.c:a (1x)' '5 > a.c:c (1x)' '5 > a.c:m (1x)' \
        '5 > a.c:q (1x)' '5 > a.c:x (1x)'
}

test_with_no_profile_named_the_newest_is_taken() {
    for cost in 1 2 3; do valgrind_profile $cost fl=a.c fn=f "1 $cost" >callgrind.out.$cost; done
    lines 'events: Ir' fl=a.c fn=f '1 5' >cachegrind.out.5
    : >callgrind.out.0
    touch -t 202001010000 callgrind.out.0 callgrind.out.1 callgrind.out.3
    touch -t 202101010000 callgrind.out.2
    report
    expect_line "Profile data file 'callgrind.out.2' (creator: callgrind-3.19.0)"
    expect_total 2
    rm callgrind.out.[123]
    report
    expect_line "Profile data file 'cachegrind.out.5'"
    rm cachegrind.out.5
    refuses 'callgrind\.out' callsift
}

test_a_cut_off_profile_is_refused() {
    valgrind_profile 12 fl=a.c fn=f '1 5' '2 7' | sed '/^2 7/,$d' >p.out
    refuses 'cut off' callsift p.out
}

test_help_and_version_go_to_stdout() {
    for option in -h --help; do
        succeeds callsift $option
        expect_match '[Uu]sage'
    done
    succeeds callsift --version
    expect_match '^callsift[ -][0-9]+\.[0-9]+'
}

test_control_bytes_are_escaped() {
    escape=$(printf '\033') bell=$(printf '\007')
    lines "cmd: app${escape}[2J" "desc: Note: $bell" "events: I${escape}r" "ob=o$escape" \
        "fl=a$bell.c" "fn=red${escape}[31m" '1 5' "cfn=g$escape" 'calls=1 1' '1 2' >p.out
    succeeds callsift --tree=both p.out
    expect_match 'red.+\[31m'
    expect_no_text "$escape"
    expect_no_text "$bell"
    refuses 'event' callsift --show=nothing p.out
    expect_no_text "$escape" "$ERR"
}

# f and g call each other three times over, for 10 in all, but the calls to f'2 sum to 19. The 500
# that g'2 spends outside f make the cycle too costly to be a bound.
test_a_nested_level_shows_no_more_than_the_outermost() {
    lines 'creator: callgrind-3.19.0' 'events: Ir' fl=a.c \
        fn=main cfn=f 'calls=1 1' '1 10' cfn=g 'calls=1 1' '1 500' \
        fn=f '1 1' cfn=g 'calls=1 1' '1 9' \
        fn=g '1 1' "cfn=f'2" 'calls=1 1' '1 8' "cfn=g'2" 'calls=1 1' '1 500' \
        "fn=f'2" '1 6' "cfn=g'2" 'calls=2 1' '1 13' \
        "fn=g'2" '1 502' "cfn=f'2" 'calls=2 1' '1 11' >p.out
    succeeds callsift --inclusive=yes --show-percs=no --threshold=100 --auto=no p.out
    expect_line '10 a.c:f'
    expect_line "10 a.c:f'2"
}
