# Names that people can read, and type back.
use inlined
use calls

# shown COLUMNS OPTION...: the names that top shows for p.out, one to a line.
shown() {
    script --version 2>/dev/null | grep -q util-linux || skip "needs util-linux's script"
    columns=$1
    shift
    NO_COLOR=1 script -qec "stty cols $columns; callsift top $* p.out" /dev/null </dev/null | tr -d '\r' >screen
    # Where the column begins and ends, in characters.
    jq -Rrs 'split("\n")[2:] | (.[0] | index("function")) as $start | (.[0] | index("  file")) as $stop |
        .[1:][] | select(test("^ *[0-9]")) | .[$start:$stop] | sub(" +$"; "") |
        select(test("^\\([0-9,]+ more\\)$") | not)' screen
}

expect_every_name_is_accepted() {
    callsift top --rows=0 --match=/app --format=json p.out | jq -r '.rows[].function' >full
    for columns in 60 80 200; do
        shown $columns --rows=0 --match=/app >names
        expect_equal "$(wc -l <full)" "$(wc -l <names)" "rows at $columns columns"
        paste names full
    done >pairs
    sort -u -o pairs pairs
    while IFS='	' read -r name _; do
        callsift calls --depth=0 --format=json -- "$name" p.out 2>&1 || fail "'$name' is refused"
    done <pairs >found
    jq -rs --rawfile pairs pairs '. as $found | $pairs | rtrimstr("\n") | split("\n") | to_entries[] |
        (.value | split("\t")) as [$name, $whole] |
        select(any($found[.key].rows[]; .function == $whole) | not) |
        "\($name) does not find \($whole)"' found >missed
    expect_output missed </dev/null
}

test_every_name_of_a_cxx_program_can_be_typed_back() {
    recorded p.out containers.cc
    sed 's|/containers$|/app|' p.out >renamed
    mv renamed p.out
    expect_every_name_is_accepted
    inlined g++
    expect_every_name_is_accepted
}

test_every_name_of_a_rust_program_can_be_typed_back() {
    inlined rustc
    expect_every_name_is_accepted
    inlined rustc -C symbol-mangling-version=v0
    expect_every_name_is_accepted
}

# finds TYPED NAME...
finds() {
    json calls --depth=0 "$1" p.out
    shift
    expect_json "$*" '[.rows[].function] | sort[]'
}

test_a_tail_of_a_name_means_that_function() {
    get='int ns::detail::lexer<char, int>::get(bool) const'
    sort='void std::sort<shop::rank(int)::{lambda()#1}>(int)'
    flat "$get=9" 'shop::rank(int)=8' "$sort=7" 'Map::operator[](int)=6' '<app::Index as app::Eval>::eval=5' \
        'app::sum::<u8>=4' 'get=3' 'main.fill=2' 'shop::rank(int) [clone .cold]=1' >p.out
    finds lexer::get "$get"
    finds 'lexer<char,int>::get(bool)' "$get"
    finds '...lexer<...>::get(...) const' "$get"
    finds get get
    finds shop::rank 'shop::rank(int)' 'shop::rank(int) [clone .cold]'
    finds 'operator[]' 'Map::operator[](int)'
    finds Index::eval '<app::Index as app::Eval>::eval'
    finds app::sum 'app::sum::<u8>'
    finds fill main.fill
    succeeds callsift total --root=rank p.out
    expect_line 9 # with its clone
    refuses "did you mean 'lexer::get'" callsift calls lexr::get p.out
    refuses "did you mean 'shop::rank'" callsift calls warehouse::rank p.out
}

test_the_type_and_the_method_go_last() {
    json='nlohmann::json_abi_v3_11_2::basic_json<std::map, std::vector, bool, long, unsigned long, double>'
    flat "bool nlohmann::json_abi_v3_11_2::detail::lexer<$json>::next_byte(std::initializer_list<int>) [clone .isra.0]=9" \
        "$json::basic_json($json const&)=8" "$json::basic_json($json&&)=7" \
        "shop::rank(std::vector<int, std::allocator<int> >&, long, long)::{lambda(int, int)#1}::operator()(int, int) const=6" >p.out
    shown 80 >names
    expect_match 'lexer::next_byte\(…\)$' names
    expect_match 'basic_json\(… const&\)$' names
    expect_match 'basic_json\(…&&\)$' names
    expect_match 'rank::\{lambda…#1\}::operator\(\)' names
    expect_no_text clone names
}

test_a_narrow_frame_shows_the_type_and_the_method() {
    lines 'main;nlohmann::json_abi_v3_11_2::detail::lexer<int>::scan() 8' \
        'main;nlohmann::json_abi_v3_11_2::detail::lexer<int>::get() 3' 'main 89' >p.folded
    succeeds callsift flame p.folded
    expect_text '>lexer::scan</text>'
    expect_text '>get</text>'
}

test_demangle_gives_the_names_that_valgrind_would() {
    need c++filt
    inlined g++
    json top p.out
    query '.rows[] | select(.function | startswith("shop::")) | [.function, .self.Ir]' >named
    record p.out --demangle=no ./app
    succeeds callsift top p.out
    expect_text '--demangle makes them readable'
    json top --demangle p.out
    query '.rows[] | select(.function | startswith("shop::")) | [.function, .self.Ir]' | expect_output named
    succeeds callsift --demangle --auto=no p.out
    expect_text 'shop::make(int)'
    warns 'c\+\+filt is not on the PATH' env PATH=/nowhere "$(command -v callsift)" top --demangle p.out
}

test_a_legacy_build_of_rust_pairs_with_a_v0_build() {
    flat 'app::Index::add=90' 'app::main::{{closure}}=20' '<app::Set<T> as core::fmt::Debug>::fmt=7' \
        '<app::Set<T> as core::fmt::Display>::fmt=5' 'app::sum=30' | sed 's/^fl=.*/fl=a.rs/' >old
    flat '<app::Index>::add=50' 'app::main::{closure#0}=10' '<app::Set<u8> as core::fmt::Debug>::fmt=3' \
        '<app::Set<u8> as core::fmt::Display>::fmt=1' 'app::sum::<u8>=4' 'app::sum::<i8>=4' |
        sed 's/^fl=.*/fl=a.rs/' >new
    json diff --demangle old new
    expect_json 'changed -40 -22 -10 -4 -4' '([.rows[].status] | unique[]), .rows[].self.Ir.delta'
    json diff --demangle new new
    expect_json '[]' .rows
}

# Both constructors have one name once they are demangled, and one calls the other through g.
test_names_that_become_one_do_not_count_twice() {
    need c++filt
    lines 'creator: callgrind-3' 'events: Ir' fn=main '1 1' cfn=_ZN1AC1Ev 'calls=1 1' '1 70' cfn=r 'calls=1 1' '1 2' \
        fn=_ZN1AC1Ev '1 10' cfn=g 'calls=1 1' '1 60' fn=g '1 20' cfn=_ZN1AC2Ev 'calls=1 1' '1 40' \
        fn=_ZN1AC2Ev '1 40' fn=r '1 1' "cfn=r'2" 'calls=1 1' '1 1' "fn=r'2" '1 1' \
        fn=main cfn=g 'calls=1 1' '1 500' fn=g '1 500' >p.out
    json top --demangle p.out
    expect_json false 'row("A::A()").exact'
}
