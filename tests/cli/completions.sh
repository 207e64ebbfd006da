# The completion scripts, in the shells that they are for.

test_bash_completes_commands_options_and_choices() {
    need bash
    callsift completions bash >completion
    cat >>completion <<'END'
offer() {
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _callsift
    echo "${COMPREPLY[*]}"
}
offer callsift to
offer callsift diff --fail-
offer callsift flame --format =
offer callsift --tree = call
END
    succeeds bash completion
    expect_output <<'END'
top total
--fail-total= --fail-function= --fail-inclusive= --fail-calls= --fail-above= --fail-drop= --fail-stale=
svg folded
caller calling
END
}

test_fish_completes_options_and_choices() {
    need fish
    callsift completions fish >completion
    HOME=$PWD fish --no-config -c 'source completion
        complete -C "callsift diff --fail-"
        complete -C "callsift flame --format="' | cut -f 1 | sort >offers
    expect_output offers <<'END'
--fail-above
--fail-calls
--fail-drop
--fail-function
--fail-inclusive
--fail-stale
--fail-total
--format=folded
--format=svg
END
}

test_zsh_gets_the_options_of_the_command_at_hand() {
    need zsh
    callsift completions zsh >completion
    # shellcheck disable=SC2016 # for zsh to expand
    succeeds zsh -f -c '_arguments() { print -l -- "$@" }
        words=(callsift flame --) CURRENT=3 PREFIX=--
        source ./completion'
    expect_match '^--format=\[.*\]:value:\(svg folded\)$'
    expect_no_text --fail-total
}

# await FILE LINES: the bound only ends a hang.
await() {
    for _ in $(seq 1200); do
        [ ! -e "$1" ] || [ "$(wc -l <"$1")" -lt "$2" ] || return 0
        sleep 0.1
    done
    fail 'the shell is stuck:' "$(terminal capture-pane -p)"
}

# type_into SHELL-COMMAND SETUP: in a folder of hostile names, types the start of each into an
# interactive shell, presses Tab, and checks the argument that callsift would get.
# shellcheck disable=SC2016 # the names must not expand here either
type_into() {
    need tmux "${1%% *}"
    mkdir names 'names/sub folder'
    for name in '$(touch RAN)' '`touch RAN`' 'x$(touch RAN)' 'y;touch RAN' 'with space' "q'uo\"te" \
        'star*' 'sub folder/inner' 'total$(touch RAN)'; do
        : >"names/$name"
    done
    printf '%s\n' '#!/bin/sh' 'echo "$#:$*" >>../arguments' >callsift
    chmod +x callsift
    : >arguments
    terminal() { tmux -S "$CAPTURE/tmux" "$@"; }
    trap 'terminal kill-server' EXIT
    terminal -f /dev/null new-session -d -c "$PWD/names" env HOME="$PWD" PATH="$PWD:$PATH" \
        HISTFILE=/dev/null fish_history= \
        sh -c "exec $1"
    terminal send-keys "$2; touch ../ready" Enter
    await ready 0
    count=0
    for keys in 'Tab C-u callsift Space done' 'tot Tab C-u callsift Space done' 'x Tab' 'y Tab' \
        'wi Tab' 'q Tab' 'st Tab' 'su Tab Tab' 'top Space wi Tab'; do
        # shellcheck disable=SC2086 # a key to a word
        terminal send-keys callsift Space $keys Enter
        count=$((count + 1))
        await arguments $count
        [ ! -e names/RAN ] || fail 'a file name was run'
    done
    expect_output arguments <<'END'
1:done
1:done
1:x$(touch RAN)
1:y;touch RAN
1:with space
1:q'uo"te
1:star*
1:sub folder/inner
2:top with space
END
}

test_bash_takes_file_names_as_text() {
    callsift completions bash >completion
    type_into 'bash --norc' '. ../completion'
}

test_zsh_takes_file_names_as_text() {
    callsift completions zsh >_callsift
    # shellcheck disable=SC2016 # for zsh to expand
    type_into 'zsh -f' 'fpath=(${PWD:h} $fpath); autoload compinit; compinit -uD'
}

test_fish_takes_file_names_as_text() {
    callsift completions fish >completion
    type_into 'fish --no-config' 'source ../completion'
}
