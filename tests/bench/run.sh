#!/bin/sh
# usage: run.sh [--quick] CALLSIFT TIMER PROFILE-FOLDER
# Measures callsift on the profiles of record.sh, and prints each ratio beside its target.
# --quick makes one round, and runs callgrind_annotate only with --auto=no.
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

# The programs' own sources are not at hand, and a file that is missing costs neither tool any work.
# So each file that the profile names gets a stand-in under $sources, as long as it must be.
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

other_commands() {
    profile=$profiles/$1.out
    measure "$1" 'classic top flame graph diff' "$callsift" --auto=no "$profile" \
        ';' "$callsift" top "$profile" ';' "$callsift" flame "$profile" \
        ';' "$callsift" graph "$profile" ';' "$callsift" diff "$profile" "$profile"
}

# addr2line is timed on what it must be asked at least: each address once, in one run for each object.
against_addr2line() {
    profile=$profiles/$1.out
    rm -rf "$work/spy" && mkdir "$work/spy"
    cat >"$work/spy/addr2line" <<END
#!/bin/sh
echo "addr2line \$* <$work/spy/\$\$.once" >>"$work/spy/replay"
tee "$work/spy/\$\$.asked" | "$(command -v addr2line)" "\$@"
uniq "$work/spy/\$\$.asked" >"$work/spy/\$\$.once"
END
    chmod +x "$work/spy/addr2line"
    PATH=$work/spy:$PATH "$callsift" top --inlines "$profile" >/dev/null 2>&1
    measure "$1" 'inlines addr2line' "$callsift" top --inlines "$profile" ';' sh "$work/spy/replay"
}

# scaling SUBJECT: once.out against tenfold.out.
scaling() {
    measure "$1" 'once tenfold' "$callsift" --auto=no "$work/once.out" \
        ';' "$callsift" --auto=no "$work/tenfold.out"
}

for shape in startup interpreter compiler instructions callers parts; do
    echo "$shape size 0 $(($(wc -c <"$profiles/$shape.out") / 1024))" >>"$work/results"
    against_annotate "$shape" table --auto=no
done
for shape in interpreter compiler instructions callers; do
    if [ -z "$quick" ]; then
        write_sources "$shape"
        against_annotate "$shape" default "--include=$sources"
        against_annotate "$shape" tree "--include=$sources" --inclusive=yes --tree=both
    fi
    other_commands "$shape"
done

for shape in instructions addresses; do
    against_addr2line $shape
done
for shape in interpreter compiler instructions callers parts; do
    measure $shape top-alone "$callsift" top "$profiles/$shape.out"
    python3 "$here/browse.py" "$callsift" $shape "$profiles/$shape.out" >>"$work/results"
done

cp "$profiles/compiler.out" "$work/once.out"
for _ in 1 2 3 4 5 6 7 8 9 10; do cat "$work/once.out"; done >"$work/tenfold.out"
scaling repeated
# shellcheck source=/dev/null
. "$here/../support/generate.sh"
callgrind_part 1 30000 >"$work/once.out"
callgrind_part 1 300000 >"$work/tenfold.out"
scaling distinct

awk -f "$here/report.awk" "$work/results"
