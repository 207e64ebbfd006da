#!/bin/sh
# usage: guard.sh [--update]
# Fails if callsift's own code runs over 5% more instructions on a fixed input than baseline.out
# says. --update records a new baseline, for a change that is worth its cost or that saves some.
set -eu
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd -P)
compiler="gcc $(gcc -dumpfullversion) $(gcc -dumpmachine)"
if [ "${1:-}" != --update ] && [ "$compiler" != "$(cat "$here/baseline.compiler")" ]; then
    echo "skipped: the baseline is for $(cat "$here/baseline.compiler"), not $compiler"
    exit 0
fi

make -s -C "$root" -j2 BUILD=build/guard CC=gcc CFLAGS="-O2 -g -fdebug-prefix-map='$root'=."
cd "$root/build/guard"
# shellcheck source=/dev/null
. "$root/tests/support/generate.sh"
{ callgrind_part 1 5000 && callgrind_part 2 5000; } >input.out
env -i "$(command -v valgrind)" -q --tool=callgrind --callgrind-out-file=recorded.out \
    ./callsift --jobs=1 --inclusive=yes --tree=both --threshold=99.9 input.out >/dev/null
# The objects' folders would differ from one machine to the next.
sed 's|^\(c\{0,1\}ob=([0-9]*)\) .*/|\1 |' recorded.out >current.out

if [ "${1:-}" = --update ]; then
    ./callsift merge --compact current.out -o "$here/baseline.out"
    echo "$compiler" >"$here/baseline.compiler"
else
    ./callsift diff --match='^callsift$' --fail-total=5% --rows=10 "$here/baseline.out" current.out
fi
