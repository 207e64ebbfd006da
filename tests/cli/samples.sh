# What folded stacks and the text of perf script have in common. See also folded.sh and perf_*.sh.
use json
use samples

write_folded() {
    lines '# a comment' 'main;parse;read 12' 'main;parse 3' 'main;walk;walk;walk 20' \
        'main;walk;read 5' '' 'main;parse;read 60'
}

write_perf() {
    lines '# ========' '# captured on: a day' '#'
    sample 'app  42  100.000001:  250000 cpu-clock:u: ' 'g+0x10 (/opt/app)' 'main+0x1f (/opt/app)'
    sample 'app  42  100.000251:  999 cpu-clock:u: ' 'g+0x24 (/opt/app)' 'main+0x2a (/opt/app)'
    sample 'app worker 42/43 [001]  100.000501:  7 cpu-clock:u: ' \
        'ns::f(int, char const*)+0x8 (/lib/libx.so)' 'main+0x30 (/opt/app)'
}

test_folded_stacks_count_a_function_once_each() {
    write_folded >p
    json top p
    expect_json '100 read 77 77 walk 20 25 parse 3 75 main 0 100' \
        '.total.Samples, (.rows[] | .function, .self.Samples, .inclusive.Samples)'
    expect_json true 'all(.rows[]; .exact and .calls == null)'
    json calls read p
    expect_json '72 5' 'row("parse", "walk").cost.Samples'
    succeeds callsift total --root=walk p
    expect_line 25
    succeeds callsift --auto=no --show-percs=no --inclusive=yes p
    expect_match '^ *25 .*walk'
}

test_mutual_recursion_in_stacks_is_exact() {
    lines 'a;b;a;b 1' 'a 10' 'b 100' 'b;a 1000' >p
    json top p
    expect_json '1011 true 1101 true' 'row("a", "b") | .inclusive.Samples, .exact'
    json calls a p
    expect_json 1 '.rows[] | select(.relation == "callee" and (.recursive | not)).cost.Samples'
}

test_frames_as_other_profilers_write_them() {
    printf '%s\r\n' '<module> (app.py:9);work (app.py:3) 4' 'java/lang/Thread.run_[j];f(int, 2) 6' \
        'process 12:"python x.py";idle 1' >p
    json top p
    expect_json '11 f(int, 2) 6' '.total.Samples, (.rows[0] | .function, .self.Samples)'
    expect_json 4 '.rows[] | select(.function | startswith("work")).self.Samples'
}

test_a_stray_line_gets_a_warning() {
    { write_folded && lines 'Terminated' 'main 1'; } >p
    warns 'p:8' callsift total p
    expect_line 101
    { write_perf && lines 'Terminated'; } >p
    warns 'p:16' callsift total --show=Samples p
    expect_line 3
}

test_counts_that_do_not_fit_are_errors() {
    lines 'a 9223372036854775807' 'b 1' >p
    refuses '64 bits' callsift total p
    lines 'a 1' 'b 99999999999999999999' >p
    refuses '64 bits' callsift total p
}

test_a_folded_file_that_is_cut_off_passes_no_gate() {
    lines 'main;a 10' 'main;b 10' >old
    printf 'main;a 10\nmain;' >new
    run callsift diff --fail-total=0 old new
    expect_status 2
}

test_diff_and_merge_of_stacks() {
    write_folded >old
    { write_folded && lines 'main;walk;walk 9'; } >new
    run callsift diff --fail-function=10% --format=json old new
    expect_status 1
    expect_json 'walk 9 9' '.rows[0] | .function, .self.Samples.delta, .inclusive.Samples.delta'
    succeeds callsift merge old new -o sum
    json top sum
    expect_json '49 59 true' 'row("walk") | .self.Samples, .inclusive.Samples, .exact'
}

test_perf_script_counts_samples() {
    write_perf >p
    json top --show=Samples p
    expect_json '3 g /opt/app 2 ns::f(int, char const*) /lib/libx.so 1 main /opt/app 0' \
        '.total.Samples, (.rows[] | .function, .object, .self.Samples)'
    json calls --show=Samples main p
    expect_json '3 2 1' '.rows[].cost.Samples'
}

test_formats_are_told_apart_by_content() {
    write_perf >callgrind.out.1
    write_folded >massif.out.1
    succeeds callsift total --show=Samples callgrind.out.1
    expect_line 3
    succeeds callsift total - <massif.out.1
    expect_line 100
    lines 'events: Ir' fn=main '1 5' >instructions
    refuses '' callsift total instructions massif.out.1
    refuses '' callsift diff --fail-total=0 instructions massif.out.1
}

test_merge_of_each_form_reads_back_the_same() {
    for file in "$DATA"/samples/*; do
        run callsift merge "$file" -o merged
        expect_status 0
        events=$(sed -n 's/^events: //p' merged | tr ' ' ,)
        expect_equal Samples "${events%%,*}" 'the first event'
        for view in --by=function --by=line; do
            run callsift top $view --show="$events" --format=json "$file"
            expect_status 0
            query 'del(.warnings)' >direct
            json top $view --show="$events" merged
            query . >again
            expect_same direct again
        done
    done
}

test_merged_stacks_without_a_sample_pass_no_gate() {
    lines 'main;f 5' >old
    lines 'main;f 0' >new
    succeeds callsift merge new -o merged
    refuses 'no cost at all' callsift diff --fail-total=1% old merged
}
