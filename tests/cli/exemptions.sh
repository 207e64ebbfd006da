# What --fail-function lets pass, each beside the nearest regression that it must not.
use json
use graphs

LIMIT=--fail-function=10%
LIBC=/lib/libc.so.6
LINKER=/lib/ld-linux-x86-64.so.2

# ---- Renamed

test_a_renamed_function_is_one_row_with_both_names() {
    graph 'main 1' 'main work 2 650' 'work 600' 'work leaf 5 50' 'leaf 50' >old
    sed s/=work/=toil/ old >new
    passes $LIMIT --fail-inclusive=work=0 --root=work
    expect_json 'toil work changed 0' '.rows[] | .function, .old_function, .status, .self.Ir.delta'
    succeeds callsift diff old new
    expect_match ' toil .* work$'
    sed 's/=work/=toil/;s/^1 600/1 650/' old >new
    fails --fail-function=5%
    expect_json 'work 50' 'row("toil") | .old_function, .self.Ir.delta'
}

test_another_shape_is_another_function() {
    graph 'main 1' 'other 1' 'main work 2 650' 'work 600' 'work leaf 5 50' 'leaf 50' >old
    for edit in 's/^1 600/1 700/' 's/calls=2 /calls=3 /' 's/calls=5 /calls=6 /' \
        's/^fn=main/fn=other/'; do
        sed "s/=work/=toil/;$edit" old >new
        fails $LIMIT
        expect_json new 'row("toil").status'
    done
}

test_functions_that_look_alike_are_not_paired() {
    graph 'main 1' 'main a 1 500' 'main b 1 500' 'a 500' 'b 500' >old
    sed 's/fn=a$/fn=c/;s/fn=b$/fn=d/' old >new
    passes
    expect_json '[]' '[.rows[].old_function | values]'
    graph 'main 1' 'main get_a 1 3' 'get_a 3' >old
    sed s/get_a/get_b/ old >new
    passes
    expect_json gone 'row("get_a").status'
    graph 'main 1' "main $LIBC:puts 1 300" "$LIBC:puts 300" >old
    sed s/puts/putchar/ old >new
    passes
    expect_json gone 'row("puts").status'
}

test_several_renamed_at_once_are_told_apart_by_cost_and_by_their_callers() {
    graph 'main 1' 'main a 1 900' 'main b 1 520' 'a 500' 'b 520' 'a c 1 400' 'c 400' \
        'main d 1 530' 'd 530' >old
    sed 's/fn=\([a-d]\)$/fn=new_\1/' old >new
    passes $LIMIT
    expect_json 'new_a a new_b b new_c c new_d d' '.rows[] | .function, .old_function'
}

test_another_cost_in_another_file_is_another_function() {
    graph 'main 1' 'main work 1 600' 'work 600' >old
    { graph 'main 1' 'main toil 1 610' | sed 's/^cfn=toil/cfi=b.c\n&/' && lines fl=b.c fn=toil '1 610'; } >new
    fails $LIMIT
}

# ---- Moved

test_inlining_moves_cost_to_the_callers() {
    graph 'f 100' 'g 100' 'f h 10 600' 'g h 10 400' 'h 1000' >old
    graph 'f 690' 'g 490' >new
    passes $LIMIT
    graph 'f 900' 'g 200' >new
    fails $LIMIT
    expect_json 'f 600' '.failures[] | .function, .excused'
}

test_inlining_through_two_levels_or_into_a_recursion() {
    graph 'f 100' 'f g 5 900' 'g 300' 'g h 5 600' 'h 600' >old
    graph 'f 1000' >new
    passes $LIMIT
    graph 'main 1' 'main f 1 600' 'f 100' 'f g 5 900' 'g 500' 'g f 4 400' >old
    graph 'main 1' 'main f 1 600' 'f 600' 'f f 4 400' >new
    passes $LIMIT
}

test_a_callee_that_got_cheaper_excuses_nothing() {
    graph 'f 100' 'f h 100 1000' 'h 1000' >old
    graph 'f 600' 'f h 99 500' 'h 500' >new
    fails $LIMIT
}

test_splitting_moves_cost_to_the_new_callee() {
    graph 'f 1000' >old
    graph 'f 200' 'f part 1 810' 'part 300' 'part leaf 1 510' 'leaf 510' >new
    passes $LIMIT
    graph 'f 200' 'f part 1 1000' 'part 1000' >new
    fails $LIMIT
    graph 'f 1000' 'f part 1 500' 'part 500' >new
    fails $LIMIT
}

test_what_remains_after_a_split_may_be_inlined() {
    graph 'a 10' 'b 10' 'a g 5 500' 'b g 5 500' 'g 1000' >old
    graph 'a 10' 'b 10' 'a g 5 500' 'b part 5 490' 'g 10' 'g part 5 490' 'part 980' >new
    passes $LIMIT
}

test_being_called_less_is_no_split() {
    graph 'main 1' 'main f 10 1000' 'f 1000' >old
    graph 'main 1' 'main f 5 1000' 'f 500' 'f extra 5 500' 'extra 500' >new
    fails $LIMIT
}

test_removing_one_callee_does_not_excuse_adding_another() {
    graph 'f 10' 'f old 1 1000' 'old 1000' >old
    graph 'f 10' 'f new 7 1000' 'new 1000' >new
    fails $LIMIT
}

test_a_leak_that_is_mended_excuses_none_in_its_caller() {
    lines 'creator: xtree-1' 'events: DB' fn=f cfn=g 'calls=0 0' '1 90' fn=g '1 90' >old
    lines 'creator: xtree-1' 'events: DB' fn=f '1 90' >new
    fails $LIMIT
}

