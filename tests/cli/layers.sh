# The architecture that src/README.md describes, as far as the source's text shows it.

# What each layer may include, beside itself.
allowed() {
    case $1 in
    base) ;;
    model | output) echo base ;;
    read | analysis) echo base model ;;
    report) echo base model analysis output ;;
    cli) echo base model read analysis output report ;;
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
        ! grep -vE "callsift/($pattern)/[a-z_/]*\\.h[\">]" includes || fail "$layer reaches too far"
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
