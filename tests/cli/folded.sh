# Folded stacks, as their many producers write them.
use json
use samples

S=$DATA/samples

test_a_trailing_semicolon_is_no_frame() {
    expect_self Samples 'grind 60 wake 20 main 10' "$S/trailing-semicolon.folded"
    lines 'main;;f 3' 'main; 2' '; 1' >p
    expect_self Samples 'f 3 main 2 (no stack) 1' p
    expect_json 3 'row("???").inclusive.Samples'
}

test_the_empty_stack_has_a_row() {
    expect_self Samples 'grind 60 wake 30 (no stack) 10' "$S/py-old.folded"
    lines 'main;f 5' '7' '     9' >p
    warns 'p:2: skipped' callsift total p
    expect_match 'p:3: skipped' "$ERR"
    expect_line 5
}

test_a_name_may_start_with_a_hash() {
    expect_self Samples 'x 5' "$S/hash.folded"
    lines '#2 worker;f 8' '#private 4' '#<Class:A b> 2' >p
    expect_self Samples 'f 8 #private 4 #<Class:A b> 2' p
}

test_the_first_name_may_start_like_another_format() {
    for name in gmond thread:main pid:12 event:loop; do
        lines "$name;f 3" "$name;g 2" "$name 1" >p
        expect_self Samples "f 3 g 2 $name 1" p
    done
    printf 'gmon\1\0\0\0' >gmon.out
    refuses 'gprof data' callsift total gmon.out
}

test_comments_may_end_in_a_number() {
    lines '# rate;hz 99' '#total samples 100' '##section 2' '#date 2001-02-03' '# 1' '// a;b 7' 'a;f 1' >p
    expect_self Samples 'f 1' p
}

test_frames_with_a_file_and_a_line() {
    json top "$S/py-old.folded"
    expect_json '100 shop.py 60' '.total.Samples, (row("grind") | .file, .self.Samples)'
    json top --by=line "$S/py-old.folded"
    expect_json '10 20 11 20 12 20' \
        '[.rows[] | select(.function == "grind")] | sort_by(.line)[] | .line, .self.Samples'
    succeeds callsift diff --fail-function=0 "$S/py-old.folded" "$S/py-new.folded"
    expect_text 'No change'
}

test_other_spellings_of_a_place() {
    lines 'm;a (C:\P (x86)\a.py:3) 7' 'm;b (<string>:1) 6' 'm;c (c.js:12:5) 5' \
        'm;block in d - /lib/d.rb:9 4' 'm;e (pid:12) 3' 'm;f(a.b:1) 2' 'm;g - host:80 1' >p
    json top p
    expect_json 'a C:\P (x86)\a.py b <string> c c.js block in d /lib/d.rb' '.rows[:4][] | .function, .file'
    expect_json 'e (pid:12) f(a.b:1) g - host:80' '.rows[4:7][].function'
}

test_jit_tiers_do_not_split_a_method() {
    expect_self Samples 'Shop.grind 60 Shop.wake 40' "$S/jit-tiers.folded"
    lines 'a;read_[0] 4' 'a;read_[1] 3' 'a;read_[k] 2' 'a;_[j] 1' >p
    expect_self Samples 'read 7 read_[k] 2 _[j] 1' p
}

test_numbers_that_the_jvm_generates_are_no_change() {
    succeeds callsift diff --fail-function=0 "$S/jvm-old.folded" "$S/jvm-new.folded"
    expect_text 'No change'
    for n in 1 2; do
        lines "t;A\$\$Lambda\$$n/12${n}4.run 1" "t;B\$\$Lambda/0x7f${n}a.run 2" "t;\$Proxy$n.get 3" \
            "t;LambdaForm\$MH.0x0$n.invoke 4" "t;C\$\$EnhancerBySpringCGLIB\$\$a${n}f.go 5" \
            "t;GeneratedConstructorAccessor$n.newInstance 6" >p$n
    done
    succeeds callsift diff --fail-function=0 p1 p2
    expect_text 'No change'
}

