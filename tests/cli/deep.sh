# A chain of a million calls, through each command, on a stack too small to recurse along it.
use generate

# shellcheck disable=SC3045 # not in POSIX before 2024; the usual 8 MiB are too few as well
ulimit -s 1024 2>/dev/null || :

test_a_million_calls() {
    chain 1000000 >p.out
    succeeds callsift top --inclusive=yes --rows=2 --format=csv p.out
    expect_match '^f2,.*,1,1,999999,true$'
    succeeds callsift total --root=f400001 p.out
    expect_line 600000
    succeeds callsift list f999991 p.out
    expect_text 'inclusive 10 '
    succeeds callsift top --hide='^f[0-9]{2}|^f[2-9]' --format=csv p.out
    expect_match '^f1,.*,1000000,1000000,true$'
    callsift calls --depth=1000000 --format=csv f1000000 p.out | tail -n 1 >last
    expect_match '^caller,999999,f1,' last
    succeeds callsift merge --compact p.out -o merged.out
    succeeds callsift diff --inclusive=yes --root=f2 --fail-total=0 p.out merged.out
    expect_text 'No change'
}

test_a_stack_of_a_hundred_thousand_frames() {
    awk 'BEGIN { for (i = 1; i < 100000; i++) printf "f%d;", i % 1000; print "leaf 7" }' >p.out
    succeeds callsift top --format=csv p.out
    expect_match '^f500,.*,0,7,true$'
    succeeds callsift calls --depth=1000000 --format=csv leaf p.out
    expect_match '^caller,1000,f0,'
    succeeds callsift merge p.out -o merged.out
    succeeds callsift diff --inclusive=yes --hide=f7 --fail-total=0 p.out merged.out
    expect_text 'No change'
}
