# top and total: whole functions, the other kinds of row, and the bare number.
use json
use calls
use classic

test_inlined_code_is_part_of_its_function() {
    shop >p.out
    succeeds callsift top p.out
    expect_output <<'END'
Total: 1,000 Ir

   self Ir      incl. Ir  calls  function  file      object
450  45.0%    450  45.0%      5  malloc    malloc.c  libc.so.6
380  38.0%    580  58.0%      2  render    main.c    app
100  10.0%    400  40.0%      1  parse     parse.c   app
 50   5.0%    500  50.0%      5  alloc     parse.c   app
 20   2.0%  1,000 100.0%      0  main      main.c    app
END
}

test_levels_and_contexts_are_part_of_their_function() {
    recorded p.out fibonacci.c --separate-callers=2 --separate-recs=4
    json top p.out
    expect_json fib '.rows[].function | select(startswith("fib"))'
    # fib(n) makes 2 * fib(n + 1) - 1 calls, and fib(23) is 28,657.
    expect_json 57313 'row("fib").calls'
}

test_two_static_functions_of_one_name_are_two_rows() {
    lines 'events: Ir' fl=a.c fn=helper '1 5' fl=b.c fn=helper '1 7' >p.out
    json top p.out
    expect_json 'b.c 7 a.c 5' '.rows[] | .file, .self.Ir'
}

test_inclusive_sorts_by_inclusive_cost() {
    shop >p.out
    json top --inclusive=yes p.out
    expect_json 'main render alloc malloc parse' '.rows[].function'
}

test_files_objects_and_lines() {
    shop >p.out
    json top --by=file p.out
    expect_json 'malloc.c 450 450 src/main.c 400 1000 src/parse.c 150 600' \
        '.rows[] | .file, .self.Ir, .inclusive.Ir'
    json top --by=object p.out
    expect_json '/bin/app 550 1000 /lib/libc.so.6 450 450' \
        '.rows[] | .object, .self.Ir, .inclusive.Ir'
    json top --by=line p.out
    expect_json 'src/vec.h 2 render 80' '.rows[3] | .file, .line, .function, .self.Ir'
}

test_a_shared_line_names_the_function_that_paid_most_for_it() {
    valgrind_profile 11 fl=a.c fn=f '7 3' "fn=f'2" '7 3' fn=g '7 5' >p.out
    json top --by=line p.out
    expect_json 'f 11' '.rows[] | .function, .self.Ir'
}

test_a_shared_line_does_not_depend_on_the_order_of_the_file() {
    lines 'events: Ir' fl=a.c fn=f '7 5' fn=g '7 5' >first.out
    lines 'events: Ir' fl=a.c fn=g '7 5' fn=f '7 5' >second.out
    succeeds callsift top --by=line first.out -o expected
    succeeds callsift top --by=line second.out
    expect_same expected
}

test_every_kind_of_row_sums_to_what_valgrind_collected() {
    compile workers.c
    record p.out --separate-threads=yes --dump-before=second_worker --dump-instr=yes \
        --collect-jumps=yes --separate-callers=2 ./workers
    total=$(collected)
    for by in function file object line part thread; do
        json top --by=$by p.out*
        expect_json "$total $total true" \
            '.total.Ir, ([.rows[].self.Ir] | add), (.rows | length > 1)'
    done
    expect_json "$(cat p.out*-03 | awk '$1 == "totals:" { sum += $2 } END { print sum }')" \
        '.rows[] | select(.thread == 3).self.Ir'
    succeeds callsift total p.out*
    echo "$total" | expect_output
}

test_inlined_cxx_sums_to_what_valgrind_collected() {
    recorded p.out containers.cc
    for by in function file object line; do
        json top --by=$by p.out
        expect_json "$(collected)" '[.rows[].self.Ir] | add'
    done
}

test_rows_beyond_the_limit_are_summed_in_a_line() {
    shop >p.out
    succeeds callsift top --rows=2 p.out
    expect_line '170 17.0% (3 more)'
    expect_no_text parse
    succeeds callsift top --rows=5 p.out
    expect_no_text more
    json top --rows=2 p.out
    expect_json '1000 malloc render' '.total.Ir, .rows[].function'
}

test_total_is_a_bare_number_for_each_event() {
    shop >p.out
    succeeds callsift total p.out
    lines 1000 | expect_output
    succeeds callsift total --show=Dr,Ir p.out p.out
    lines 200 2000 | expect_output
    succeeds callsift total --root=render --show=Ir,Dr - <p.out
    lines 580 32 | expect_output
    json total --root=parse p.out
    expect_json '400 true' '.total.Ir, .exact'
}

test_a_root_that_fits_several_functions_lists_them() {
    lines 'events: Ir' fl=src/a.c fn=helper '1 5' fl=src/b.c fn=helper '1 7' \
        'fn=f(int)' '1 11' 'fn=f(char)' '1 13' 'fn=ns::g(int) const' '1 17' >p.out
    refuses 'b.c:helper.*a.c:helper' callsift total --root=helper p.out
    refuses 'f\(char\).*f\(int\)' callsift total --root=f p.out
    for choice in a.c:helper=5 src/b.c:helper=7 'f(int)=11' ns::g=17 b.c:ns::g=17; do
        succeeds callsift total --root="${choice%=*}" p.out
        expect_line "${choice#*=}"
    done
    refuses 'no function' callsift total --root=.c:helper p.out
    refuses 'no function' callsift total --root='help.*' p.out
    refuses "did you mean 'helper'" callsift total --root=helpr p.out
}

# fill costs 1,127 itself and 5,143 with its callees, which Cachegrind does not record.
test_a_profile_that_records_no_calls_claims_no_inclusive_cost() {
    refuses calls callsift total --root=fill "$DATA/recorded/cachegrind.out"
    json top "$DATA/recorded/cachegrind.out"
    expect_json '1127 false null' 'row("fill") | .self.Ir, .exact, .calls'
    succeeds callsift top "$DATA/recorded/cachegrind.out"
    expect_no_text incl.
}

test_a_php_profile() {
    need php
    php -m | grep -qi xdebug || skip 'needs Xdebug'
    cat >fib.php <<'END'
<?php
function fib($n) { return $n < 2 ? $n : fib($n - 1) + fib($n - 2); }
fib(10);
END
    XDEBUG_MODE=profile php -d xdebug.output_dir=. -d xdebug.profiler_output_name=p.out \
        -d xdebug.use_compression=0 fib.php
    json top p.out
    # It calls only itself, so all of its cost is its own.
    expect_json '177 true true' 'row("fib") | .calls, .exact, .inclusive == .self'
}
