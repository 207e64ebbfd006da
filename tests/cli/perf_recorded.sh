# Recordings that perf makes now, against perf's own report of them.
use json

# perf_record OPTION...
perf_record() {
    need perf
    compile sampled.c -fno-omit-frame-pointer
    perf record -q -N -o perf.data "$@" ./sampled 2>/dev/null || skip 'perf may not record here'
}

# perf_script OPTION...: writes the file p.
perf_script() {
    perf script -i perf.data "$@" >p 2>/dev/null
}

# reported FIELD [EVENT]: "NAME COUNT" for each function of the program, by perf report.
reported() {
    perf report -i perf.data --stdio --no-children -g none --dsos=sampled -F "$1,sym" 2>/dev/null |
        awk -v event="${2:-}" '
            /^# Samples:/ { chosen = index($0, "event \047" event) }
            chosen && $2 == "[.]" && $3 !~ /^0x/ { sum[$3] += $1 }
            END { for (name in sum) printf "%s %.0f\n", name, sum[name] }' | sort
}

# expect_reported FILE EVENT: the self costs in p are those in the file.
expect_reported() {
    expect_match '^(spin|touch)' "$1"
    json top --show="$2" p
    query '.rows[] | "\(.function) \(.self[])"' | sort | comm -13 - "$1" >missing
    expect_output missing </dev/null
}

test_page_faults_in_frequency_mode() {
    perf_record -g -e page-faults:u -F 2000
    perf_script
    reported period >periods
    reported sample >samples
    ! cmp -s periods samples || fail 'every period is 1, so this shows nothing'
    expect_reported samples Samples
    expect_reported periods page-faults
    perf report -i perf.data --stdio -g none >summary 2>/dev/null
    expect_json "$(sed -n 's/^# Event count.*: //p' summary)" '.total[]'
}

test_stacks_from_dwarf() {
    perf_record --call-graph dwarf,2048 -e cpu-clock:u -F 2000
    reported period >periods
    perf_script --no-inline
    expect_reported periods cpu-clock
    perf report -i perf.data --stdio --children --no-inline -g none --sort sym >summary 2>/dev/null
    share=$(awk '$4 == "run" { print $1 + 0 }' summary)
    expect_json true "100 * row(\"run\").inclusive[] / .total[] - $share | fabs < 0.006"

    # perf report charges inlined code to its host.
    need addr2line
    for fields in +period +srcline; do
        perf_script --inline -F $fields
        json top --show=cpu-clock p
        expect_json "$(sed -n 's/^spin //p' periods)" '[row("spin", "helper").self[]] | add'
        expect_json true 'row("helper").object | endswith("/sampled")'
    done
    expect_json 'sampled.c sampled.c' 'row("spin", "helper").file'
}

test_several_events() {
    perf_record -e cpu-clock:u -e page-faults:u
    perf_script
    for event in cpu-clock page-faults; do
        reported period $event >periods
        expect_reported periods $event
    done
}

test_a_recording_without_times() {
    perf_record --per-thread -g -e cpu-clock:u
    perf_script
    reported period >periods
    expect_reported periods cpu-clock
}

test_selections_of_fields() {
    for stacks in -g --sample-cpu; do
        perf_record $stacks -e cpu-clock:u -F 1000
        reported sample >samples
        reported period >periods
        for fields in ip comm,ip tid,ip time,ip event,ip comm,tid,ip comm,pid,tid,misc,ip,dso; do
            perf_script -F $fields,sym
            expect_reported samples Samples
            perf_script -F $fields,sym,period
            case $fields in
            event*) expect_reported periods cpu-clock ;;
            *) expect_reported periods Period ;;
            esac
        done
        perf_script --header --show-task-events --show-mmap-events --ns -F +insn
        expect_reported periods cpu-clock
        json top --by=thread --show=Samples p
        perf_script -F tid
        expect_json "$(sort -n p | uniq -c | xargs)" '.rows | sort_by(.thread)[] | .self[], .thread'
    done
}
