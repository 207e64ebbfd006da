# Profiles for the tests of flame and graph, and an account of them that owes callsift nothing.

# calls_profile LINE...: each is "FUNCTION SELF" or "CALLER CALLEE COST".
calls_profile() {
    lines "$@" | awk '
        BEGIN { print "events: Ir\nfl=a.c" }
        { print "fn=" $1 }
        NF == 2 { print "1 " $2 }
        NF == 3 { print "cfn=" $2 "\ncalls=1 1\n1 " $3 }'
}

# ladder_profile RUNGS: both functions of each rung call both of the next, for 2^RUNGS paths. Each
# has a self cost of 1,000,000.
ladder_profile() {
    awk -v rungs="$1" 'BEGIN {
        print "events: Ir\nfl=a.c\nfn=main"
        for (to = 0; to < 2; to++) printf "cfn=f1_%d\ncalls=1 1\n1 %d\n", to, rungs * 1000000
        for (rung = 1; rung <= rungs; rung++)
            for (from = 0; from < 2; from++) {
                printf "fn=f%d_%d\n1 1000000\n", rung, from
                for (to = 0; to < 2 && rung < rungs; to++)
                    printf "cfn=f%d_%d\ncalls=1 1\n1 %d\n", rung + 1, to, (rungs - rung) * 500000
            }
    }'
}

# chain_profile LENGTH: f1 calls f2, and so on. Each has a self cost of 1.
chain_profile() {
    awk -v count="$1" 'BEGIN {
        print "events: Ir\nfl=a.c"
        for (i = 1; i <= count; i++) {
            printf "fn=f%d\n1 1\n", i
            if (i < count) printf "cfn=f%d\ncalls=1 1\n1 %d\n", i + 1, count - i
        }
    }'
}

# tangled_profile SEED: a run in which ten functions call each other at random, with levels marked
# as Callgrind marks them. The last line is "# f1 COST", the true inclusive cost of f1.
tangled_profile() {
    awk -v seed="$1" '
        function draw(bound) { seed = (seed * 16807 + 11) % 2147483647; return seed % bound }
        function call(caller, f, depth,    name, cost, i) {
            name = "f" f (running[f]++ ? "\0472" : "")
            cost = 1 + draw(1000)
            printf "fn=%s\n1 %d\n", name, cost
            for (i = depth < 7 ? draw(4) : 0; i > 0; i--)
                cost += call(name, (f * 3 + draw(3)) % 10, depth + 1)
            if (--running[f] == 0) inclusive[f] += cost
            printf "fn=%s\ncfn=%s\ncalls=1 1\n1 %d\n", caller, name, cost
            return cost
        }
        BEGIN {
            print "creator: callgrind-3.19.0\nevents: Ir\nfl=a.c\nfn=main\n1 1"
            for (first = 0; first < 4; first++) total += call("main", first, 0)
            print "totals: " total + 1 "\n# f1 " inclusive[1]
        }'
}

# shuffled SEED PROFILE: the same profile, with its records in another order. Each record starts at
# an "fn=" line, so names and positions must not be compressed.
shuffled() {
    awk -v seed="$1" '
        /^ob=/ { object = $0 "\n"; next }
        /^fl=/ { file = $0 "\n"; next }
        /^fn=/ { records[++count] = object file }
        /^totals:/ { totals = $0; next }
        count { records[count] = records[count] $0 "\n"; next }
        { print }
        END {
            for (; count > 0; count--) {
                seed = (seed * 16807 + 11) % 2147483647
                printf "%s", records[1 + seed % count]
                records[1 + seed % count] = records[count]
            }
            print totals
        }' "$2"
}

# hostile_profile: main calls functions whose names are markup, or no text at all.
hostile_profile() {
    lines 'cmd: <b>&"]]>' 'events: Ir' 'ob=</script>.so' 'fl=]]><x y="&z;">.c'
    for _name in "</text><script>document.documentElement.id=1</script>" \
        "]]></script><script>document.documentElement.id=1</script>" \
        "a\"];n9[label=\"b\\" '&lt;\N' "$(printf 'bad\377\001\357\277\277')"; do
        lines "fn=$_name" '1 100' fn=main "cfn=$_name" 'calls=1 1' '1 100'
    done
}

# facts PROFILE: "self NAME COST" and "call CALLER CALLEE", between tabs, for a file of Callgrind's
# with the first event. Levels and callers are cut from the names.
facts() {
    awk -v OFS='\t' '
        function named(text, id) {
            sub(/^[a-z]*=/, "", text)
            if (match(text, /^\([0-9]+\)/)) {
                id = substr(text, 1, RLENGTH)
                if (RLENGTH < length(text)) names[id] = substr(text, RLENGTH + 2)
                text = names[id]
            }
            sub(/\047.*/, "", text)
            return text
        }
        BEGIN { column = 2 }
        /^positions:/ { column = NF }
        /^fn=/ { caller = named($0) }
        /^jfn=/ { named($0) }
        /^cfn=/ { print "call", caller, named($0) }
        /^calls=/ { in_call = 1 }
        /^[-+*0-9]/ { if (!in_call) self[caller] += $column; in_call = 0 }
        END { for (name in self) printf "self\t%s\t%.0f\n", name, self[name] }' "$1"
}

# expect_faithful PROFILE: in its folded stacks, each function's leaves sum to its self cost
# exactly, and each frame is a call that the profile has.
expect_faithful() {
    facts "$1" >facts.tsv
    callsift flame --format=folded "$1" >stacks.folded
    expect_match '^self' facts.tsv
    awk -F '\t' '
        FNR == NR { if ($1 == "self") self[$2] = $3; else calls[$2, $3] = 1; next }
        {
            match($0, / [0-9]+$/)
            depth = split(substr($0, 1, RSTART - 1), frames, ";")
            leaves[frames[depth]] += substr($0, RSTART + 1)
            self[frames[depth]] += 0
            for (i = 1; i < depth; i++)
                if (!((frames[i], frames[i + 1]) in calls))
                    print "no call from " frames[i] " to " frames[i + 1]
        }
        END {
            for (name in self)
                if (self[name] + 0 != leaves[name] + 0)
                    print name " has " leaves[name] " of " self[name]
        }' facts.tsv stacks.folded >faults
    [ ! -s faults ] || fail "$1:" "$(sed 10q faults)"
}

# stacks_cost REGEX [FILE]: the sum of the folded stacks that match.
stacks_cost() {
    grep -E -e "$1" "${2:-$OUT}" | awk '{ sum += $NF } END { printf "%.0f\n", sum }'
}

# expect_at_most LIMIT ACTUAL WHAT
expect_at_most() {
    [ "$2" -le "$1" ] || fail "$3: expected at most $1, got $2"
}

# expect_near EXPECTED ROOM ACTUAL WHAT
expect_near() {
    _error=$(($3 - $1))
    [ "${_error#-}" -le "$2" ] || fail "$4: expected $1 give or take $2, got $3"
}
