#!/bin/sh
# usage: recording.sh CALLSIFT TIMER FOLDER
# Times `callsift record` against plain Valgrind, and `top --mine` against `top` on what it wrote.
set -eu
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
callsift=$(cd "$(dirname "$1")" && pwd)/${1##*/}
timer=$(cd "$(dirname "$2")" && pwd)/${2##*/}
mkdir -p "$3"
cd "$3"
export XDG_CACHE_HOME="$PWD/cache"

# measure NAME PROGRAM ARGUMENT...
measure() {
    name=$1
    shift
    echo "timing the recording of $name" >&2
    {
        "$timer" "$rounds" valgrind -q --tool=callgrind --callgrind-out-file=plain.out "$@" \
            ';' "$callsift" record -o recorded.out -- "$@"
        "$timer" 3 "$callsift" top recorded.out ';' "$callsift" top --mine recorded.out
    } | awk -v name="$name" '{ seconds[NR] = $1; kib[NR] = $2 }
        END {
            printf "| %s | %.1f s | %.2fx | %.0f against %.0f | %.0f ms | %.2fx |\n", name, seconds[1],
                seconds[2] / seconds[1], kib[2] / 1024, kib[1] / 1024, 1000 * seconds[3], seconds[4] / seconds[3]
        }'
    rm plain.out recorded.out
}

python=$("${PYTHON:-python3}" -c 'import sys; print(sys.executable)')
g++ -E "$here/workload.cc" -o workload.ii
g++ -O2 -gdwarf-4 "$here/../data/programs/orders.cc" -o orders
awk -v format=folded -v stacks=50000 -f "$here/stacks.awk" >stacks.txt

echo '| Program | Valgrind | record | Memory, MB | top | top --mine |'
echo '|---|--:|--:|--:|--:|--:|'
rounds=3
measure sort sort stacks.txt
measure gzip gzip -c stacks.txt
measure callsift "$callsift" flame --jobs=1 stacks.txt
measure orders.cc ./orders
measure interpreter "$python" "$here/workload.py"
rounds=1
measure compiler "$(g++ -print-prog-name=cc1plus)" -quiet -fpreprocessed -O1 workload.ii -o /dev/null
