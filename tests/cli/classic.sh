# The layout of the classic report that scripts depend on. These need no other program.
use classic

test_a_whole_report() {
    lines 'int main(void)' '{' '    return work();' '}' >a.c
    valgrind_profile 1250 ob=app fl=a.c fn=main '2 50' cfi=b.c cfn=work 'calls=3 1' '3 1200' \
        fl=b.c fn=work '1 1200' >p.out
    succeeds callsift p.out
    sed 's/ *$//; s/^-\{80\}$/--/' "$OUT" >trimmed
    expect_output trimmed <<'END'
--
Profile data file 'p.out' (creator: callgrind-3.19.0)
--
Trigger: Program termination
Profiled target:  ./app (PID 7, part 1)
Events recorded:  Ir
Events shown:     Ir
Event sort order: Ir
Thresholds:       99
Include dirs:
User annotated:
Auto-annotation:  on

--
Ir
--
1,250 (100.0%)  PROGRAM TOTALS

--
Ir              file:function
--
1,200 (96.00%)  b.c:work [app]
   50 ( 4.00%)  a.c:main [app]

--
-- Auto-annotated source: a.c
--
Ir

 .           int main(void)
50 ( 4.00%)  {
 .               return work();
1,200 (96.00%)  => b.c:work (3x)
 .           }

--
The following files chosen for auto-annotation could not be found:
--
  b.c

--
Ir
--
50 ( 4.00%)  events annotated

END
}

test_qemu_finds_the_total_and_the_first_function_by_line_number() {
    cp "$DATA/recorded/callgrind.out" p.out
    succeeds callsift p.out --auto=no
    expect_equal "$(sed -n 's/^totals: \([0-9]*\).*/\1/p' p.out)" \
        "$(awk 'NR == 21 { gsub(/,/, ""); print $1 }' "$OUT")" 'line 21'
    expect_equal "$(table | sed 1q)" "$(squeeze | sed -n 26p)" 'line 26'
}

test_pytorch_finds_its_headings_in_column_zero() {
    for inclusive in yes no; do
        succeeds callsift --inclusive=$inclusive --threshold=100 --show-percs=no \
            "$DATA/cases/no-summary.out"
        expect_match '^45 +PROGRAM TOTALS'
        expect_match '^Ir +file:function'
    done
}

test_annotate_is_the_same_report() {
    callsift --tree=both "$DATA/recorded/callgrind.out" >expected
    succeeds callsift annotate --tree=both "$DATA/recorded/callgrind.out"
    expect_same expected
}

test_the_locale_changes_nothing() {
    callsift "$DATA/recorded/callgrind.out" >expected
    for locale in C.UTF-8 de_DE.UTF-8; do
        succeeds env LC_ALL=$locale callsift "$DATA/recorded/callgrind.out"
        expect_same expected
    done
}

test_a_count_that_no_line_gave_is_a_dot_below_zero() {
    lines 'events: A B' fl=a.c fn=absent '1 9' fn=zero '1 1 0' fn=one '1 1 1' >p.out
    report --sort=B:100,A:100 p.out
    expect_rows '1 1 a.c:one' '1 0 a.c:zero' '9 . a.c:absent'
}

test_a_column_is_as_wide_as_rows_that_are_not_printed() {
    lines 'events: A B' fl=a.c fn=f '1 100 1' fn=g '1 0 1000000' >p.out
    report --threshold=50 p.out
    expect_match '^100         1  a\.c:f$'
    expect_no_text a.c:g
}

test_a_share_has_one_decimal_from_99_995_up() {
    lines 'events: A B' fl=a.c fn=f '1 99996 99994' fn=g '1 4 6' >p.out
    succeeds callsift --auto=no p.out
    expect_line '99,996 (100.0%) 99,994 (99.99%) a.c:f'
}

test_ties_sort_by_the_bytes_of_file_and_function() {
    lines 'events: Ir' fl=a fn=z '1 5' fl=a.c fn=b '1 5' fn=B '1 5' fl=Z fn=z '1 5' >p.out
    report p.out
    expect_rows '5 Z:z' '5 a.c:B' '5 a.c:b' '5 a:z'
}

test_one_name_in_two_objects_is_one_row() {
    lines 'events: Ir' ob=one fl=a.c fn=f '1 5' ob=two fl=a.c fn=f '1 7' fi=h.h '1 2' >p.out
    report p.out
    expect_rows '12 a.c:f [two]' '2 h.h:f'
}

test_the_threshold_is_cumulative_for_every_sort_event() {
    lines 'events: A B' fl=a.c fn=f '1 60 1' fn=g '1 30 1' fn=h '1 9 97' fn=i '1 1 1' >p.out
    report --threshold=90 p.out
    expect_rows '60 1 a.c:f' '30 1 a.c:g'
    succeeds callsift --auto=no --show-percs=no --sort=A:50,B:50 p.out
    expect_rows '60 1 a.c:f' '30 1 a.c:g' '9 97 a.c:h'
}

test_the_inclusive_threshold_stops_after_the_first_small_row() {
    lines 'events: Ir' 'summary: 100' fl=a.c fn=f '1 70' fn=g '1 16' fn=h '1 9' fn=i '1 5' >p.out
    report --inclusive=yes --threshold=90 p.out
    expect_rows '70 a.c:f' '16 a.c:g' '9 a.c:h'
}

test_the_total_is_the_summary_or_else_the_totals_line() {
    lines 'events: Ir' 'summary: 9' fl=a.c fn=f '1 5' 'totals: 5' >p.out
    report p.out
    expect_line '9 PROGRAM TOTALS'
    lines 'events: Ir' 'summary: 0' fl=a.c fn=f '1 5' 'totals: 5' >p.out
    report p.out
    expect_line '5 PROGRAM TOTALS'
}

test_a_recursive_call_shows_what_the_file_recorded() {
    lines 'events: Ir' fl=a.c fn=f '1 10' cfn=f 'calls=4 1' '1 25' >p.out
    succeeds callsift --auto=no --tree=calling p.out
    expect_line '25 (250.0%) > a.c:f (4x)'
}

test_descriptions_are_shown_but_not_those_of_options() {
    lines 'desc: Option: --skip-plt=yes' 'desc: Note: kept' 'events: Ir' fl=a.c fn=f '1 5' >p.out
    report p.out
    expect_line 'Note: kept'
    expect_no_text skip-plt
}

# ---- The command line

test_options_may_have_their_value_apart_or_come_last() {
    cp "$DATA/recorded/callgrind.out" ./-p.out
    callsift --threshold=50 --tree=caller ./-p.out >expected
    succeeds callsift --threshold 50 ./-p.out --tree caller
    expect_same expected
    costs >expected
    succeeds callsift --threshold=50 --tree=caller -- -p.out
    expect_costs expected
}

test_a_mistyped_option_gets_a_suggestion() {
    refuses 'treshold.*--threshold' callsift --treshold=5 "$DATA/cases/negative.out"
}

test_an_unknown_event_is_named() {
    for option in --show --sort; do
        refuses 'Irr.*Ir' callsift $option=Irr "$DATA/cases/negative.out"
    done
}

test_a_bad_value_names_its_option() {
    for option in threshold=101 threshold=-1 threshold=many threshold= context=-1 context=1.5 \
        auto=maybe show-percs=1 inclusive=true tree=up part=x thread=-2 jobs=x path-map=old; do
        refuses "${option%%=*}" callsift "--$option" "$DATA/cases/negative.out"
    done
    refuses 'sort|101' callsift --sort=Ir:101 "$DATA/cases/negative.out"
    refuses 'threshold' callsift "$DATA/cases/negative.out" --threshold
}
