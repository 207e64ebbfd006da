# Which functions diff takes for the same one. A false pair is worse than a missed one.
use json
use calls

# profile OBJECT:FILE:FUNCTION=COST...
profile() {
    lines 'events: Ir'
    for entry; do
        place=${entry#*:}
        body=${place#*:}
        lines "ob=${entry%%:*}" "fl=${place%%:*}" "fn=${body%=*}" "1 ${body##*=}"
    done
}

# expect_changes 'FUNCTION STATUS DELTA ...' [OPTION...]: every row, from old to new.
expect_changes() {
    changes=$1
    shift
    json diff "$@" old new
    expect_json "$changes" '.rows[] | .function, .status, .self.Ir.delta'
}

test_folders_program_names_and_library_versions_do_not_matter() {
    profile /a/app:/a/src/m.c:main=5 /lib/libz.so.1.2:/a/z/z.c:deflate=70 >old
    profile /b/c/tool:/b/c/src/m.c:main=5 /usr/lib/libz.so.1.3:/b/z/z.c:deflate=73 >new
    for by in function file object; do
        any_json diff --by=$by old new
        expect_json 'changed 3' '.rows[] | .status, .self.Ir.delta'
    done
}

test_clones_fold_into_their_function() {
    flat f=100 >old
    for clone in f.constprop.0 f.isra.12 f.part.3 f.cold f.cold.1 f.lto_priv.0 f.llvm.123456789 \
        f.part.0.constprop.1.isra.0 'f [clone .cold]' 'f [clone .isra.0] [clone .cold]' \
        f::h0123456789abcdef f::h0123456789abcdef.llvm.42; do
        flat f=10 "$clone=95" >new
        expect_changes 'f changed 5'
    done
}

test_names_that_only_look_like_clones_stay_apart() {
    flat f=100 >old
    for name in f.partition f.colder f.part f::h0123 f::handle_everything; do
        flat f=100 "$name=7" >new
        expect_changes "$name new 7"
    done
}

test_a_call_to_its_own_cold_part_is_not_another_call_of_the_function() {
    { flat main=1 && call f 3 1 100 && lines fn=f '1 100'; } >old
    { flat main=1 && call f 3 1 100 && lines fn=f '1 10' && call f.cold 2 1 90; } >new
    lines fn=f.cold '1 90' >>new
    expect_changes '' --inclusive=yes
    succeeds callsift diff --fail-function=calls:0 old new
}

test_static_functions_of_one_name_stay_apart() {
    profile app:/a/x.c:helper=100 app:/a/y.c:helper=500 >old
    profile app:/b/x.c:helper=500 app:/b/y.c:helper=101 >new
    expect_changes 'helper changed 400 helper changed -399'
}

test_files_of_one_name_are_told_apart_by_their_folders() {
    profile app:/a/net/util.c:helper=100 app:/a/db/util.c:helper=500 >old
    profile app:/b/db/util.c:helper=500 app:/b/net/util.c:helper=107 >new
    expect_changes 'helper changed 7'
}

test_one_name_in_two_libraries_stays_apart() {
    profile /a/libx.so:???:init=100 /a/liby.so:???:init=500 >old
    profile /b/libx.so:???:init=500 /b/liby.so:???:init=101 >new
    expect_changes 'init changed 400 init changed -399'
}

test_a_function_that_moved_is_paired_if_it_is_the_only_one_left() {
    profile app:x.c:helper=100 app:y.c:helper=500 >old
    profile app:x.c:helper=100 app:z.c:helper=503 >new
    expect_changes 'helper changed 3'
    profile app:w.c:helper=101 app:z.c:helper=503 >new
    expect_changes 'helper new 503 helper gone -500 helper new 101 helper gone -100'
}

test_a_changed_signature_is_paired_but_overloads_stay_apart() {
    flat 'f(int)=100' 'f(char)=500' >old
    flat 'f(long)=103' 'f(char)=500' >new
    expect_changes 'f(long) changed 3'
    flat 'f(long)=103' 'f(short)=7' 'f(char)=500' >new
    expect_changes 'f(long) new 103 f(int) gone -100 f(short) new 7'
}

test_different_operators_templates_and_classes_are_no_pair() {
    for pair in 'A::operator<(int)|A::operator<<(int)' 'A::operator()(int)|A::operator[](int)' \
        'A::f(int)|B::f(int)' 'void f<int>(int)|void g<int>(int)' \
        '(anonymous namespace)::f()|(anonymous namespace)::g()' \
        'f(int)::Local::run()|f(int)::Other::run()' '<A as T>::f|<B as T>::f' \
        'main.(*A).Run|main.(*B).Run' '(below main)|(above main)'; do
        flat "${pair%|*}=100" >old
        flat "${pair#*|}=101" >new
        expect_changes "${pair#*|} new 101 ${pair%|*} gone -100"
    done
}

test_renumbered_lambdas_are_one_family() {
    # shellcheck disable=SC2016 # clang's name for a lambda
    for family in 'main::{lambda(int)#@}::operator()(int) const' 'main::$_@::operator()() const' \
        'app::main::{closure#@}' 'void run<main::{lambda(int)#@}>(main::{lambda(int)#@})'; do
        first=$(echo "$family" | tr @ 1) second=$(echo "$family" | tr @ 2)
        third=$(echo "$family" | tr @ 3)
        flat "$first=1900000" "$second=350000" >old
        flat "$first=77" "$second=1900000" "$third=350000" >new
        json diff old new
        expect_json 'changed 77' '.rows[] | .status, .self.Ir.delta'
    done
}

test_lambdas_of_different_functions_are_different_families() {
    lambda='{lambda()#1}::operator()() const'
    flat "f()::$lambda=100" "g()::$lambda=500" >old
    flat "f()::$lambda=500" "g()::$lambda=101" >new
    json diff old new
    expect_json '400 -399' '.rows[].self.Ir.delta'
}

# clang numbers the lambdas of each file from 0, and two files may each have a static run().
test_lambdas_of_static_functions_in_different_files_stay_apart() {
    name="run()::\$_0::operator()() const"
    profile "app:x.cc:run()=1" "app:y.cc:run()=1" "app:x.cc:$name=100" "app:y.cc:$name=500" >old
    profile "app:x.cc:run()=1" "app:y.cc:run()=1" "app:x.cc:$name=500" "app:y.cc:$name=101" >new
    json diff old new
    expect_json '400 -399' '.rows[].self.Ir.delta'
}

test_addresses_make_one_row_for_each_object() {
    profile app:???:0x0000000000001100=100 app:???:0x0000000000001200=500 \
        libz.so:???:0x0000000000001100=9 >old
    profile app:???:0x0000000000001100=507 app:???:0x0000000000001300=100 \
        libz.so:???:0x0000000000002000=11 >new
    json diff old new
    expect_json 'app 7 libz.so 2' '.rows[] | .object, .self.Ir.delta'
}

test_a_function_that_is_gone_names_its_former_callers() {
    shop >old
    sed 's/=alloc/=reserve/;s/^20 50 /20 90 /' old >new
    json diff old new
    expect_json 'gone parse render' 'row("alloc") | .status, (.former_callers | sort[])'
    succeeds callsift diff old new
    expect_match ' alloc .* gone .*parse'
}

test_rename_pairs_what_was_renamed() {
    flat v1_read=100 v1_write=200 >old
    flat read_v2=101 write_v2=200 >new
    expect_changes 'read_v2 changed 1' --rename='s/^v1_(.*)/\1_v2/'
    expect_changes 'read changed 1' --rename='s/^v1_//' --rename='s|_v2$||'
    refuses 'takes s/RE/TEXT/' callsift diff --rename=s/a old new
    refuses 'not a regular expression' callsift diff --rename='s/(/x/' old new
}

test_path_map_pairs_what_is_ambiguous() {
    profile app:src/x.c:helper=100 app:src/y.c:helper=500 >old
    profile app:lib/p.c:helper=101 app:lib/q.c:helper=500 >new
    expect_changes 'helper changed 1' --path-map=src/x.c=lib/p.c --path-map=src/y.c=lib/q.c
}

test_files_are_told_apart_by_folders_at_any_depth() {
    for below in util.c a/util.c a/b/util.c a/b/c/util.c a/b/c/d/util.c; do
        profile "app:/old/net/$below:helper=100" "app:/old/db/$below:helper=500" >old
        profile "app:/new/db/$below:helper=500" "app:/new/net/$below:helper=107" >new
        expect_changes 'helper changed 7'
    done
    below=a/b/c/d/e/f/g/util.c
    profile "app:/old/net/$below:helper=100" "app:/old/db/$below:helper=500" >old
    profile "app:/new/db/$below:helper=500" "app:/new/net/$below:helper=107" >new
    expect_changes 'helper changed 7' --path-map=/old=/new
}

test_libraries_of_one_name_are_told_apart_by_their_folders() {
    for below in plugin.so lib/plugin.so; do
        profile "/old/net/$below:???:init=100" "/old/db/$below:???:init=500" >old
        profile "/new/db/$below:???:init=500" "/new/net/$below:???:init=107" >new
        expect_changes 'init changed 7'
    done
}

test_a_file_whose_folder_was_renamed_is_paired_once_its_namesake_is() {
    profile /a/l.so:/a/net/util.c:helper=100 /a/l.so:/a/db/util.c:helper=500 \
        /a/l.so:/a/x.c:helper=9 '/a/l.so:/a/db/util.c:helper(int)=1' >old
    profile /b/l.so:/b/net/util.c:helper=100 /b/l.so:/b/store/util.c:helper=503 >new
    expect_changes 'helper gone -9 helper changed 3 helper(int) gone -1'
}

test_changed_signatures_are_told_apart_by_their_files() {
    profile 'app:x.c:f(int)=100' 'app:y.c:f(int)=500' >old
    profile 'app:x.c:f(long)=101' 'app:y.c:f(long)=503' >new
    expect_changes 'f(long) changed 3 f(long) changed 1'
}

test_overloads_that_moved_are_told_apart_by_their_signatures() {
    profile 'app:x.c:f(int)=100' 'app:x.c:f(char)=500' >old
    profile 'app:y.c:f(int)=101' 'app:y.c:f(char)=503' >new
    expect_changes 'f(char) changed 3 f(int) changed 1'
}

test_a_function_may_move_and_change_its_signature_at_once() {
    profile 'app:x.c:f(int)=100' >old
    profile 'app:y.c:f(long)=101' >new
    expect_changes 'f(long) changed 1'
}

test_former_callers_come_costliest_first_and_then_by_name() {
    {
        flat gone=130
        for caller in z=10 b=50 y=20 a=50; do
            lines "fn=${caller%=*}" && call gone 1 1 "${caller#*=}"
        done
    } >old
    flat a=50 b=50 y=20 z=10 >new
    json diff old new
    expect_json 'a b y z' 'row("gone").former_callers[]'
}

test_rename_takes_a_name_of_a_million_matches() {
    # A sanitizer measures the rest of the name at each match.
    if [ -n "$SANITIZED" ]; then matches=1000; else matches=1000000; fi
    awk -v n=$matches 'BEGIN { printf "events: Ir\nfn="; while (n--) printf "ab"; print "\n1 5" }' >old
    lines 'events: Ir' fn=f '1 7' >new
    expect_changes 'f changed 2' --rename='s/ab//g' --rename='s/^$/f/'
}

test_two_spellings_of_a_path_pair_with_their_like() {
    profile app:x.c:helper=100 app:./x.c:helper=500 >old
    profile app:./x.c:helper=503 app:x.c:helper=100 >new
    expect_changes 'helper changed 3' --path-map=elsewhere=here
}

test_a_cold_part_that_begins_in_a_header_joins_the_function_that_calls_it() {
    profile app:a.c:f=100 >old
    { profile app:vec.h:f.cold=93 app:a.c:f=10 && lines cfi=vec.h && call f.cold 1 1 93; } >new
    expect_changes 'f changed 3'
}

test_a_family_of_lambdas_is_one_whichever_headers_its_members_begin_in() {
    first='main::{lambda()#1}' second='main::{lambda()#2}'
    profile "app:a.cc:$first=100" "app:vec.h:$second=500" >old
    profile "app:vec.h:$first=100" "app:a.cc:$second=503" >new
    expect_changes 'main::{lambda()#*} changed 3'
}

# nameless ADDRESS:COST...
nameless() {
    lines 'events: Ir' ob=app
    for one; do
        printf 'fn=0x%016x\n0 %s\n' "${one%:*}" "${one#*:}"
    done
}

test_the_nameless_functions_of_one_program_pair_by_address() {
    nameless 16:10 32:10 64:100 80:10 >old
    nameless 16:10 48:10 64:300 80:10 >new
    json diff old new
    expect_json '0x0000000000000040 100 300' '.rows[0] | .function, .self.Ir.old, .self.Ir.new'
    nameless 16:10 32:10 68:300 84:10 >new
    json diff old new
    expect_json '(code without names) 130 330' '.rows[] | .function, .self.Ir.old, .self.Ir.new'
}
