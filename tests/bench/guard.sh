#!/bin/sh
# usage: guard.sh [--update]
# Fails if callsift's own code runs over 5% more instructions on a fixed input than the baseline
# says. --update records a new baseline, for a change that is worth its cost or that saves some.
set -eu
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd -P)
compiler="gcc $(gcc -dumpfullversion) $(gcc -dumpmachine)"
if [ "${1:-}" != --update ] && [ "$compiler" != "$(cat "$here/baseline/compiler")" ]; then
    echo "skipped: the baseline is for $(cat "$here/baseline/compiler"), not $compiler"
    exit 0
fi

make -s -C "$root" -j2 BUILD=build/guard CC=gcc CFLAGS="-O2 -g -fdebug-prefix-map='$root'=."
cd "$root/build/guard"
# shellcheck source=/dev/null
. "$root/tests/support/generate.sh"
{ callgrind_part 1 5000 && callgrind_part 2 5000; } >input.out
cp "$here/guard.suite" .

if [ "${1:-}" = --update ]; then
    ./callsift check --accept --baseline="$here/baseline" guard.suite
    echo "$compiler" >"$here/baseline/compiler"
else
    ./callsift check --baseline="$here/baseline" guard.suite
fi
