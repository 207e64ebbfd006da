# Large profiles whose costs are known by arithmetic.

# chain N: f1 calls f2, and so on to fN. Each costs 1 itself, so the total is N.
chain() {
    awk -v n="$1" 'BEGIN {
        print "events: Ir\nfl=a.c\nfn=(1) f1"
        for (i = 1; i < n; i++)
            printf "1 1\ncfn=(%d) f%d\ncalls=1 1\n1 %d\nfn=(%d)\n", i + 1, i + 1, n - i, i + 1
        print "1 1"
    }'
}

# callgrind_part NUMBER FUNCTIONS: a part as Callgrind writes it, with compressed names, relative
# positions, inlined files and calls. It takes about 190 bytes and costs 55 Ir for each function.
# Only part 1 has a header and defines the names.
callgrind_part() {
    awk -v part="$1" -v n="$2" '
        function name(kind, id) {
            return "(" id ")" (part == 1 && !seen[kind, id]++ ? " " kind id : "")
        }
        BEGIN {
            if (part == 1)
                print "# callgrind format\nversion: 1\ncreator: callgrind-3.19.0\ncmd: ./app"
            print "part: " part "\ndesc: Trigger: Program termination\npositions: instr line"
            print "events: Ir Dr\nsummary: " 55 * n, 20 * n
            for (f = 1; f <= n; f++) {
                if (f % 500 == 1)
                    print "ob=" name("object", 1 + int(f / 500) % 7)
                if (f % 50 == 1)
                    print "fl=" name("file", 1 + int(f / 50))
                printf "fn=%s\n0x%x %d 1 2\n", name("function", f), 4096 + 64 * f, 1 + f % 50
                for (i = 2; i <= 10; i++) {
                    print "+4 " (i % 2 ? "*" : "+1"), i, 2
                    if (i == 4 && f % 50 != 0 && f < n)
                        print "cfn=" name("function", f + 1) "\ncalls=3 +64 +1\n* * 55 20"
                    if (i == 6)
                        print "fi=" name("file", 1000000 + f % 9)
                    if (i == 8)
                        print "fe=" name("file", 1 + int((f - 1) / 50))
                }
            }
            print "totals: " 55 * n, 20 * n
        }'
}
