# What other tools write, and what is left of it after people have pasted and joined it.
use json
use samples

# hits MIX RUN: as gperftools' pprof --callgrind writes it, with samples in calls=.
hits() {
    lines 'events: Hits' 'fl=g.c' fn=main cfn=run "calls=$(($1 + $2)) 6" "7 $(($1 + $2))" \
        fn=run "6 $2" cfn=mix "calls=$1 4" "6 $1" fn=mix "4 $1"
}

test_calls_that_hold_samples_are_unknown() {
    hits 117 60 >old
    hits 255 130 >new
    succeeds callsift merge new -o merged
    for profile in new merged; do
        json top $profile
        expect_json 'mix null 255 run null 385' '.rows[:2][] | .function, .calls, .inclusive.Hits'
        refuses 'does not count calls' callsift diff --fail-calls=run=0 old $profile
        json diff old $profile
        expect_json 'mix 138 run 70' '.causes[] | .function, .delta'
    done
    { lines 'creator: pprofile' && cat new; } >counted
    json top counted
    expect_json 255 '.rows[0].calls'
}

test_events_without_periods_count_apart() {
    for event in cycles instructions instructions; do
        sample "app 7 1.000: $event:" 'spin (/bin/app)'
    done >bare
    succeeds callsift total bare
    expect_line 1
    succeeds callsift total --show=instructions bare
    expect_line 2
    sed 's/1.000:/& 1000/' bare >weighed
    refuses 'do not weigh the same' callsift diff --fail-total=2% weighed bare
}

test_pasted_and_joined_text_reads_as_it_was() {
    mark=$(printf '\357\273\277')
    lines "${mark}main;a 12" "${mark}main;b 30" '  main; a 100' >stacks
    json top --root=main stacks
    expect_json 'a 112 b 30 main 0' '.rows[] | .function, .self.Samples'
    lines 'app 7 1.000: cycles:' '4005d0 spin (/bin/app)' '400600 main (/bin/app)' '' \
        'app 7 1.001: cycles:' '400600 main (/bin/app)' >perf
    json top perf
    expect_json 'main 1 2 spin 1 1' '.rows[] | .function, .self.Samples, .inclusive.Samples'
    lines "$mark# callgrind format" 'version: 1' 'events: Ir' fn=f '1 5' >one
    cat one one >two
    succeeds callsift total two
    expect_line 10
}

test_merge_keeps_the_lines_of_inlined_files() {
    printf 'app 7 1.000: cycles:\n\t4005d0 spin (/bin/app)\n  %s\n\t400600 main (/bin/app)\n  %s\n\n' \
        a.c:3 a.c:9 inl.h:5 a.c:9 inl.h:6 other.h:2 >perf
    succeeds callsift merge perf -o merged
    for profile in perf merged; do
        json top --by=line $profile
        expect_json 'a.c 3 inl.h 5 inl.h 6' '.rows[] | select(.self.Samples > 0) | .file, .line'
        json calls spin $profile
        expect_json 'a.c 9 other.h 2' '.rows[] | select(.relation == "caller") | .sites[] | split(":")[]'
    done
}

# crates 'FUNCTION (FILE'...: each allocates 100 bytes for the one after it.
crates() {
    printf '{"dhatFileVersion":2,"mode":"rust-heap","bklt":false,"bkacc":false,"cmd":"shop","pid":1,'
    printf '"pps":[{"tb":100,"tbk":1,"fs":[%s]}],"ftbl":["[root]"' "$(seq -s, $#)"
    printf ',"0x10: %s:1:1)"' "$@" | awk '{ while (sub(/0x10:/, "0x" 20 + n++ ":")); printf "%s]}", $0 }'
}

test_a_crate_with_a_version_is_a_library() {
    crates 'lexkit::deep::grow (src/deep/mod.rs' 'lexkit::push (lexkit-2.7.11/src/state.rs' \
        'shop::load (shop-0.1.0/src/load.rs' 'shop::main (shop-0.1.0/src/main.rs' >heap.json
    json top --mine heap.json
    expect_json 'shop::load 100 shop::main 0' '.rows[] | .function, .self.totB'
}

