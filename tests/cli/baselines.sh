# check passes only where a baseline holds all of the run's work to a limit.
use shop
link_statically

# ---- Limits

test_limits_add_up() {
    accepted 'calls --fail-calls=malloc=0 -- ./shop 1' \
        'misses --cache --fail-total=D1mr:50% -- ./shop 1' \
        'named --fail-total=Ir:90% -- ./shop 1' 'off --fail-total=none -- ./shop 1'
    shop 1500
    checked 1 suite
    expect_json 'calls 2% misses 2%' '.failures[] | .benchmark, .limit'
    checked 1 --fail-total=D1mr:60% suite misses
    checked 0 --fail-total=none suite
}

test_a_limit_replaces_only_one_on_its_own_function() {
    accepted '* --fail-total=none --fail-calls=add=10 --fail-inclusive=tally=5%' \
        'other --fail-calls=stock=0 --fail-inclusive=stock=0 -- ./shop 1' \
        'same --fail-calls=add=500 --fail-inclusive=tally=none -- ./shop 1' \
        'twice --fail-calls=add=20 --fail-calls=add=500 --fail-inclusive=tally=60% -- ./shop 1'
    shop 1500
    checked 1 suite
    expect_json 'other 5% other 10 twice 20' '.failures[] | .benchmark, .limit'
}

# One round of tally costs about a thousandth of a percent of the run.
test_a_speed_up_must_be_accepted() {
    accepted 'plain --fail-drop=90% -- ./shop 1' 'wide --fail-total=20% -- ./shop 1' \
        'own --fail-stale=20% -- ./shop 1' 'off --fail-stale=none -- ./shop 1'
    shop 950
    checked 0 suite
    shop 500
    checked 1 suite
    expect_json 'plain stale 2%' '.failures[] | .benchmark, .kind, .limit'
    expect_json 'add tally' '.culprits[].function'
    run callsift check --format=markdown --keep=new suite
    expect_text 'its baseline is stale'
    expect_text 'callsift check --accept suite'
    run callsift diff --suite=suite baseline new
    expect_status 1
    cp new/off.out baseline/a-first.out && cp new/off.out new/a-first.out
    run callsift diff --fail-total=2% baseline new
    expect_status 1
    rm baseline/a-first.out
    succeeds callsift diff --fail-total=2% baseline/plain.out new/plain.out
    succeeds callsift check --accept suite
    checked 0 suite
}

test_a_limit_on_one_function_goes_stale_too() {
    accepted '* --fail-total=none' 'cost --fail-inclusive=tally=2% -- ./shop 1' \
        'calls --fail-calls=add=10 -- ./shop 1' 'off --fail-calls=add=10 --fail-stale=20% -- ./shop 1' \
        'event --fail-total=2% --fail-stale=Ir:none -- ./shop 1'
    shop 500
    checked 1 suite
    expect_json 'cost stale tally calls stale add' '.failures[] | .benchmark, .kind, .function'
}

test_a_failed_drop_lists_what_fell() {
    accepted 'busy --fail-drop=5% --fail-stale=none -- ./shop 1'
    shop 10
    sed 's/100000/100010/' shop.c >edited && mv edited shop.c && compile shop.c
    checked 1 suite
    expect_json 'add -990 tally 0' '.culprits[] | .function, .calls.delta'
}

# ---- Finding the baseline

test_a_benchmark_without_a_baseline_does_not_pass() {
    accepted 'idle -- ./shop'
    lines 'idle -- ./shop' 'busy -- ./shop 1' >suite
    checked 1 suite
    expect_json 'true false' '.rows[].passed'
    run callsift check suite busy
    expect_status 1
    expect_line 'It needs --accept: it has no baseline.'
}

