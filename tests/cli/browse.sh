# browse: every view in a real terminal, with the figures that the reports give.
# shellcheck disable=SC2016 # the variables are jq's
use browser

SIZES='80x24 200x50'

# expect_function NAME EVENT TOP-ARGUMENT...: the selected row has the figures of top.
expect_function() {
    row=".rows[] | select(.function | startswith(\"$1\"))" event=$2
    shift 2
    expect_figures "self ~?$(reported "$row | .self.\"$event\"" top "$@")  incl. $(reported "$row | .inclusive.\"$event\"" top "$@")"
}

# tour FUNCTION EVENT PROFILE: its row, its calls, and its widest frame in the tree and the flame graph.
tour() {
    function=$1 event=$2 profile=$3
    expect_text "Total: $(reported ".total.\"$event\"" top "$profile") $event"
    find_row "$function"
    expect_function "$function" "$event" "$profile"
    press Enter "calls of $function"
    expect_figures "$event $(reported ".rows[0].cost.\"$event\"" calls "$function" "$profile")"
    press g '^─.* 1/[0-9]+ *$'
    expect_figures "$event $(reported ".rows[1].cost.\"$event\"" calls "$function" "$profile")"
    press Escape "^ functions /$function"
    widest=$(reported "[.rows[] | select(.function | startswith(\"$function\")) | .inclusive.\"$event\"] | max" tree --min=0 "$profile")
    press T '> tree'
    expect_figures "incl. ~?$widest"
    press f '> flame graph'
    expect_figures "incl. ~?$widest"
    press Enter "flame graph of $function"
    expect_match "^▏~?${function}[^▏]*\$"
    press 'Escape' '> flame graph *$'
    press 'Escape' '> tree *$'
    press r 'reversed tree'
    press g '^─.* 1/[0-9]+ *$'
    expect_figures "incl. ~?$(reported ".rows[0].inclusive.\"$event\"" tree --reverse "$profile")"
    press Escape "^ functions /$function"
}

test_every_view_of_a_cpp_program() {
    use inlined
    inlined g++ -fno-inline-functions-called-once
    for size in $SIZES; do
        browse "$size" p.out
        tour main Ir p.out
        press s 'source of main'
        line=$(sed -n 's/.*(orders\.cc:\([0-9]*\), app).*/\1/p' "$OUT")
        grep -E "^ *[0-9,]+ +[0-9.]+% .* $line  " "$OUT" >selected || fail "line $line has no cost"
        cost=$(callsift list --min=0 main p.out | awk -v line="$line" '$3 == line { print $1; exit }')
        expect_figures "Ir $cost"
        press a 'instructions of main'
        expect_match "orders.cc:[0-9]+  "
        press n 'q quit'
        press 'g n' 'q quit'
        hottest=$(callsift list --asm --format=json main p.out |
            jq -r '[.rows[] | select(.cost.Ir)] | group_by(.address) | max_by(map(.cost.Ir) | add)[0].address')
        sees "$hottest  "
        press p 'This is one dump of one thread'
        press 't m' '[-]-mine'
        find_row main
        expect_function main Ir --mine p.out
        press l '> lines'
        expect_figures "self ~?$(reported '.rows[0].self.Ir' top --mine --by=line p.out)"
        press Enter 'source of'
        expect_text "(orders.cc:$(reported '.rows[0].line' top --mine --by=line p.out), app)"
        press q '^exit 0'
    done
}

test_every_view_of_a_heap() {
    compile heap.c
    record m.out --tool=massif --detailed-freq=1 --time-unit=B ./heap
    hottest=$(callsift top --format=csv m.out | sed -n '2s/,.*//p')
    peak=$(reported '.rows[] | select(.kind == "peak") | .part' top --by=part m.out)
    for size in $SIZES; do
        browse "$size" m.out
        tour "$hottest" Bytes m.out
        press s "source of $hottest"
        expect_figures "Bytes $(reported '[.rows[].cost.Bytes] | max' list "$hottest" m.out)"
        expect_match 'alloc\('
        press a 'no costs by instruction'
        press p "snapshot $peak +peak"
        press Up "^─.* $peak/"
        expect_figures "heap $(reported ".rows[$peak - 1].self.Bytes" top --by=part m.out)"
        press Enter "Total: $(reported .total.Bytes top --part=$((peak - 1)) m.out) .*Snapshot: $((peak - 1)) "
        press Escape "Total: $(reported .total.Bytes top m.out) "
    done
}

