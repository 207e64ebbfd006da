# diff's limits: exit 0 within them, 1 over one, and 2 for whatever cannot be judged.
use json
use calls
use classic

passes() {
    succeeds callsift diff "$@"
    expect_text 'Passed'
}

# fails 'FUNCTION EVENT LIMIT ...' ARGUMENT...: the function is null for a total.
fails() {
    failures=$1
    shift
    for format in text markdown csv json; do
        run callsift diff --format=$format "$@"
        expect_status 1
    done
    expect_json "false $failures" '.passed, (.failures[] | .function, .event, .limit)'
}

test_without_a_limit_any_growth_passes() {
    flat f=1 >old
    flat f=1000 >new
    json diff old new
    expect_json 'true []' '.passed, .failures'
}

test_growth_equal_to_the_limit_passes() {
    flat f=1000 >old
    flat f=1025 >new
    for limit in 25 2.5% Ir:25 Ir:2.50%; do
        passes --fail-total=$limit old new
        passes --fail-function=$limit old new
    done
    fails 'null Ir 24' --fail-total=24 old new
    fails 'null Ir 2.499%' --fail-total=Ir:2.499% old new
    fails 'f Ir 2.499%' --fail-function=2.499% old new
    passes --fail-total=0 --fail-function=0 new old
    passes --fail-total=0% --fail-function=0% old old
}

test_limits_are_compared_in_exact_integers() {
    flat f=4000000000000000000 >old
    flat f=4040000000000000000 >new
    passes --fail-total=1% old new
    flat f=4040000000000000001 >new
    fails 'null Ir 1%' --fail-total=1% old new
}

test_every_limit_counts_whatever_is_shown() {
    lines 'events: Ir Dr' fn=f '1 100 10' fn=g '1 900 10' >old
    lines 'events: Ir Dr' fn=f '1 150 10' fn=g '1 800 15' >new
    passes --fail-total=0 --show=Dr old new
    fails 'null Dr 4' --fail-total=0 --fail-total=Dr:4 --fail-total=Dr:5 old new
    for view in --show=Dr --sort=Dr --rows=1 --by=file --by=object --inclusive=yes; do
        fails 'f Ir 10%' --fail-function=10% $view old new
    done
}

test_a_limit_on_a_derived_event() {
    lines 'events: Ir I1mr D1mr D1mw' fn=f '1 100 1 2 3' >old
    lines 'events: Ir I1mr D1mr D1mw' fn=f '1 100 2 3 4' >new
    passes --fail-total=L1m:3 old new
    fails 'null L1m 2' --fail-total=L1m:2 old new
}

test_events_are_found_by_name_on_each_side() {
    lines 'events: Ir Dr' fn=f '1 100 10' >old
    lines 'events: Dr Ir' fn=f '1 10 101' >new
    fails 'null Ir 0' --fail-total=0 --fail-total=Dr:0 old new
}

test_a_new_function_has_grown_from_nothing() {
    flat f=1000 >old
    flat f=900 g=50 >new
    fails 'g Ir 1000%' --fail-function=1000% old new
    passes --fail-function=50 old new
}

test_noise_is_a_thousandth_of_the_old_total() {
    flat big=99990 small=10 >old
    flat big=99990 small=110 >new
    passes --fail-function=1% old new
    fails 'small Ir 1%' --fail-function=1% --noise=99 old new
    fails 'small Ir 1%' --fail-function=1% --noise=0.09% old new
    fails 'null Ir 0' --fail-total=0 --noise=50% old new
    flat big=99990 small=111 >new
    fails 'small Ir 1%' --fail-function=1% old new
    passes --fail-function=1% --noise=101 old new
}

test_a_limit_on_calls_knows_no_noise() {
    shop >old
    sed 's/^calls=5 /calls=6 /' old >new
    fails 'malloc calls 0' --match='^malloc$' --fail-function=calls:0 --noise=100% old new
    passes --match='^malloc$' --fail-function=calls:1 old new
    passes --match='^parse$' --fail-function=calls:0 old new
}

