# Memcheck's XML.
use heap

EVENTS=RB,PB,IB,DB,DIB,RBk,PBk,IBk,DBk

# changed SED-SCRIPT: makes p.xml from the example.
changed() {
    sed "$1" "$DATA/heap/memcheck.xml" >p.xml
}

# without_summary OPTION [SED-SCRIPT]: as before protocol 6.
without_summary() {
    changed "/<leak_summary>/,/<.leak_summary>/d; s/--show-leak-kinds=definite/$1/; ${2:-}"
}

# expect_as_the_log EVENTS OPTION... PROGRAM [ARGUMENT]
expect_as_the_log() {
    _events=$1
    shift
    env -i "$(command -v valgrind)" --leak-check=full --fullpath-after= --log-file=log "$@" >/dev/null 2>&1 || :
    env -i "$(command -v valgrind)" --xml=yes --xml-file=p.xml "$@" >/dev/null 2>&1 || :
    for _view in top 'top --by=line' 'flame --format=folded' total; do
        _shown=$_events
        [ "${_view%% *}" != flame ] || _shown=DB
        # shellcheck disable=SC2086 # a command and its option
        run callsift $_view --show="$_shown" log
        expect_status 0
        cp "$OUT" expected
        # shellcheck disable=SC2086
        run callsift $_view --show="$_shown" p.xml
        expect_same expected
    done
}

test_it_reads_as_the_log_of_the_same_run() {
    compile_leaks
    expect_as_the_log $EVENTS --show-leak-kinds=all ./leaks
    expect_totals '1000 64 128 2160 128 1 1 4 2' $EVENTS p.xml
    expect_every_command_works p.xml chain 2160
    expect_as_the_log PB,IB,DB,DIB,PBk,DBk --gen-suppressions=all ./leaks error
    expect_as_the_log DB --sym-offsets=yes ./leaks check
    expect_totals 2160 DB p.xml
    succeeds callsift total --root=main log
    expect_line 2160
}

test_a_crash_leaves_the_run_unfinished() {
    compile_leaks
    valgrind --xml=yes --xml-file=p.xml ./leaks crash >/dev/null 2>&1 || :
    warns 'died of SIGABRT' callsift total p.xml
}

test_processes_need_a_file_each() {
    compile_leaks
    valgrind --xml=yes --xml-file=p.xml ./leaks fork
    refuses '%p in --xml-file' callsift total p.xml
    mkdir all
    valgrind --xml=yes --xml-file=all/%p.xml ./leaks fork
    warns 'forked child' callsift total all
}

test_names_and_stacks() {
    changed ''
    expect_totals '1000 0 32 48 32 1 0 2 1' $EVENTS p.xml
    json top p.xml
    expect_json 'keep<int>(int&) /src/a.cc 48' '.rows[0] | .function, .file, .self.DB'
    succeeds callsift --auto=no p.xml
    expect_text './app a\ \<b'
    cat p.xml p.xml | sed '0,/<pid>7/s//<pid>8/' >both.xml
    expect_totals 96 DB both.xml
    changed 's|<dir>/src|<dir>./src|' # the log drops a leading dot
    json top p.xml
    expect_json src/a.cc '.rows[0].file'
}

test_without_a_summary_only_the_listed_kinds_are_known() {
    without_summary --leak-check=full
    expect_totals '0 32 48 32 0 1' PB,IB,DB,DIB,PBk,DBk p.xml
    refuses "no event 'RB'" callsift total --show=RB p.xml
    refuses "no event 'IBk'" callsift total --show=IBk p.xml
    without_summary --show-possibly-lost=no
    refuses "no event 'PB'" callsift total --show=PB p.xml
    for option in --show-reachable=yes --memcheck:show-leak-kinds=all --show-leak-kinds=reachable,definite; do
        without_summary $option
        expect_totals 0 RB p.xml
    done
    without_summary --leak-check=full 's/3 of 3/1 of 1/'
    expect_totals 0 RB p.xml
    without_summary --leak-check=full 's/<suppcounts>/&<pair><count>1<\/count><\/pair>/'
    refuses "no event 'IB'" callsift total --show=IB p.xml
    without_summary --show-leak-kinds=none
    refuses 'listed no kind' callsift total p.xml
    without_summary --xtree-leak=yes
    refuses 'listed no kind' callsift total p.xml
    without_summary --show-leak-kinds=possible
    warns 'did not list the definite leaks' callsift total p.xml
    without_summary --exit-on-first-error=yes
    refuses 'cut the leak check off' callsift total p.xml
}

test_older_protocols_have_the_sentence_in_what() {
    without_summary --leak-check=full '/xwhat>/d; s/text>/what>/g'
    expect_totals '48 32' DB,DIB p.xml
}

test_what_the_protocol_lacks_is_refused() {
    changed 's/^<valgrindoutput>/<!DOCTYPE a [<!ENTITY b SYSTEM "file">]>&/'
    refuses 'has a DTD' callsift total p.xml
    changed 's/&amp;/\&b;/'
    refuses 'unknown entity' callsift total p.xml
    changed 's/<\/xwhat>/<\/what>/'
    refuses '</what> out of place' callsift total p.xml
    changed 's/16 direct/16 directly/'
    refuses 'loss record cannot be read' callsift total p.xml
    changed '/<definitely_lost>/s/<blocks>1<.blocks>//'
    refuses 'leak summary cannot be read' callsift total p.xml
    changed 's/>memcheck</>helgrind</'
    refuses 'XML of helgrind' callsift total p.xml
    changed '/FINISHED/d'
    refuses 'unfinished' callsift total p.xml
}

test_elements_may_nest_32_deep() {
    changed "s|<ppid>|$(printf '<a>%.0s' $(seq 31))$(printf '</a>%.0s' $(seq 31))&|"
    expect_totals 48 DB p.xml
    changed "s|<ppid>|$(printf '<a>%.0s' $(seq 32))$(printf '</a>%.0s' $(seq 32))&|"
    refuses 'nests deeper than 32' callsift total --partial p.xml
}

test_a_file_that_is_cut_off_is_read_only_on_request() {
    changed '/<leak_summary>/,/<.valgrindoutput>/d'
    refuses 'cut off.*--partial' callsift total p.xml
    warns 'cut off' callsift total --partial p.xml
    expect_line 48
}

test_a_line_of_the_log_that_cannot_be_read_is_damage() {
    for script in 's/ bytes in \(.* lost in loss\)/ byXtes in \1/' \
        's/^==[0-9]*==\( *at \)/\1/; s/^==[0-9]*==\( *by \)/\1/' 's/ at 0x/ aX 0x/'; do
        sed "$script" "$DATA/heap/memcheck.log" >log
        refuses 'loss record cannot be read' callsift total log
    done
}
