# The filters, worked out on folded stacks. `filters` has the options of tests/cli/pipeline.sh, and
# the output is the stacks that are left, as "main;a;x 10". With whole=1, --match and --ignore do not
# apply.
function has(option) { return index(filters, "--" option) > 0 }

function is_hidden(name) { return (has("mine") && name == "sort") || (has("hide") && name ~ /fetch/) }

function is_kept(name) {
    return whole || ((!has("match") || name ~ /^(x|a|sort)$/) && (!has("ignore") || name !~ /^(y|a)$/))
}

{
    count = split($1, frames, ";")
    stack = last = ""
    for (i = 1; i <= count && !(has("leaf") && last == "x"); i++) {
        if (is_hidden(frames[i]) || (has("root") && stack == "" && frames[i] != "a"))
            continue
        last = has("demangle") && frames[i] == "_Z5fetchv" ? "fetch()" : frames[i]
        stack = stack (stack == "" ? "" : ";") last
    }
    if (stack != "" && (!has("leaf") || last == "x") && is_kept(last))
        costs[stack] += $2
}

END { for (stack in costs) print stack, costs[stack] }
