# The classic report against callgrind_annotate's, on programs recorded just now.
use differential

# The options that suit any profile. $1 is the program's source file.
compare_self_costs() {
    compare
    compare --auto=no
    compare --auto=no --threshold=100
    compare --auto=no --threshold=50% --show-percs=no
    compare --auto=no --threshold=0
    compare --auto=yes --threshold=99.9 --context=0
    compare --context=2 --show-percs=no --threshold=100
    compare --context=1000 --threshold=80 --inclusive=no --tree=none
    compare --tree=caller --auto=no --threshold=95
    compare --tree=calling --auto=no --show-percs=yes
    compare --tree=both --threshold=100
    compare --show=Ir --sort=Ir:90
    compare --auto=no @ "$1"
    compare @ --threshold=90 --context=3 "$1"
    compare -I=include --include=elsewhere --threshold=97
}

compare_inclusive_costs() {
    compare_inclusive_off_cycles
    prepare_without_cycles
    compare --inclusive=yes
    compare --inclusive=yes --threshold=100 --show-percs=no --auto=no
    compare --inclusive=yes --threshold=90 --tree=both
    compare --inclusive=yes --threshold=99.9 --tree=caller --auto=no
    compare --inclusive=yes --threshold=70% --tree=calling --context=1
}

# The options that need the events of a cache simulation.
compare_events() {
    compare --show=Dr,Dw --sort=Dr,Dw --auto=no --tree=both
    compare --show=D1mr,Ir --sort=D1mr,Ir --threshold=90
    compare --sort=Dw:80,Ir:95 --auto=no
    compare --sort=DLmw:99,I1mr --show=Ir --show-percs=no --auto=no
    compare --show=Bc,Bcm,Bi,Bim --sort=Bim,Bcm --threshold=100 --auto=no
    compare --show=Dw --auto=no --threshold=100
}

# compare_recording SOURCE [VALGRIND-OPTION...]
compare_recording() {
    source=$1
    shift
    compile "$source"
    record p.out "$@" "./${source%.*}"
    prepare p.out
    compare_self_costs "$source"
    case $* in *--cache-sim=yes*) compare_events ;; esac
    compare_inclusive_costs
}

test_c_plain() {
    compare_recording calls.c
}

test_c_instructions_and_jumps() {
    compare_recording calls.c --dump-instr=yes --collect-jumps=yes
}

test_c_cache_simulation() {
    compare_recording calls.c --cache-sim=yes --branch-sim=yes
}

test_c_cachegrind() {
    compare_recording calls.c --tool=cachegrind --cache-sim=yes --branch-sim=yes
}

test_c_recursion_with_callers_apart() {
    compare_recording fibonacci.c --separate-callers=2
}

test_cxx_plain() {
    compare_recording containers.cc
}

test_cxx_instructions_and_jumps() {
    compare_recording containers.cc --dump-instr=yes --collect-jumps=yes
}

test_cxx_cache_simulation() {
    compare_recording containers.cc --cache-sim=yes --branch-sim=yes
}

test_cxx_cachegrind() {
    compare_recording containers.cc --tool=cachegrind --cache-sim=yes --branch-sim=yes
}

test_source_in_an_include_folder() {
    compile calls.c
    record p.out ./calls
    mkdir include
    mv calls.c include
    prepare p.out
    compare -I=elsewhere -I=include
    expect_text 'include/ + calls.c'
    compare --include=include/ --auto=no @ calls.c
}

test_stale_source() {
    compile calls.c
    record p.out ./calls
    sed 20q "$DATA/programs/calls.c" >calls.c
    prepare p.out
    touch -t 202001010000 p.out mended.out
    compare
    expect_text '<bogus line'
    expect_match '^callsift: warning: .*calls\.c' "$ERR"
}

# With --large, the benchmark's single-part profiles; otherwise only a small one of a real tool.
test_large_profiles() {
    need callgrind_annotate
    record ls.out "$(command -v ls)" "$DATA"
    compare_large ls.out
    for name in ${LARGE_PROFILES:+interpreter compiler instructions callers}; do
        ln -s "$LARGE_PROFILES/$name.out" .
        compare_large "$name.out"
    done
}

compare_large() {
    prepare "$1"
    compare
    compare --tree=both --threshold=100 --auto=no
    compare_inclusive_off_cycles
    prepare_without_cycles
    compare --inclusive=yes --tree=both
}
