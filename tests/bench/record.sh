#!/bin/sh
# Records the benchmark's profiles into the folder $1. One that is already there is kept.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"

# record NAME VALGRIND-OPTION... PROGRAM ARGUMENT...
record() {
    name=$1
    shift
    [ ! -s "$name.out" ] || return 0
    echo "recording $name" >&2
    valgrind -q --tool=callgrind --callgrind-out-file="$name.part" "$@" >/dev/null
    mv "$name.part" "$name.out"
}

# The interpreter itself, not a wrapper script; it should have debug information.
python=$("${PYTHON:-python3}" -c 'import sys; print(sys.executable)')
compiler=$(g++ -print-prog-name=cc1plus)
[ -s workload.ii ] || g++ -E "$here/workload.cc" -o workload.ii
[ -s calls ] || cc -O1 -gdwarf-4 "$here/../data/programs/calls.c" -o calls
set -- "$compiler" -quiet -fpreprocessed -O1 workload.ii -o /dev/null

record startup ./calls
record interpreter "$python" "$here/workload.py"
record compiler "$@"
record instructions --dump-instr=yes --collect-jumps=yes --cache-sim=yes --branch-sim=yes "$@"
record addresses --dump-instr=yes "$python" "$here/workload.py"
record callers --separate-callers=6 "$python" "$here/workload.py"
record parts --dump-every-bb=4000000 --combine-dumps=yes "$@"
