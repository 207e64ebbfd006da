# Reads calls as "CALLER<tab>CALLEE" and prints the functions that lie on a cycle, by Kosaraju's
# two walks.

BEGIN { FS = "\t" }

!(($1, $2) in calls) {
    calls[$1, $2]
    functions[$1]
    edges["down", $1, ++degree["down", $1]] = $2
    edges["up", $2, ++degree["up", $2]] = $1
}

# Appends what `start` newly reaches to `finished`, each after all that it leads to.
function walk(way, start,    depth, stack, at, next_one) {
    if ((way, start) in followed)
        return
    followed[way, start] = 0
    for (stack[depth = 1] = start; depth > 0;) {
        at = stack[depth]
        if (followed[way, at] >= degree[way, at] + 0) {
            finished[++count] = at
            depth--
            continue
        }
        next_one = edges[way, at, ++followed[way, at]]
        if (!((way, next_one) in followed)) {
            followed[way, next_one] = 0
            stack[++depth] = next_one
        }
    }
}

END {
    for (name in functions)
        walk("down", name)
    for (i = count; i > 0; i--) {
        first = count + 1
        walk("up", finished[i])
        for (j = first; j <= count; j++)
            if (count > first || (finished[j], finished[j]) in calls)
                print finished[j]
    }
}
