#!/bin/sh
# usage: record.sh CALLSIFT FOLDER
# Records the benchmark's profiles. What is already in the folder is kept.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
callsift=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
mkdir -p "$2"
cd "$2"

# record FILE VALGRIND-OPTION... PROGRAM ARGUMENT...
record() {
    name=$1
    shift
    [ ! -s "$name" ] || return 0
    echo "recording $name" >&2
    valgrind -q --tool=callgrind --callgrind-out-file="$name.part" "$@" >/dev/null
    mv "$name.part" "$name"
}

# The interpreter itself, not a wrapper script; it should have debug information.
python=$("${PYTHON:-python3}" -c 'import sys; print(sys.executable)')
compiler=$(g++ -print-prog-name=cc1plus)
[ -s workload.ii ] || g++ -E "$here/workload.cc" -o workload.ii
[ -s calls ] || cc -O1 -gdwarf-4 "$here/../data/programs/calls.c" -o calls

# record_five SUFFIX PYTHON-OPTION COMPILER-OPTION
record_five() {
    suffix=$1 python_option=$2
    set -- "$compiler" -quiet -fpreprocessed -O1 "$3" workload.ii -o /dev/null
    record "interpreter.$suffix" "$python" "$python_option" "$here/workload.py"
    record "compiler.$suffix" "$@"
    record "instructions.$suffix" --dump-instr=yes --collect-jumps=yes --cache-sim=yes \
        --branch-sim=yes "$@"
    record "callers.$suffix" --separate-callers=6 "$python" "$python_option" "$here/workload.py"
    record "parts.$suffix" --dump-every-bb=4000000 --combine-dumps=yes "$@"
}

record startup.out ./calls
record_five out -B -fno-gcse
record_five changed -Xfaulthandler -fgcse
record addresses.out --dump-instr=yes "$python" "$here/workload.py"

if [ ! -d dumps ]; then
    rm -rf dumps.part && mkdir dumps.part
    echo 'recording dumps' >&2
    valgrind -q --tool=callgrind --dump-every-bb=2000000 --callgrind-out-file=dumps.part/run \
        "$compiler" -quiet -fpreprocessed -O1 workload.ii -o /dev/null
    mv dumps.part dumps
fi

# Its sources may have changed since the last time.
rm -f own.out
record own.out --dump-instr=yes --collect-jumps=yes --cache-sim=yes --branch-sim=yes \
    --separate-callers=12 "$callsift" flame --jobs=1 --base=interpreter.out compiler.out