test_other_numbers_in_java_names_are_a_change() {
    # shellcheck disable=SC2016 # the dollars are Java's
    for pair in 'A$Proxy1Pool.get A$Proxy2Pool.get' 'A$$Lambda$1.add A$$Lambda$1.fade' 'Accessor1.f Accessor2.f'; do
        lines "t;${pair% *} 5" >old
        lines "t;${pair#* } 5" >new
        succeeds callsift diff old new
        expect_no_text 'No change'
    done
}

test_fractions_keep_their_shares() {
    expect_self MicroSamples 'grind 7500000 wake 2500000' "$S/fractions.folded"
    succeeds callsift top "$S/fractions.folded"
    expect_match '75\.0%.*grind'
    expect_match '25\.0%.*wake'
    succeeds callsift total --show=Samples "$S/fractions.folded"
    expect_line 10
}

test_whole_counts_with_a_point_are_samples() {
    lines 'm;a 1.5e+03' 'm;b 31.0' 'm;c 2.9999999999' 'm;d 2.' >p
    expect_events Samples p
    expect_self Samples 'a 1500 b 31 c 3 d 2' p
}

test_a_late_fraction_scales_what_came_before() {
    lines 'm;a 3' 'm;b .25' 'm;a 1' 'm;c 5e-05' >p
    expect_self MicroSamples 'a 4000000 b 250000 c 50' p
    expect_json '4250050 4250050' '.total[], row("m").inclusive[]'
}

test_fractions_in_only_one_of_two_files() {
    lines 'main;grind 7' 'main;wake 3' >whole
    expect_self MicroSamples 'grind 14500000 wake 5500000' whole "$S/fractions.folded"
    expect_self MicroSamples 'grind 14500000 wake 5500000' "$S/fractions.folded" whole
    succeeds callsift merge whole -o merged
    for old in whole merged; do
        json diff --show=MicroSamples --fail-total=MicroSamples:0 $old "$S/fractions.folded"
        expect_json '500000 -500000' 'row("grind", "wake").self.MicroSamples.delta'
    done
    json diff "$S/fractions.folded" whole
    expect_json '-500000' 'row("grind").self.MicroSamples.delta'
}

test_counts_that_fractions_cannot_hold() {
    lines 'm;a 1' 'm;b 0.0000004' >p
    warns 'p:2: .*rounded' callsift total p
    lines 'm;a 10000000000000' 'm;b 0.5' >p
    refuses 'p:2: .*64 bits' callsift total p
    lines 'm;b 0.5' 'm;a 10000000000000' >p
    refuses 'p:2: .*64 bits' callsift total p
    lines 'm;b 1' 'm;a 1e+300' >p
    refuses 'p:2: .*64 bits' callsift total p
    for count in -3 1,000 1.2.3; do
        lines 'm;b 1' "m;a $count" >p
        refuses "p:2: the count '$count'" callsift total p
    done
}

test_two_counts_give_the_new_side() {
    warns 'two counts.*new side' callsift top --format=json "$S/two-columns.folded"
    expect_json '36 grind 31 wake 5' '.total.Samples, (.rows[:2][] | .function, .self.Samples)'
    lines ' 4 6' 'main; 0 2' >p
    warns 'two counts' callsift top --format=json p
    expect_json '(no stack) 6 main 2' '.rows[] | .function, .self.Samples'
}

test_a_name_may_end_in_a_number() {
    lines 'main;worker 1 30' 'main;worker 2 20' >p
    expect_self Samples 'worker 1 30 worker 2 20' p
    lines 'main;worker 1; 30' >p
    expect_self Samples 'worker 1 30' p
    # The only line that tells may be the last of many.
    awk 'BEGIN { for (i = 0; i < 9000; i++) print "main;f" i ";step 7 1"; print "main 2" }' >p
    expect_self Samples 'step 7 9000 main 2' p
}

test_a_differential_file_that_is_cut_off() {
    printf 'main;a 1 2\nmain;b 3 4\nmain;c 5' >p
    refuses 'p:3: cut off' callsift total p
}