test_a_renamed_benchmark_is_compared_with_its_old_baseline() {
    accepted 'idle -- ./shop' 'busy -- ./shop 1'
    echo mine >baseline/notes.out
    lines 'renamed -- ./shop 1' 'idle -- ./shop' >suite
    checked 0 suite
    expect_json 'unchanged unchanged' '.rows[].status'
    shop 1500
    checked 1 suite renamed
    expect_json 500 '.culprits[] | select(.function == "add") | .calls.delta'
    lines 'renamed -- ./shop 2' 'idle -- ./shop' >other
    cp suite same && mv other suite
    checked 1 suite
    expect_json 'new unchanged missing' '.rows[].status'
    mv same suite
    succeeds callsift check --accept suite
    expect_text 'Cause: tally'
    expect_equal 'idle.out notes.out renamed.out' "$(cd baseline && echo *)"
}

test_an_accept_that_fails_removes_nothing() {
    accepted 'old -- ./shop' 'busy -- ./shop 1'
    lines 'new -- false' 'busy -- ./shop 1' >suite
    checked 2 --accept suite
    expect_equal 'busy.out old.out' "$(cd baseline && echo *)"
}

test_a_baseline_of_another_command_or_valgrind_does_not_pass() {
    accepted 'busy -- ./shop 1'
    lines 'busy -- ./shop 2' >suite
    checked 1 suite
    expect_json 'its baseline is of another command' '.rows[].needs_accept'
    run callsift check --accept suite
    checked 0 suite
    sed 's/^desc: Recorded by: .*/desc: Recorded by: callgrind-3.1.0/' baseline/busy.out >older
    mv older baseline/busy.out
    checked 1 suite
    expect_match 'needs_accept":"the runs come from different versions'
}

test_a_baseline_with_conflict_markers_is_compared_by_a_side() {
    need git
    accepted 'busy -- ./shop 1'
    cp baseline/busy.out base
    for side in ours:1100 theirs:1200; do
        shop "${side#*:}"
        succeeds callsift check --accept suite
        mv baseline/busy.out "${side%:*}"
    done
    shop 1500
    for style in -q --diff3; do
        git merge-file -p $style ours base theirs >baseline/busy.out || :
        checked 1 suite
        expect_json 400 '.culprits[] | select(.function == "add") | .calls.delta'
    done
    shop 1100
    checked 1 suite
    expect_match 'needs_accept":"its baseline has conflict markers'
    sed '/^totals:/d' baseline/busy.out >both && cp baseline/busy.out marked
    mv both baseline/busy.out
    checked 2 suite
    expect_text 'neither side is whole' "$ERR"
    mv marked baseline/busy.out
    checked 0 --accept suite
    expect_json unchanged '.rows[].status'
    expect_same ours baseline/busy.out
}

test_an_edit_to_dead_code_leaves_the_baseline_alone() {
    link_dynamically
    lines 'plain -- ./dead' 'stacks --stacks -- ./dead' >suite
    for body in '' 's++; s++; s++; s++; s++; s++; s++; s++;'; do
        lines 'volatile int s;' "void never(void) { $body }" \
            'int main(void) { for (int i = 0; i < 1000; i++) s++; }' >dead.c
        compile dead.c -s
        succeeds callsift check --accept suite
    done
    expect_line 'The baseline is up to date'
    checked 0 --fail-function=0 --noise=0 suite
}

# ---- Labelled dumps

test_each_label_is_held_to_the_limits() {
    link_dynamically
    export LABELS=yes
    accepted 'all --by=part -- ./shop 1' 'stock --part=stock -- ./shop 1' \
        'second --part=2 --thread=1 -- ./shop 1' 'plain -- ./shop 1' \
        'root --root=tally -- ./shop 1' 'match --match=^stock -- ./shop 1' \
        'sum --fail-total=none --fail-above=750000 -- ./shop 1'
    checked 1 suite
    expect_json sum '.failures[].benchmark'
    shop 1050
    checked 1 suite all stock second plain root match
    expect_json 'all: tally second plain: tally root root: tally' '.failures[].benchmark'
}

test_a_choice_of_dumps_needs_a_baseline_that_has_them() {
    accepted 'whole -- ./shop 1'
    export LABELS=yes
    shop 1000
    checked 1 suite
    expect_json 'true false false' '.rows[].passed'
    checked 2 --part=1 suite
    succeeds callsift check --accept --part=stock suite
    checked 2 suite
}

