# What changes when the output is a terminal: width, rows, bars, names and colour.
use calls
use generate

ESCAPE=$(printf '\033')

# on_terminal COLUMNS COMMAND-LINE
on_terminal() {
    script --version 2>/dev/null | grep -q util-linux || skip "needs util-linux's script"
    run env TERM=xterm SHELL=/bin/sh script -qec "stty cols $1 rows 50; $2" /dev/null
    expect_status 0
    tr -d '\r' <"$OUT" >coloured
    sed "s/$ESCAPE\[[0-9;]*m//g" coloured >"$OUT"
}

# expect_width COLUMNS: counts characters, by leaving out UTF-8's continuation bytes.
expect_width() {
    tr -d '\200-\277' <"$OUT" | awk -v most="$1" 'length > most' >too_wide
    [ ! -s too_wide ] || fail "wider than $1 columns:" "$(cat too_wide)"
}

test_a_terminal_gets_25_rows_and_the_sum_of_the_rest() {
    chain 40 >p.out
    on_terminal 80 'callsift top p.out'
    expect_equal 25 "$(grep -c ' f[0-9]' "$OUT")" rows
    expect_match '^ *15 +37.5% .*\(15 more\)'
    on_terminal 80 'callsift top --rows=0 p.out'
    expect_equal 40 "$(grep -c ' f[0-9]' "$OUT")" rows
    on_terminal 80 'callsift top --format=csv p.out'
    expect_equal 40 "$(grep -c '^f[0-9]' "$OUT")" rows
}

test_every_command_fits_the_terminal() {
    recorded p.out containers.cc --dump-instr=yes --collect-jumps=yes
    recorded other.out calls.c
    for columns in 80 120; do
        for command in top 'top --by=line' 'top --by=file' 'calls --depth=3 malloc' 'calls main' \
            'list main' 'list --asm main' 'diff other.out'; do
            on_terminal $columns "callsift $command p.out"
            expect_width $columns
        done
    done
}

test_long_names_are_shortened_but_stay_distinct() {
    string='std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >'
    first="std::vector<$string, std::allocator<$string > >::insert($string const&, int)"
    second="std::vector<$string, std::allocator<$string > >::insert($string const&, long)"
    third="std::vector<int, std::allocator<int> >::insert($string const&, long)"
    flat "$first=5" "$second=5" "$third=5" >p.out
    on_terminal 80 'callsift top p.out'
    expect_width 80
    expect_equal 3 "$(grep insert "$OUT" | sort -u | wc -l)" 'distinct rows'
    on_terminal 80 'callsift top --names=full p.out'
    expect_text "$first"
    succeeds callsift top p.out
    expect_text "$first"
    succeeds callsift top --names=short p.out
    expect_no_text char_traits
    expect_equal 3 "$(grep insert "$OUT" | sort -u | wc -l)" 'distinct rows'
}

test_bars_and_colour_are_for_terminals() {
    shop >p.out
    on_terminal 80 'LC_ALL=C.UTF-8 callsift top p.out'
    expect_text █
    expect_text "${ESCAPE}[" coloured
    for plain in 'NO_COLOR=1 callsift top' 'callsift top --color=never'; do
        on_terminal 80 "$plain p.out"
        expect_no_text "$ESCAPE" coloured
    done
    succeeds callsift top p.out
    expect_no_match "█|$ESCAPE"
    succeeds callsift top --color=always p.out
    expect_text "${ESCAPE}["
}

test_total_stays_bare_on_a_terminal() {
    shop >p.out
    on_terminal 80 'callsift total p.out'
    lines 1000 | expect_output coloured
}

test_four_events_fit_eighty_columns() {
    recorded p.out containers.cc --dump-instr=yes --cache-sim=yes
    recorded other.out calls.c --cache-sim=yes
    for command in top 'top --by=line' 'top --by=part' 'top --inlines' 'calls --depth=3 malloc' 'list main' \
        'list --asm main' 'diff other.out' 'diff --by=line other.out' 'calls --base=other.out main' \
        'list --base=other.out main' 'trend other.out' 'trend --by=function other.out'; do
        on_terminal 80 "callsift $command --show=Ir,Dr,D1mr,DLmw p.out 2>/dev/null"
        expect_width 80
    done
    on_terminal 80 'callsift tree --min=0 p.out'
    expect_width 80
}

test_a_dumb_terminal_gets_no_escape_sequence() {
    need script
    lines "one '--build=sleep 0' -- /bin/false" >suite
    for kind in xterm dumb; do
        TERM=$kind script -qec 'callsift check --accept suite' /dev/null >$kind.txt </dev/null || :
    done
    expect_text "$(printf '\033')" xterm.txt
    expect_no_text "$(printf '\033')" dumb.txt
}
