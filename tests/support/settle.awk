# Takes out of a classic report what callgrind_annotate does differently on each run: the order of
# annotated files, the order of calls that tie, and which calls it lists under a source line that
# several functions share. Each line gets a key before it: sort the output, and cut the keys off.
#
#   awk -f settle.awk calls.tsv REPORT | sort | cut -f 3-

FILENAME == ARGV[1] {
    split($0, call, "\t")
    if ((call[3], call[4]) in caller_at && caller_at[call[3], call[4]] != call[1])
        shared[call[3], call[4]]
    caller_at[call[3], call[4]] = call[1]
    next
}

# Neighbours with the same `tie` share a place, and so are sorted by their text.
function emit(text, tie) {
    if (tie == "" || tie != last_tie)
        place++
    last_tie = tie
    printf "%s\t%09d\t%s\n", section, place, text
}

FNR == 1 { section = "1" }

/^-- (Auto|User)-annotated source: / {
    section = "2 " $0
    file = $0
    sub(/^[^:]*: /, "", file)
    sub(/^.* \+ /, "", file) # the folder of -I that it was found in
    line = -3                # this heading, the events and a blank line come before line 1
    opened = FNR
}

section ~ /^2/ && held != "" && FNR > opened + 2 { section = "3" }

# A rule is held back, as it belongs to the section that the line after it opens.
held != "" {
    emit(held)
    held = ""
}

/^----------*$/ {
    held = $0
    next
}

/^-- line [0-9]+ -/ {
    line = $3 - 1
    emit($0)
    next
}

match($0, /^[-0-9 ,.()%]*(=> |< |>  )/) && /\([0-9,]+x\)/ {
    if (!(section ~ /^2/ && (file, line) in shared))
        emit($0, substr($0, 1, RLENGTH))
    next
}

{
    line++
    emit($0)
}

END {
    if (held != "")
        emit(held)
}
