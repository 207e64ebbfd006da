# usage: awk -v format=perf|folded|dhat -v stacks=N -f stacks.awk
# Invents so many stacks, 4 to 19 frames deep, of a tenth as many functions.

function below(bound) {
    state = state * 16807 % 2147483647
    return state % bound
}

# Each function calls a few others, so that stacks share their outer frames as real ones do.
function invent(    i) {
    depth = 4 + below(16)
    frame[1] = 1
    for (i = 2; i <= depth; i++)
        frame[i] = 1 + (frame[i - 1] * 31 + below(3)) % functions
}

function print_perf(n,    i) {
    printf "app 4242 %d.%06d: 250000 cpu-clock:\n", 100 + n / 4000, n % 4000 * 250
    for (i = depth; i >= 1; i--)
        printf "\t%x function%d+0x1c (/usr/bin/app)\n", 4096 + 64 * frame[i], frame[i]
    print ""
}

function print_folded(    i) {
    for (i = 1; i <= depth; i++)
        printf "function%d%s", frame[i], i < depth ? ";" : " " 1 + below(100) "\n"
}

function print_dhat(n,    i) {
    printf "%s{\"tb\":%d,\"tbk\":1,\"tl\":9,\"mb\":8,\"mbk\":1,\"gb\":8,\"gbk\":1,\"eb\":0,\"ebk\":0,\"rb\":0,\"wb\":8\n",
        (n > 1 ? "," : "["), 8 + below(1000)
    for (i = depth; i >= 1; i--)
        printf "%s%d", (i == depth ? ",\"fs\":[" : ","), frame[i]
    print "]}"
}

BEGIN {
    state = 1
    functions = stacks / 10
    if (format == "dhat")
        print "{\"dhatFileVersion\":2,\"mode\":\"heap\",\"verb\":\"Allocated\",\"bklt\":true,\"bkacc\":true,\"tu\":\"instrs\",\"Mtu\":\"Minstr\",\"tuth\":500,\"cmd\":\"app\",\"pid\":1,\"te\":9,\"tg\":5,\"pps\":"
    for (n = 1; n <= stacks; n++) {
        invent()
        if (format == "perf")
            print_perf(n)
        else if (format == "folded")
            print_folded()
        else
            print_dhat(n)
    }
    if (format == "dhat") {
        print "],\"ftbl\":[\"[root]\""
        for (n = 1; n <= functions; n++)
            printf ",\"0x%X: function%d (app.c:%d)\"\n", 4096 + 64 * n, n, n
        print "]}"
    }
}
