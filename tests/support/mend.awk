# Rewrites a single-part profile of Callgrind or Cachegrind into forms that callgrind_annotate does
# not misread. It changes no count but those of a summary: that is short or below the sum.
#
#   awk -v cwd=DIR/ [-v without=FILE] -f mend.awk PROFILE PROFILE
#
# Calls to the file:function names listed in `without` are dropped. The others are also listed in
# calls.tsv, as caller, callee, file, line, and the caller's row for that file.

BEGIN {
    while (without != "" && (getline name <without) > 0)
        dropped[name]
    printf "" >"calls.tsv"
}

function emit(text) {
    if (pass == 2)
        print text
}

# The name that "(id) name", "(id)" or "name" stands for.
function expand(kind, text,    id) {
    if (match(text, /^\([0-9]+\)/)) {
        id = substr(text, 1, RLENGTH)
        if (length(text) > RLENGTH)
            names[kind, id] = substr(text, RLENGTH + 2)
        text = names[kind, id]
    }
    return kind == "file" && index(text, cwd) == 1 ? substr(text, length(cwd) + 1) : text
}

function emit_name(key, kind, name) {
    if (pass == 1)
        return
    if ((kind, name) in ids) {
        print key "=(" ids[kind, name] ")"
    } else {
        ids[kind, name] = ++id_count
        print key "=(" id_count ") " name
    }
}

function note_body() {
    if (!((object, own_file, caller) in bodies)) {
        bodies[object, own_file, caller]
        namesakes[object, caller]++
        home[object, caller] = own_file
    }
}

function emit_call(line, counts,    where, target) {
    where = callee_object != "" ? callee_object : object
    target = callee_file != "" ? callee_file : file
    # A callee with no body where the call points is its only namesake in that object.
    if (!((where, target, callee) in bodies) && namesakes[where, callee] == 1)
        target = home[where, callee]
    if ((target ":" callee) in dropped)
        return
    if (callee_object != "")
        emit_name("cob", "object", callee_object)
    emit_name("cfi", "file", target)
    emit_name("cfn", "function", callee)
    print "calls=" call_count " 0\n" line counts
    print own_file ":" caller "\t" target ":" callee "\t" file "\t" line "\t" file ":" caller >"calls.tsv"
}

FNR == 1 {
    pass++
    positions = 1
    base = 0
}

/^[0-9+*-]/ {
    line = $positions == "*" ? base : $positions ~ /^[+-]/ ? base + $positions : $positions + 0
    counts = ""
    for (i = positions + 1; i <= NF; i++)
        if (pass == 2)
            counts = counts " " $i
        else if (call_count == "")
            sums[i - positions] += $i
    if (call_count != "") {
        if (pass == 2)
            emit_call(line, counts)
        call_count = callee_object = callee_file = ""
    } else if (after_jump) {
        after_jump = 0
    } else {
        base = line # only self costs move it
        emit(line counts)
    }
    next
}

/^[a-z]+=/ {
    key = substr($0, 1, index($0, "=") - 1)
    value = substr($0, length(key) + 2)
    if (key == "ob") {
        emit_name(key, "object", object = expand("object", value))
    } else if (key == "fl") {
        emit_name(key, "file", own_file = file = expand("file", value))
    } else if (key == "fi" || key == "fe") {
        emit_name(key, "file", file = expand("file", value))
    } else if (key == "fn") {
        if (file != own_file)
            emit_name("fl", "file", file = own_file)
        emit_name(key, "function", caller = expand("function", value))
        note_body()
    } else if (key == "cob") {
        callee_object = expand("object", value)
    } else if (key == "cfi" || key == "cfl") {
        callee_file = expand("file", value)
    } else if (key == "cfn") {
        callee = expand("function", value)
    } else if (key == "calls") {
        call_count = substr($1, 7)
    } else if (key == "jfi" || key == "jfn") {
        expand(key == "jfi" ? "file" : "function", value)
    } else {
        after_jump = 1
    }
    next
}

$1 == "positions:" {
    positions = NF - 1
    $0 = "positions: line"
}

$1 == "events:" {
    events = NF - 1
}

$1 == "summary:" && pass == 2 {
    for (i = 1; i <= events; i++)
        if (i >= NF || $(i + 1) < sums[i])
            $(i + 1) = sprintf("%.0f", sums[i])
}

{ emit($0) }
