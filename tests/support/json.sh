# Helpers that ask questions of the JSON that a command prints.
need jq

# json COMMAND ARGUMENT...: runs callsift for JSON, and expects no warning.
json() {
    succeeds callsift "$@" --format=json
}

# any_json ARGUMENT...: like json, but it may warn.
any_json() {
    run callsift "$@" --format=json
    expect_status 0
}

# query FILTER [FILE]: what jq makes of it, a value to a line. row(NAME) is that function's rows.
query() {
    jq -rc "def row(\$name): .rows[] | select(.function == \$name); $1" "${2:-$OUT}"
}

# expect_json EXPECTED FILTER: the filter's values, with a space between them.
expect_json() {
    query "$2" >"$CAPTURE/values" || fail "jq cannot apply $2"
    expect_equal "$1" "$(paste -sd ' ' "$CAPTURE/values")" "$2"
}
