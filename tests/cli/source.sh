# Annotated source in the classic report: finding the files, and what is shown of them.
use classic

# profile_of FILE: its second line costs 5.
profile_of() {
    lines 'events: Ir' "fl=$1" fn=f '2 5' >p.out
}

source_at() {
    mkdir -p "$(dirname "$1")"
    lines first "${2:-second}" third >"$1"
    touch -t 202001010000 "$1"
}

annotate() {
    succeeds callsift --show-percs=no "$@"
}

annotated_files() {
    sed -n 's/^-- \(.*\)-annotated source: /\1 /p' "$OUT" | tr '\n' ';'
}

test_a_file_name_may_hold_a_colon() {
    source_at 'odd:name.c'
    profile_of 'odd:name.c'
    annotate p.out
    expect_line '5 second'
}

test_a_last_line_without_a_newline_is_ended() {
    printf 'first\nsecond' >a.c
    lines 'events: Ir' fl=a.c fn=f '2 5' cfn=g 'calls=1 1' '2 3' fn=g '1 3' >p.out
    annotate p.out
    expect_line '5 second'
    expect_line '3 => a.c:g (1x)'
}

test_named_files_come_first_and_the_others_in_table_order() {
    for name in a b c d e; do source_at $name.c; done
    lines 'events: Ir' fl=a.c fn=f '1 20' fl=b.c fn=g '1 40' fl=c.c fn=h '1 10' \
        fl=d.c fn=i '1 30' fl=e.c fn=j '1 15' >p.out
    annotate p.out e.c c.c
    expect_equal 'User e.c;User c.c;Auto b.c;Auto d.c;Auto a.c;' "$(annotated_files)"
}

test_a_shared_line_lists_the_calls_of_every_function() {
    source_at a.c
    lines 'events: Ir' fl=a.c 'fn=f<int>' '2 1' cfn=g 'calls=1 1' '2 30' \
        'fn=f<long>' '2 1' cfn=h 'calls=2 1' '2 20' fn=g '3 30' fn=h '3 20' >p.out
    annotate p.out
    expect_line '2 second'
    expect_line '30 => a.c:g (1x)'
    expect_line '20 => a.c:h (2x)'
}

test_newer_source_is_warned_of_after_the_report() {
    source_at a.c
    profile_of a.c
    touch -t 201901010000 p.out
    warns 'a\.c' callsift --show-percs=no p.out
    expect_line '5 second'
    expect_no_match '^@|WARNING'
    cat "$OUT" "$ERR" >in_turn
    callsift --show-percs=no p.out >merged 2>&1
    expect_same in_turn merged
}

test_lines_past_the_end_stay_and_are_warned_of() {
    source_at a.c
    lines 'events: Ir' fl=a.c fn=f '2 5' '9 7' >p.out
    warns 'a\.c' callsift --show-percs=no p.out
    expect_line '7 <bogus line 9>'
    expect_no_match '^@|WARNING'
}

test_every_spelling_of_an_include_folder() {
    source_at lib/a.c
    profile_of a.c
    for spelling in '-I lib' -I=lib -Ilib --include=lib '--include lib'; do
        # shellcheck disable=SC2086 # some spellings are two words
        annotate $spelling p.out
        expect_line '5 second'
    done
}

test_every_spelling_of_a_named_file() {
    source_at x.c
    for recorded in x.c "$(pwd -P)/x.c"; do
        profile_of "$recorded"
        for spelling in x.c ./x.c "$(pwd -P)/x.c"; do
            annotate --auto=no p.out "$spelling"
            expect_line '5 second'
        done
    done
}

test_a_moved_tree_is_found_by_the_longest_tail() {
    profile_of /gone/project/src/a.c
    source_at moved/a.c 'short tail'
    annotate -I moved p.out
    expect_line '5 short tail'
    source_at moved/src/a.c 'long tail'
    annotate -I moved p.out
    expect_line '5 long tail'
}

test_a_moved_tree_is_found_by_a_path_map() {
    profile_of /gone/project/src/a.c
    source_at moved/src/a.c
    annotate --path-map=/gone/project=moved p.out
    expect_line '5 second'
}

test_files_that_are_not_found_are_listed() {
    profile_of /gone/a.c
    annotate p.out
    expect_line 'The following files chosen for auto-annotation could not be found:'
    expect_line /gone/a.c
}

test_a_named_file_that_is_missing_is_an_error() {
    profile_of a.c
    run callsift p.out missing.c
    expect_status 2
    expect_match '^callsift: .*missing\.c' "$ERR"
}

test_only_regular_files_are_opened() {
    mkfifo pipe.c
    mkdir folder.c
    lines 'events: Ir' fl=pipe.c fn=f '1 5' fl=folder.c fn=g '1 5' >p.out
    annotate p.out
    expect_equal '' "$(annotated_files)"
    expect_line pipe.c
    expect_line folder.c
}

test_context_limits_the_lines_shown() {
    awk 'BEGIN { for (i = 1; i <= 30; i++) print "line " i }' >a.c
    lines 'events: Ir' fl=a.c fn=f '15 5' >p.out
    annotate --context=2 p.out
    expect_equal '13 14 15 16 17 ' "$(squeeze | sed -n 's/^[.5] line //p' | tr '\n' ' ')"
}
