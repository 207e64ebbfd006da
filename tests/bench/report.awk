# Turns the lines "SUBJECT NAME SECONDS KIB" of run.sh into Markdown tables.

{
    seconds[$1, $2] = $3
    kib[$1, $2] = $4
}

function slower(subject, name, base) {
    return (subject, name) in seconds ? seconds[subject, name] / seconds[subject, base] : 0
}

function speedup(shape, view) {
    return slower(shape, "annotate-" view, view)
}

function times(ratio) {
    return ratio == 0 ? "-" : sprintf(ratio >= 20 ? "%.0fx" : ratio >= 3 ? "%.1fx" : "%.2fx", ratio)
}

# Over those of the large profiles that have both figures.
function mean(figures, name, base,    i, s, count, product) {
    product = 1
    for (i = 1; i <= LARGE; i++) {
        s = shapes[i]
        if ((s, name) in figures) {
            product *= figures[s, name] / figures[s, base]
            count++
        }
    }
    return count ? product ^ (1 / count) : 0
}

function print_classic(    i, s) {
    print "| Profile | MB | callsift | callgrind_annotate | wc -l | Faster | With source | Memory, MB |"
    print "|---|--:|--:|--:|--:|--:|--:|--:|"
    for (i = 1; i in shapes; i++) {
        s = shapes[i]
        if ((s, "table") in seconds)
            printf "| %s | %.2f | %.1f ms | %.0f ms | %.1f ms | %s | %s | %.1f against %.0f |\n",
                s, kib[s, "size"] / 1024, 1000 * seconds[s, "table"],
                1000 * seconds[s, "annotate-table"], 1000 * seconds[s, "wc-table"],
                times(speedup(s, "table")), times(speedup(s, "default")),
                kib[s, "table"] / 1024, kib[s, "annotate-table"] / 1024
    }
    printf "| mean of the first five | | | | | %s | %s | |\n",
        times(mean(seconds, "annotate-table", "table")), times(mean(seconds, "annotate-default", "default"))
}

function print_commands(    i, k, s, commands) {
    print "\n| Profile | top | list | diff | flame | graph |\n|---|--:|--:|--:|--:|--:|"
    split("top list diff flame graph", commands)
    for (i = 1; i <= LARGE; i++) {
        printf "| %s", s = shapes[i]
        for (k = 1; k in commands; k++)
            printf " | %.0f ms, %.0f MB", 1000 * seconds[s, commands[k]], kib[s, commands[k]] / 1024
        print " |"
    }
    printf "\nOn `dumps`, `top` takes %.0f ms and `wc -l` %.0f ms.\n", 1000 * seconds["dumps", "top"],
        1000 * seconds["dumps", "wc"]
}

# How many times as long `name` takes as `base`.
function print_gain(title, name, base,    i) {
    printf "| %s", title
    for (i = 1; i <= LARGE; i++)
        printf " | %s", times(slower(shapes[i], name, base))
    printf " | %s |\n", times(mean(seconds, name, base))
}

function print_gains(    i) {
    printf "\n| Gain from"
    for (i = 1; i <= LARGE; i++)
        printf " | %s", shapes[i]
    print " | Mean |\n|---|--:|--:|--:|--:|--:|--:|"
    print_gain("the second core, in top", "one-job", "two-jobs")
    print_gain("SSE2, in --auto=no", "plain", "sse2")
    print_gain("the fastest scanner, in --auto=no", "plain", "fastest")
}

function print_browser(    i, s, top) {
    print "\n| browse against top | First screen | Usual key | Slowest key | Memory | Growth |"
    print "|---|--:|--:|--:|--:|--:|"
    for (i = 1; i <= LARGE; i++) {
        s = shapes[i]
        top = seconds[s, "browse-top"]
        printf "| %s | %.1fx | %.3fx | %.3fx | %.1fx | %d KiB |\n", s, seconds[s, "browse-first"] / top,
            seconds[s, "browse-key"] / top, seconds[s, "browse-slowest"] / top,
            kib[s, "browse-peak"] / kib[s, "top"], kib[s, "browse-slowest"] - kib[s, "browse-key"]
    }
}

function print_inlines(    i, list) {
    print "\n| top --inlines | callsift | addr2line alone | Ratio |\n|---|--:|--:|--:|"
    split("instructions addresses", list)
    for (i = 1; i in list; i++)
        printf "| %s | %.0f ms | %.0f ms | %s |\n", list[i], 1000 * seconds[list[i], "inlines"],
            1000 * seconds[list[i], "addr2line"], times(slower(list[i], "inlines", "addr2line"))
}

function print_growth(title, subject) {
    printf "| %s | %.0f | %s | %s |\n", title, kib[subject, "size"] / 1024,
        times(slower(subject, "tenfold", "once")), times(kib[subject, "tenfold"] / kib[subject, "once"])
}

function print_scaling() {
    print "\n| Ten times | To MB | Time | Memory |\n|---|--:|--:|--:|"
    print_growth("the input, with the same symbols", "repeated")
    print_growth("the symbols", "distinct")
    print_growth("the stacks of perf script", "perf")
    print_growth("the folded stacks", "folded")
    print_growth("the stacks of DHAT", "dhat")
    printf "\n2 GB under a cap of 256 MB give %s total.\n", seconds["capped", "right"] ? "the right" : "A WRONG"
}

END {
    split("interpreter compiler instructions callers parts own startup", shapes)
    LARGE = 5
    print_classic()
    print_commands()
    print_gains()
    print_scaling()
    print_browser()
    print_inlines()
}
