# diff on real builds of a program before and after a change, made in two folders and under two
# names, with no option to help the pairing.
use json

# record_both COMPILER ARGUMENT...: builds and records old.out and new.out. The names have equal
# lengths, so that start-up costs the same.
record_both() {
    need "$1"
    for side in old new; do
        mkdir "$side"
        cp "$DATA"/programs/release*.c "$DATA/programs/lambdas.cc" "$side"
        (
            cd "$side" || exit
            if [ $side = new ]; then set -- "$@" -DAFTER; fi
            "$@" -o "app-$side"
            record "../$side.out" "./app-$side"
            collected >"../$side.total"
        )
    done
}

# The rows' changes sum to that of Valgrind's own totals, by function, file and object.
compare_both() {
    growth=$(($(cat new.total) - $(cat old.total)))
    for by in object file function; do
        json diff --by=$by old.out new.out
        expect_json "$growth $growth" '.total.Ir.delta, ([.rows[].self.Ir.delta] | add)'
    done
}

# toggled_growth FUNCTION: by how much more Valgrind collects in it afterwards.
toggled_growth() {
    record toggled.out --toggle-collect="$1" old/app-old
    before=$(collected)
    record toggled.out --toggle-collect="$1" new/app-new
    echo $(($(collected) - before))
}

# expect_no_rows REGEX
expect_no_rows() {
    expect_json '' ".rows[].function | select(test(\"$1\"))"
}

expect_slower_first() {
    compare_both
    expect_json "$1 changed $(toggled_growth "$1")" '.rows[0] | .function, .status, .self.Ir.delta'
}

expect_release_of_c() {
    expect_slower_first slower
    expect_no_rows '^untouched|^moved|\\.(cold|constprop|lto_priv|llvm)'
    expect_json "release_other.c $(toggled_growth other)" \
        'row("helper") | (.file | sub(".*/"; "")), .self.Ir.delta'
    expect_json 'gone absorber' 'row("absorbed") | .status, .former_callers[]'
    # What the compiler rearranged is still one function, called once, of about the same cost.
    expect_json true '[row("specialised", "split") |
        .status == "changed" and .calls.delta == 0 and (.self.Ir.delta | fabs) < 50] | all'
}

test_c_built_by_gcc() {
    record_both gcc -static -O2 -fipa-cp-clone -gdwarf-4 release.c release_other.c
    expect_text split.cold new.out
    expect_text specialised.constprop new.out
    expect_release_of_c
}

test_c_built_by_gcc_with_link_time_optimisation() {
    record_both gcc -static -O2 -flto -flto-partition=max -gdwarf-4 release.c release_other.c
    expect_text helper.lto_priv new.out
    expect_release_of_c
}

test_c_built_by_clang() {
    record_both clang -static -O1 -gdwarf-4 release.c release_other.c
    expect_release_of_c
}

test_c_without_debug_information() {
    record_both gcc -static -O2 release.c release_other.c
    expect_slower_first slower
    expect_no_rows '^untouched|^moved|\\.cold'
}

test_a_stripped_program_is_one_row() {
    record_both gcc -O2 -s release.c release_other.c
    compare_both
    expect_no_rows '^0x'
    expect_json 'changed app-new' '.rows[0] | .status, (.object | sub(".*/"; ""))'
    expect_json true '.rows[0].self.Ir.delta == .total.Ir.delta'
}

expect_release_of_lambdas() {
    expect_slower_first 'slower(int)'
    expect_no_rows 'slower\\(double|widened'
    # The new lambda and its apply() take a few hundred instructions.
    expect_json true '.rows[1:] | length >= 2 and
        all(.status == "changed" and (.self.Ir.delta | fabs) < 500)'
}

test_lambdas_built_by_gcc() {
    record_both g++ -static -O2 -gdwarf-4 lambdas.cc
    expect_text '{lambda(int)#3}' new.out
    expect_release_of_lambdas
}

test_lambdas_built_by_clang() {
    record_both clang++ -static -O1 -gdwarf-4 lambdas.cc
    expect_text "\$_2" new.out
    expect_release_of_lambdas
}

write_rust() {
    cat <<'END'
use std::hint::black_box;
#[inline(always)]
fn spin(rounds: u32) { for i in 0..rounds { black_box(i); } }
#[inline(never)]
fn slower() { spin(if cfg!(new) { 15000 } else { 10000 }) }
#[inline(never)]
fn untouched() { spin(30000) }
#[inline(never)]
fn apply(action: &dyn Fn()) { black_box(action)() }
fn main() {
    #[cfg(new)]
    apply(&|| spin(10));
    apply(&|| spin(90000));
    apply(&|| spin(20000));
    slower();
    untouched();
}
END
}

# expect_release_of_rust RUSTC-OPTION...
expect_release_of_rust() {
    need rustc
    rustc --version >/dev/null 2>&1 || skip 'needs a Rust toolchain'
    for side in old new; do
        mkdir $side
        write_rust >$side/app.rs
        (
            cd $side || exit
            rustc -C opt-level=1 -C strip=debuginfo -C metadata=$side --cfg $side "$@" \
                app.rs -o "app-$side"
            record "../$side.out" "./app-$side"
            collected >"../$side.total"
        )
    done
    compare_both
    expect_json 'app::slower changed' '.rows[0] | .function, .status'
    expect_no_rows 'untouched|::h[0-9a-f]{16}'
    expect_json '' '.rows[1:][] | select(.self.Ir.delta | fabs > 2000).function'
}

test_rust() {
    expect_release_of_rust
}

test_rust_with_its_newer_mangling() {
    expect_release_of_rust -C symbol-mangling-version=v0
}
