# check --against: the merge base and the working tree, built and recorded side by side.
use recording
use git

BUILD_APP="'--build=cc -O2 -gdwarf-4 -static app.c -o app'"

write_app() {
    cat >app.c <<'END'
#include <valgrind/callgrind.h>
static volatile long sink;
static void weigh(long item)
{
    for (int k = 0; k < 10; k++)
        sink += item;
}
__attribute__((noinline)) void tally(void)
{
    for (long i = 0; i < 5000; i++)
        weigh(i);
}
int main(int argc, char **argv)
{
    tally();
    return argc > 2;
}
END
}

# project [SUITE-LINE...]: a repository with one commit on main, and a branch that is checked out.
project() {
    repository project
    cd project || exit
    write_app
    lines app >.gitignore
    [ $# -gt 0 ] || set -- 'run -- ./app'
    lines "* $BUILD_APP" "$@" >suite
    commit
    git checkout -qb topic
}

against() {
    _wanted=$1
    shift
    run callsift check --against=main --format=json suite "$@"
    expect_status "$_wanted"
    expect_no_temporary_files
}

# All that git knows of the user's repository, and the bytes of its index.
state() {
    cksum <.git/index
    git worktree list
    git for-each-ref
    cat .git/HEAD
    git --no-optional-locks status --short
}

test_an_uncommitted_edit_fails_and_is_shown() {
    project
    against 0
    expect_json 'unchanged []' '.rows[].status, .causes'
    edit app.c 's/k < 10/k < 20/'
    lines words >staged && git add staged
    state >../before
    against 1
    state | expect_output ../before
    expect_json 'weigh tally app.c 5' '.causes[0] | .function, .inlined_in, .edit.file, .edit.line'
    GITHUB_SERVER_URL=https://git.example GITHUB_REPOSITORY=a/b GITHUB_SHA=c0ffee \
        run callsift check --against=main --format=markdown suite
    expect_text '](https://git.example/a/b/blob/c0ffee/app.c#L5)'
    expect_match '^\+ 5 \| +for \(int k = 0; k < 20; k\+\+\)$'
}

test_the_base_is_where_the_branch_left_and_not_the_tip() {
    project
    git checkout -q main
    edit app.c 's/k < 10/k < 20/' && commit
    git checkout -q topic
    edit app.c 's/k < 10/k < 15/' && commit
    against 1 --keep=../kept
    expect_text "The base is $(git rev-parse --short=10 topic^)"
    expect_json "$(callsift total ../kept/base/run.out) $(callsift total ../kept/run.out)" \
        '.rows[0].total.Ir | .old, .new'
}

test_a_speed_up_needs_no_accept() {
    project
    edit app.c 's/k < 10/k < 8/'
    against 0
    expect_json true '.rows[0].total.Ir.delta < 0'
}

test_a_macro_in_a_header_without_code_is_the_edit() {
    project
    mkdir include
    lines '#define ROUNDS 10' '#define STEPS (ROUNDS + 1)' >include/rounds.h
    edit app.c 's/k < 10/k < STEPS/; 1s|^|#include "include/rounds.h"\
|'
    commit && git branch -f main
    edit include/rounds.h 's/ROUNDS 10/ROUNDS 20/'
    against 1
    expect_json 'weigh include/rounds.h 1' '.causes[0] | .function, .edit.file, .edit.line'
}

test_what_else_differs_is_listed_where_no_function_was_edited() {
    project
    lines 'cc -O2 -gdwarf-4 -static app.c -o app' >build.sh
    lines "run '--build=sh build.sh' -- ./app" >suite
    commit && git branch -f main
    edit build.sh s/-O2/-O0/
    edit app.c 's|^    tally();|& // only a comment|'
    run callsift check --against=main suite
    expect_status 1
    expect_text 'No edited function explains this change. What else differs: the compiler or its flags,'
    expect_text build.sh
    expect_match 'different compilers or flags .*-O2.*, then .*-O0' "$ERR"
}

test_a_build_that_fails_names_its_side_and_shows_its_output() {
    project
    lines 'not C' >>app.c
    against 2
    expect_match '^callsift: the build of the working tree exited with status 1: cc -O2' "$ERR"
    expect_text 'app.c:18' "$ERR"
    commit && git branch -f main && write_app
    against 2
    expect_match '^callsift: the build of the base \([0-9a-f]{10}\) exited with status 1' "$ERR"
}

test_plain_check_builds_too_and_keeps_quiet_about_it() {
    write_app
    lines "run '--build=echo noise; cc -O2 -gdwarf-4 -static app.c -o app' -- ./app" >suite
    succeeds callsift check --accept suite
    expect_no_text noise
    edit app.c 's/k < 10/k < 20/'
    run callsift check --format=json suite
    expect_status 1
    expect_json 'weigh tally null' '.causes[0] | .function, .inlined_in, .edit'
}

test_builds_that_write_one_program_do_not_mix() {
    write_app
    edit app.c 's/k < 10/k < N/'
    for n in 10 40; do
        lines "n$n '--build=cc -DN=$n -O2 -static app.c -o app' -- ./app" >>suite
    done
    json check --accept suite
    [ "$(callsift total baseline/n40.out)" -gt $((3 * $(callsift total baseline/n10.out))) ] ||
        fail 'both ran one build'
}

test_a_benchmark_that_the_base_lacks_is_new_unless_it_was_renamed() {
    project 'run -- ./app' 'gone -- ./app 1'
    edit app.c 's/k < 10/k < 20/'
    lines "* $BUILD_APP" 'run --fail-total=none -- ./app' 'added -- ./app' >suite
    against 0
    expect_json 'changed new' '.rows[].status'
    expect_text 'gone has left the suite'
    lines "* $BUILD_APP" 'renamed -- ./app' >suite
    against 1
}

test_a_base_without_a_suite_file_may_be_unable_to_run() {
    project
    git rm -q --cached suite && git commit -qm 'no suite' && git branch -f main
    edit app.c 's/k < 10/k < 20/'
    against 1
    edit app.c 's/argc > 2/0/'
    lines "run $BUILD_APP -- ./app 1 2" "other '--build=cp app copy && test -f suite' -- ./copy" >suite
    against 0
    expect_json 'new new' '.rows[].status'
    expect_text 'cannot run it: ./app exited with status 1'
    expect_text 'cannot run it: the build exited with status 1'
}

test_a_benchmark_of_both_that_fails_on_the_base_is_an_error() {
    project
    edit app.c 's/argc > 2/0/'
    edit suite 's|-- ./app|& 1 2|'
    against 2
    expect_match 'run, on the base .*exited with status 1' "$ERR"
    lines 'run -- ./app' >suite
    against 2
    expect_text 'say how to build it' "$ERR"
}

test_a_new_label_passes_and_the_rest_of_the_run_is_still_judged() {
    project
    edit app.c 's/^    tally();/& CALLGRIND_DUMP_STATS_AT("first"); for (int i = 0; i < 50000; i++) sink++;/'
    commit && git branch -f main
    edit app.c 's/"first");/& tally(); CALLGRIND_DUMP_STATS_AT("second");/'
    against 0
    expect_json 'new' '.rows[] | select(.part == "second") | .status'
    edit app.c 's/i < 50000/i < 90000/'
    against 1
    expect_json 'run total' '.failures[] | .benchmark, .kind'
}

test_a_new_label_on_old_work_hides_nothing() {
    project
    edit app.c 's/^    tally();/& CALLGRIND_DUMP_STATS_AT("all");/'
    against 0
    edit app.c 's/k < 10/k < 20/'
    against 1
    expect_json 'run total' '.failures[] | .benchmark, .kind'
    expect_text 'may hold old work'
}

test_a_new_function_passes_and_the_rest_of_the_run_is_still_judged() {
    project "run '--each=BM_*' -- ./app"
    new='__attribute__((noinline)) void BM_x(void) { for (int i = 0; i < 90000; i++) sink++; }'
    edit app.c "s/^int main/$new\\n&/; s/^    tally();/& BM_x();/"
    against 0
    expect_json 'null true BM_x true' '.rows | sort_by(.part)[] | .part, .passed'
    edit app.c 's/k < 10/k < 11/'
    against 1
    expect_json 'run total' '.failures[] | .benchmark, .kind'
}

test_new_functions_are_set_aside_once_and_only_under_the_root() {
    project "run '--each=BM_*' -- ./app" "part '--each=BM_*' --root=tally -- ./app"
    inner='__attribute__((noinline)) void BM_in(void) { for (int i = 0; i < 9000; i++) sink++; }'
    outer='__attribute__((noinline)) void BM_out(void) { BM_in(); sink++; }'
    edit app.c "s/^int main/$inner $outer\\n&/; s/^    tally();/& BM_out();/; s/k < 10/k < 11/"
    against 1
    expect_json 'run part' '.failures[] | .benchmark'
}

test_a_library_that_runs_other_code_too_is_no_harness() {
    project "run '--each=BM_*' -- ./app"
    lines '#include <stdlib.h>' 'static int key;' \
        'static int other(const void *a, const void *b) { (void)a, (void)b; tally(); return 0; }' \
        '#define RUN(f) qsort((int[2]){0}, 2, sizeof key, f)' >run.h
    edit app.c 's/^int main/#include "run.h"\n&/; s/^    tally();/    RUN(other);/'
    commit && git branch -f main
    new='int BM_x(const void *a, const void *b) { return a == b; }'
    edit app.c "s/^int main/$new\\n&/; s/RUN(other);/& RUN(BM_x);/; s/k < 10/k < 20/"
    against 1
}

test_a_speed_up_beside_a_new_function_passes() {
    project "run '--each=BM_*' -- ./app"
    new='__attribute__((noinline)) void BM_x(void) { for (int i = 0; i < 90000; i++) sink++; }'
    edit app.c "s/^int main/$new\\n&/; s/^    tally();/& BM_x();/; s/k < 10/k < 8/"
    against 0
    expect_text 'It has fallen'
    against 1 --ignore=nothing
    expect_text 'their share under its filter is not known'
}

test_a_function_that_was_inlined_before_hides_nothing() {
    project "run '--each=weigh*' -- ./app"
    edit app.c 's/^    tally();/& for (int i = 0; i < 200000; i++) sink++;/'
    commit && git branch -f main
    edit app.c 's/^static void weigh/__attribute__((noinline)) &/; s/k < 10/k < 20/'
    against 1
    expect_text 'may hold old work'
}

test_a_suite_that_has_moved_is_still_compared() {
    project
    mkdir perf && git mv suite app.c perf && commit && git branch -f main
    mv perf bench && mkdir perf && lines "b $BUILD_APP -- ./app" >bench/suite
    edit bench/app.c 's/k < 10/k < 20/'
    run callsift check --against=main bench/suite
    expect_status 1
    cp bench/app.c perf && git checkout -q perf/suite && rm -r bench && git mv perf bench
    run callsift check --against=main --format=json bench/suite
    expect_status 1
    expect_json weigh '.causes[0].function'
    git mv bench perf && mkdir other && git rm -qf perf/suite
    lines "run '--build=cc -O2 -static ../perf/app.c -o app' -- ./app" >other/suite
    run callsift check --against=main other/suite
    expect_status 1
}

test_a_suite_file_that_the_base_cannot_read_excuses_nothing() {
    project
    cp suite good && cp app.c good.c && lines "run '" >suite && lines broken >>app.c
    commit && git branch -f main
    mv good suite && mv good.c app.c
    against 2
    expect_text 'the build of the base' "$ERR"
}

test_keep_does_not_overwrite_a_baseline() {
    project
    succeeds callsift check --accept suite
    against 2 --keep=baseline
    expect_text 'would overwrite the baseline' "$ERR"
}

test_a_variable_that_is_passed_on_means_the_base_there() {
    # shellcheck disable=SC2016 # for the benchmark's shell
    project 'run --env=HERE -- sh -c '\''exec "$HERE/app"'\'
    edit app.c 's/k < 10/k < 20/'
    HERE=$(pwd -P) against 1
}

test_a_build_beside_the_repository_leaves_nothing() {
    project "run '--build=mkdir -p ../out && cc -O2 -static app.c -o ../out/app' -- ../out/app"
    edit app.c 's/k < 10/k < 20/'
    against 1
}

test_another_build_command_is_pointed_out() {
    project
    edit suite 's/-O2/-O1/'
    against 0
    expect_text 'its effect is not measured' "$ERR"
}

test_counts_do_not_depend_on_the_folders() {
    # The base must have room for a path as long.
    mkdir a-folder-of-some-length && cd a-folder-of-some-length || exit
    project
    mkdir bench
    edit app.c 's/^    tally();/for (const char *volatile c = __FILE__; *c; c++) tally();/'
    # shellcheck disable=SC2016 # for the build's shell
    lines 'run --fail-total=0 '\''--build=cc -O2 -static "$PWD/../app.c" -o app'\'' -- ./app' >bench/suite
    commit && git branch -f main
    json check --against=main bench/suite
    expect_json unchanged '.rows[].status'
    expect_no_temporary_files
}

test_a_path_into_the_repository_means_the_base_there() {
    project
    lines "run $BUILD_APP -- '$(pwd -P)/app'" >suite
    commit && git branch -f main
    edit app.c 's/k < 10/k < 20/'
    against 1
    expect_json '[]' .warnings
}

test_one_program_on_both_sides_is_an_error() {
    project
    mkdir ../shared
    out=$(cd ../shared && pwd -P)
    lines "run '--build=cc -O2 -static app.c -o $out/app' -- $out/app" >suite
    edit app.c 's/k < 10/k < 20/'
    against 2 --jobs=1
    expect_text 'let the build write only inside the repository' "$ERR"
    cc -O2 -gdwarf-4 -static "$(pwd -P)/app.c" -o "$out/app"
    lines "run -- $out/app" >suite
    against 2
    expect_text 'built from the working tree' "$ERR"
    lines "run $BUILD_APP -- app" >suite
    PATH=$PWD:$PATH against 2
    expect_text "which is the working tree's" "$ERR"
}

test_the_base_has_its_submodules_and_tags() {
    repository library
    (cd library && lines '#define N 10' >n.h && commit)
    project
    git -c protocol.file.allow=always submodule -q add ../library lib
    edit app.c 's/k < 10/k < N/; 1s|^|#include "lib/n.h"\
|'
    edit suite 's/--build=/&git describe --tags \&\& /'
    commit && git branch -f main && git tag v1
    (cd lib && edit n.h s/10/20/ && commit)
    commit
    against 1
    expect_json 'weigh lib/n.h' '.causes[0] | .function, .edit.file'
}

test_a_hook_does_not_send_git_to_the_users_repository() {
    project
    edit app.c 's/k < 10/k < 20/' && commit
    state >../before
    GIT_DIR=$PWD/.git GIT_INDEX_FILE=$PWD/.git/index against 1
    state | expect_output ../before
}

test_each_obstacle_says_what_to_do() {
    project
    commit && git checkout -q main && commit && git checkout -q topic
    refuses 'no commit named mian; name a branch' callsift check --against=mian suite
    refuses 'git fetch origin main:refs/remotes/origin/main' callsift check --against=origin/main suite
    refuses 'leave out --accept' callsift check --against=main --accept suite
    git clone -q --depth=1 --no-single-branch "file://$PWD" ../shallow
    refuses 'shallow clone.*--unshallow.*fetch-depth: 0' \
        callsift check --against=origin/main ../shallow/suite
    git checkout -q --orphan other && commit
    refuses 'no commit in common' callsift check --against=main suite
    mkdir ../plain && cp suite ../plain
    GIT_CEILING_DIRECTORIES=$(dirname "$PWD") refuses 'not in a git repository|not a git repository' \
        callsift check --against=main ../plain/suite
    expect_no_temporary_files
}

test_a_shallow_clone_serves_if_it_reaches_the_base() {
    project
    commit && git branch -f main
    edit app.c 's/k < 10/k < 20/' && commit
    git clone -q --depth=2 "file://$PWD" ../shallow
    run callsift check --against=HEAD^ ../shallow/suite
    expect_status 1
}

test_an_interrupt_ends_the_builds_and_leaves_nothing() {
    write_sleeper
    here=$PWD
    project
    lines "run '--build=mkdir -p ro/x; chmod a-w ro; test -f edited || { cd \"$here\"; ./sleeper; }' -- true" >suite
    commit && git branch -f main && lines >edited
    state >../before
    cd ..
    interrupt TERM check --against=main project/suite
    cd project && chmod u+w ro
    state | expect_output ../before
}

test_the_bisect_of_the_guide_finds_the_commit() {
    project
    mv suite bench.suite && commit && git tag v1.0
    lines 'not C' >>app.c && commit
    write_app && commit
    edit app.c 's/k < 10/k < 20/' && commit
    culprit=$(git rev-parse HEAD)
    commit
    sed -n '/^cp bench.suite/,/^\.Ed/{/^\./d;s/\\e/\\/g;s/\\(aq/'\''/g;p;}' "$ROOT/src/callsift-ci.7" >../recipe
    run sh -e ../recipe
    expect_text "$culprit is the first bad commit"
}

