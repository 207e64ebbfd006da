# The stated limits, and input that would cost a careless reader its memory, stack or time.
use classic
use generate

# long_name BYTES: a profile whose third line has that length.
long_name() {
    lines 'events: Ir' fl=a.c
    awk -v n="$(($1 - 3))" 'BEGIN {
        for (name = "x"; length(name) < n;)
            name = name name
        print "fn=" substr(name, 1, n) "\n1 5"
    }'
}

many_events() {
    awk -v n="$1" 'BEGIN {
        for (i = 1; i <= n; i++) { names = names " E" i; counts = counts " " i }
        print "events:" names "\nfl=a.c\nfn=f\n1" counts
    }'
}

with_costs() {
    lines 'events: Ir' fl=a.c fn=f "$@" >p.out
}

test_a_line_of_16_mib_is_read_and_its_name_is_not_cut() {
    long_name 16777216 >p.out
    callsift --auto=no --show-percs=no p.out >report
    expect_equal $((16777216 - 3 + 1)) $(($(tail -n 2 report | tr -cd 'x5' | wc -c)))
}

test_a_longer_line_is_refused() {
    long_name 16777217 >p.out
    refuses 'p.out:3: .*16 MiB' callsift p.out
}

test_an_endless_line_is_refused() {
    limit_memory 262144
    { lines 'events: Ir' fl=a.c && tr '\0' x </dev/zero; } | refuses ':3: .*16 MiB' callsift -
}

test_256_events_are_read() {
    many_events 256 >p.out
    report --show=E1,E256 p.out
    expect_rows '1 256 a.c:f'
}

test_more_events_are_refused() {
    many_events 257 >p.out
    refuses 'p.out:1: .*256 events' callsift p.out
}

test_counts_are_exact_to_64_bits() {
    with_costs '1 9223372036854775806' '2 1'
    report p.out
    expect_rows '9,223,372,036,854,775,807 a.c:f'
    with_costs '1 -9223372036854775807'
    report p.out
    expect_total -9223372036854775807
}

test_a_count_past_64_bits_is_refused() {
    for count in 9223372036854775808 18446744073709551621 0x8000000000000000 \
        -9223372036854775809 100000000000000000000000000000; do
        with_costs "1 $count"
        refuses 'p.out:4: .*64 bits' callsift p.out
    done
}

test_a_sum_past_64_bits_is_refused() {
    with_costs '1 9223372036854775807' fn=g '1 1'
    refuses 'p.out:6: .*64 bits' callsift p.out
    with_costs cfn=g 'calls=1 1' '1 9223372036854775807' cfn=g 'calls=1 1' '1 1'
    refuses 'p.out:9: .*64 bits' callsift --tree=both p.out
    with_costs '1 5000000000000000000'
    refuses 'p.out:4: .*64 bits' callsift p.out p.out
}

test_huge_ids_and_line_numbers_cost_no_memory() {
    lines only >a.c
    lines 'events: Ir' 'fl=(4000000000) a.c' 'fn=(4000000000) f' '1099511627776 5' \
        'fn=(18000000000000000000) g' '1 1' 'fn=(4000000000)' '1 2' >p.out
    limit_memory 65536
    warns 'a\.c' callsift --show-percs=no --threshold=100 p.out
    expect_rows '7 a.c:f' '1 a.c:g'
    expect_line '5 <bogus line 1099511627776>'
}

test_a_chain_a_million_deep() {
    chain 1000000 >p.out
    report --inclusive=yes --tree=both --threshold=0.0001 p.out
    expect_line '1,000,000 * a.c:f1'
    expect_line '999,999 > a.c:f2 (1x)'
}

test_a_cycle_of_a_million() {
    { chain 1000000 && lines 'cfn=(1)' 'calls=1 1' '1 1'; } >p.out
    report --inclusive=yes --threshold=0 p.out
    expect_total 1000000
    [ "$(largest_row)" -le 1000000 ] || fail 'a row exceeds the total'
}

# instructions PROFILE: what reading it costs, which unlike time is the same on every run.
instructions() {
    record counted.out "$CALLSIFT" --jobs=1 --inclusive=yes --threshold=100 "$1"
    collected
}

# crafted N: ids and lines that agree in their low bits, names that differ only in the middle, and
# one name in every file, called where it is not.
crafted() {
    awk -v n="$1" 'BEGIN {
        pad = "________________________________"
        print "events: Ir"
        for (i = 1; i <= n; i++) {
            id = sprintf("%.0f", i * 4294967296)
            print "fl=(" id ") " pad i pad "\nfn=(" id ") " pad i pad "\n" id " 1"
            print "fn=same\n1 1\ncfi=nowhere" i "\ncfn=same\ncalls=1 1\n" id " 1"
        }
    }'
}

test_crafted_names_and_ids_take_linear_work() {
    crafted 16000 >large.out
    report large.out
    expect_total 32000
    # Valgrind cannot run a sanitized program, nor read the debug information of every compiler.
    [ -z "$SANITIZED" ] || return 0
    need strip
    strip -o stripped "$CALLSIFT"
    CALLSIFT=./stripped
    crafted 2000 >small.out
    small=$(instructions small.out)
    large=$(instructions large.out)
    [ "$large" -le $((12 * small)) ] || fail "8 times the input: from $small to $large instructions"
}

test_a_2_gb_stream_in_256_mib() {
    callgrind_part 1 40000 >first
    callgrind_part 2 40000 >later
    bytes=2147483648
    [ -z "$SANITIZED" ] || bytes=33554432
    repeats=$((bytes / $(wc -c <later) + 1))
    limit_memory 262144
    {
        cat first
        i=0
        while [ $((i += 1)) -le $repeats ]; do cat later; done
    } | report --threshold=0 -
    expect_total $((55 * 40000 * (1 + repeats)))
}
