# Following a change down: calls --base, list --base and diff --by=line.
use json
use graphs

# body LINE:COST...: a profile of one function.
body() {
    lines 'events: Ir' fl=a.c fn=f
    lines "$@" | tr : ' '
}

# expect_lines EXPECTED: each line that changed, and by how much.
expect_lines() {
    json diff --by=line old new
    expect_json "$1" '.rows | sort_by(.line)[] | "\(.line):\(.self.Ir.delta)"'
}

test_calls_show_how_each_caller_and_callee_changed() {
    graph 'main 1' 'main f 1 160' 'f 10' 'f big 1 100' 'f grown 2 20' 'f dropped 3 30' \
        'big 100' 'grown 20' 'dropped 30' 'f f 4 9' >old
    graph 'main 1' 'main f 1 177' 'f 12' 'f big 1 100' 'f grown 6 60' 'f added 1 5' \
        'big 100' 'grown 60' 'added 5' 'f f 5 9' >new
    json calls --base=old f new
    expect_json 'f 17 main 17 grown 40 added 5 big 0 dropped -30' \
        '.rows[] | select(.recursive | not) | .function, .change.Ir.delta'
    expect_json '20 60 4' 'row("grown") | .change.Ir["old", "new"], .calls_delta'
    expect_json 'null 1 null 1' '.rows[] | select(.recursive) | .change, .calls_delta'
    succeeds callsift calls --base=old f new
    expect_match ' \+2 +\+20.00% += \(self\)'
    expect_match ' -30 .* gone +> dropped'
    json calls f new
    expect_json false '.rows[0] | has("change")'
}

test_lines_that_only_moved_show_no_change() {
    body 10:5 11:70 12:70 14:3 >old
    body 30:5 31:70 32:70 34:3 >new
    expect_lines ''
    body 10:5 15:70 16:70 25:3 >new
    expect_lines ''
    body 10:3 11:70 12:70 14:5 >new
    expect_lines ''
}

test_a_line_that_is_new_changed_or_gone() {
    body 10:5 11:70 12:70 13:3 >old
    body 20:5 21:70 22:40 23:70 24:3 >new
    expect_lines 22:40
    expect_json 'a.c f new' '.rows[] | .file, .function, .status'
    body 20:5 21:70 22:90 23:3 >new
    expect_lines 22:20
    body 20:5 21:70 22:3 >new
    expect_lines null:-70
}

test_a_loop_that_runs_twice_as_often_keeps_its_lines() {
    body 10:1 11:100 12:200 13:2 >old
    body 20:1 21:200 22:400 23:2 >new
    expect_lines '21:100 22:200'
}

test_a_function_that_is_called_twice_as_often_keeps_its_lines() {
    { body 10:10 11:20 12:40 13:80 && lines fn=main cfn=f 'calls=1 1' '1 150'; } >old
    { body 10:20 11:40 12:80 13:160 && lines fn=main cfn=f 'calls=2 1' '1 300'; } >new
    expect_lines '10:10 11:20 12:40 13:80'
}

test_a_line_is_known_by_what_it_calls() {
    { body 10:5 11:9 && lines cfn=g 'calls=1 1' '11 50' fn=g '1 50'; } >old
    { body 10:5 11:7 12:8 && lines cfn=g 'calls=1 1' '12 50' fn=g '1 50'; } >new
    expect_lines '11:7 12:-1'
}

test_a_line_that_was_inlined_stays_the_same_line() {
    { body 10:5 && lines fn=g '3 40'; } >old
    body 3:40 10:5 >new
    expect_lines ''
}

test_list_shows_the_change_beside_the_new_source() {
    { body 1:5 2:70 3:11 4:3 && lines cfn=g 'calls=1 1' '4 50' fn=g '9 50'; } >old
    { body 2:5 3:90 4:3 && lines cfn=g 'calls=2 1' '4 80' fn=g '9 80'; } >new
    lines zero one two three four >a.c
    touch -t 200001010000 a.c
    json list --base=old f new
    expect_json '1 null 2 0 3 20 4 0 4 30 5 null null -11' '.rows[] | .line, .change.Ir.delta'
    succeeds callsift list --base=old f new
    expect_match ' ~\+20 +\+28.57% +3 +two$'
    expect_match '^Old lines that this function no longer has'
    expect_text 'change +9'
}

test_lines_need_a_baseline_that_has_them() {
    body 10:5 >new
    succeeds callsift merge --compact new -o old
    refuses 'old has no lines' callsift diff --by=line old new
    refuses 'old has no lines' callsift list --base=old f new
}

test_a_recorded_edit_shows_on_its_line_alone() {
    cat >old.c <<'END'
volatile long sink;
void work(void)
{
    for (int i = 0; i < 1000; i++)
        sink += i;
    for (int i = 0; i < 700; i++)
        sink ^= i;
}
int main(void) { work(); }
END
    cp old.c app.c
    compile app.c -O0
    record old ./app
    { lines '// Two lines' '// of comment.' && sed 's/sink += i;/&\n    sink = 5;/' old.c; } >app.c
    compile app.c -O0
    record new ./app
    json diff --by=line --match=app.c old new
    expect_json '8 1' '.rows[] | .line, .self.Ir.delta'
}

test_changed_lines_are_known_by_the_gaps_between_them() {
    body 10:5 17:6 18:7 >old
    body 1:100 10:15 17:26 18:37 >new
    expect_lines '1:100 10:10 17:20 18:30'
}

test_lines_are_known_by_their_cost_for_each_call() {
    { body 10:10 11:30 && lines fn=main cfn=f 'calls=1 1' '1 40'; } >old
    { body 10:20 11:7 12:9 13:60 14:1 && lines fn=main cfn=f 'calls=2 1' '1 97'; } >new
    expect_lines '10:10 11:7 12:9 13:30 14:1'
}

test_code_without_a_line_is_no_line() {
    body 0:5 >old
    lines fn=g '1 1' | tee -a old >rest
    body 7:9 | cat - rest >new
    expect_lines 'null:-5 7:9'
}

test_a_file_in_another_folder_or_under_another_name() {
    lines 'events: Ir' fl=/a/x/y/f.c fn=f '1 5' fi=/a/x/y/v.h '2 7' >old
    lines 'events: Ir' fl=/b/g.c fn=f '3 5' fi=/b/v.h '4 7' >new
    expect_lines ''
}

test_calls_that_changed_places_show_no_change() {
    write() {
        body 10:2 11:2 && lines "cfn=$1" 'calls=1 1' "10 $2" "cfn=$3" 'calls=1 1' "11 $4" fn=g '1 50' fn=h '1 9'
    }
    write g 50 h 9 >old
    write h 9 g 50 >new
    json list --base=old f new
    expect_json 0 '[.rows[].change.Ir.delta | values] | unique[]'
}

test_an_unchanged_line_outweighs_a_run_of_like_gaps() {
    body 7:900 8:34 9:68 10:5 >old
    body 7:950 8:340 9:341 10:34 11:99 >new
    expect_lines 'null:-5 7:50 8:340 9:341 11:31'
}