# ---- Counts that do not repeat

# unsteady EXTRA: each run goes round 100,000 times, and so many more than the one before it.
unsteady() {
    cat >app.c <<END
#include <stdio.h>
int main(void)
{
    FILE *runs = fopen("runs", "a");
    long count = 100000 + ftell(runs) * $1;
    for (volatile long i = 0; i < count; i++)
        continue;
    return fputc('x', runs) == EOF;
}
END
}

test_accept_refuses_counts_that_differ_by_over_half_the_limit() {
    lines "run $BUILD_APP --fail-total=10% -- ./app" >suite
    for extra in 6000 -6000; do
        unsteady $extra
        run callsift check --accept suite
        expect_status 2
        expect_match 'do not repeat: run had [0-9,]+ Ir in one run .*limit of 10%.*by the clock' "$ERR"
        [ ! -e baseline/run.out ] || fail 'it was accepted'
    done
    unsteady 4000
    rm runs
    succeeds callsift check --accept suite
    expect_equal xx "$(cat runs)"
}

test_the_base_runs_again_only_where_the_totals_differ() {
    project
    lines '#!/bin/sh' "printf x >>'$PWD/../runs'" 'exec ./app' >counted
    chmod +x counted
    lines "run $BUILD_APP -- ./counted" >suite
    commit && git branch -f main
    against 0
    expect_equal xx "$(cat ../runs)"
    unsteady 6000 && lines runs >>.gitignore && commit && git branch -f main
    edit app.c s/100000/100001/
    against 2
    expect_match 'the counts of the base .* do not repeat' "$ERR"
    expect_equal xxxxx "$(cat ../runs)"
}
