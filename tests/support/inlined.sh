# Programs whose cost lies in inlined code, each recorded with addresses as p.out.
use json
need valgrind addr2line

# built COMPILER [FLAG...]: makes ./app, and sets $SOURCE.
built() {
    _compiler=$1
    shift
    need "$_compiler"
    if [ "$_compiler" = rustc ]; then
        rustc --version >/dev/null 2>&1 || skip 'needs a Rust toolchain'
        SOURCE=index.rs
        cp "$DATA/rust/index.rs" .
        # Newer releases would write DWARF 5 on some systems, and older ones lack the option.
        rustc -O -g -C dwarf-version=4 "$@" index.rs -o app 2>/dev/null || rustc -O -g "$@" index.rs -o app
    else
        SOURCE=orders.cc
        [ -f orders.cc ] || cp "$DATA/programs/orders.cc" .
        "$_compiler" -O2 -gdwarf-4 "$@" orders.cc -o app
    fi
}

# built_once COMPILER [FLAG...]: the same, but ./app is a copy of a build that all tests share.
built_once() {
    once built "$@"
    if [ "$1" = rustc ]; then SOURCE=index.rs; else SOURCE=orders.cc; fi
    cp "$MADE/app" "$MADE/$SOURCE" .
}

# inlined COMPILER [FLAG...]: the profile names the shared program and source, not the copies.
inlined() {
    built_once "$@"
    record_once p.out "$MADE/app" --dump-instr=yes --compress-pos=no --compress-strings=no
}

# inlined_here COMPILER [FLAG...]: for a test that has its own source, or changes the program.
inlined_here() {
    built "$@"
    record p.out --dump-instr=yes --compress-pos=no --compress-strings=no ./app
}

# line_of TEXT: its number in the source.
line_of() {
    grep -nF -e "$1" "$SOURCE" | sed 's/:.*//;q'
}

# cost_by_addr2line LINE: works out, without callsift, the cost of the instructions whose innermost
# frame in the source is that line, with the calls that they make.
cost_by_addr2line() {
    awk '/^ob=/ { own = /\/app$/ } own && /^0x/ && NF > 2 { sum[$1] += $3 }
        END { for (address in sum) printf "%s %.0f\n", address, sum[address] }' p.out >costs
    cut -d ' ' -f 1 costs | addr2line -a -i -e app >chains
    awk -v source="/$SOURCE:" -v line="$1" '
        NR == FNR { cost[NR] = $2; next }
        /^0x/ { at++; done = 0; next }
        !done && index($1, source) { done = 1; if ($1 ~ ":" line "$") total += cost[at] }
        END { printf "%.0f\n", total }' costs chains
}
