# Call graphs with counts, written in a line each.

# graph LINE...: each is "FUNCTION SELF" or "CALLER CALLEE CALLS COST". A name that is written
# OBJECT:NAME lies in that object, and any other in app. A ~ in a name stands for a space.
graph() {
    lines "$@" | awk '
        function name(prefix, word,    at) {
            gsub(/~/, " ", word)
            at = word ~ /^[\/a-z0-9.-]+:[^:]/ ? index(word, ":") : 0
            print prefix "ob=" (at ? substr(word, 1, at - 1) : "app")
            print prefix "fn=" substr(word, at + 1)
        }
        BEGIN { print "events: Ir\nfl=a.c" }
        { name("", $1) }
        NF == 2 { print "1 " $2 }
        NF == 4 { name("c", $2); print "calls=" $3 " 1\n1 " $4 }'
}

# passes OPTION... and fails OPTION...: the diff of the files old and new, as JSON.
passes() {
    run callsift diff --format=json "$@" old new
    expect_status 0
}

fails() {
    run callsift diff --format=json "$@" old new
    expect_status 1
}