test_every_view_of_samples() {
    cp "$DATA/samples/two-events.perf" p.perf
    event=$(callsift top --format=json p.perf 2>/dev/null | jq -r '.total | keys_unsorted[0]')
    hottest=$(callsift top --format=csv p.perf 2>/dev/null | sed -n '2s/,.*//p')
    for size in $SIZES; do
        browse "$size" p.perf
        tour "$hottest" "$event" p.perf
        press s 'Compile with -g|compile with -g'
        press a 'no costs by instruction'
        press 't e' '> events'
        find_row Samples
        press Enter "Total: $(reported .total.Samples top --show=Samples p.perf) Samples"
    done
}

write_change() {
    lines 'int main(void)' '{' '    parse();' '    old();' '}' 'void parse(void)' '{' '    step();' '    malloc();' '}' >a.c
    lines 'events: Ir' fl=a.c fn=main '3 10' cfn=parse 'calls=1 6' '3 3000' cfn=old 'calls=1 20' '4 70' \
        fn=parse '8 2000' cfn=malloc 'calls=10 1' '9 1000' fn=malloc '30 1000' fn=old '20 70' >old.out
    lines 'events: Ir' fl=a.c fn=main '3 10' cfn=parse 'calls=1 6' '3 7000' \
        fn=parse '8 2000' cfn=malloc 'calls=50 1' '9 5000' fn=malloc '30 5000' >new.out
}

test_every_view_of_a_comparison() {
    write_change
    for size in $SIZES; do
        browse "$size" '--base=old.out new.out'
        expect_text 'Total: 7,010 Ir (+127.60%)'
        expect_line '+4,000 parse called as often as before'
        expect_line '+4,000 malloc 40 more calls, at a.c:9'
        press s 'source of parse'
        expect_match '5,000 .*\+4,000 +\+400.00% +=> 50x malloc'
        expect_text '(a.c:9)'
        press c 'calls of parse'
        expect_figures 'Ir 7,000  calls 1  change \+4,000  \+133.33%'
        press 'g Enter' 'calls of main'
        expect_match '[-]70 .*> old +gone'
        press T '> tree'
        expect_figures 'incl. 7,010  self 10  change \+3,930'
        press f '> flame graph'
        expect_text '▏+parse'
        press t '> functions'
        expect_figures 'self \+4,000  \+400.00%  incl. \+4,000'
        expect_match '[-]70 .*\(gone\) old'
        press l '> lines'
        expect_figures 'self 5,000  change \+4,000'
        press e '> events'
        expect_line '7,010 +3,930 +127.60% Ir'
    done
}

test_the_pane_follows_the_selection_on_a_tall_window() {
    write_change
    browse 100x50 new.out
    expect_match '5,000 .* 50 +< parse'
    press j '< main'
    expect_match '5,000 .* 50 +> malloc'
    browse 100x24 new.out
    expect_no_text '< parse'
}

test_going_back_finds_the_same_screen() {
    browse 80x24 "-I '$DATA/demo' '$DATA/demo/demo.out'"
    press 'NPage j j PPage j' '^─.* 4/'
    cp "$OUT" functions
    press T '> tree'
    press 'g Left Right Right j' '^─.* 3/'
    cp "$OUT" tree
    press '/ z z z' 'No row matches'
    press Escape 'q quit'
    expect_same tree
    press 's c p' '> parts'
    press 'BSpace BSpace BSpace' '> tree *$'
    expect_same tree
    press Escape '^ functions *$'
    expect_same functions
}

