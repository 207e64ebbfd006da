# The forms that real producers write, one file of data/cases for each.
use classic

self_costs() {
    report "$DATA/cases/$1.out"
}

inclusive_costs() {
    report --inclusive=yes "$DATA/cases/$1.out"
}

# A function f of cost 5 that calls a g of cost 40: expect_f_calls_g CASE F G
expect_f_calls_g() {
    self_costs "$1"
    expect_total 45
    expect_rows "40 $3" "5 $2"
    inclusive_costs "$1"
    expect_total 45
    expect_rows "45 $2" "40 $3"
}

# annotate CASE: with a source file a.c whose lines say their numbers.
annotate() {
    awk 'BEGIN { for (i = 1; i <= 12; i++) print "line " i }' >a.c
    cp "$DATA/cases/$1.out" p.out
    run callsift --show-percs=no --threshold=100 --context=20 p.out
    expect_status 0
}

test_every_case_has_a_test() {
    for path in "$DATA"/cases/*.out; do
        name=$(basename "$path" .out | tr - _)
        expect_text "test_$name()" "$ROOT/tests/cli/cases.sh"
    done
}

# ---- Calls, files and names

test_calls_zero() {
    expect_f_calls_g calls-zero a.c:f a.c:g
}

test_calls_extra_field() {
    expect_f_calls_g calls-extra-field a.php:f a.php:g
}

test_cfi_default_inline() {
    report --tree=caller "$DATA/cases/cfi-default-inline.out"
    expect_total 40
    expect_line '40 < h.h:f (1x)'
    expect_line '40 * h.h:g'
    expect_no_text a.c:g
}

test_cob_not_sticky() {
    inclusive_costs cob-not-sticky
    expect_rows '10 a.c:f [app]' '6 a.c:h [app]' '4 l.c:g [lib]'
}

test_fn_without_fe() {
    self_costs fn-without-fe
    expect_rows '7 a.c:g' '2 h.h:f' '1 a.c:f'
}

test_relbase_after_call() {
    annotate relbase-after-call
    expect_line '2 line 7'
    expect_line '6 line 11'
    expect_equal '. line 9' "$(squeeze | sed -n '/=> a.c:g/{x;p;};h')" 'the line of the call'
}

test_relbase_moves_with_calls_for_other_creators() {
    annotate relbase-after-call
    sed 's/callgrind-3.19.0/other/; s/^+4 6/+2 6/' p.out >other.out
    succeeds callsift --show-percs=no other.out
    expect_line '6 line 11'
}

test_jcnd_slash() {
    annotate jcnd-slash
    expect_total 16
    expect_line '10 line 3'
    expect_line '6 line 4'
    sed 's|jcnd=4/10|jcnd=10 4|' p.out >specified.out
    report specified.out
    expect_rows '16 a.c:f'
}

test_positions_bb() {
    annotate positions-bb
    expect_total 2
    expect_line '2 line 3'
}

test_bb_ln_rec_frfn() {
    self_costs bb-ln-rec-frfn
    expect_rows '6 a.c:g' '5 a.c:f'
}

test_compress_mangled() {
    self_costs compress-mangled
    expect_rows "5 a.c:g'2'main" '1 a.c:main'
}

test_recursion() {
    self_costs recursion
    expect_rows "30 a.c:f'2" '10 a.c:f'
    inclusive_costs recursion
    expect_rows '40 a.c:f' "30 a.c:f'2"
}

test_no_cfl() {
    expect_f_calls_g no-cfl a.php:f php:internal:php::g
}

test_fi_only_cfi_late() {
    expect_f_calls_g fi-only-cfi-late a.py:f b.py:g
}

test_pprof_calltree_suffix() {
    expect_f_calls_g pprof-calltree-suffix a.go:f a.go:g
}

test_empty_names() {
    self_costs empty-names
    expect_rows '7 :plus' '5 a.rb:f'
    inclusive_costs empty-names
    expect_rows '12 a.rb:f' '7 :plus'
}

test_paren_names() {
    self_costs paren-names
    expect_rows '6 (jruby_runtime):(anonymous namespace)::g' '5 (jruby_runtime):(below main)'
}

test_hash_in_name() {
    self_costs hash-in-name
    expect_rows '5 m.cc:run::{lambda()#2}' '4 m.cc:run::{lambda()#1}'
}

test_ids_predeclared() {
    self_costs ids-predeclared
    expect_rows '6 b.py:g' '5 a.py:f'
    report --tree=both --inclusive=yes "$DATA/cases/ids-predeclared.out"
    expect_no_text b.py:f
}

test_undefined_id() {
    warns 'undefined-id.out:.*\(7\)' callsift --auto=no --show-percs=no --threshold=100 \
        --inclusive=yes --tree=calling "$DATA/cases/undefined-id.out"
    expect_total 10
    expect_match '^ *30 +> .*\(1x\)'
    expect_match '^ *5 +> .*\(2x\)'
    warns 'name' callsift --auto=no --show-percs=no "$DATA/cases/undefined-id.out"
    expect_rows '10 m.py:top'
}

test_crlf() {
    self_costs crlf
    expect_rows '5 D:\w\a.php:f'
    expect_no_text "$(printf '\r')"
}

# ---- Parts, totals and numbers

test_multipart() {
    self_costs multipart
    expect_total 12
    expect_rows '12 a.c:f'
}

test_append_ids_restart() {
    self_costs append-ids-restart
    expect_total 12
    expect_rows '7 a.php:g' '5 a.php:f'
}

test_summary_inside_fn() {
    self_costs summary-inside-fn
    expect_rows '5 a.php:{main}'
}

test_summary_wrong() {
    self_costs summary-wrong
    expect_total 5
    expect_rows '5 a.c:f'
}

test_two_summaries() {
    warns 'two-summaries.out:.*summary' \
        callsift --auto=no --show-percs=no "$DATA/cases/two-summaries.out"
    expect_total 520
    expect_rows '520 m.php:{main}'
}

test_no_summary() {
    expect_f_calls_g no-summary a.c:f a.c:g
    expect_line '45 PROGRAM TOTALS (calculated)'
}

test_aborted_request() {
    self_costs aborted-request
    expect_total 40
    expect_equal 10 "$(cost_of m.php:b)"
    inclusive_costs aborted-request
    expect_equal 40 "$(cost_of m.php:b)"
}

test_header_after_events() {
    self_costs header-after-events
    expect_line 'Profiled target: run.py'
    expect_line '5 PROGRAM TOTALS'
    expect_rows '5 a.py:f'
}

test_event_brackets() {
    self_costs event-brackets
    expect_line 'Events recorded: Time_(10ns) cpu(ms)'
    expect_rows '5 6 a.c:f'
    report '--show=cpu(ms)' "$DATA/cases/event-brackets.out"
    expect_rows '6 a.c:f'
}

test_short_lines() {
    self_costs short-lines
    expect_rows '7 5 a.c:f'
}

test_dot_count() {
    self_costs dot-count
    expect_line '0 5 PROGRAM TOTALS (calculated)'
    expect_rows '. 5 a.c:f'
}

test_negative() {
    self_costs negative
    expect_total 30
    expect_rows '30 a.c:f'
}

test_past_32_bits() {
    self_costs past-32-bits
    expect_rows '6,000,000,000 m.php:slow'
}

test_float_cost() {
    refuses 'float-cost.out:4: ' callsift "$DATA/cases/float-cost.out"
}

test_apostrophes_within_brackets_belong_to_the_name() {
    lines 'events: ns' 'fl=~' "fn=<method 'read' of 'file' objects>" '0 5' \
        "fn=<method 'sort' of 'list' objects>" '0 7' >p.out
    succeeds callsift top --format=csv p.out
    expect_line "<method 'sort' of 'list' objects>,~,,0,7,7,true"
    expect_line "<method 'read' of 'file' objects>,~,,0,5,5,true"
}

test_callgrind_is_believed_about_the_object_of_a_callee() {
    lines 'events: Ir' ob=app fl=a.c fn=main cob=lib cfn=f 'calls=1 1' '1 5' fn=f '1 5' >other.out
    lines 'creator: callgrind-3.19.0' | cat - other.out >callgrind.out
    succeeds callsift top --format=csv other.out
    expect_match '^f,a.c,app,1,'
    succeeds callsift top --format=csv callgrind.out
    expect_match '^f,a.c,lib,1,'
}
