# Helpers that pick the classic report apart. Most expect --show-percs=no.

# report ARGUMENT...: every row and nothing else, without a warning.
report() {
    succeeds callsift --auto=no --show-percs=no --threshold=100 "$@"
}

# table: the rows under "file:function", squeezed.
table() {
    awk '/^-----/ { if (inside && ++rules == 2) exit; next }
         inside && NF { $1 = $1; print }
         / file:function$/ { inside = 1 }' "$OUT"
}

# expect_rows ROW...: the whole table, in order.
expect_rows() {
    table >"$CAPTURE/table"
    lines "$@" | expect_output "$CAPTURE/table"
}

# total: the first count of PROGRAM TOTALS, without commas.
total() {
    awk '/PROGRAM TOTALS/ { gsub(/,/, "", $1); print $1; exit }' "$OUT"
}

expect_total() {
    expect_equal "$1" "$(total)" 'PROGRAM TOTALS'
}

# The first column of the table: its sum, and its largest count. Both are exact up to 2^53.
sum_of_rows() {
    table | awk '{ gsub(/,/, "", $1); sum += $1 } END { printf "%.0f\n", sum }'
}

largest_row() {
    table | awk '{ gsub(/,/, "", $1); if ($1 + 0 > most) most = $1 + 0 } END { printf "%.0f\n", most }'
}

# cost_of FILE:FUNCTION: the first count of that row, without commas.
cost_of() {
    table | awk -v name="$1" '{
        for (i = 2; i <= NF; i++)
            if ($i == name) { gsub(/,/, "", $1); print $1; exit }
    }'
}

# costs: the report from PROGRAM TOTALS on, which leaves out the profile's name and header.
costs() {
    sed -n '/PROGRAM TOTALS/,$p' "$OUT"
}

# expect_costs FILE: the same as what `costs >FILE` saved of an earlier report.
expect_costs() {
    expect_text 'PROGRAM TOTALS' "$1"
    costs >"$CAPTURE/costs"
    expect_same "$1" "$CAPTURE/costs"
}

# valgrind_part NUMBER TRIGGER TOTAL LINE...: a part with the header and the end that Callgrind
# gives it. A file starts with valgrind_header.
valgrind_part() {
    lines "part: $1" "desc: Trigger: $2" 'positions: line' 'events: Ir' "summary: $3"
    _total=$3
    shift 3
    lines "$@" "totals: $_total"
}

valgrind_header() {
    lines '# callgrind format' 'version: 1' 'creator: callgrind-3.19.0' 'pid: 7' 'cmd:  ./app'
}

# valgrind_profile TOTAL LINE...: a whole run in one part.
valgrind_profile() {
    valgrind_header
    valgrind_part 1 'Program termination' "$@"
}
