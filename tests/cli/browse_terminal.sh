# browse as a citizen of the terminal: what it leaves behind, and what it copes with.
# shellcheck disable=SC2016 # for the shell in the terminal
use browser

# in_shell ARGUMENTS: starts it from a shell with job control, which notes the terminal's modes.
in_shell() {
    [ -f p.out ] || cp "$DATA/demo/demo.out" p.out
    open_terminal 80x24 "PS1='ready ' ENV= exec sh -i"
    sees '^ready'
    terminal send-keys -t shown "stty -g >before; sh -c 'echo \$\$ >pid; ${2:-}exec callsift browse $1'" Enter
    sees 'q quit'
    expect_equal '1 0 1 0' "$(screen_modes)"
}

screen_modes() {
    terminal display-message -p -t shown '#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{wrap_flag}'
}

expect_ended() {
    tries=0
    while ps -o stat= -p "$(cat pid)" | grep -qv Z; do
        [ $((tries += 1)) -lt 600 ] || fail 'it is still running'
        sleep 0.1
    done
}

# expect_restored STATUS
expect_restored() {
    sees '^(.*ready|ready) *$'
    terminal send-keys -t shown 'echo status $?; stty -g >after; echo done $((1 + 1))' Enter
    sees '^done 2'
    expect_match "^status $1\$"
    expect_same before after
    expect_equal '0 1 0 1' "$(screen_modes)"
}

test_the_terminal_is_restored_on_q_and_control_c() {
    in_shell p.out
    terminal send-keys -t shown q
    expect_restored 0
    in_shell p.out
    terminal send-keys -t shown C-c
    expect_restored 130
}

test_the_terminal_is_restored_on_signals() {
    for signal in TERM:143 HUP:129 XCPU:152; do
        in_shell p.out
        kill -s "${signal%:*}" "$(cat pid)"
        expect_restored "${signal#*:}"
    done
}

test_the_terminal_is_restored_on_control_z_and_taken_again() {
    in_shell p.out
    press 'j j' '^─.* 3/'
    cp "$OUT" screen
    terminal send-keys -t shown C-z
    expect_restored '1[0-9][0-9]'
    press 'fg Enter' 'q quit'
    expect_same screen
    press j '^─.* 4/'
    terminal send-keys -t shown q
    expect_restored 0
}

test_it_can_be_killed_while_it_is_stopped() {
    in_shell p.out
    terminal send-keys -t shown C-z
    expect_restored '1[0-9][0-9]'
    kill -s TERM "$(cat pid)"
    kill -s CONT "$(cat pid)"
    expect_ended
    expect_equal '0 1 0 1' "$(screen_modes)"
}

# The addresses are read only for the view of instructions, and they do not fit.
test_the_terminal_is_restored_when_memory_runs_out() {
    awk 'BEGIN { print "positions: instr line\nevents: Ir\nfn=f\n1 1 1"; while (i++ < 3000000) print "+1 * 1" }' >p.out
    limit='ulimit -v 60000; '
    [ -z "$SANITIZED" ] || limit='export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=16; '
    in_shell '--jobs=1 p.out' "$limit"
    press a 'out of memory'
    expect_restored 2
}

# The search for leaks waits for a stop signal, which the SIGCONT of a hang-up can cancel.
test_it_ends_when_the_terminal_goes_even_under_nohup() {
    in_shell p.out 'trap "" HUP; export LSAN_OPTIONS=detect_leaks=0; '
    terminal kill-session -t shown
    expect_ended
}

test_without_a_terminal_it_says_so() {
    refuses 'browse needs a terminal' callsift browse "$DATA/demo/demo.out"
    open_terminal 80x24 'TERM=dumb callsift browse p.out; callsift browse absent.out; echo "exit $?"; exec cat'
    sees '^exit 2'
    expect_text 'TERM is dumb'
    expect_text 'absent.out: No such file'
    expect_equal '0 1 0 1' "$(screen_modes)"
}

test_it_follows_a_resize_down_to_one_cell() {
    browse 80x24 "'$DATA/demo/demo.out'"
    cp "$OUT" first
    terminal resize-window -t shown -x 140 -y 50
    sees '7,155,096 .* distance +demo.c'
    terminal resize-window -t shown -x 30 -y 3
    sees '^ *7.16M .*distance'
    terminal resize-window -t shown -x 2 -y 1
    terminal send-keys -t shown f T s BSpace BSpace BSpace
    terminal resize-window -t shown -x 80 -y 24
    sees '^─.* 1/'
    expect_same first
}

test_it_needs_neither_colour_nor_utf8() {
    open_terminal 80x24 "NO_COLOR=1 LC_ALL=C callsift browse '$DATA/demo/demo.out'"
    sees '7.16M +37.0% ## '
    terminal capture-pane -e -p -t shown >screens
    press f '^\|main'
    terminal capture-pane -e -p -t shown >>screens
    expect_equal '' "$(LC_ALL=C tr -d '\033\n -~' <screens)"
    expect_no_match '[[;](3[0-8]|4[0-8])[;m]' screens
    expect_text '[7m' screens
}

test_wide_characters_keep_the_columns_and_control_bytes_are_shown() {
    printf 'x = "\033]0;title\007\033[2J";\n' >a.c
    printf 'events: Ir\nfl=a.c\nfn=漢字の関数\n1 9\nfn=abcdefghij\n1 8\nfn=bad\033[2J\233name\n1 7\n' >p.out
    browse 80x24 p.out
    expect_text 'bad\x1b[2J\x9bname'
    expect_equal "$(sed -n '5s/.*abcdefghij//p' "$OUT")" "$(sed -n '4s/.*漢字の関数//p' "$OUT")"
    press s 'source of'
    expect_text 'x = "\x1b]0;title\x07\x1b[2J";'
}

test_it_sleeps_while_idle() {
    [ -d /proc/self ] || skip 'needs /proc'
    in_shell p.out
    sleep 1
    grep ctxt "/proc/$(cat pid)/status" >second
    sleep 1
    grep ctxt "/proc/$(cat pid)/status" | expect_output second
}
