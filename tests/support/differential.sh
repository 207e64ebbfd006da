# Compares callsift with callgrind_annotate, byte for byte, allowing only for the differences that
# the manual lists. cli/differences.sh has a test of the right value for each of those.
#
# callsift reads the profile as Valgrind wrote it. callgrind_annotate reads a copy that mend.awk
# has rewritten, and settle.awk puts both reports in a stable order.

# mend PROFILE [FILE]: prints the rewritten profile, without calls to the functions in FILE.
mend() {
    awk -v cwd="$(pwd -P)/" -v without="${2:-}" -f "$ROOT/tests/support/mend.awk" "$1" "$1"
}

# prepare PROFILE: makes it the one that is compared.
prepare() {
    need callgrind_annotate
    _compared=$1
    mend "$1" >mended.out
}

# The inclusive cost of a function on a cycle differs by design, and with it the order and the
# widths of the table. From here on, both programs read a copy that has no call to such a function.
prepare_without_cycles() {
    awk -f "$ROOT/tests/support/cycles.awk" calls.tsv >cycles
    mend "$_compared" cycles >acyclic.out
    prepare acyclic.out
}

settle() {
    awk -f "$ROOT/tests/support/settle.awk" calls.tsv "$1" | sort | cut -f 3-
}

# run_both ARGUMENT...: leaves the reports in `theirs` and $OUT. An argument @ stands for the
# profile, which otherwise comes last.
run_both() {
    case " $* " in *' @ '*) ;; *) set -- "$@" @ ;; esac
    with_profile mended.out callgrind_annotate "$@" >raw 2>theirs.log ||
        fail "callgrind_annotate $* failed:" "$(cat theirs.log)"
    # Its banners about stale source are warnings on stderr here.
    awk -v name="$_compared" 'NR == 2 { sub(/mended\.out/, name) }
        /^@ Annotations may not/ { blank = NR + 2 }
        !/^@/ && NR != blank' raw >theirs
    with_profile "$_compared" run callsift "$@"
    expect_status 0
    expect_text 'PROGRAM TOTALS'
    if ! grep -q '^@' raw; then expect_empty "$ERR"; fi
}

# with_profile PROFILE COMMAND...
with_profile() {
    _profile=$1 _count=$(($# - 1))
    shift
    for _argument; do
        if [ "$_argument" = @ ]; then set -- "$@" "$_profile"; else set -- "$@" "$_argument"; fi
    done
    shift "$_count"
    "$@"
}

# compare ARGUMENT...
compare() {
    run_both "$@"
    settle theirs >theirs.settled
    settle "$OUT" >ours.settled
    expect_same theirs.settled ours.settled
}

# On the profile as recorded, every function off the cycles has the same inclusive cost.
compare_inclusive_off_cycles() {
    awk -f "$ROOT/tests/support/cycles.awk" calls.tsv >cycles
    run_both --inclusive=yes --threshold=100 --auto=no --show-percs=no --show=Ir --sort=Ir
    rows_off_cycles theirs >theirs.rows
    rows_off_cycles "$OUT" >ours.rows
    expect_match '^[1-9]' ours.rows
    expect_same theirs.rows ours.rows
}

rows_off_cycles() {
    awk 'FILENAME == "cycles" { on_cycle[$0]; next }
         FILENAME == "calls.tsv" { # so are the rows of code inlined into it
             split($0, call, "\t")
             if (call[1] in on_cycle)
                 inlined[call[5]]
             next
         }
         rows {
             name = $0
             sub(/^ *[^ ]+ +/, "", name)
             bare = name
             sub(/ \[[^]]*\]$/, "", bare)
             if (!(name in on_cycle || bare in on_cycle || name in inlined))
                 print $1, name
         }
         / file:function$/ { rows = 1 }' cycles calls.tsv "$1" | sort
}