test_a_recorded_program_with_and_without_inlining() {
    cat >app.c <<'END'
volatile long sink;
static HOW void step(long n) { for (long i = 0; i < n; i++) sink += i; }
__attribute__((noinline)) void run(void) { for (int i = 0; i < 100; i++) step(STEPS); }
int main(void) { run(); }
END
    compile app.c '-DHOW=__attribute__((noinline))' -DSTEPS=1000
    record old ./app
    compile app.c '-DHOW=__attribute__((always_inline)) inline' -DSTEPS=1000
    record new ./app
    passes $LIMIT
    succeeds callsift diff $LIMIT new old
    compile app.c '-DHOW=__attribute__((always_inline)) inline' -DSTEPS=1200
    record new ./app
    fails $LIMIT
}

# ---- The dynamic linker

test_start_up_is_not_judged_under_a_root() {
    echo 'int main(void) { for (volatile int i = 0; i < 99; i++) continue; }' >app.c
    compile app.c
    record old ./app
    compile app.c -Wl,--no-as-needed -lm
    record new ./app
    fails $LIMIT
    passes $LIMIT --noise=1000 --root=main
}

test_the_linkers_work_for_the_program_is_judged() {
    write() {
        graph "$LINKER:start 1" "$LINKER:start $LINKER:lookup 1 $2" "$LINKER:start main 1 $(($3 + 9))" \
            'main 9' "main $LINKER:lookup $4 $3" "$LINKER:lookup $(($2 + $3))" >"$1"
    }
    write old 1000 1000 1
    write new 5000 1000 1
    passes $LIMIT --root=main
    write new 1000 5000 5
    graph 'w 1' | tee -a old >>new
    passes $LIMIT --root=w # which calls nothing
    fails $LIMIT --root=main
    fails --fail-function=calls:0 --root=main
    write new 5000 1000 1
    sed '/^calls=1 1$/{N;s/calls=1 1\n1 5000/calls=9 1\n1 5000/;}' new >edited
    mv edited new
    passes --fail-function=calls:0 --root=main
}

# ---- Variants and numbers

test_cpu_variants_are_paired_and_judged_by_their_calls() {
    graph 'f 1' "f $LIBC:__memcpy_avx_unaligned 10 100" "$LIBC:__memcpy_avx_unaligned 100" >old
    graph 'f 1' "f $LIBC:__memmove_sse2 10 300" "$LIBC:__memmove_sse2 300" >new
    passes $LIMIT --fail-calls=memcpy=0
    expect_json '__memcpy_avx_unaligned true __memmove_sse2' \
        '.rows[0].old_function, (.warnings[0] | test("CPU variants")), .causes[0].function'
    graph 'f 1' "f $LIBC:__memmove_sse2 12 300" "$LIBC:__memmove_sse2 300" >new
    fails $LIMIT
    fails --fail-calls=memcpy=0
}

test_the_users_own_variants_are_judged() {
    graph 'f 1' 'f _blur_avx2 10 100' '_blur_avx2 100' >old
    graph 'f 1' 'f _blur_sse2 10 300' '_blur_sse2 300' >new
    fails $LIMIT
}

test_numbers_that_compilers_append_do_not_matter() {
    graph 'shop::sum.21 300' 'helper.4 200' 'main._omp_fn.0 100' \
        '<Cart~as~Debug>::fmt::h0123456789abcdef.60 500' >old
    sed 's/\.21/.22/;s/\.4$/.5/;s/\.0$/.1/;s/def\.60/fed.72/' old >new
    passes --fail-function=0
    expect_json '[]' .rows
    graph 'step.0 100' 'step.1 900' >old
    graph 'step.0 900' 'step.1 100' >new
    fails --root=step.0 --fail-total=2%
    graph 'python3.11 5' 'libfoo.so.1 5' >old
    graph 'python3.12 5' 'libfoo.so.2 5' >new
    passes
    expect_json 4 '.rows | length'
}

test_inlining_in_stacks_of_samples() {
    lines 'f 100' 'f;h 600' >old
    lines 'f 700' >new
    passes $LIMIT
}

test_a_saving_goes_up_only_as_far_as_calls_vanished() {
    graph 'e 100' 'e f 100 1100' 'f 100' 'f g 100 1000' 'g 1000' >old
    graph 'e 1000' 'e f 99 99' 'f 99' >new
    fails $LIMIT
}

test_a_renamed_function_needs_a_neighbour_that_is_known() {
    graph 'main 1' 'alone 500' >old
    sed s/alone/other/ old >new
    fails $LIMIT
}

test_one_saving_excuses_only_once() {
    graph 'f 100' 'k 100' 'f g 100 10000' 'g 10000' >old
    graph 'f 10000' 'k 100' 'k g 100 10000' 'g 100' 'g h 100 9900' 'h 9900' >new
    fails $LIMIT
}

test_a_callees_own_saving_is_not_what_its_lost_calls_cost() {
    graph 'f 100' 'k 1' 'f h 10 5000' 'k h 10 5000' 'h 1000' 'h leaf 20 9000' 'leaf 9000' >old
    graph 'f 1050' 'k 1' 'k h 10 9010' 'h 10' 'h leaf 20 9000' 'leaf 9000' >new
    fails $LIMIT
}

test_functions_that_call_different_strangers_are_not_one() {
    graph 'main 1' 'main fast 9 3000' 'fast 2000' 'fast lookup 9 1000' 'lookup 1000' >old
    graph 'main 1' 'main slow 9 92100' 'slow 2100' 'slow rebuild 9 90000' 'rebuild 90000' >new
    fails --fail-calls=slow=0
}
