#!/bin/sh
# Holds the stacks that callsift estimates against the true stacks of the same run.
# Usage: flame_error.sh CALLSIFT FOLDER. Recordings that are already in the folder are kept.
set -eu
[ $# -eq 2 ] || { echo "usage: $0 CALLSIFT FOLDER" >&2 && exit 2; }
here=$(cd "$(dirname "$0")" && pwd)
callsift=$(cd "$(dirname "$1")" && pwd)/${1##*/}
mkdir -p "$2"
cd "$2"

# record NAME KIND PROGRAM ARGUMENT...: fixed hash seeds make every run do the same work.
record() {
    profile=$1-$2.out kind=$2
    shift 2
    case $kind in
    true) set -- --stacks -- "$@" ;;
    none) set -- --stacks=0 -- "$@" ;;
    *) set -- -- "$@" ;;
    esac
    [ -s "$profile" ] ||
        "$callsift" record --stable --env=PYTHONHASHSEED=0 --env=PERL_HASH_SEED=0 -o "$profile" "$@" >/dev/null
}

# root_error TRUTH ESTIMATE: the self cost that would have to move to make two tables equal.
root_error() {
    jq -rs '[.[] | .rows | map({key: "\(.function) \(.file) \(.object)", value: .self.Ir}) | from_entries]
        as [$truth, $estimate] | [$estimate | to_entries[] | [.value - ($truth[.key] // 0), 0] | max]
        | 1000 * add / ([$truth[]] | add) | round / 10' "$@"
}

# measure NAME ROOT PROGRAM ARGUMENT...
measure() {
    name=$1 root=$2
    shift 2
    for kind in true none default; do
        record "$name" "$kind" "$@"
        "$callsift" flame --format=folded "$name-$kind.out" >"$kind.folded" 2>/dev/null
        "$callsift" top "--root=$root" --format=json "$name-$kind.out" >"$kind.json" 2>/dev/null
        [ "$kind" = true ] ||
            awk -v name="$name" -v kind="$kind" -v root="$(root_error true.json "$kind.json")" \
                -f "$here/flame_error.awk" true.folded "$kind.folded"
    done
    rm ./*.folded ./*.json
}

python=$("${PYTHON:-python3}" -c 'import sys; print(sys.executable)')
programs=$here/../data/programs
cc -E "$programs/recursion.c" -o recursion.i
cc -O1 -gdwarf-4 "$programs/recursion.c" -o recursion
cc -O1 -gdwarf-4 "$programs/paths.c" -o paths

echo '| Program | Callers | Mean | Worst | Worst off cycles | Wrong stack | Root |'
echo '|---|---|--:|--:|--:|--:|--:|'
measure python PyImport_ImportModuleLevelObject "$python" -S -c 'import json, re
print(len(re.findall(r"\w+", json.dumps([{"id": n} for n in range(3000)]))))'
# shellcheck disable=SC2016 # Perl's variables
measure perl Perl_yyparse "$(command -v perl)" -e 'use Text::Wrap; use Data::Dumper; $Data::Dumper::Useperl = 1;
print wrap("", "", Dumper([map +{id => [1 .. $_ % 9]}, 1 .. 200]))'
measure cc1 c_parse_file "$(gcc -print-prog-name=cc1)" -quiet -fpreprocessed -O1 recursion.i -o /dev/null
measure recursion.c main ./recursion
measure paths.c main ./paths
