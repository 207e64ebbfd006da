#!/bin/sh
# usage: coverage.sh BUILD-FOLDER
# Sums up what gcov counted in a build with --coverage. The source, with its counts, is left in
# BUILD-FOLDER/annotated.txt, where "#####" marks a line that never ran.
set -eu
export LC_ALL=C
build=$1

find "$build" -name '*.gcno' ! -path "$build/tests/*" -exec gcov --stdout -b -c {} + \
    >"$build/annotated.txt" 2>"$build/gcov.log"

# A header's lines appear once for each file that includes it, and count if any of those ran them.
awk -F: '
    $3 == "Source" { file = $4; next }
    /^branch/ { split($0, word, " "); note("branches", line "." word[2], word[4] + 0 > 0); next }
    $2 + 0 > 0 {
        line = $2 + 0
        if ($1 !~ /-$/)
            note("lines", line, $1 + 0 > 0)
    }

    function note(kind, place, ran) {
        files[file]
        if (!((kind, file, place) in seen)) {
            seen[kind, file, place] = 0
            all[kind, file]++
            all[kind, "total"]++
        }
        if (ran && !seen[kind, file, place]++) {
            hit[kind, file]++
            hit[kind, "total"]++
        }
    }

    function share(kind, name) {
        return sprintf("%5.1f%% of %5d %s", all[kind, name] ? 100 * hit[kind, name] / all[kind, name] : 100,
                       all[kind, name], kind)
    }

    function row(name) {
        return sprintf("%-44s %s  %s", name, share("lines", name), share("branches", name))
    }

    END {
        for (name in files)
            print row(name) | "sort"
        close("sort")
        print row("total")
    }' "$build/annotated.txt"
echo "the lines that never ran are marked ##### in $build/annotated.txt"
