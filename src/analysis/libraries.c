#include "callsift/analysis/libraries.h"

#include "callsift/base/brackets.h"
#include "callsift/base/path.h"
#include "callsift/model/symbol.h"

// The prefixes are separated by single blanks.
static bool starts_with_one_of(Text text, const char *prefixes)
{
    for (const char *prefix = prefixes;; prefix++) {
        size_t same = 0;
        while (same < text.length && prefix[same] > ' ' && prefix[same] == text.bytes[same])
            same++;
        if (prefix[same] <= ' ')
            return true;
        if (!(prefix = strchr(prefix + same, ' ')))
            return false;
    }
}

bool function_starts_thread(const Names *names, const Function *function)
{
    return symbol_starts_thread(names_text(names, function->name));
}

static bool is_dynamic_linker(Text object)
{
    const Text base = path_tail(object, 1);
    return (starts_with_one_of(base, "ld- ld.so ld64.so") && text_find(base, ".so")) ||
           text_is(base, "dyld");
}

bool function_is_in_dynamic_linker(const Names *names, const Function *function)
{
    return is_dynamic_linker(names_text(names, function->object));
}

static bool is_c_library(Text object)
{
    return starts_with_one_of(path_tail(object, 1), "libc.so libc-2 libm.so libm-2") ||
           is_dynamic_linker(object);
}

bool object_is_system(Text object)
{
    return is_c_library(object) ||
           starts_with_one_of(object, "/lib/ /lib32/ /lib64/ /usr/lib/ /usr/lib32/ /usr/lib64/ "
                                      "/usr/libexec/valgrind/ [") ||
           starts_with_one_of(path_tail(object, 1), "libstdc++. libc++. libgcc_s.");
}

// Rust names a method "<TYPE as TRAIT>::NAME". It is the user's if the type or the trait is.
static bool is_standard_name(Text name)
{
    static const char STANDARD[] = "std:: core:: alloc:: hashbrown:: __rustc::";
    const Text stem = brackets_stem(name);
    // Only C++ gives parameters, and there core:: is anyone's.
    if (!text_take_prefix(&name, "<"))
        return starts_with_one_of(stem, stem.length < name.length ? "std:: __gnu_cxx::" : STANDARD);
    const char *as = text_find(name, " as ");
    Text type = as ? text_between(name.bytes, as) : name;
    text_take_prefix(&type, "&");
    text_take_prefix(&type, "mut ");
    return (starts_with_one_of(type, STANDARD) || !text_find(type, "::")) &&
           (!as || starts_with_one_of(text_between(as + strlen(" as "), text_end(name)), STANDARD));
}

bool function_has_standard_name(const Names *names, const Function *function)
{
    const Text name = names_text(names, function->name);
    return is_standard_name(name) || text_is(name, "(below main)") ||
           starts_with_one_of(name, "__rust_ __rdl_ __libc_ __GI_ _int_ _IO_") ||
           text_starts_with(name, "operator new") || text_starts_with(name, "operator delete") ||
           text_is_one_of(name, "malloc calloc realloc free") ||
           (function->file <= NAME_UNKNOWN && // programs often have their own
            text_is_one_of(name, "strdup strndup getdelim asprintf vasprintf")) ||
           function_cpu_routine(names, function).length > 0;
}

static bool has_one_of(Text path, const char *folders)
{
    for (size_t at = 0; at < path.length; at++)
        if (path.bytes[at] == '/' && starts_with_one_of(text_from(path, at), folders))
            return true;
    return false;
}

// "lexkit-2.7.11/src/state.rs", which is all that some tools keep of a path in Cargo's registry.
static bool is_cut_crate(Text path)
{
    const Text folder = text_take_until(&path, '/');
    uint64_t number;
    for (size_t at = 1; at < folder.length && text_ends_with(path, ".rs"); at++) {
        Text rest = text_from(folder, at);
        if (text_take_prefix(&rest, "-") && text_take_decimal(&rest, &number) &&
            text_take_prefix(&rest, ".") && text_take_decimal(&rest, &number) &&
            text_take_prefix(&rest, ".") && text_take_decimal(&rest, &number))
            return true;
    }
    return false;
}

SourceOwner source_owner(Text path)
{
    if (has_one_of(path, "/include/c++/ /rustlib/src/ /library/core/src/ /library/alloc/src/ "
                         "/library/std/src/") ||
        starts_with_one_of(
            path,
            "/rustc/ /usr/src/rustc- library/core/src/ library/alloc/src/ library/std/src/") ||
        (text_ends_with(path, ".zig") &&
         has_one_of(path, "/lib/std/ /lib/zig/ /zig/std/ /lib/compiler_rt")))
        return SOURCE_OF_LANGUAGE;
    const bool is_package =
        is_cut_crate(path) ||
        starts_with_one_of(
            path, "/usr/lib/ /usr/lib64/ /usr/local/lib/ "
                  "/usr/bin/ /usr/share/ /usr/src/debug/ /rust/deps/ /cargo/registry/ /nix/store/ "
                  "/opt/rh/ /opt/homebrew/ <") ||
        has_one_of(
            path, "/usr/include/ /usr/local/include/ /.cargo/ /cargo/registry/ /cargo/git/ /.conan "
                  "/vcpkg/ /vcpkg_installed/ /_deps/ "
                  "/.cache/zig/ /site-packages/ /dist-packages/ /lib/python3 /lib/gcc/ /lib/clang/ "
                  "/sysroot/ /sysdeps/ /libgcc/ /libstdc++-v3/");
    if (!is_package)
        return SOURCE_OF_USER;
    // The compiler's intrinsics and the C library's checked routines are inlined wherever they run.
    const bool is_built_in =
        path_is_header(path) && has_one_of(path, "/lib/gcc/ /lib/clang/ /bits/");
    return is_built_in ? SOURCE_OF_LANGUAGE : SOURCE_OF_PACKAGE;
}

Text function_cpu_routine(const Names *names, const Function *function)
{
    static const char VARIANTS[] = "_sse _ssse _avx _evex _erms _fma _simd _asimd _sve _neon "
                                   "_generic _power _xsave _fxsave";
    Text name = names_text(names, function->name);
    // The user's own variants are code like any other.
    if (!text_starts_with(name, "_") ||
        !(is_c_library(names_text(names, function->object)) ||
          starts_with_one_of(name, "__mem __str __stp __wcs __wmem __rawmem")))
        return text_of("");
    while (text_take_prefix(&name, "_"))
        continue;
    for (size_t at = 1; at < name.length; at++)
        if (name.bytes[at] == '_' && starts_with_one_of(text_from(name, at), VARIANTS))
            // One piece of code serves for both, under either name.
            return text_is((Text){name.bytes, at}, "memmove") ? text_of("memcpy")
                                                              : (Text){name.bytes, at};
    return text_of("");
}
