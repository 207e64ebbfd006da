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
    return ratio == 0 ? "-" : sprintf(ratio >= 20 ? "%.0fx" : "%.1fx", ratio)
}

function target(what, ratio, sense, bound,    met) {
    met = sense == "at least" ? ratio >= bound : ratio <= bound
    printf "| %s | %s | %s %sx | %s |\n", what, times(ratio), sense, bound,
        ratio == 0 ? "not run" : met ? "met" : "MISSED"
}

function mean_speedup(view,    i, product) {
    product = 1
    for (i = 1; i <= SINGLE; i++)
        product *= speedup(shapes[i], view)
    return product ^ (1 / SINGLE)
}

function least_speedup(count,    i, least) {
    for (i = 1; i <= count; i++)
        if (i == 1 || speedup(shapes[i], "table") < least)
            least = speedup(shapes[i], "table")
    return least
}

function least_memory_saving(    i, ratio, least) {
    for (i = 1; i <= LARGE; i++) {
        ratio = kib[shapes[i], "annotate-table"] / kib[shapes[i], "table"]
        if (i == 1 || ratio < least)
            least = ratio
    }
    return least
}

function most_slower(command,    i, most) {
    for (i = 1; i <= SINGLE; i++)
        if (slower(shapes[i], command, "classic") > most)
            most = slower(shapes[i], command, "classic")
    return most
}

function print_classic(    i, s) {
    print "| Profile | MB | callsift | callgrind_annotate | wc -l | Faster | With source | With trees | Memory, MB |"
    print "|---|--:|--:|--:|--:|--:|--:|--:|--:|"
    for (i = 1; i in shapes; i++) {
        s = shapes[i]
        printf "| %s | %.2f | %.1f ms | %.0f ms | %.1f ms | %s | %s | %s | %.1f against %.0f |\n",
            s, kib[s, "size"] / 1024, 1000 * seconds[s, "table"],
            1000 * seconds[s, "annotate-table"], 1000 * seconds[s, "wc-table"],
            times(speedup(s, "table")), times(speedup(s, "default")), times(speedup(s, "tree")),
            kib[s, "table"] / 1024, kib[s, "annotate-table"] / 1024
    }
}

function print_commands(    i, j, row) {
    print "\n| Time against the classic report's | top | flame | graph | diff |"
    print "|---|--:|--:|--:|--:|"
    for (i = 1; i <= SINGLE; i++) {
        row = "| " shapes[i]
        for (j = 1; j in commands; j++)
            row = row " | " times(slower(shapes[i], commands[j], "classic"))
        print row " |"
    }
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

function print_targets(    j) {
    print "\n| Ratio | Measured | Target | |\n|---|--:|---|---|"
    target("faster with --auto=no, geometric mean", mean_speedup("table"), "at least", 200)
    target("faster with --auto=no, worst single part", least_speedup(SINGLE), "at least", 100)
    target("faster with --auto=no, worst of all five", least_speedup(LARGE), "at least", 50)
    target("faster with source, geometric mean", mean_speedup("default"), "at least", 100)
    target("faster with trees, geometric mean", mean_speedup("tree"), "at least", 100)
    target("faster on the small profile", speedup("startup", "table"), "at least", 30)
    target("less memory, worst of all five", least_memory_saving(), "at least", 5)
    target("many parts against wc -l", slower("parts", "table", "wc-table"), "at most", 5)
    for (j = 1; j in commands; j++)
        target(commands[j] " against the classic report, worst", most_slower(commands[j]),
               "at most", commands[j] == "diff" ? 4 : 3)
    target("ten times the input, same symbols: time", slower("repeated", "tenfold", "once"), "at most", 12)
    target("ten times the input, same symbols: memory", kib["repeated", "tenfold"] / kib["repeated", "once"], "at most", 1.2)
    target("ten times the symbols: time", slower("distinct", "tenfold", "once"), "at most", 12)
    target("ten times the symbols: memory", kib["distinct", "tenfold"] / kib["distinct", "once"], "at most", 12)
}

END {
    split("interpreter compiler instructions callers parts startup", shapes)
    SINGLE = 4 # the first four have one part
    LARGE = 5
    split("top flame graph diff", commands)
    print_classic()
    print_commands()
    print_targets()
    print_browser()
    print_inlines()
}