test_the_first_call_of_a_forbidden_function_fails() {
    flat main=10 >old
    { flat main=10 && call malloc 1 1 5 && lines fn=malloc '1 5'; } >new
    fails 'malloc calls 0' --match='^malloc$' --fail-function=calls:0 old new
}

test_root_leaves_the_rest_out_of_the_total() {
    { flat start=1000 && call main 1 1 100 && lines fn=main '1 100'; } >old
    { flat start=500 && call main 1 1 110 && lines fn=main '1 110'; } >new
    passes --fail-total=5% old new
    fails 'null Ir 5%' --root=main --fail-total=5% old new
    expect_json '100 110' '.total.Ir | .old, .new'
}

test_filters_set_the_total() {
    flat f=100 g=900 >old
    flat f=110 g=800 >new
    fails 'null Ir 5%' --match='^f$' --fail-total=5% old new
    fails 'null Ir 5%' --ignore='^g$' --fail-total=5% old new
    passes --ignore='^f$' --fail-function=0 old new
}

test_the_text_ends_with_what_failed_and_by_how_much() {
    flat f=60 g=40 >old
    flat f=99 g=40 >new
    run callsift diff --fail-function=10% old new
    expect_status 1
    expect_text FAILED
    tail -n 1 "$OUT" >last
    expect_line '+39 +65.00% 60 99 Ir 10% f a.c' last
}

# many_functions COST: more rows than a pipe holds.
many_functions() {
    awk -v cost="$1" 'BEGIN {
        print "events: Ir"
        for (i = 0; i < 20000; i++)
            print "fn=f" i "\n1 " cost
    }'
}

test_the_verdict_survives_a_file_and_a_closed_pipe() {
    many_functions 1 >old
    many_functions 2 >new
    run callsift diff --fail-total=0 old new -o report
    expect_status 1
    expect_text FAILED report
    for on_closed_pipe in - ''; do
        (
            # shellcheck disable=SC2064 # the default action, or none
            trap "$on_closed_pipe" PIPE
            callsift diff --fail-total=0 old new && echo passed >verdict || echo failed >verdict
        ) | head -n 1 >/dev/null
        expect_text failed verdict
    done
}

# ---- What cannot be judged

# cannot_judge REGEX PROFILE [OPTION...]: on either side of `good`, under either kind of limit.
cannot_judge() {
    reason=$1 bad=$2
    shift 2
    for limit in --fail-total=5% --fail-function=5%; do
        refuses "$reason" callsift diff $limit "$@" good "$bad"
        refuses "$reason" callsift diff $limit "$@" "$bad" good
    done
}

write_good() {
    valgrind_profile 100 fl=a.c fn=main '1 60' fn=f '1 40' >good
}

test_a_damaged_empty_or_absent_profile() {
    write_good
    sed '$d' good | sed '$d' >short
    cannot_judge 'cut off' short
    : >empty
    cannot_judge empty empty
    cannot_judge absent absent
    echo 'Segmentation fault' >log
    cannot_judge log log
}

test_an_unfinished_run() {
    write_good
    { valgrind_header && valgrind_part 1 --dump-every-bb=1 5 fl=a.c fn=f '1 5'; } >run.1
    : >run
    refuses unfinished callsift diff --fail-total=5% good --vs run run.1
    run callsift diff --fail-total=5% --partial good --vs run run.1
    expect_status 0
    warns unfinished callsift merge run run.1 -o merged
    cannot_judge unfinished merged
}

test_merging_does_not_launder_damage() {
    write_good
    sed '$d' good | sed '$d' >short
    warns 'cut off' callsift merge --partial --compact short -o merged
    cannot_judge 'damaged|cut off' merged
}

test_a_mistyped_toggle_collect() {
    recorded good fibonacci.c
    recorded nothing fibonacci.c --toggle-collect=fob
    cannot_judge 'no cost' nothing
}

