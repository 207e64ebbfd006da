# The architecture that src/README.md describes, held against the source and its object files.

# What each layer may include, beside itself.
allowed() {
    case $1 in
    base) ;;
    model | output) echo base ;;
    read | analysis) echo base model ;;
    symbols) echo base model analysis ;;
    view) echo base model analysis symbols ;;
    report) echo base model analysis symbols view output ;;
    load) echo base model read symbols ;;
    classic) echo base model analysis symbols view output report ;;
    browse) echo base model analysis symbols load view output report ;;
    suite) echo base model read analysis symbols load view output report record ;;
    record) echo base model output ;;
    cli) echo base model read analysis symbols load view output report classic browse record suite ;;
    *) fail "unknown layer $1" ;;
    esac
}

# sources LAYER
sources() {
    for folder in "$ROOT/src/$1" "$ROOT/include/callsift/$1"; do
        [ ! -d "$folder" ] || find "$folder" -name '*.[ch]'
    done
}

# matches LAYER REGEX: prints the lines that match, with their files.
matches() {
    sources "$1" | while read -r file; do grep -nE -e "$2" "$file" /dev/null || :; done
}

layers() {
    for folder in "$ROOT"/src/*/ "$ROOT"/include/callsift/*/; do basename "$folder"; done | sort -u
}

test_includes_point_one_way() {
    for layer in $(layers); do
        below=$(allowed "$layer")
        pattern=$(echo "$layer${below:+ $below}" | tr ' ' '|')
        matches "$layer" '^ *# *include *["<]callsift/' >includes
        expect_text callsift/ includes
        ! grep -vE "callsift/($pattern)/[a-z0-9_/]*\\.h[\">]" includes || fail "$layer reaches too far"
    done
}

test_no_include_goes_round_the_public_headers() {
    names=$(layers | tr '\n' '|')
    for layer in $(layers); do
        matches "$layer" "^ *# *include *\"(\\.\\./)*(${names}src|include)/" >includes
        expect_output includes </dev/null
    done
}

test_only_the_command_line_prints_diagnostics_or_exits() {
    for layer in $(layers); do
        [ "$layer" != cli ] || continue
        matches "$layer" '(^|[^a-z_])(exit|_Exit|abort|perror|printf|puts)\(|[(,] *stderr' |
            sed '/arena\.c:.*abort/d' >uses # only if no hook for running out of memory is set
        expect_output uses </dev/null
    done
}

# symbols LAYER KIND-REGEX: the symbols of those kinds in the layer's object files.
symbols() {
    sources "$1" | sed -n "s|^$ROOT/\(src/.*\)\.c\$|\1.o|p" | (cd "$BUILD" && xargs nm -P) |
        awk -v kinds="$2" '$2 ~ kinds { print $1 }' | sort -u
}

# A declaration can hide a call from the includes, but not from the linker.
test_no_layer_calls_upward() {
    need nm
    for layer in $(layers); do
        symbols "$layer" '^[TDRB]$' >"defined.$layer"
    done
    expect_match 'cli_run$' defined.cli
    for layer in $(layers); do
        symbols "$layer" '^U$' >used
        expect_match . used
        for other in $(layers); do
            case " $layer $(allowed "$layer") " in *" $other "*) continue ;; esac
            comm -12 used "defined.$other" >calls
            [ ! -s calls ] || fail "$layer calls into $other:" "$(cat calls)"
        done
    done
}

# tsort names the files of each circle.
test_no_files_call_each_other_in_a_circle() {
    need nm tsort
    (cd "$ROOT" && find src -name '*.c') | sed 's/c$/o/' | (cd "$BUILD" && xargs nm -PA) |
        sed 's/\.o: /.c /' >all
    awk 'NR == FNR { if ($3 ~ /^[TDRB]$/) defined_in[$2] = $1; next }
        $3 == "U" && $2 in defined_in { print $1, defined_in[$2] }' all all | sort -u >calls
    expect_line 'src/read/load.c src/read/loader.c' calls
    succeeds tsort calls
}

test_views_know_nothing_of_options_styles_or_writers() {
    for command in annotate top calls list diff flame graph; do
        callsift $command --help | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p'
    done | sort -u >options
    expect_line --hide options
    for layer in view analysis; do
        matches $layer "Options|Settings|Report|Style|Writer|($(paste -sd '|' options))([^a-z-]|\$)" >uses
        expect_output uses </dev/null
    done
}

test_only_the_readers_can_change_a_profile() {
    for layer in analysis view report classic; do
        matches $layer '(^|[^a-zA-Z])Profile \*' | sed '/const Profile \*/d' >uses
        expect_output uses </dev/null
    done
}

test_only_symbols_and_the_readers_run_programs() {
    for layer in analysis view report classic output; do
        matches $layer 'base/child\.h' >uses
        expect_output uses </dev/null
    done
}
