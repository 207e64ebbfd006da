# Text, JSON, CSV and Markdown: their shapes, and names that try to be more than text.
use json
use calls
use generate

ESCAPE=$(printf '\033')

test_json_of_top() {
    { flat main=20 && call work 1 1 800 && lines fn=work '1 800'; } >p.out
    { lines fn=start && call main 1 1 820; } >>p.out
    json top --match=main p.out
    expect_json '1 {"Ir":820}' '.schema, .total'
    expect_json '["function","file","object","calls","self","inclusive","exact"]' \
        '.rows[] | keys_unsorted'
    expect_json '["main","a.c","app",1,{"Ir":20},{"Ir":820},true]' '[.rows[][]]'
}

test_integers_are_exact_in_every_format() {
    flat f=9007199254740993 >p.out
    for format in json csv; do
        succeeds callsift top --format=$format p.out
        expect_text 9007199254740993
    done
    for format in text markdown; do
        succeeds callsift top --format=$format p.out
        expect_text 9,007,199,254,740,993
    done
}

test_csv_of_top() {
    shop >p.out
    succeeds callsift top --format=csv --show=Ir,Dr --rows=2 p.out
    expect_output <<'END'
function,file,object,calls,self_Ir,self_Dr,inclusive_Ir,inclusive_Dr,exact
malloc,malloc.c,/lib/libc.so.6,5,450,60,450,60,true
render,src/main.c,/bin/app,2,380,4,580,32,true
END
}

test_markdown_gets_25_rows_and_the_others_all() {
    chain 40 >p.out
    for choice in text:40 csv:40 markdown:25; do
        succeeds callsift top --format="${choice%:*}" p.out
        expect_equal "${choice#*:}" "$(grep -c 'f[0-9]' "$OUT")" "rows of $choice"
    done
    expect_match '^\| 15 \| 37.5% .*15 more'
    succeeds callsift top --format=markdown --rows=0 p.out
    expect_equal 40 "$(grep -c 'f[0-9]' "$OUT")" rows
    json top p.out
    expect_json 40 '.rows | length'
}

test_output_goes_to_a_file() {
    shop >p.out
    for command in top 'calls alloc' 'list alloc' total 'diff p.out'; do
        # shellcheck disable=SC2086 # a command and its operand
        set -- $command p.out
        succeeds callsift "$@"
        cp "$OUT" expected
        succeeds callsift "$@" -o report
        expect_empty "$OUT"
        expect_same expected report
    done
}

# with_name NAME: as an object, a file, a caller and a callee, and gone in plain.out.
with_name() {
    lines 'events: Ir' "ob=$1" "fl=$1" "fn=$1" '1 5' "cfn=$1 too" 'calls=1 1' '1 7' \
        "fn=$1 too" '1 7' >p.out
    flat f=1 >plain.out
}

# each_report FORMAT CHECK...: runs the check on the output of every table.
each_report() {
    format=$1
    shift
    for command in top 'top --by=file' 'top --by=object' 'top --by=line' 'calls .' 'list .' \
        'diff plain.out --fail-function=0' 'diff p.out --vs plain.out'; do
        case $command in *--vs*) last='' ;; *) last=p.out ;; esac
        # shellcheck disable=SC2086 # a command and its arguments
        run callsift $command $last --format="$format"
        expect_empty "$ERR"
        "$@"
    done
}

expect_string_in_json() {
    jq -e --arg name "$1" 'any(.. | strings; . == $name)' "$OUT" >/dev/null ||
        fail "expected the string $1"
}

test_json_gives_every_name_back() {
    for name in 'say "hi"' 'back\slash' 'a|b' '<script>alert(1)</script>' '=cmd()' \
        "${ESCAPE}[2Jgone" "$(printf 'a\tb')" 'größe 名前'; do
        with_name "$name"
        each_report json expect_string_in_json "$name"
    done
}

expect_only_ascii_and_replacements() {
    sed "s/$(printf '\357\277\275')//g" "$OUT" | tr -d '\n -~' >others
    expect_empty others
    expect_text bad
}

test_invalid_utf8_and_control_codes_reach_no_format() {
    for bytes in '\377\376' '\300\200' '\355\240\200' '\342\202' '\033[31m' '\033]0;x\007' \
        '\342\200\216' '\342\200\217' '\330\234' '\342\200\256'; do
        # shellcheck disable=SC2059 # the bytes are escapes
        with_name "$(printf "bad${bytes}name")"
        for format in text json csv markdown; do
            each_report $format expect_only_ascii_and_replacements
        done
    done
}

test_csv_quotes_and_starts_no_formula() {
    with_name 'say "hi", twice'
    each_report csv expect_text '"say ""hi"", twice'
    for name in '=cmd()' +1 -1+x @SUM; do
        with_name "$name"
        each_report csv expect_no_match '(^|,)"?(=cmd|\+1|-1\+x|@SUM)'
    done
}

# Outside code spans no tag or link may start, and each row of a table has the same cells.
expect_inert_markdown() {
    # shellcheck disable=SC2016 # Markdown's backticks
    sed 's/\\.//g; s/``[^`]*`[^`]*``//g; s/`[^`]*`//g' "$OUT" >outside
    expect_no_match '<script|\[link\]\(|`' outside
    sed 's/\\.//g' "$OUT" | awk -F '|' '!/^\|/ { cells = 0; next }
        cells && NF != cells { exit 1 } { cells = NF }' || fail 'a name split a cell'
}

test_markdown_keeps_names_inside_their_cells() {
    for name in 'a|b' '<script>alert(1)</script>' '[link](x)' 'a`<script>'; do
        with_name "$name"
        each_report markdown expect_inert_markdown
    done
}

test_event_names_and_source_lines_are_text_too() {
    lines "events: <script>|\"${ESCAPE}c" fl=a.c fn=f '1 5' >p.out
    printf 'bad <script> | \033[2J \377\n' >a.c
    for format in text csv json markdown; do
        succeeds callsift list f --format=$format p.out
        expect_only_ascii_and_replacements
    done
    expect_inert_markdown
    json list f p.out
    expect_json 5 '.total[]'
}
