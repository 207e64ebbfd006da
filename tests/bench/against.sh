#!/bin/sh
# usage: against.sh CALLSIFT TIMER FOLDER
# Times `check --against` on an edit of callsift's own source, against the same builds and runs of
# Valgrind by hand: both sides, and the base once more.
set -eu
export LC_ALL=C GIT_CONFIG_GLOBAL=/dev/null
unset MAKEFLAGS
root=$(cd "$(dirname "$0")/../.." && pwd)
callsift=$(cd "$(dirname "$1")" && pwd)/${1##*/}
timer=$(cd "$(dirname "$2")" && pwd)/${2##*/}
rm -rf "$3/against"
mkdir -p "$3/against/project"
cd "$3/against/project"
export XDG_CACHE_HOME="$PWD/../cache"

cp -R "$root/src" "$root/include" .
awk -v format=folded -v stacks=50000 -f "$root/tests/bench/stacks.awk" >stacks.txt
build='cc -O2 -g -pthread -Iinclude -D_XOPEN_SOURCE=700 src/*/*.c src/*/*/*.c -DCALLSIFT_VERSION=\"0\" -o app'
echo "flame '--build=$build' -- ./app flame --jobs=1 stacks.txt" >bench.suite
git init -q -b main
git add .
git -c user.name=bench -c user.email=bench@example.invalid commit -qm base
cp -R . ../base
sed 's/^    loader->stack.count = 0;/&\n    loader->bytes_read += strlen(loader->path) > 99;/' \
    ../base/src/read/samples/folded_sum.c >src/read/samples/folded_sum.c

cat >../by-hand <<END
record() {
    (cd "\$1" && valgrind -q --tool=callgrind --callgrind-out-file=run.out ./app flame --jobs=1 stacks.txt)
}
(cd ../base && $build)
$build
record ../base
record .
record ../base
END
echo '| By hand | check --against --jobs=1 | check --against |'
echo '|--:|--:|--:|'
"$timer" 1 sh ../by-hand ';' "$callsift" check --against=main --jobs=1 bench.suite \
    ';' "$callsift" check --against=main bench.suite |
    awk '{ seconds[NR] = $1 }
        END { printf "| %.0f s | %.2fx | %.2fx |\n", seconds[1], seconds[2] / seconds[1], seconds[3] / seconds[1] }'
