#!/bin/sh
# usage: run.sh FOLDER [LIBFUZZER-OPTION...]
# Runs FOLDER/fuzzer. Its corpus grows in FOLDER/corpus, and what it finds goes to FOLDER/found.
# Once a fault is mended, move its input to kept/, which `make test` replays.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
folder=$(cd "$1" && pwd)
shift
mkdir -p "$folder/corpus" "$folder/seeds" "$folder/found"

# Each seed under each first byte that chooses a command: see target.h.
for seed in "$here"/seeds/* "$here"/../data/cases/*.out "$here"/../data/recorded/*.out; do
    LC_ALL=C awk -v prefix="$folder/seeds/${seed##*/}." '
        { text = text $0 "\n" }
        END {
            for (choice = 0; choice < 65; choice++) {
                printf "%c%s", 48 + choice, text >(prefix choice)
                close(prefix choice)
            }
        }' "$seed"
done

# The entropic schedule spends more time on its own tables than the program takes to run.
exec "$folder/fuzzer" -dict="$here/dictionary" -artifact_prefix="$folder/found/" -max_len=4096 \
    -entropic=0 -timeout=10 -close_fd_mask=3 -print_final_stats=1 "$@" \
    "$folder/corpus" "$folder/seeds" "$here/kept"
