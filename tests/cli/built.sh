# The source that was built: how it is found by its hash, and how old lines are matched to new ones.
use edit
link_statically

# Each call of spin(n) costs the same for the same n.
write_steps() {
    lines 'static volatile int sink;' \
        '__attribute__((noinline)) static void spin(int n) { while (n-- > 0) sink++; }' \
        'int main(void) {' "$@" 'return 0; }' >steps.c
}

record_steps() {
    compile steps.c
    run callsift record -o "$1" ./steps
    expect_status 0
}

test_a_profile_has_the_hash_of_a_file_and_not_its_text() {
    need git
    # The last block of SHA-1 has room for the length up to 55 bytes.
    for blanks in 0 1 2 3 4 5 6 7 8 9; do
        write_steps "spin(1); /* secret $(printf "%$((50 + blanks))s" '')*/"
        record_steps p.out
        expect_line "#: source $(git hash-object steps.c) $PWD/steps.c" p.out
    done
    expect_no_text secret p.out
    expect_equal "drwx------ -rw-------" "$(find cache/callsift/sources -type d -exec ls -ld {} + -o -type f -exec ls -l {} + |
        cut -c 1-10 | sort -ru | paste -sd ' ' -)" 'rights'
}

test_list_shows_the_old_text_from_the_cache_or_from_git() {
    need git
    write_steps 'spin(100); /* then */'
    record_steps p.out
    git init -q . && git add steps.c
    write_steps '/* now */' 'spin(100);'
    without git
    succeeds env PATH="$LESS_PATH" callsift list main p.out
    expect_match ' 4  spin\(100\); /\* then'
    expect_text 'as it was built'
    for copy in cache/callsift/sources/*; do echo damaged >"$copy"; done
    succeeds callsift list main p.out
    expect_match ' 4  spin\(100\); /\* then'
    warns 'has changed since it was built' env PATH="$LESS_PATH" callsift list main p.out
    expect_text now
    rm steps.c
    succeeds callsift list main p.out
    expect_text 'then'
}

test_a_file_that_was_only_touched_is_the_one_that_was_built() {
    write_steps 'spin(1);'
    export XDG_CACHE_HOME=/dev/null
    record_steps p.out
    touch -t 209901010000 steps.c
    succeeds callsift list main p.out
    # Before the recording, nothing can show that.
    warns 'steps.c is newer than' callsift record -o p.out ./steps
    expect_line "#: source - $PWD/steps.c" p.out
    touch -t 200001010000 steps.c
    warns 'may not be the text that was built' callsift list main p.out
}

test_the_cache_drops_the_oldest_beyond_128_mib() {
    mkdir -p cache/callsift/sources
    for age in 1 2; do
        copy=cache/callsift/sources/$(printf %040d $age)
        dd if=/dev/null of="$copy" bs=1048576 seek=64 2>/dev/null
        touch -t "20${age}001010000" "$copy"
    done
    write_steps 'spin(1);'
    record_steps p.out
    if [ -e "cache/callsift/sources/$(printf %040d 1)" ] || [ ! -e "$copy" ]; then fail 'the wrong text was dropped'; fi
}

# By their costs, the line that is gone would pass for the one after it.
test_a_deleted_line_is_gone_and_its_neighbours_are_as_they_were() {
    need git
    write_steps 'spin(1000); /* first */' 'spin(1000); /* second */' 'spin(3000);' 'spin(5);'
    record_steps old.out
    write_steps '/* a remark */' '' '{' '    spin(1000); /* second */' '    spin(3000);' '}' '  spin(5);'
    record_steps new.out
    for lacking in git diff; do
        without $lacking
        succeeds env PATH="$LESS_PATH" callsift list --base=old.out --format=json main new.out
        expect_json '7 0 8 0 10 0' '.rows[] | select(.kind == "call" and .line) | .line, .change.Ir.delta'
        expect_json 'spin(1000); /* first */' '.rows[] | select(.kind == "line" and .line == null) | .text'
        expect_json true '[.rows[].exact] | all'
    done
    without diff git
    succeeds env PATH="$LESS_PATH" callsift list --base=old.out --format=json main new.out
    expect_json false '[.rows[].exact] | all'
    succeeds env PATH="$LESS_PATH" callsift diff --by=line --mine --format=json old.out new.out
    expect_json false '.rows[] | select(.status == "gone") | .exact'
}

test_an_edited_line_is_compared_with_what_it_was() {
    write_steps 'spin(1000);' 'spin(2000);'
    record_steps old.out
    write_steps 'spin(3000);' 'spin(2000);'
    record_steps new.out
    change=$(($(callsift total --root=spin new.out) - $(callsift total --root=spin old.out)))
    json diff --by=line --inclusive --match=steps.c --mine old.out new.out
    expect_json "4 $change" '.rows[] | select(.line >= 4) | .line, .inclusive.Ir.delta'
}

test_a_function_that_moved_within_its_file_keeps_its_lines() {
    one=$(lines '__attribute__((noinline)) void one(void) {' 'sink += 3;' '}')
    two=$(lines '__attribute__((noinline)) void two(void) {' 'sink = 1;' 'sink = 2;' 'sink = 3;' 'sink = 4; }')
    lines 'static volatile int sink;' "$one" "$two" 'int main(void) { one(); two(); }' >steps.c
    record_steps old.out
    lines 'static volatile int sink;' "$two" "$one" 'int main(void) { one(); two(); }' >steps.c
    record_steps new.out
    json diff --by=line --root=main old.out new.out
    expect_json '[]' .rows
}
