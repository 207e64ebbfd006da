# Reads true folded stacks and then estimated ones, and prints a row of errors, in points of the
# total. A function's width is the cost of the stacks that hold it.
#
#   Mean              difference in width, over the functions that are truly 1% wide or more
#   Worst             the largest of those differences
#   Worst off cycles  the same, for the functions that lie on no cycle of calls
#   Wrong stack       the cost that would have to move to make the stacks equal
#
# The estimate draws no recursion, so for the last figure a;b;a;c counts as a;c.

function on_cycle(start,    pending, count, seen, next_ones, i) {
    for (pending[count = 1] = start; count > 0;)
        for (i = split(callees[pending[count--]], next_ones, " "); i > 0; i--)
            if (!seen[next_ones[i]]++)
                pending[++count] = next_ones[i]
    return start in seen
}

FNR == 1 { side++ }

{
    cost = $NF
    total[side] += cost
    depth = split(substr($0, 1, length($0) - length(cost) - 1), frames, ";")
    for (i = 1; i <= depth; i++) {
        if (!(frames[i] in ids))
            ids[frames[i]] = ++functions
        f = frames[i] = ids[frames[i]]
        if (last_line[f] != NR)
            width[side, f] += cost
        last_line[f] = NR
        last_place[f] = i
        if (side == 1 && i > 1 && frames[i - 1] != f && !called[frames[i - 1], f]++)
            callees[frames[i - 1]] = callees[frames[i - 1]] " " f
    }
    stack = ""
    for (i = 1; i <= depth; i = last_place[frames[i]] + 1)
        stack = stack " " frames[i]
    surplus[stack] += side == 1 ? -cost : cost
}

END {
    point = total[1] / 100
    for (f = 1; f <= functions; f++) {
        if (width[1, f] < point)
            continue
        error = (width[2, f] - width[1, f]) / point
        error = error < 0 ? -error : error
        sum += error
        costly++
        if (error > worst)
            worst = error
        if (error > worst_off && !on_cycle(f))
            worst_off = error
    }
    for (stack in surplus)
        if (surplus[stack] > 0)
            wrong += surplus[stack] / point
    printf "| %s | %s | %.2f | %.1f | %.1f | %.1f | %.1f |\n", name, kind, sum / costly, worst,
        worst_off, wrong, root
}
