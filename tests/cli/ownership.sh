# --mine, inlined frames and the causes of a change agree on whose code a function is.
use inlined
use graphs

# twice SOURCE [FLAG...]: records old with a SIZE of 1,000, and new with one of 9,000.
twice() {
    for side in old:1000 new:9000; do
        compile "$@" -DSIZE="${side#*:}"
        record "${side%:*}" ./app
    done
}

expect_cause() {
    expected=$1
    shift
    any_json diff "$@" old new
    expect_json true ".causes[0].function | test(\"$expected\")"
}

# The debug information places the header in /usr/include.
header_library() {
    mkdir headers
    cat >headers/digest.h <<'END'
namespace digest {
__attribute__((noinline)) inline long sum(int size)
{
    volatile long total = 0;
    for (int i = 0; i < size; i++)
        total = total + i;
    return total;
}
}
END
    cat >app.cc <<'END'
#include <digest.h>
__attribute__((noinline)) long edited() { return digest::sum(SIZE) + 1; }
int main() { return edited() == 0; }
END
    twice app.cc -I "$PWD/headers" -fdebug-prefix-map="$PWD/headers=/usr/include"
}

test_diff_does_not_blame_a_header_that_mine_hides() {
    header_library
    any_json top new
    expect_json /usr/include/digest.h 'row("digest::sum(int)").file'
    any_json top --mine new
    expect_json '' 'row("digest::sum(int)")'
    expect_cause '^edited'
    expect_cause '^edited' --mine
    expect_cause '^digest::sum' --own=digest.h
}

test_diff_blames_a_library_that_the_user_owns() {
    cat >app.cc <<'END'
#include <cstring>
static char text[10000];
__attribute__((noinline)) size_t edited() { return strlen(text + 9000 - SIZE) + 1; }
int main() { memset(text, 'a', 9000); return edited() == 0; }
END
    twice app.cc -fno-builtin
    expect_cause '^edited'
    expect_cause strlen --own=strlen
}

# With no prologue, its first instruction is the intrinsic's, and so Valgrind gives it that file.
test_a_function_that_begins_with_an_intrinsic_is_the_users() {
    [ "$(uname -m)" = x86_64 ] || skip 'needs x86'
    cat >app.c <<'END'
#include <xmmintrin.h>
float values[4];
__attribute__((noinline)) void edited(float *at)
{
    _mm_storeu_ps(at, _mm_sqrt_ps(_mm_loadu_ps(at)));
    for (volatile int i = 0; i < SIZE; i++)
        continue;
}
int main(void) { edited(values); }
END
    twice app.c
    any_json top new
    [ "$(query 'row("edited").file | endswith("intrin.h")')" = true ] || skip 'needs another compiler'
    expect_cause '^edited'
    any_json top --mine new
    expect_json true 'row("edited").file | endswith("app.c")'
}

test_a_library_with_source_does_not_make_a_program_without_any_foreign() {
    for side in old:100 new:300; do
        lines 'events: Ir' ob=/p/app 'fl=???' fn=main '0 1' cfn=work 'calls=1 0' "0 ${side#*:}" \
            fn=work "0 ${side#*:}" fl=/b/libgcc/libgcc2.c fn=__divti3 '9 5' >"${side%:*}"
    done
    any_json top --mine new
    expect_json 300 'row("work").self.Ir'
    expect_cause work
}

test_a_library_is_not_taken_for_a_renamed_one_unless_the_user_owns_it() {
    graph 'main 1' 'main /usr/lib/libz.so:pack 1 100' '/usr/lib/libz.so:pack 100' >old
    sed s/pack/zip/ old >new
    any_json diff old new
    expect_json 'gone new' '[.rows[].status] | sort[]'
    any_json diff --own=libz old new
    expect_json '' '.rows[].status | select(. == "gone" or . == "new")'
}

test_a_hidden_file_has_no_lines_even_without_addresses() {
    lines 'events: Ir' ob=app fl=a.c fn=main '1 5' fi=vendor/b.h '7 20' >p.out
    any_json top --mine --hide=vendor/ --by=line p.out
    expect_json 'a.c 0 20 a.c 1 5' '.rows[] | .file, .line // 0, .self.Ir'
}

# Calls to a shared library go through stubs without names, which a comparison counts as one. If
# that were a library, main would share the blame, since its call of a stub costs more too.
test_stubs_pass_a_change_to_the_caller_that_calls_more() {
    for side in old:1 new:9; do
        calls=${side#*:}
        lines 'events: Ir' 'ob=???' 'fl=???' fn=0x10 '0 1' cob=lib.so cfi=a.c cfn=edited 'calls=1 1' \
            "0 $((1 + 101 * calls))" fn=0x20 "0 $calls" cob=lib.so cfi=a.c cfn=helper "calls=$calls 1" \
            "0 ${calls}00" ob=lib.so fl=a.c fn=helper "1 ${calls}00" fn=edited '1 1' 'cob=???' \
            'cfi=???' cfn=0x20 "calls=$calls 0" "1 $((101 * calls))" fn=main '1 1' 'cob=???' 'cfi=???' \
            cfn=0x10 'calls=1 0' "1 $((2 + 101 * calls))" >"${side%:*}"
    done
    any_json diff old new
    expect_json 'edited 808' '.causes[] | .function, .delta'
}

# crunch FILE NAME COST: main, which has debug information, calls a function of that file.
crunch() {
    lines 'events: Ir' ob=/home/me/app fl=main.c fn=main '1 1000' "cfi=$1" "cfn=$2" 'calls=10 1' \
        "2 $3" "fl=$1" "fn=$2" "1 $3"
}

test_a_function_without_source_may_still_be_the_cause() {
    crunch '???' crunch 50000 >old
    crunch '???' crunch 90000 >new
    any_json top --mine new
    expect_json '' 'row("crunch")'
    expect_cause '^crunch'
}

test_a_rename_pairs_wherever_the_source_seems_to_be() {
    for file in '???' /home/me/_deps/lib.h; do
        crunch "$file" crunch 50000 >old
        crunch "$file" munch 50000 >new
        passes --fail-function=5%
    done
}
