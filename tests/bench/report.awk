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

function target(what, ratio, sense, bound,    met) {
    met = sense == "at least" ? ratio >= bound : ratio <= bound
    printf "| %s | %s | %s %sx | %s |\n", what, times(ratio), sense, bound,
        ratio == 0 ? "not run" : met ? "met" : "MISSED"
}

# Over those of the large profiles that have both figures.
function mean(figures, name, base,    i, s, count, product) {
    product = 1
    for (i = 1; i in shapes; i++) {
        s = shapes[i]
        if ((i <= LARGE || name ~ /asm/) && (s, name) in figures) {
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

function print_heading(title, more,    i, rule) {
    printf "\n| %s", title
    for (i = 1; i <= LARGE; i++)
        printf " | %s", shapes[i]
    print " | Mean" more " |"
    for (rule = "|---|--:|--:|--:|--:|--:|--:|"; sub(/\|/, "", more);)
        rule = rule "--:|"
    print rule
}

# How many times as long `name` takes as `base`.
function print_row(title, name, base, more,    i) {
    printf "| %s", title
    for (i = 1; i <= LARGE; i++)
        printf " | %s", times(slower(shapes[i], name, base))
    printf " | %s%s |\n", times(mean(seconds, name, base)), more
}

function against_release(title, view, bound) {
    print_row(title, "old-" view, "new-" view,
              sprintf(" | %s | %.2fx", verdict(mean(seconds, "old-" view, "new-" view), bound),
                      mean(kib, "new-" view, "old-" view)))
}

function verdict(ratio, bound) {
    return !bound ? "" : sprintf("%dx, %s", bound, ratio >= bound ? "met" : "MISSED")
}

function print_release() {
    print_heading("Faster than d8fc1b8", " | Target | Memory")
    against_release("--auto=no", "table", 2)
    against_release("with source", "source", 2)
    against_release("top", "top", 2)
    against_release("top, after a pause", "paused")
    against_release("diff", "diff", 2)
    against_release("list", "list", 3)
    against_release("list --asm", "asm", 3)
    against_release("flame", "flame", 2)
    against_release("graph", "graph", 2)
}

function print_gains() {
    print_heading("Gain from", "")
    print_row("the second core, in top", "one-job", "two-jobs")
    print_row("SSE2, in --auto=no", "plain", "sse2")
    print_row("the fastest scanner, in --auto=no", "plain", "fastest")
}

function print_browser(    i, s, top) {
    print "\n| browse against top | First screen | Usual key | Slowest key | Memory | Growth |"
    print "|---|--:|--:|--:|--:|--:|"
    for (i = 1; i <= LARGE; i++) {
        s = shapes[i]
        top = seconds[s, "browse-top"]
        printf "| %s | %.1fx | %.3fx | %.3fx | %.1fx | %d KiB |\n", s, seconds[s, "browse-first"] / top,
            seconds[s, "browse-key"] / top, seconds[s, "browse-slowest"] / top,
            kib[s, "browse-peak"] / kib[s, "top-alone"], kib[s, "browse-slowest"] - kib[s, "browse-key"]
    }
}

function print_inlines(    i, list) {
    print "\n| top --inlines | callsift | addr2line alone | Ratio |\n|---|--:|--:|--:|"
    split("instructions addresses", list)
    for (i = 1; i in list; i++)
        printf "| %s | %.0f ms | %.0f ms | %s |\n", list[i], 1000 * seconds[list[i], "inlines"],
            1000 * seconds[list[i], "addr2line"], times(slower(list[i], "inlines", "addr2line"))
}

function print_targets(    i, formats) {
    print "\n| Ratio | Measured | Target | |\n|---|--:|---|---|"
    target("faster than callgrind_annotate with --auto=no, mean", mean(seconds, "annotate-table", "table"), "at least", 300)
    target("faster than d8fc1b8 on dumps, top", slower("dumps", "old-top", "new-top"), "at least", 2)
    target("faster than d8fc1b8 on own, with source", slower("own", "old-source", "new-source"), "at least", 2)
    target("faster than d8fc1b8 on addresses, list --asm", slower("addresses", "old-asm", "new-asm"), "at least", 3)
    target("many parts against wc -l", slower("parts", "table", "wc-table"), "at most", 4)
    target("ten times the input, same symbols: time", slower("repeated", "tenfold", "once"), "at most", 12)
    target("ten times the input, same symbols: memory", kib["repeated", "tenfold"] / kib["repeated", "once"], "at most", 1.2)
    target("ten times the symbols: time", slower("distinct", "tenfold", "once"), "at most", 12)
    target("ten times the symbols: memory", kib["distinct", "tenfold"] / kib["distinct", "once"], "at most", 12)
    split("perf folded dhat", formats)
    for (i = 1; i in formats; i++)
        target(sprintf("ten times the stacks, %s of %.0f MB: time", formats[i], kib[formats[i], "size"] / 1024),
               slower(formats[i], "tenfold", "once"), "at most", 12)
    printf "| 2 GB under a cap of 256 MB | | the right total | %s |\n", seconds["capped", "right"] ? "met" : "MISSED"
}

END {
    split("interpreter compiler instructions callers parts own startup addresses", shapes)
    LARGE = 5
    print_classic()
    print_release()
    print_gains()
    print_targets()
    print_browser()
    print_inlines()
}