test_an_event_that_one_side_lacks() {
    write_good
    lines 'events: Ir Dr' fn=main '1 60 5' >richer
    cannot_judge Dr richer --fail-total=Dr:0
    refuses Dr callsift diff --fail-total=Dr:0 richer --vs richer good
    cannot_judge ir good --fail-total=ir:0
}

test_an_event_that_was_not_collected_at_all() {
    lines 'events: Ir Dr' fn=main '1 60 5' >good
    lines 'events: Ir Dr' fn=main '1 0 0' >nothing
    cannot_judge 'no cost' nothing
}

test_a_root_or_a_match_that_finds_nothing() {
    write_good
    cannot_judge mian good --root=mian
    cannot_judge 'no function' good --match=mallco
    cannot_judge 'no function' good --ignore=.
    valgrind_profile 60 fl=a.c fn=main '1 60' >inlined
    cannot_judge "'f'" inlined --root=f
    cannot_judge 'no function' good --root=main --match=mallco
}

test_one_mistyped_match_among_several() {
    write_good
    cannot_judge mallco good --match='^f$' --match=mallco
}

test_a_root_whose_cost_is_only_a_bound() {
    { flat main=1 && call f 1 1 30 && lines fn=f '1 20' && call g 2 1 25; } >good
    { lines fn=g '1 10' && call f 1 1 15; } >>good
    refuses 'upper bound' callsift diff --root=g --fail-total=5% good good
}

test_a_root_in_a_profile_that_records_no_calls() {
    cp "$DATA/recorded/cachegrind.out" p.out
    refuses calls callsift diff --root=fill --fail-total=5% p.out p.out
}

test_a_limit_on_calls_in_a_profile_that_counts_no_calls() {
    cp "$DATA/recorded/cachegrind.out" p.out
    refuses calls callsift diff --fail-function=calls:0 p.out p.out
    { flat main=1 && call f 0 1 5 && lines fn=f '1 5'; } >sampled
    refuses calls callsift diff --fail-function=calls:0 sampled sampled
}

test_a_derived_event_that_has_other_terms_on_one_side() {
    lines 'events: Ir Bcm Bim' fn=f '1 100 10 0' >good
    lines 'events: Ir' fn=f '1 150' >poorer
    cannot_judge CEst poorer --fail-total=CEst:0
}

test_limits_that_cannot_be_read() {
    write_good
    for limit in '' % Ir: :5 -5 1.5 5%% 1e3 '5 %' 1,000 99999999999999999999999; do
        refuses '' callsift diff --fail-total="$limit" good good
        refuses '' callsift diff --fail-function="$limit" good good
    done
    refuses noise callsift diff --fail-function=1% --noise=much good good
    refuses calls callsift diff --fail-total=calls:0 good good
    echo 'main;f 5' >folded
    refuses calls callsift diff --fail-function=calls:0 folded folded
}

# ---- Runs under different conditions

test_different_versions_caches_and_cpu_variants_get_a_warning() {
    write_good
    sed s/3.19.0/3.22.0/ good >newer
    warns 'different versions' callsift diff good newer
    sed 's/^part: 1/desc: D1 cache: 32768 B, 64 B, 8-way associative/' good >small
    sed s/32768/49152/ small >large
    warns 'cache settings' callsift diff small large
    sed s/=f$/=__memcpy_avx_unaligned_erms/ good >avx
    sed s/=f$/=__memcpy_sse2_unaligned/ good >sse
    warns 'CPU variants' callsift diff avx sse
}

test_a_baseline_remembers_its_conditions() {
    write_good
    sed 's/^part: 1/desc: D1 cache: 32768 B, 64 B, 8-way associative/' good >small
    succeeds callsift merge --compact small -o baseline
    passes --fail-total=0 baseline small
    sed s/3.19.0/3.22.0/ small >newer
    warns 'different versions' callsift diff baseline newer
    sed s/32768/49152/ small >large
    warns 'cache settings' callsift diff baseline large
}
