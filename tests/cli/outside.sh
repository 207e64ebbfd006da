# Whole collections of profiles: those in data/recorded, and any that --profiles names.
use classic

tab=$(printf '\t')

# each_listed FUNCTION: calls it for each profile, having set its `path`, first `event` and `sum`.
each_listed() {
    for folder in "$DATA/recorded" ${OUTSIDE_PROFILES:+"$OUTSIDE_PROFILES"}; do
        sed 1d "$folder/SOURCES.tsv" >listed
        [ -s listed ] || fail "$folder/SOURCES.tsv lists nothing"
        while IFS=$tab read -r name event sum _; do
            path=$folder/$name
            "$1" </dev/null
        done <listed
    done
}

read_all_rows() {
    run callsift --auto=no --show-percs=no --threshold=100 --show="$event" --sort="$event" \
        "$@" "$path"
    expect_status 0
}

check_sum() {
    read_all_rows
    expect_equal "$sum" "$(sum_of_rows)" 'the sum of the rows'
}

check_inclusive() {
    # A row may rightly exceed a total that negative costs have lowered.
    if awk '/^[0-9+*-]/ && $2 ~ /^-/ { found = 1 } /^positions:.* .* / { exit } END { exit !found }' \
        "$path"; then
        return
    fi
    read_all_rows --inclusive=yes
    [ "$(largest_row)" -le "$(total)" ] || fail "a row of $(largest_row) exceeds the total"
}

# Whether the file has a fault that deserves a warning: an id that it never names, two summaries
# in one part or, among folded stacks, a line with no count.
has_fault() {
    tr -d '\r' <"$path" | awk '
        /^(events|time_unit):/ { has_header = 1 }
        /^(events:|====)/ { summaries = 0 }
        /^summary:/ && ++summaries > 1 { fault = 1 }
        NF && !/^#/ && !/ [0-9]+$/ { stray = 1 }
        match($0, /^[a-z]+=\([0-9]+\)/) {
            id = (/^[a-z]*fn=/ ? "function" : /^c?ob=/ ? "object" : "file") substr($1, index($1, "="))
            if (NF > 1)
                named[id]
            else if (!(id in named) && !/ $/)
                fault = 1
        }
        END { exit !(fault || stray && !has_header) }'
}

check_warnings() {
    read_all_rows --inclusive=yes --tree=both
    if has_fault; then expect_match '^callsift: warning: ' "$ERR"; else expect_empty "$ERR"; fi
}

test_rows_sum_to_the_known_total() {
    each_listed check_sum
}

test_no_inclusive_row_exceeds_the_total() {
    each_listed check_inclusive
}

test_only_a_fault_brings_a_warning() {
    each_listed check_warnings
}
