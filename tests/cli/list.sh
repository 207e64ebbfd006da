# list: one function's source, or its instructions.
use json
use calls

write_shop() {
    mkdir -p "$1"
    awk 'BEGIN { for (i = 1; i <= 30; i++) print "main line " i }' >"$1/main.c"
    lines 'vec line 1' 'vec line 2' >"$1/vec.h"
    shop >p.out # last, since newer source gets a warning
}

test_lines_calls_and_inlined_code_of_that_function_alone() {
    write_shop src
    succeeds callsift list render p.out
    expect_line '300 30.0% 11 main line 11'
    expect_line '200 20.0% => 2x alloc'
    expect_line '80 8.0% 2 vec line 2'
    expect_no_text 'main line 3'
    json list render p.out
    expect_json '380 200' '[.rows[] | select(.kind == "line").cost.Ir],
        [.rows[] | select(.kind == "call").cost.Ir] | add'
}

test_context_shows_lines_but_not_the_costs_of_other_functions() {
    write_shop src
    succeeds callsift list --context=9 render p.out
    expect_line '3 main line 3'
    expect_no_text parse
    succeeds callsift list --context=0 render p.out
    expect_no_text 'main line 10'
}

test_source_is_found_through_include_and_path_map() {
    write_shop elsewhere/src
    succeeds callsift list render p.out
    expect_text 'src/main.c was not found'
    expect_line '300 30.0% 11'
    for option in -Ielsewhere --path-map=src=elsewhere/src; do
        succeeds callsift list $option render p.out
        expect_line '300 30.0% 11 main line 11'
    done
}

test_cost_without_a_line_or_past_the_end_of_the_source_is_not_lost() {
    lines 'events: Ir' fl=a.c fn=f '0 1' '1 2' '50 4' >p.out
    echo 'only line' >a.c
    run callsift list --format=json f p.out
    expect_status 0
    expect_json 7 '[.rows[].cost.Ir] | add'
}

test_the_lines_of_recorded_cxx_sum_to_the_function() {
    recorded p.out containers.cc
    json top p.out
    self=$(query 'row("main").self.Ir')
    json list main p.out
    expect_json "$self true" '([.rows[] | select(.kind == "line").cost.Ir] | add),
        ([.rows[].source] | unique | length > 3)'
}

test_asm_names_the_missing_option() {
    shop >p.out
    refuses --dump-instr=yes callsift list --asm render p.out
}

# ---- A loop of known instructions, run 1,234 times

write_loop() {
    [ "$(uname -m)" = x86_64 ] || skip 'needs x86-64'
    cat >loop.c <<'END'
__attribute__((noinline)) void loop(void) {
    __asm__ volatile("mov $1234, %%ecx\n1: bswap %%eax\ndec %%ecx\njnz 1b" ::: "eax", "ecx", "cc");
}
END
    echo 'void loop(void); int main(void) { loop(); }' >main.c
}

record_instructions() {
    record p.out --dump-instr=yes --collect-jumps=yes ./main
}

expect_the_loop() {
    need objdump
    record_instructions
    json list --asm loop p.out
    expect_json 'mov 1 bswap 1234 dec 1234 jne 1234 ret 1' '.rows[] |
        select(.kind == "instruction" and (.text | test("endbr") | not)) |
        (.text | split(" ")[0] | rtrimstr("q")), .cost.Ir'
    top_of_loop=$(query '.rows[] | select(.text // "" | startswith("bswap")).address')
    expect_json "$top_of_loop 1233 1234" \
        '.rows[] | select(.kind == "jump") | .target, .taken, .count'
    succeeds callsift list --asm loop p.out
    expect_match '^ *1,234 .* bswap '
    expect_text 'taken 1,233 of 1,234'
}

test_asm_of_a_position_independent_program() {
    write_loop
    compile main.c loop.c -fPIE -pie
    expect_the_loop
}

test_asm_of_a_program_at_a_fixed_address() {
    write_loop
    compile main.c loop.c -fno-PIE -no-pie
    expect_the_loop
}

test_asm_of_a_shared_library() {
    write_loop
    compile loop.c -shared -fPIC
    compile main.c ./loop
    expect_the_loop
}

