# What Callgrind and Xdebug write under unusual options, or by mistake.
use json
use calls

test_the_events_of_cacheuse_have_no_exact_inclusive_cost() {
    compile calls.c
    run record p.out --cacheuse=yes --I1=32768,8,64 --D1=32768,8,64 --LL=1048576,16,64 ./calls
    json top --show=AcCost1 p.out
    expect_json false 'row("main").exact'
    json top p.out
    expect_json true 'row("main").exact'
    succeeds callsift top --show=Ir,SpLoss1 p.out
    expect_match '% +[0-9,]+ +[0-9.]+% +>=[0-9,]+ .* main '
    expect_text '>= marks a lower bound'
    warns 'lower bound.*--cacheuse' callsift total --root=main --show=AcCost1 p.out
    refuses 'main.*lower bound' callsift diff --root=main --fail-total=AcCost1:1% p.out p.out
    succeeds callsift diff --root=main --show=AcCost1 --fail-total=Ir:1% p.out p.out
    succeeds callsift diff --fail-total=AcCost1:1% p.out p.out
}

test_system_time_in_two_units_is_neither_summed_nor_compared() {
    compile calls.c
    record ns.out --collect-systime=nsec ./calls
    record us.out --collect-systime=usec ./calls
    refuses 'sysTime in ns .* in us' callsift total --show=sysTime ns.out us.out
    refuses 'sysTime in us .* in ns' callsift merge us.out ns.out
    refuses 'sysTime in ns .* in us' callsift ns.out us.out
    refuses 'sysTime .* ns .* us' callsift diff --show=sysTime ns.out us.out
    refuses 'sysTime .* ns .* us' callsift diff --fail-total=sysTime:5% ns.out us.out
    succeeds callsift diff ns.out us.out
    succeeds callsift total --show=sysTime ns.out ns.out
}

test_a_carriage_return_in_an_argument_ends_no_line() {
    compile calls.c
    record p.out ./calls "$(printf 'Host: a\rpart: x\r\nbody\r')"
    succeeds callsift total p.out
    expect_line "$(collected)"
    succeeds callsift merge p.out -o once.out
    succeeds callsift merge once.out -o twice.out
    expect_same once.out twice.out
    lines 'cmd: ./app' 'events: Time' fn=f '1 5' | tr '\n' '\r' >old_mac.out
    succeeds callsift total old_mac.out
    expect_line 5
}

test_a_call_cost_that_wrapped_makes_only_its_callers_inexact() {
    lines 'creator: callgrind-3.19.0' 'pid: 1' 'events: Ir' 'summary: 18446744073709385051' \
        fl=a.c fn=main '1 1' cfn=f 'calls=1 1' '2 5' fn=f '1 5' cfn=g 'calls=3 1' \
        '+2 18446744073709415635' fn=g '1 7' 'totals: 13' >p.out
    warns 'lost the cost of a call in f' callsift merge p.out -o merged.out
    for profile in p.out merged.out; do
        warns lost callsift total $profile
        expect_line 13
        warns lost callsift top --format=json $profile
        expect_json 'g 7 true f 5 false main 1 false' '.rows[] | .function, .self.Ir, .exact'
        warns lost callsift calls --format=json g $profile
        expect_json '3 a.c:3 false' 'row("f") | .calls, .sites[], .exact'
        refuses 'main.*lower bound' callsift diff --root=main --fail-total=1% $profile $profile
    done
    sed 's/^+2 1/+2 91/' p.out >huge.out
    refuses '64 bits' callsift total huge.out
}

test_instrumentation_that_stops_after_a_dump() {
    compile phases.c
    record p.out --combine-dumps=yes ./phases 5000 stop
    run callsift total p.out
    expect_status 0
    expect_line "$(awk '$1 == "totals:" { sum += $2 } END { print sum }' p.out)"
}

test_costs_far_above_the_summary_get_a_warning() {
    lines 'creator: xdebug 2.1.0' 'events: Time' fn=php::strlen '3 4294967290' 'fn={main}' \
        'summary: 1000' '0 1000' >p.out
    warns '4,294,968,290 Time.* 1,000' callsift total p.out
    sed 's/4294967290/900/' p.out >healthy.out
    succeeds callsift total healthy.out
}
