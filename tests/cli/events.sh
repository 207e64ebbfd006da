# Choosing events, and those that are derived from the recorded ones.
use json
use calls

# Each event has a prime of its own, so a wrong term shows.
write_simulation() {
    lines 'events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw Bc Bcm Bi Bim Ge' fl=a.c fn=f \
        '1 100003 10007 1009 101 103 107 2 3 5 997 11 991 13 17' >p.out
}

# expect_event NAME VALUE: from total, top and the classic report.
expect_event() {
    succeeds callsift total --show="$1" p.out
    expect_line "$2"
    json top --show="$1" p.out
    expect_json "$2 $2" "row(\"f\") | .self.$1, .inclusive.$1"
    succeeds callsift --show="$1" --show-percs=no --auto=no p.out
    tr -d , <"$OUT" >plain
    expect_line "$2 a.c:f" plain
}

test_misses_and_cycle_estimates() {
    write_simulation
    first=$((101 + 103 + 107)) last=$((2 + 3 + 5)) branches=$((11 + 13))
    expect_event L1m $first
    expect_event LLm $last
    expect_event Bm $branches
    expect_event CEst $((100003 + 10 * branches + 10 * first + 20 * 17 + 100 * last))
    expect_event EstimatedCycles $((100003 + 10007 + 1009 + 4 * first + 30 * last))
}

test_an_older_file_has_second_level_misses() {
    lines 'events: Ir Dr Dw I1mr D1mr D1mw I2mr D2mr D2mw' fl=a.c fn=f \
        '1 100003 10007 1009 101 103 107 2 3 5' >p.out
    expect_event CEst $((100003 + 10 * (101 + 103 + 107) + 100 * (2 + 3 + 5)))
}

test_a_file_defines_its_own_events() {
    lines 'event: Sum = A + B' 'event: Weighted = 2 A + 10 * B : Weighted sum' \
        'event: Nested = Sum + 3 Weighted' 'event: L1m = B' 'events: A B' fl=a.c fn=f '1 5 7' >p.out
    expect_event Sum 12
    expect_event Weighted 80
    expect_event Nested 252
    expect_event L1m 7
}

test_an_event_that_cannot_be_derived_is_an_error() {
    shop >p.out
    refuses cache-sim callsift total --show=L1m p.out
    refuses EstimatedCycles callsift total --show=EstimatedCycles p.out
    refuses "Ir" callsift top --show=ir p.out
    refuses Xy callsift top --sort=Xy p.out
    lines 'event: Loop = Loop + A' 'event: Huge = 4 A' 'events: A' \
        fn=f '1 4000000000000000000' >p.out
    refuses Loop callsift total --show=Loop p.out
    refuses '64 bits' callsift total --show=Huge p.out
}

test_derived_misses_are_those_that_valgrind_prints() {
    recorded p.out calls.c --cache-sim=yes --branch-sim=yes
    tr -d , <valgrind.log | awk '$3 == "misses:" { misses[$2] = $4 }
        $2 == "Mispredicts:" { wrong = $3 }
        END { print misses["I1"] + misses["D1"]; print misses["LL"]; print wrong }' >expected
    succeeds callsift total --show=L1m,LLm,Bm p.out
    expect_same expected
}

test_the_first_event_is_shown_and_the_first_shown_sorts() {
    shop >p.out
    json top p.out
    expect_json '{"Ir":1000}' .total
    json top --show=Dr,Ir p.out
    expect_json '{"Dr":100,"Ir":1000} malloc parse alloc render main' '.total, .rows[].function'
    json top --show=Ir --sort=Dr p.out
    expect_json '450 100 50 380 20' '.rows[].self.Ir'
}

test_the_sort_event_is_shown_beside_the_default_one() {
    lines 'events: Ir Dr' fl=a.c fn=f '1 9 1' fn=g '1 2 5' >p.out
    succeeds callsift top --sort=Dr --format=csv p.out
    expect_output <<'END'
function,file,object,calls,self_Ir,self_Dr,inclusive_Ir,inclusive_Dr,exact
g,a.c,,0,2,5,2,5,true
f,a.c,,0,9,1,9,1,true
END
}

test_total_in_json_and_csv() {
    lines 'events: Ir Dr' fl=a.c fn=f '1 9 1' fn=g '1 2 5' >p.out
    succeeds callsift total --show=Ir,Dr --format=json p.out
    expect_line '{"schema":1,"total":{"Ir":11,"Dr":6},"exact":true}'
    succeeds callsift total --root=g --format=csv p.out
    expect_output <<'END'
total_Ir,exact
2,true
END
}
