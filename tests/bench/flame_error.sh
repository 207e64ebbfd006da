#!/bin/sh
# Holds the stacks that `callsift flame` estimates against the true stacks of the same run.
# Usage: flame_error.sh CALLSIFT FOLDER. Recordings that are already in the folder are kept.
set -eu
[ $# -eq 2 ] || { echo "usage: $0 CALLSIFT FOLDER" >&2 && exit 2; }
here=$(cd "$(dirname "$0")" && pwd)
callsift=$(cd "$(dirname "$1")" && pwd)/${1##*/}
valgrind=$(command -v valgrind)
mkdir -p "$2"
cd "$2"

# measure NAME PROGRAM ARGUMENT...: fixed hash seeds make both runs do the same work.
measure() {
    name=$1
    shift
    for callers in 0 100; do
        if [ ! -s "$name-$callers.out" ]; then
            env -i PYTHONHASHSEED=0 PERL_HASH_SEED=0 "$valgrind" -q --tool=callgrind \
                "--separate-callers=$callers" --callgrind-out-file=part "$@" >/dev/null
            mv part "$name-$callers.out"
        fi
        "$callsift" flame --format=folded "$name-$callers.out" >"$callers.folded"
    done
    awk -v name="$name" -f "$here/flame_error.awk" 100.folded 0.folded
    rm 100.folded 0.folded
}

python=$("${PYTHON:-python3}" -c 'import sys; print(sys.executable)')
programs=$here/../data/programs
cc -E "$programs/recursion.c" -o recursion.i
cc -O1 -gdwarf-4 "$programs/recursion.c" -o recursion
cc -O1 -gdwarf-4 "$programs/paths.c" -o paths

echo '| Program | Mean | Worst | Worst off cycles | Wrong stack |'
echo '|---|--:|--:|--:|--:|'
measure python "$python" -S -c 'import json, re
print(len(re.findall(r"\w+", json.dumps([{"id": n} for n in range(3000)]))))'
# shellcheck disable=SC2016 # Perl's variables
measure perl "$(command -v perl)" -e 'use Text::Wrap; use Data::Dumper; $Data::Dumper::Useperl = 1;
print wrap("", "", Dumper([map +{id => [1 .. $_ % 9]}, 1 .. 200]))'
measure cc1 "$(gcc -print-prog-name=cc1)" -quiet -fpreprocessed -O1 recursion.i -o /dev/null
measure recursion.c ./recursion
measure paths.c ./paths
