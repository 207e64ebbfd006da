#!/bin/sh
# usage: run.sh [--quick] CALLSIFT TIMER PROFILE-FOLDER
# Measures callsift on the profiles of record.sh, and prints the tables of README.md.
# --quick makes one round, and runs callgrind_annotate with sources only once.
set -eu
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
rounds=3 quick=''
if [ "$1" = --quick ]; then
    rounds=1 quick=yes
    shift
fi
callsift=$1 timer=$2 profiles=$3
work=$(mktemp -d)
sources=$work/a/b/c/d/e/f/g/h # so deep that no ".." in a file's name leads out of $work
trap 'rm -rf "$work"' EXIT
trap 'exit 130' HUP INT TERM

# measure SUBJECT 'NAME...' COMMAND... [';' COMMAND...]...
# Adds a line "SUBJECT NAME SECONDS KIB" to the results for each command.
measure() {
    subject=$1 names=$2
    shift 2
    echo "timing $subject: $names" >&2
    "$timer" "$rounds" "$@" >"$work/times"
    awk -v subject="$subject" -v names="$names" \
        'BEGIN { split(names, name) } { print subject, name[NR], $0 }' "$work/times" >>"$work/results"
}

# against_annotate SHAPE VIEW [OPTION...]
against_annotate() {
    shape=$1 view=$2
    shift 2
    set -- "$@" "$profiles/$shape.out"
    measure "$shape" "$view annotate-$view wc-$view" \
        "$callsift" "$@" ';' callgrind_annotate "$@" ';' wc -l "$profiles/$shape.out"
}

# The sources of Python and the compiler are not at hand, and a file that is missing costs neither
# tool any work. So each file that the profile names gets a stand-in under $sources, as long as it
# must be.
write_sources() {
    "$callsift" top --by=line --format=csv "$profiles/$1.out" |
        awk -F , 'NR > 1 && $1 != "???" && $2 > last[$1] { last[$1] = $2 }
            END { for (file in last) print last[file], file }' |
        while read -r count file; do
            path=$sources/$file
            mkdir -p "${path%/*}"
            awk -v n="$count" 'BEGIN { while (n-- >= 0) print "    result = call(first, second);" }' \
                >"$path"
        done
    touch "$profiles/$1.out" # or its sources would be newer
}

# The costliest function that has a name, without its parameters, as one would type it.
hottest_function() {
    "$callsift" top --format=csv "$1" | awk -F '[,(]' 'NR > 1 && $1 ~ /^[A-Za-z_]/ && !seen++ { print $1 }'
}

each_command() {
    profile=$profiles/$1.out
    measure "$1" 'top list diff flame graph' "$callsift" top "$profile" \
        ';' "$callsift" list "$(hottest_function "$profile")" "$profile" \
        ';' "$callsift" diff "$profile" "$profiles/$1.changed" \
        ';' "$callsift" flame "$profile" ';' "$callsift" graph "$profile"
    measure "$1" 'two-jobs one-job' "$callsift" top --jobs=2 "$profile" ';' "$callsift" top --jobs=1 "$profile"
    measure "$1" 'plain sse2 fastest' env CALLSIFT_SCANNER=plain "$callsift" --auto=no "$profile" \
        ';' env CALLSIFT_SCANNER=sse2 "$callsift" --auto=no "$profile" ';' env "$callsift" --auto=no "$profile"
}

# Two gigabytes through a pipe, with 256 MB of address space. Adds 1 to the results if the total is
# right.
read_under_cap() {
    copies=$((2147483648 / $(wc -c <"$profiles/parts.out") + 1))
    # shellcheck disable=SC3045 # not in POSIX before 2024
    total=$(seq $copies | while read -r _; do cat "$profiles/parts.out"; done |
        (ulimit -v 262144 && "$callsift" total -))
    echo "capped right $((total == copies * $("$callsift" total "$profiles/parts.out"))) 0" >>"$work/results"
}

# addr2line is timed on what it must be asked at least: each address once, in one run for each object.
against_addr2line() {
    profile=$profiles/$1.out
    rm -rf "$work/spy" && mkdir "$work/spy"
    tool=$(command -v llvm-addr2line || command -v addr2line)
    cat >"$work/spy/${tool##*/}" <<END
#!/bin/sh
echo "$tool \$* <$work/spy/\$\$.once" >>"$work/spy/replay"
tee "$work/spy/\$\$.asked" | "$tool" "\$@"
uniq "$work/spy/\$\$.asked" >"$work/spy/\$\$.once"
END
    chmod +x "$work/spy/${tool##*/}"
    PATH=$work/spy:$PATH "$callsift" top --inlines "$profile" >/dev/null 2>&1
    measure "$1" 'inlines addr2line' "$callsift" top --inlines "$profile" ';' sh "$work/spy/replay"
}

# scaling SUBJECT OPTION: once.out against tenfold.out.
scaling() {
    measure "$1" 'once tenfold' "$callsift" "$2" "$work/once.out" ';' "$callsift" "$2" "$work/tenfold.out"
    echo "$1 size 0 $(($(wc -c <"$work/tenfold.out") / 1024))" >>"$work/results"
}

for shape in startup interpreter compiler instructions callers parts own; do
    echo "$shape size 0 $(($(wc -c <"$profiles/$shape.out") / 1024))" >>"$work/results"
    against_annotate "$shape" table --auto=no
done
against_annotate own default
for shape in interpreter compiler instructions callers parts; do
    write_sources "$shape"
    [ -n "$quick" ] || against_annotate "$shape" default "--include=$sources"
    each_command "$shape"
    python3 "$here/browse.py" "$callsift" "$shape" "$profiles/$shape.out" >>"$work/results"
done
measure dumps 'top wc' "$callsift" top "$profiles"/dumps/run* ';' wc -l "$profiles"/dumps/run*
against_addr2line instructions
against_addr2line addresses

cp "$profiles/compiler.out" "$work/once.out"
for _ in 1 2 3 4 5 6 7 8 9 10; do cat "$work/once.out"; done >"$work/tenfold.out"
scaling repeated --auto=no
# shellcheck source=/dev/null
. "$here/../support/generate.sh"
callgrind_part 1 30000 >"$work/once.out"
callgrind_part 1 300000 >"$work/tenfold.out"
scaling distinct --auto=no
for format in perf folded dhat; do
    awk -v format=$format -v stacks=20000 -f "$here/stacks.awk" >"$work/once.out"
    awk -v format=$format -v stacks=200000 -f "$here/stacks.awk" >"$work/tenfold.out"
    scaling $format top
done
read_under_cap

awk -f "$here/report.awk" "$work/results"