test_the_selection_stays_on_its_function() {
    lines 'events: Ir Dr' ob=app fl=a.c fn=helper '1 9 9' cob=/usr/lib/libc.so.6 cfn=malloc 'calls=1 1' '1 1 1' \
        fl=b.c fn=helper '1 5 5' ob=/usr/lib/libc.so.6 fl=a.c fn=malloc '1 1 1' >p.out
    browse 80x24 p.out
    press 'j e j Enter' 'Total: 15 Dr'
    expect_line 'helper (b.c, app)'
    press i 'by inclusive cost'
    expect_line 'helper (b.c, app)'
    press 'j m' '[-]-mine'
    press m '^malloc '
}

test_the_total_of_a_comparison_is_that_of_diff() {
    write_change
    browse 100x24 '--root=parse --base=old.out new.out'
    expect_text 'Total: 7,000 Ir (+133.33%) under parse'
    browse 100x24 '--match=malloc --base=old.out new.out'
    expect_text 'Total: 5,000 Ir (+400.00%)  --match'
}

test_n_goes_through_the_matches_in_a_flame_graph() {
    lines 'main;a;scan 30' 'main;b;scan 20' 'main;c 50' >p.folded
    browse 80x24 p.folded
    press 'f / s c Enter' '^─ incl. 30 '
    press n '^─ incl. 20 '
    press n '^─ incl. 30 '
}

test_options_are_the_starting_state() {
    profile=$DATA/recorded/instructions.out
    browse 200x30 "--inclusive --sort=Dr --ignore=^_ '$profile'"
    expect_figures "incl. $(reported '.rows[0].inclusive.Dr' top --inclusive --sort=Dr --ignore=^_ "$profile")"
    press i "^─ self $(reported '.rows[0].self.Dr' top --sort=Dr --ignore=^_ "$profile") "
    browse 200x30 "--show=Ir,Dw '$profile'"
    expect_figures "Dw $(reported '.rows[0].self.Dw' top --show=Ir,Dw "$profile")"
    browse 80x24 "--root=suggest '$DATA/demo/demo.out'"
    expect_match "^7,155,096 +88.5% .* distance"
    expect_text 'Total: 8,085,746 Ir under suggest'
    press Enter '7,155,096 +88.5% .* < suggest'
    browse 80x24 "--by=object '$profile'"
    expect_figures "self $(reported '.rows[0].self.Ir' top --by=object "$profile")"
    press Enter 'functions in '
    cp "$profile" p.out
    open_terminal 80x24 'callsift browse --root=nowhere p.out; echo "exit $?"; exec cat'
    sees '^exit 2'
    expect_text 'no function is named'
}

test_a_dump_and_a_thread_alone_from_a_pipe() {
    compile phases.c
    succeeds sh -c 'callsift record -o p.out ./phases 5000 thread 2>/dev/null'
    open_terminal 100x24 'cat p.out | callsift browse -; exec cat'
    sees 'q quit'
    press p '> parts'
    find_row small
    press Enter "Total: $(reported .total.Ir top '--part=small: 2' p.out) "
    expect_function small Ir '--part=small: 2' p.out
    press 'BSpace BSpace' '> parts *$'
    press '/ thread Space 2 Enter Enter' "Total: $(reported .total.Ir top --thread=2 p.out) "
    expect_function aside Ir --thread=2 p.out
    press a 'instructions of aside'
    expect_match '20,000 .*0x'
}

test_a_file_that_has_changed_is_not_read_again() {
    cp "$DATA/recorded/instructions.out" p.out
    browse 100x24 p.out
    cp "$OUT" before
    cp "$DATA/demo/demo.out" p.out
    press a 'p.out has changed since it was read'
    press k 'q quit'
    expect_same before
}

test_a_reload_finds_what_a_folder_holds_now() {
    mkdir runs
    lines 'events: Ir' fn=f '1 70' >runs/callgrind.out.1
    browse 100x24 runs
    lines 'events: Ir' fn=f '1 5' >runs/callgrind.out.2
    lines 'not one' >runs/callgrind.out.3
    press R 'Total: 75 Ir.*w: '
    press w 'callgrind.out.3'
}

