# The picture that callsift flame draws: as a file, and in a browser.
use pictures

# A profile of 1,180,000 samples, so that a pixel is 1,000.
write_samples() {
    lines 'main;parse;lex 200000' 'main;parse;lex;tiny 590' 'main;parse 35410' \
        'main;run;eval;eval 590000' 'main;run;lex 118000' 'main;f(int*) 236000' >p.folded
}

# browse PICTURE <<SCRIPT: runs the script in the page, and leaves the page as it then is in $OUT.
browse() {
    need chromium
    {
        sed '$d' "$1"
        echo '<script><![CDATA['
        cat "$ROOT/tests/support/flame_probe.js" -
        echo 'finish(); ]]></script></svg>'
    } >page.svg
    set -- --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync "--user-data-dir=$PWD/browser"
    [ -z "${WINDOW:-}" ] || set -- "$@" "--window-size=$WINDOW"
    [ "$(id -u)" -ne 0 ] || set -- "$@" --no-sandbox
    run chromium "$@" --dump-dom "file://$PWD/page.svg"
    expect_status 0
    expect_no_text parsererror
}

# fill_of NAME: the red, green and blue of the function's first frame in $OUT, in decimal.
fill_of() {
    _fill=$(sed -n "/<title>$1\$/,/<rect/s/.*fill=\"#\(..\)\(..\)\(..\)\".*/0x\1 0x\2 0x\3/p" "$OUT")
    [ -n "$_fill" ] || fail "no frame of $1"
    # shellcheck disable=SC2086 # three words
    printf '%d %d %d\n' $_fill | sed 1q
}

# warmth_of NAME: red less blue.
warmth_of() {
    fill_of "$1" | awk '{ print $1 - $3 }'
}

test_frames_are_drawn_without_scripts() {
    write_samples
    succeeds callsift flame p.folded
    sed '/<script>/,/<\/script>/d' "$OUT" >static.svg
    expect_match '<rect x="10.0" y="-51" width="236.0" .*>f\(int\*\)</text>' static.svg
    expect_match '<rect x="482.0" y="-51" width="708.0" .*>run</text>' static.svg
    expect_text 'Exact: the profile holds these stacks' static.svg
    expect_no_text tiny static.svg
}

test_the_picture_loads_nothing() {
    succeeds callsift flame "$DATA/demo/demo.out"
    sed 's|http://www.w3.org/[0-9]*/[a-z]*||' "$OUT" >rest
    expect_no_match 'http|href|src=|url\(|@import' rest
}

test_a_tooltip_has_the_true_costs() {
    lines 'events: Ir' ob=/bin/prog fl=src/a.c fn=main cfn=f 'calls=1 1' '1 300' cfn=g \
        'calls=1 1' '1 1700' fn=g '1 1000' cfn=f 'calls=1233 1' '1 700' fn=f '1 1000' >p.out
    succeeds callsift flame p.out
    expect_text '>Exact: '
    sed -n '/<title>f$/,/<rect/{s/<\/title>.*//;p;}' "$OUT" | sed 5q >tooltip
    expect_output tooltip <<'END'
<g><title>f
This frame: 300 Ir (15.00%)
Function: self 1,000 (50.00%), inclusive 1,000 (50.00%), 1,234 calls
File: src/a.c
Object: /bin/prog
END
}

test_the_program_is_warm_and_libraries_are_cool() {
    succeeds callsift flame "$DATA/demo/demo.out"
    for name in main distance search; do
        expect_at_most "$(warmth_of "$name")" 50 "$name"
    done
    for name in printf qsort rand; do
        expect_at_most -10 "$(warmth_of "$name")" "$name"
    done
}

test_base_colours_growth_red_and_savings_blue() {
    lines 'main;up 100' 'main;down 300' 'main;same 100' 'main;gone 7' >old.folded
    lines 'main;up 400' 'main;down 100' 'main;same 100' 'main;fresh 50' >new.folded
    succeeds callsift flame --base=old.folded new.folded
    expect_at_most "$(warmth_of up)" 100 up
    expect_at_most -100 "$(warmth_of down)" down
    expect_equal 0 "$(warmth_of same)" same
    expect_at_most "$(warmth_of main)" "$(warmth_of fresh)" 'a larger change'
    expect_at_most "$(warmth_of up)" "$(warmth_of main)" 'the largest change'
    expect_text 'Change on this stack: self +300, inclusive +300'
    expect_text 'Change on this stack: self -200, inclusive -200'
    expect_text 'Change on this stack: self 0, inclusive +143'
    expect_text 'New on this stack: self +50'
    expect_text 'not drawn, had 7.'
    succeeds callsift flame --base=old.folded --format=folded new.folded
    lines 'main;up 100 400' 'main;down 300 100' 'main;same 100 100' 'main;fresh 0 50' 'main;gone 7 0' |
        expect_output
}