test_a_line_of_the_c_library_does_not_give_a_program_source() {
    lines 'creator: callgrind-3.22.0' 'events: Ir' ob=/usr/lib/libc.so.6 fl=./csu/libc-start.c fn=start \
        '1 1' ob=/src/app 'fl=???' fn=init fi=./csu/libc-start.c '144 1' 'fe=???' cfn=kernel 'calls=1 0' \
        '0 15' fn=kernel '0 15' >arm.out
    json top --mine arm.out
    expect_json 'kernel 15' '.rows[0] | .function, .self.Ir'
}

# versioned VERSION COST
versioned() {
    lines 'cmd: app' 'events: Ir' "fl=/r/cryp-$1/aes.c" fn=rounds "1 $2" "fn=cryp_$1_aes" '2 120' \
        "summary: $(($2 + 120))"
}

test_a_version_in_a_name_does_not_keep_it_from_pairing() {
    versioned 0_17_2 600 >old
    versioned 0_17_5 660 >new
    json diff old new
    expect_json 'rounds 60' '.rows[] | .function, .self.Ir.delta'
    versioned 3_3 600 >old
    versioned 5_5 660 >new
    json diff old new
    expect_json 3 '.rows | length'
}

test_a_fortran_module_is_a_scope() {
    lines 'events: Ir' fl=s.f90 fn=MAIN__ '1 1' cfn=__heat_flow_MOD_step 'calls=1 5' '2 50' \
        fn=__heat_flow_MOD_step '5 50' >p.out
    succeeds callsift top p.out
    expect_text ' heat_flow::step '
    json top p.out
    expect_json __heat_flow_MOD_step '.rows[0].function'
    for filter in --root=heat_flow::step --root=__heat_flow_MOD_step --root=step '--match=flow::s'; do
        succeeds callsift total "$filter" p.out
        expect_line 50
    done
    for pattern in '__heat_flow_MOD_*' 'heat_flow::*' 'st*'; do
        json diff "--each=$pattern" p.out p.out
        expect_json 50 '.rows[1].total.Ir.new'
    done
    succeeds callsift --auto=no p.out
    expect_text s.f90:__heat_flow_MOD_step
}

test_markdown_has_no_mention_or_link_outside_code() {
    lines 'cmd: ./a -u @team' 'events: Ir' fl=a.cpp 'fn=f()::{lambda()#1}' '1 5' cfn=g 'calls=1 2' '1 1' fn=g '2 1' >old
    sed 's/@team/x/' old >new
    succeeds callsift calls --format=markdown lambda old
    # shellcheck disable=SC2016 # code spans
    expect_text '**`f()::{lambda()#1} (a.cpp)`**'
    run callsift diff --format=markdown old new
    # shellcheck disable=SC2016
    expect_match '`@team[^ `]*`'
}

test_characters_have_the_width_that_a_terminal_gives_them() {
    locale -a 2>/dev/null | grep -qi '^c\.utf' || skip 'needs the locale C.UTF-8'
    # A watch is wide, a thermometer is narrow, and a joiner has no width.
    printf 'events: Ir\nfl=a.c\nfn=\342\214\232\n1 4\nfn=\360\237\214\241b\n1 3\nfn=a\342\200\215b\n1 2\nfn=ab\n1 1\n' >p.out
    succeeds callsift top p.out
    expect_equal 1 "$(sed -n 's/.*[^ ]\( *\)a\.c$/\1./p' "$OUT" | sort -u | wc -l | tr -d ' ')" 'the paddings'
}

test_the_classic_report_goes_on_while_a_sum_is_negative() {
    lines 'cmd: x' 'events: Ir Dr' fl=a.c fn=up '1 500 -40' fn=more '2 300 10' fn=down '3 -700 30' \
        'summary: 100 0' >p.out
    succeeds callsift --auto=no p.out
    expect_equal 3 "$(grep -c 'a\.c:' "$OUT")" 'the rows'
}