test_a_new_label_is_no_growth_of_the_others() {
    export LABELS=yes
    accepted 'all --by=part -- ./shop 1' 'plain -- ./shop 1'
    sed 's/^    return argc/    stock(); CALLGRIND_DUMP_STATS_AT("more");\n&/' shop.c >edited
    mv edited shop.c
    compile shop.c
    checked 1 suite
    expect_json 'all: more null plain: more null' '.failures[] | .benchmark, .limit'
    succeeds callsift check --accept suite
    checked 0 suite
    shop 1000
    checked 1 suite plain
    expect_json 'plain: more missing' '.rows[] | select(.passed | not) | .benchmark, .status'
}

test_periodic_dumps_are_no_benchmarks() {
    export LABELS=yes
    accepted 'busy --valgrind=--dump-every-bb=20000 -- ./shop 1'
    checked 0 suite
    expect_json 'busy busy: stock busy: tally' '.rows[].benchmark'
    mkdir own
    record own/busy.out --dump-every-bb=20000 ./shop 1
    json diff --suite=suite own own
    expect_json busy '.rows[].benchmark'
}

# In the label stock, add runs once among 600,000 other instructions.
test_a_named_function_has_its_noise_within_a_label() {
    export LABELS=yes
    shop 1000
    sed 's/^    stock();/    add(0); stock();/' shop.c >edited && mv edited shop.c && compile shop.c
    echo 'busy --fail-inclusive=add=2% -- ./shop 1' >suite
    succeeds callsift check --accept suite
    sed 's/add(0);/add(0); add(0);/' shop.c >edited && mv edited shop.c && compile shop.c
    checked 0 suite
    checked 1 --noise=0 suite
}

test_labels_keep_their_numbers_beside_a_child() {
    link_dynamically
    compile family.c
    echo 'steps -- ./family system one step two step step three' >suite
    succeeds callsift check --accept suite
    checked 0 --part=3 suite
}

test_labels_of_a_recording_that_tells_threads_apart() {
    link_dynamically
    compile family.c
    echo 'pool -- ./family linger one' >suite
    succeeds callsift check --accept suite
    mkdir new
    run callsift record --stable -o new/pool.out ./family linger one
    run callsift diff --fail-total=50% baseline new
    expect_status 2
    expect_text 'record with --valgrind=--separate-threads=no' "$ERR"
    json diff --suite=suite new new
    expect_json 'null one Program termination' '.rows[].part'
}

test_labels_behind_a_shell() {
    export LABELS=yes
    accepted "plain -- sh -c './shop 1; :'" "parts --by=part -- sh -c './shop 1; :'"
    succeeds callsift check --format=json suite
    expect_json 'plain: Program termination' '.rows[] | select(.benchmark | test("plain.*term")).benchmark'
    sed 's/shop 1/shop 2/' suite >other && mv other suite
    checked 1 suite
    expect_json 'plain parts' '.rows[] | select(.needs_accept).benchmark'
}

test_a_root_may_come_to_run_under_another_label() {
    export LABELS=yes
    accepted 'busy --root=add -- ./shop 1'
    sed 's/^    stock();/    add(0); stock();/' shop.c >edited && mv edited shop.c && compile shop.c
    checked 0 suite
}

test_nameless_functions_stay_apart_across_labels() {
    export LABELS=yes
    shop 1000
    compile shop.c -s
    lines 'busy -- ./shop 1' >suite
    succeeds callsift check --accept --keep=kept suite
    for file in kept baseline; do
        json top --match=shop $file/busy.out
        query '[.rows[].self.Ir] | sort' >$file.costs
    done
    expect_same kept.costs baseline.costs
}

# ---- A hang

test_a_timeout_names_what_ran_and_reports_the_rest() {
    [ "$(uname)" = Linux ] || skip 'needs Linux'
    write_sleeper
    lines 'hangs --env=PATH --timeout=3 -- ./sleeper' 'ends --timeout=none -- true' >suite
    checked 2 --accept suite
    expect_json 'error new' '.rows[].status'
    expect_match "hangs: .* --timeout of 3 s .still running: '.*sleeper'" "$ERR"
    expect_equal ends.out "$(ls baseline)"
    refuses 'seconds from 1 up, or none' callsift check --timeout=0 suite
}
