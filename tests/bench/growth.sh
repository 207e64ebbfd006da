#!/bin/sh
# usage: growth.sh CALLSIFT TIMER FOLDER
# Times commands on many dumps, runs and files, and on ten times as many.
set -eu
export LC_ALL=C
callsift=$(cd "$(dirname "$1")" && pwd)/${1##*/}
timer=$(cd "$(dirname "$2")" && pwd)/${2##*/}
mkdir -p "$3/growth"
cd "$3/growth"
export XDG_CACHE_HOME="$PWD/cache"

# compare TITLE COMMAND... ';' COMMAND...: the second against the first.
compare() {
    title=$1
    shift
    "$timer" 5 "$@" | awk -v title="$title" '{ seconds[NR] = $1; kib[NR] = $2 }
        END {
            printf "| %s | %.0f ms | %.1fx | %.1fx |\n", title, 1000 * seconds[2], seconds[2] / seconds[1],
                kib[2] / kib[1]
        }'
}

cat >labels.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <valgrind/callgrind.h>
int main(int count, char **arguments)
{
    char label[32];
    for (int i = 0; count > 1 && i < atoi(arguments[1]); i++) {
        snprintf(label, sizeof label, "case%d", i);
        free(malloc(9));
        CALLGRIND_DUMP_STATS_AT(label);
    }
}
END
cc -g labels.c -o labels
for n in 100 1000; do
    [ -f labels$n.out ] || "$callsift" record -o labels$n.out ./labels $n 2>/dev/null
done
for n in 500 5000; do
    awk -v n=$n 'BEGIN {
        for (part = 1; part <= n; part++) {
            printf "part: %d\nevents: Ir\nfl=a.c\n", part
            for (f = 0; f < 5; f++)
                printf "fn=f%d_%d\n1 7\n", part, f
        }
    }' >dumps$n.out
    mkdir -p runs$n
    for i in $(seq $n); do
        printf 'events: Ir\nfl=a.c\nfn=main\n1 5\nfn=f%d\n1 7\n' "$i" >runs$n/"$i".out
    done
done
for n in 10000 100000; do
    awk -v n=$n 'BEGIN { print "events: Ir\nfl=a.c\nfn=f"; while (n--) printf "fi=h%d.h\n1 7\n", n }' >old$n.out
    sed 's/^1 7/1 8/' old$n.out >new$n.out
done

echo '| Ten times | Takes | Time | Memory |'
echo '|---|--:|--:|--:|'
compare 'the labels, to 1,000, in diff --by=part' "$callsift" diff --by=part labels100.out labels100.out \
    ';' "$callsift" diff --by=part labels1000.out labels1000.out
compare 'the dumps, to 5,000, in trend' "$callsift" trend dumps500.out ';' "$callsift" trend dumps5000.out
compare 'the runs, to 5,000, in trend --by=function' "$callsift" trend --by=function runs500/* \
    ';' "$callsift" trend --by=function runs5000/*
compare "a function's files, to 100,000, in diff --by=line" "$callsift" diff --by=line old10000.out new10000.out \
    ';' "$callsift" diff --by=line old100000.out new100000.out
compare 'the same in list --base' "$callsift" list --base=old10000.out f new10000.out \
    ';' "$callsift" list --base=old100000.out f new100000.out
echo
echo '| On 1,000 labels | Takes | Time | Memory |'
echo '|---|--:|--:|--:|'
compare 'diff --by=part against top --by=part' "$callsift" top --by=part labels1000.out \
    ';' "$callsift" diff --by=part labels1000.out labels1000.out