expect_bare_addresses() {
    expect_status 0
    expect_json '1234 1234 1234' \
        '.rows[] | select(.kind == "instruction" and .text == null and .cost.Ir > 1).cost.Ir'
}

test_asm_without_objdump_or_the_object_shows_addresses() {
    write_loop
    compile main.c loop.c -static
    record_instructions
    run env PATH=/nowhere "$CALLSIFT" list --asm --format=json loop p.out
    expect_bare_addresses
    rm main
    run callsift list --asm --format=json loop p.out
    expect_bare_addresses
}

test_asm_of_a_program_that_was_built_again_gets_a_warning() {
    need objdump
    write_loop
    compile main.c loop.c -static
    record_instructions
    touch -t 200001010000 p.out
    echo 'int other(int x) { return x * x * x / 7; }' >other.c
    compile main.c other.c loop.c -static
    warns 'main' callsift list --asm loop p.out
}

test_asm_survives_merge() {
    write_loop
    compile main.c loop.c -static
    record_instructions
    succeeds callsift merge p.out p.out -o twice.out
    json list --asm loop twice.out
    expect_json '2466 2468' '.rows[] | select(.kind == "jump") | .taken, .count'
}

test_a_source_file_is_read_once_for_all_its_functions() {
    lines 'events: Ir' fl=a.c fn=f '1 5' fn=g '2 6' fn=h '3 7' >p.out
    touch -t 200001010000 p.out
    lines one two three >a.c
    warns 'a.c is newer' callsift list . p.out
    expect_equal 1 "$(wc -l <"$ERR")" warnings
    expect_match '7 .* three'
}

# Callgrind writes no jcnd= for a context in which the branch was never taken.
test_a_branch_ran_as_often_as_its_instruction() {
    lines 'positions: instr line' 'events: Ir' fl=a.c fn=f '0x10 1 10' 'jcnd=4/10 0x20 1' '0x10 1' \
        "fn=f'2" '0x10 1 90' >p.out
    run callsift list --asm --format=json f p.out
    expect_json '4 100' '.rows[] | select(.kind == "jump") | .taken, .count'
}

# Only the functions whose names hold the word keep their lines.
test_a_word_finds_the_lines_of_every_context_and_clone() {
    lines 'creator: callgrind-3.19.0' 'events: Ir' fl=a.c "fn=g'work" '7 100' "fn=work'main" '+1 5' \
        "fn=work'2'main" '* 6' fn=other '+4 1000' 'fn=work.cold' '-3 2' >p.out
    succeeds callsift list wor --format=csv p.out
    expect_match '^line,work,a.c,,a.c,8,.*,11$'
    expect_match '^line,work.cold,a.c,,a.c,9,.*,2$'
}

test_a_word_after_an_apostrophe_counts_where_names_are_plain() {
    lines 'creator: xdebug' 'events: Ir' fl=a.c "fn=g'work" '7 100' >p.out
    succeeds callsift list work --format=csv p.out
    expect_match "^line,g'work,a.c,,a.c,7,.*,100$"
    succeeds callsift list work --format=csv - <p.out
    expect_match "^line,g'work,a.c,,a.c,7,.*,100$"
}

test_a_second_reading_does_not_count_warnings_twice() {
    { lines 'creator: xdebug' 'events: Ir' fl=a.c "fn=g'work" '7 100' && seq -f 'fn=(%g)' 10; } >p.out
    run callsift list work p.out
    expect_text 'and 7 more like those' "$ERR"
}

test_only_the_jumps_of_the_chosen_part_count() {
    lines 'creator: callgrind-3.19.0' 'part: 1' 'positions: instr line' 'events: Ir' fl=a.c fn=f \
        '0x10 1 5' 'jump=1 +4 *' '* *' 'totals: 5' 'part: 2' 'positions: instr line' 'events: Ir' \
        fl=a.c fn=f '0x10 1 7' 'totals: 7' >p.out
    run callsift list f --asm --part=2 p.out
    expect_text 'no jump counts' "$ERR"
    run callsift list f --asm --part=1 p.out
    expect_equal 0 "$(grep -c 'no jump counts' "$ERR")"
}