test_base_colours_a_frame_by_its_own_stack() {
    lines 'main;idle;copy 500' 'main;busy;copy 100' 'main;mended;slow 900' 'main;mended 50' >old.folded
    lines 'main;idle;copy 500' 'main;busy;copy 400' 'main;mended 50' >new.folded
    succeeds callsift flame --base=old.folded new.folded
    expect_equal 1 "$(grep -c 'fill="#ececec".*>copy<' "$OUT")" 'unchanged frames of copy'
    expect_equal 2 "$(grep -c '>copy</text>' "$OUT")" 'frames of copy'
    expect_equal 0 "$(warmth_of idle)" idle
    expect_at_most -140 "$(warmth_of mended)" 'the largest change'
    expect_text 'Largest changes: slow -900, copy +300.'
    succeeds callsift flame --reverse --base=old.folded new.folded
    expect_equal 0 "$(warmth_of idle)" idle
    expect_text 'Change on this stack: +300'
}

test_base_pairs_as_diff_does() {
    calls_profile 'f.part.0 100' 'before 40' >old.out
    calls_profile 'f.constprop.1 130' 'after 41' >new.out
    succeeds callsift flame --base=old.out --rename=s/before/after/ new.out
    expect_text 'Change: self +30,'
    expect_text 'Change: self +1,'
    expect_no_text 'New: '
}

test_a_profile_without_cost_says_so() {
    calls_profile 'main 0' >p.out
    succeeds callsift flame p.out
    expect_text 'There is no cost to draw'
    expect_no_match 'nan|<script'
}

test_svg_is_not_poured_onto_a_terminal() {
    need script
    script --version 2>&1 | grep -q util-linux || skip "needs the script of util-linux"
    write_samples
    run script -qec 'callsift flame p.folded' /dev/null </dev/null
    expect_status 2
    expect_text '-o flame.svg'
    expect_no_text '<svg'
}

test_the_readme_picture_is_current() {
    succeeds callsift flame "$DATA/demo/demo.out"
    expect_same "$DATA/demo/flame.svg"
}

test_zoom_reset_and_search_in_a_browser() {
    write_samples
    callsift flame p.folded -o p.svg
    browse p.svg <<'END'
see('start', [place(rect('parse')), place(rect('tiny')), canReset()]);
send(rect('parse'), 'click');
see('zoomed', [place(rect('parse')), place(rect('lex')), place(rect('run')), canReset()]);
see('thin', place(rect('tiny')));
send(rect('lex'), 'mouseover');
see('status', text('status'));
send(document.getElementById('reset'), 'click');
see('reset', [place(rect('parse')), place(rect('run')), canReset()]);
for (const words of ['lex', 'eval', '^(run|eval)$', 'tiny', 'f(int*', 'absent']) {
  type(words);
  see(words, `${text('matched')} in ${document.querySelectorAll('.match').length}`);
}
type('lex');
send(rect('run'), 'click');
document.dispatchEvent(new KeyboardEvent('keydown', {key: 'Escape'}));
see('escaped', [place(rect('run')), document.querySelectorAll('.match').length, text('matched')]);
END
    expect_line 'start: 246,236,none,false'
    expect_line 'zoomed: 10,1180,10,1003,none,true'
    expect_line 'thin: 10,3'
    expect_line 'status: lex This frame: 200,590 Samples (17.00%)'
    expect_line 'reset: 246,236,482,708,false'
    expect_line 'lex: Matched: 27.00% in 2'
    expect_line 'eval: Matched: 50.00% in 2'
    expect_line '^(run|eval)$: Matched: 60.00% in 3'
    expect_line 'tiny: Matched: 0.05% in 0'
    expect_line 'f(int*: Matched: 20.00% in 1'
    expect_line 'absent: Matched: 0.00% in 0'
    expect_line 'escaped: 482,708,0,'
}

test_the_script_draws_what_the_file_does() {
    callsift flame "$DATA/demo/demo.out" -o p.svg
    sed '/<script>/,/<\/script>/d' p.svg >static.svg
    for picture in static p; do
        browse "$picture.svg" <<'END'
for (const group of groups()) {
  const box = group.querySelector('rect'), round = key => (+box.getAttribute(key)).toFixed(1);
  see('frame', JSON.stringify([group.textContent, ...['x', 'y', 'width'].map(round),
    box.getAttribute('fill')]));
}
END
        grep '^frame: ' "$OUT" >"$picture.frames"
    done
    expect_text distance p.frames
    expect_same static.frames p.frames
}

test_markup_in_a_name_stays_text() {
    hostile_profile >p.out
    callsift flame --names=full p.out -o p.svg
    browse p.svg <<'END'
const name = "</text><script>document.documentElement.id=1</script>";
send(rect(name), 'click');
see('label', rect(name).nextSibling.textContent === name);
see('scripts', document.querySelectorAll('script').length);
see('id', `[${document.documentElement.id}]`);
END
    expect_line 'label: true'
    expect_line 'scripts: 2'
    expect_line 'id: []'
}

test_the_picture_fills_a_wide_window() {
    lines 'main;parse 3' 'main;run 1' >p.folded
    succeeds callsift flame p.folded -o p.svg
    WINDOW=2000,600
    browse p.svg <<'END'
see('unused', innerWidth - place(rect('main'))[1] < 60 && innerWidth > 1900 ? 'little' : 'much');
END
    expect_line 'unused: little'
}