test_a_reload_keeps_what_came_through_a_pipe() {
    lines 'main;f 50' >old.folded
    lines 'main;f 60' >new.folded
    open_terminal 100x24 'cat old.folded | callsift browse --base=- new.folded'
    sees 'Total: 60 Samples \(\+20.00%\)'
    lines 'main;f 100' >new.folded
    press R 'Total: 100 Samples \(\+100.00%\)'
}

test_a_file_of_symbols_that_has_gone_does_not_hang_it() {
    need strip nm
    compile paths.c
    strip paths -o stripped
    record p.out --dump-instr=yes ./stripped
    browse 100x24 '--symbols=paths p.out'
    total=$(reported .total.Ir top p.out)
    rm paths
    press a 'paths is no file'
    expect_text "Total: $total Ir"
}

test_bounds_and_warnings_can_be_read() {
    lines 'events: Ir' fn=main '1 1' cfn=f 'calls=1 1' '1 30' fn=f '1 10' cfn=g 'calls=2 1' '1 25' \
        fn=g '1 20' cfn=f 'calls=1 1' '1 8' >callgrind.out.1
    browse 80x24 ''
    expect_match '<=[0-9]+ .* [fg]( |$)'
    expect_text '<= marks an upper bound'
    expect_text 'w: 1 warning'
    press w 'no profile was named, so the newest was read'
    press '?' 'the flame graph; arrows move'
    press T '~ marks an estimate'
}

test_a_long_name_can_be_seen_whole() {
    name=$(awk 'BEGIN { printf "f<"; for (i = 0; i < 200; i++) printf "type%d, ", i; print "last>(int)" }')
    lines 'events: Ir' "fn=$name" '1 9' "fn=g<$(echo "$name" | cut -c 3-150)end>()" '1 5' >p.out
    browse 80x24 p.out
    expect_text 'v shows all'
    press 'v G' 'last>\(int\)'
    press 'Escape' '^ functions *$'
    press j 'end>\(\)'
}

test_the_mouse_selects_opens_and_scrolls() {
    browse 80x24 "'$DATA/demo/demo.out'"
    mouse() { terminal send-keys -t shown -l "$(printf '\033[<%s;40;%sM\033[<%s;40;%sm' "$1" "$2" "$1" "$2")"; }
    mouse 0 5
    sees '^search  \('
    mouse 0 5
    sees 'calls of search'
    press Escape '^ functions *$'
    mouse 65 5
    sees '^─.* 5/'
    expect_no_text distance
}

test_the_editor_opens_at_the_line() {
    write_change
    lines '#!/bin/sh' 'echo "$*" >arguments' 'stty -a >modes' >editor
    chmod +x editor
    open_terminal 80x24 'VISUAL="./editor -R" EDITOR=./absent callsift browse new.out'
    sees 'q quit'
    press 'j s n o k' '\(a.c:7\)'
    expect_equal '-R +8 ./a.c' "$(cat arguments)"
    expect_match '(^| )icanon' modes
    open_terminal 80x24 'VISUAL= EDITOR=./absent callsift browse new.out'
    sees 'q quit'
    press o 'Cannot run ./absent'
}

test_the_picture_in_the_readme_is_of_the_real_screen() {
    need python3
    cp "$DATA/demo/demo.out" .
    browse 110x36 demo.out
    press j '^search  \('
    terminal capture-pane -e -N -p -t shown | python3 "$ROOT/tests/support/screenshot.py" 110 >browse.svg
    # A release of tmux may split its runs of colour elsewhere, so only the words must agree.
    words() { sed -n 's/^<text x="\([0-9.]*\)" y="\([0-9]*\)".*">/\1 \2 /p' "$1"; }
    words browse.svg >now
    words "$DATA/demo/browse.svg" | expect_output now
}
