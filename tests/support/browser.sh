# Drives `callsift browse` in tmux. The screen goes to $OUT.
need tmux

# The path of a socket must be short.
SOCKET=$(mktemp -u "${TMPDIR:-/tmp}/tmux.XXXXXX")

terminal() {
    LC_ALL=C.UTF-8 tmux -u -S "$SOCKET" "$@"
}

# open_terminal WIDTHxHEIGHT COMMAND: runs the command in sh.
open_terminal() {
    trap 'terminal kill-server; rm -f "$SOCKET"' EXIT
    # A server that has only just been told to end would take a new session with it.
    terminal -f /dev/null has-session 2>/dev/null || terminal -f /dev/null new-session -d -s spare cat
    terminal kill-session -t shown 2>/dev/null || :
    terminal new-session -d -s shown -x "${1%x*}" -y "${1#*x}" -c "$PWD" \
        env -u NO_COLOR PATH="$PATH" LC_ALL=C.UTF-8 sh -c "$2"
}

# sees REGEX: waits until a line of the screen matches, and the screen has come to rest.
sees() {
    _tries=0
    : >"$CAPTURE/earlier"
    while [ $((_tries += 1)) -lt 1200 ]; do
        run terminal capture-pane -p -t shown
        if grep -qE -e "$1" "$OUT"; then
            ! cmp -s "$OUT" "$CAPTURE/earlier" || return 0
            cp "$OUT" "$CAPTURE/earlier"
        else
            sleep 0.05
        fi
    done
    fail "the screen never showed: $1"
}

# browse WIDTHxHEIGHT ARGUMENTS
browse() {
    open_terminal "$1" "callsift browse $2; echo \"exit \$?\"; exec cat"
    sees 'q quit|^exit'
    expect_text 'q quit'
}

# press KEYS REGEX: the keys as tmux names them, and what the screen then shows.
press() {
    # shellcheck disable=SC2086 # a key to a word
    terminal send-keys -t shown $1
    sees "$2"
}

# find_row TEXT: selects the first row that has it.
find_row() {
    press "/ $1" "^ /$1"
    press Enter 'q quit'
}

# grouped NUMBER: with commas.
grouped() {
    echo "$1" | sed -E -e :a -e 's/([0-9])([0-9]{3})($|,)/\1,\2\3/' -e ta
}

# reported JQ-FILTER COMMAND...: a number from that command's JSON, with commas.
reported() {
    _filter=$1
    shift
    need jq
    _number=$(callsift "$@" --format=json 2>/dev/null | jq -r "first($_filter)")
    case $_number in '' | *[!0-9-]*) fail "callsift $* has no $_filter" ;; esac
    grouped "$_number"
}

# expect_figures TEXT: the rule under the list has these figures of the selected row.
expect_figures() {
    expect_match "^─ (.* )?$1 "
}
